import json
import tomllib
from pathlib import Path

import pytest
from accelerate.state import AcceleratorState

import cijie
from cijie.cli import main
from cijie.training.experiments.plan import load_experiment
from cijie.training.experiments.results import resume_results
from cijie.training.experiments.statistics import exceeds, paired_difference
from cijie.training.markdown import table
from cijie.training.recipe import load_recipe

RECIPE = """
base = "window"
seeds = [1, 2]
baseline = "short"
published.f1 = 10
[settings]
optimizer.batch_size = 16
optimizer.epochs = 0.01
optimizer.evaluations = 1
[arms.short]
optimizer.min_steps = 2
[arms.long]
optimizer.min_steps = 60
"""


@pytest.fixture
def experiment(own_corpora, tmp_path, capsys):
    def run(*options, recipe=RECIPE):
        AcceleratorState._reset_state(reset_partial_state=True)
        (tmp_path / "mine.toml").write_text(recipe, "utf-8-sig", newline="\r\n")
        arguments = [own_corpora, "--recipe", tmp_path / "mine.toml", "--out", tmp_path / "out"]
        return main(["experiment", *map(str, arguments), *options]), capsys.readouterr()

    return run


def test_the_papers_t_values():
    f1 = exceeds([97.653, 97.637, 97.630, 97.639, 97.628], 97.57)
    oov = exceeds([86.007, 85.584, 85.584, 85.584, 85.630], 83.721)
    assert (f1.t, oov.t, f1.critical_t) == pytest.approx((15.279, 23.638, 2.132), abs=2e-3)
    assert exceeds([1, 2, 3], 9).p > 0.99
    assert exceeds([97.0], 90) is None


def test_arms_are_paired_by_seed():
    # The differences are 1, 2 and 3: a standard error of 1/√3, and t(2) is 4.303 at 95%.
    found = paired_difference({1: 11, 2: 52, 3: 93, 4: 0}, {3: 90, 2: 50, 1: 10})
    assert (found.n_pairs, found.mean) == (3, 2)
    assert found.interval == pytest.approx((2 - 2.484, 2 + 2.484), abs=1e-3)
    assert found.p == pytest.approx(0.0742, abs=1e-4)
    assert paired_difference({1: 3}, {1: 1}) == (1, 2, None, None)
    assert paired_difference({1: 3}, {2: 1}) is None


def test_the_ablation_is_seven_arms_of_the_paper_over_its_five_seeds():
    _, runs = load_experiment("ablation")
    assert len(runs) == 35
    assert {run.recipe.seed for run in runs} == {927, 1564, 7849, 8453, 9416}
    assert runs[0].recipe == load_recipe("paper")
    assert {
        (r.recipe.objective.criterion_loss, r.recipe.objective.sentence_loss) for r in runs
    } == {
        (False, "contrastive"),
        (False, "none"),
        *((True, loss) for loss in ("contrastive", "none", "mse", "cosine", "arccse")),
    }


def test_the_published_results_are_the_runs_of_the_small_ablation():
    path = Path(__file__).parents[2] / "docs/ablation-small/results.json"
    _, runs = load_experiment("ablation-small")
    results = resume_results(path, json.loads(path.read_bytes())["corpora_crc32"], "fp32", runs)
    assert {(r.arm, r.seed) for r in results.runs} == {(r.arm, r.seed) for r in runs}
    assert len({result.n_steps for result in results.runs}) == 1


def test_an_experiment_reports_and_resumes(experiment, tmp_path):
    out = tmp_path / "out"
    assert "4 runs of window" in experiment("--dry-run")[1].out
    assert not out.exists()
    assert experiment("--set", "seeds=[1]")[0] == 0
    assert experiment("--dry-run")[1].out.count("| done") == 2
    status, printed = experiment()
    assert (status, printed.out.count("Run ")) == (0, 2)

    runs = json.loads((out / "results.json").read_text("utf-8"))["runs"]
    assert [(run["arm"], run["seed"], run["n_steps"]) for run in runs] == [
        (arm, seed, n) for seed in (1, 2) for arm, n in (("short", 2), ("long", 60))
    ]
    totals = [sum(score["f1"] for score in run["scores"].values()) for run in runs]
    gain = (sum(totals[1::2]) - sum(totals[::2])) / 4
    assert gain > 0.1
    assert f"| {gain:+.3f} " in (out / "results.md").read_text("utf-8")
    assert (out / "differences.png").read_bytes().startswith(b"\x89PNG")
    assert cijie.Segmenter(out / "models/long-2").criteria == ("coarse", "fine")

    assert "differs in optimizer.rate" in experiment("--set", "settings.optimizer.rate=1")[1].err
    assert "which this recipe lacks" in experiment("--set", "seeds=[3]")[1].err

    stored = json.loads((out / "results.json").read_text("utf-8"))
    other = {"fp32": "bf16", "bf16": "fp16", "fp16": "fp32"}[stored.pop("precision")]
    (out / "results.json").write_text(json.dumps(stored | {"precision": other}))
    assert experiment("--dry-run")[0] == 0  # Nothing is left to train.
    assert f"begun in {other}" in experiment("--set", "seeds=[1, 2, 3]")[1].err
    (out / "results.json").write_text(json.dumps(stored))
    with pytest.warns(UserWarning, match="does not record its precision"):
        assert experiment("--set", "seeds=[1, 2, 3]", "--dry-run")[0] == 0


def test_a_first_run_keeps_its_precision_once_it_has_a_checkpoint(tmp_path):
    path = tmp_path / "results.json"
    path.write_text('{"corpora_crc32": 1, "precision": "bf16"}')
    assert resume_results(path, 1, "fp32", []).precision == "fp32"
    (tmp_path / "models/a-1/training").mkdir(parents=True)
    (tmp_path / "models/a-1/training/checkpoint.safetensors").touch()
    assert resume_results(path, 1, "fp32", []).precision == "bf16"


def test_a_dry_run_of_training_needs_no_out_and_checks_the_helper(own_corpora, capsys):
    command = ["train", str(own_corpora), "--recipe"]
    assert main([*command, "window", "--dry-run"]) == 0
    assert tomllib.loads(capsys.readouterr().out)["architecture"] == "window"
    assert main([*command, "paper", "--dry-run", "--set", "bert.helper=fast"]) == 1
    assert "which are not these corpora's" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="2"):
        main([*command, "window"])


def test_runs_on_other_word_lists_are_never_mixed(experiment, tmp_path):
    lists = tmp_path / "lists"
    options = (
        "--set",
        f"settings.data.word_lists={lists}",
        "--set",
        "arms.long.optimizer.min_steps=2",
    )
    assert experiment(*options, "--set", "seeds=[1]")[0] == 0
    lists.mkdir()
    (lists / "fine.txt").write_text("北京\n", "utf-8")
    status, printed = experiment(*options)
    assert (status, f"data.word_lists = {lists} have changed" in printed.err) == (1, True)


def test_a_recipe_may_name_its_corpus_files(experiment, tmp_path):
    files = []
    for split in ("train", "dev", "test"):
        files += ["--set", f"settings.corpora.mine.{split}=['{tmp_path / split}.txt']"]
        (tmp_path / f"{split}.txt").write_text("我们 学习 中文\n", "utf-8")
    assert experiment("--dry-run", *files)[0] == 0
    (tmp_path / "test.txt").unlink()
    assert "test.txt: no such file" in experiment("--dry-run", *files)[1].err


def test_each_baseline_gets_a_table_and_unlike_oov_words_a_warning(experiment):
    recipe = RECIPE.replace('"short"', '["short", "long"]').replace("= 60", "= 2")
    extra = "data.max_train_lines = 3\nseeds = [1, 2]"
    printed = experiment("--set", "seeds=[1]", recipe=recipe + extra)[1].out
    assert printed.count("Over short") == printed.count("Over long") == 2
    assert printed.count("The arms saw different words") == 1


def test_a_recipe_in_another_encoding_is_told_to_be_utf_8(tmp_path):
    (tmp_path / "mine.toml").write_text("# 实验" + RECIPE, "gbk")
    with pytest.raises(cijie.CijieError, match="line 1: not valid utf-8; save the recipe as UTF-8"):
        load_experiment(str(tmp_path / "mine.toml"))


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("optimizer.rat = 1", "optimizer.rat: no such setting"),
        ("seeds = [7]", "arms.long.seeds"),
        ("seed = 7", "under `seeds`"),
        ('[arms."../up"]', "arms.../up"),
        ("window.widht = 64", "mine.toml, arm long: window.widht"),
        ("data.max_test_lines = 5", "the same data.max_test_lines"),
        ('start.model = "nope"', "nope"),
        ('start.model = "fast"\nteacher.model = "fast"', "has a teacher"),
    ],
)
def test_a_bad_arm_is_refused_before_any_run(experiment, tmp_path, extra, message):
    status, printed = experiment(recipe=RECIPE + extra)
    assert (status, message in printed.err) == (1, True)
    assert not (tmp_path / "out").exists()


def test_a_name_stays_text_in_a_table():
    assert table([["a|<b>"]]).splitlines()[0] == r"| a\|\<b> |"
