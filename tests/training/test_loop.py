import re
import shutil
import subprocess
import sys
import time

import pytest
import torch
from accelerate.state import AcceleratorState
from safetensors.torch import load_file
from samples import TINY_WINDOW, sentences, tiny_paper, train

import cijie
from cijie.corpus import score
from cijie.training.data import read_data
from cijie.training.loop import is_bfloat16_quick, make_accelerator, rate_factor, run_loop
from cijie.training.recipe import BUNDLED, load_recipe, to_toml
from cijie.training.sources import Sources
from cijie.training.window.task import WindowTask

CHECKPOINT = "training/checkpoint.safetensors"
LAUNCHER = [
    "-m",
    "torch.distributed.run",
    "--standalone",
    "--local-addr=127.0.0.1",
    "--nproc-per-node=2",
]


def command(corpora, out, recipe, overrides):
    settings = [part for override in overrides for part in ("--set", override)]
    return ["-m", "cijie", "train", corpora, "--recipe", recipe, "--out", out, *settings]


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


def test_the_window_net_learns_both_criteria(tiny_window):
    for criterion in ("coarse", "fine"):
        gold = sentences(criterion, 30, seed=9)
        segmenter = cijie.Segmenter(tiny_window, criterion)
        assert score(gold, segmenter.cut_batch(map("".join, gold))).f1 > 98
    assert "北京" in cijie.Segmenter(tiny_window, "coarse").cut_for_search("老师在北京大学看书。")
    card = (tiny_window / "README.md").read_text("utf-8")
    gold = sentences("fine", 20, seed=2)
    f1 = score(gold, cijie.Segmenter(tiny_window, "fine").cut_batch(map("".join, gold))).f1
    assert re.search(rf"^\| fine .*\| {f1:.2f} +\|$", card, re.M)
    assert all(f"## {part}" in card for part in ("Terms", "Data", "Scores", "Recipe"))


def test_a_killed_run_resumes_to_the_same_model(own_corpora, tiny_window, tmp_path, capsys):
    arguments = command(own_corpora, tmp_path, "window", [*TINY_WINDOW, "checkpoint_seconds=0"])
    with subprocess.Popen([sys.executable, *arguments]) as process:
        while process.poll() is None and not (tmp_path / CHECKPOINT).exists():
            time.sleep(0.005)
        process.kill()
    assert not (tmp_path / "config.json").exists()
    train(own_corpora, tmp_path, "window", *TINY_WINDOW)
    assert "Resuming at step" in capsys.readouterr().err
    assert weights(tmp_path) == weights(tiny_window)


@pytest.mark.parametrize("kind", ["prior", "paper"])
def test_a_run_out_of_time_saves_and_goes_on_to_the_same_model(
    own_corpora, tiny_encoder, tmp_path, kind
):
    settings = {
        "prior": ["window", *TINY_WINDOW, f"window.character_prior={tiny_encoder}"],
        "paper": ["paper", *tiny_paper(tiny_encoder)],
    }[kind] + ["optimizer.max_steps=6"]
    for step in (1, 2):
        with pytest.raises(cijie.CijieError, match=f"stopped at step {step} of 6"):
            train(own_corpora, tmp_path / "parts", *settings, "max_seconds=0.001")
    assert not (tmp_path / "parts/config.json").exists()
    parts, whole = (train(own_corpora, tmp_path / name, *settings) for name in ("parts", "whole"))
    assert weights(parts) == weights(whole)


def test_a_checkpoint_keeps_the_gradient_scaler(own_corpora, tmp_path):
    def scaler_after(n_steps, init_scale):
        recipe = load_recipe("window", [*TINY_WINDOW, f"optimizer.max_steps={n_steps}"])
        task = WindowTask(recipe, read_data(recipe, Sources(own_corpora, recipe)), tmp_path)
        AcceleratorState._reset_state(reset_partial_state=True)
        accelerator = make_accelerator(recipe)
        accelerator.scaler = torch.GradScaler("cpu", init_scale, growth_interval=2)
        run_loop(task, recipe, accelerator, tmp_path / "checkpoint", {}, lambda: {"fine": 1})
        return accelerator.scaler.get_scale()

    assert scaler_after(3, init_scale=4) == 8
    # One more step completes the second interval, whatever a fresh scaler would start from.
    assert scaler_after(4, init_scale=1024) == 16


def test_cudnn_attention_is_off():
    torch.backends.cuda.enable_cudnn_sdp(True)
    AcceleratorState._reset_state(reset_partial_state=True)
    make_accelerator(load_recipe("paper"))
    assert not torch.backends.cuda.cudnn_sdp_enabled()


def launch_two(*arguments):
    line = [sys.executable, *LAUNCHER, *command(*arguments)]
    return subprocess.run(line, capture_output=True, text=True).stderr


def test_two_processes_train_bert(own_corpora, tiny_encoder, tmp_path):
    overrides = [*tiny_paper(tiny_encoder), "optimizer.epochs=1"]
    launch_two(own_corpora, tmp_path, "paper", overrides)
    # 25 batches, and two a step in each process.
    assert " of 7, the best" in (tmp_path / "README.md").read_text("utf-8")


def test_two_processes_stop_together_and_equal_one_that_accumulates(own_corpora, tmp_path):
    """Without an exchange of gradients, each process would learn from only half the batches."""
    short = [*TINY_WINDOW, "optimizer.epochs=0.1", "optimizer.evaluations=1"]
    two = own_corpora, tmp_path / "two", "window"
    overrides = [*short, "optimizer.min_steps=16"]
    assert "stopped at step 1 of 8" in launch_two(*two, [*overrides, "max_seconds=0.001"])
    assert "Resuming at step 1 of 8" in launch_two(*two, overrides)
    overrides = [*short, "optimizer.min_steps=8", "optimizer.accumulation_steps=2"]
    train(own_corpora, tmp_path / "one", "window", *overrides)
    one, two = (
        load_file(tmp_path / name / CHECKPOINT)["model/layers.shared"] for name in ("one", "two")
    )
    assert (one - two).abs().max() < 1e-4


def test_the_best_step_by_dev_is_kept(own_corpora, tmp_path):
    recipe = load_recipe("window", [*TINY_WINDOW, "optimizer.min_steps=9"])
    task = WindowTask(recipe, read_data(recipe, Sources(own_corpora, recipe)), tmp_path)
    seen = []

    def evaluate():
        seen.append(task.model.bigrams.detach().clone())
        return {"fine": [1, 3, 2][len(seen) - 1]}

    AcceleratorState._reset_state(reset_partial_state=True)
    run_loop(task, recipe, make_accelerator(recipe), tmp_path / "checkpoint", {}, evaluate)
    assert [task.model.bigrams.equal(weights) for weights in seen] == [False, True, False]


def test_a_resume_notices_damage_and_another_starting_model(own_corpora, tiny_window, tmp_path):
    start = shutil.copytree(tiny_window, tmp_path / "start")

    def adapt(out):
        return train(
            own_corpora / "fine", tmp_path / out, "adapt", "optimizer.min_steps=2", start=str(start)
        )

    checkpoint = adapt("a") / CHECKPOINT
    checkpoint.write_bytes(checkpoint.read_bytes()[:-400] + b"\1" * 400)
    with pytest.raises(cijie.CijieError, match="wrong checksum"):
        adapt("a")
    shutil.copytree(adapt("b"), start, dirs_exist_ok=True)
    with pytest.raises(cijie.CijieError, match=r"differs in the weights of start\.model"):
        adapt("b")


def test_another_run_or_a_model_is_never_overwritten(own_corpora, tiny_window, tmp_path):
    with pytest.raises(cijie.CijieError, match="differs in seed"):
        train(own_corpora, tiny_window, "window", *TINY_WINDOW, "seed=2")
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(cijie.CijieError, match="would overwrite"):
        train(own_corpora, tmp_path, "window", *TINY_WINDOW)


def test_a_teacher_passes_on_words_from_raw_text(own_corpora, tmp_path):
    corpora = tmp_path / "corpora"
    for name in ("ctb6", "pku"):
        (corpora / name).mkdir(parents=True)
        (corpora / name / "train.txt").write_bytes((own_corpora / "fine/train.txt").read_bytes())
    text = "政府已经宣布经济政策，企业表示欢迎。"
    (tmp_path / "raw-open").mkdir()
    (tmp_path / "raw-open/news.txt").write_text(f"{text}\n" * 50, "utf-8")
    quick = *TINY_WINDOW, "window.character_prior=''"
    taught = train(corpora, tmp_path / "taught", "fast", *quick)
    alone = train(corpora, tmp_path / "alone", "fast", *quick, "teacher.model=''")
    expected = cijie.Segmenter("accurate").cut(text)
    assert cijie.Segmenter(taught).cut(text) == expected != cijie.Segmenter(alone).cut(text)


def test_the_rate_warms_up_and_decays_linearly():
    factors = [rate_factor(step, 10, 0.2) for step in range(10)]
    assert factors == [0.5, 1, 1, 7 / 8, 6 / 8, 5 / 8, 4 / 8, 3 / 8, 2 / 8, 1 / 8]


@pytest.mark.parametrize("name", sorted(path.stem for path in BUNDLED.glob("*.toml")))
def test_a_printed_recipe_reads_back_as_saved_by_notepad(name, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(to_toml(load_recipe(name)), "utf-8-sig", newline="\r\n")
    assert load_recipe(str(path)) == load_recipe(name)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("optimizer.rat=1", "optimizer.rat: no such setting"),
        ("optimizer.rate=-1", "optimizer.rate"),
        ("version=2", "upgrade cijie"),
        ("rate", "SECTION.KEY=VALUE"),
    ],
)
def test_a_bad_setting_is_named(override, message):
    with pytest.raises(cijie.CijieError, match=message):
        load_recipe("window", [override])


@pytest.mark.parametrize(
    ("features", "is_quick"),
    [("avx512_bf16 amx_bf16", True), ("avx512_bf16 sse4a", True), ("avx512_bf16", False)],
)
def test_bfloat16_is_used_only_where_it_is_quick(features, is_quick):
    assert is_bfloat16_quick(dict.fromkeys(features.split(), True)) == is_quick


def test_a_setting_that_became_a_constant_still_loads():
    assert load_recipe("window", ["window.n_taps=4"]) == load_recipe("window")
    with pytest.warns(UserWarning, match="tagger.n_characters is now always 3000"):
        assert load_recipe("tagger", ["tagger.n_characters=9"]) == load_recipe("tagger")
