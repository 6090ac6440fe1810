"""A model records what it was made from."""

from pathlib import Path

import pytest
from samples import TINY_WINDOW, sentences, train, write_sentences

import cijie
from cijie.errors import CijieError
from cijie.models.store import find_model, read_config
from cijie.training.provenance import credits_for, model_inputs, models_read
from cijie.training.recipe import BUNDLED, load_recipe

RECIPE = """
architecture = "window"

[corpora.Fine]
train = ["open/gcdt/a.txt", "b.txt"]
dev = ["dev.txt"]

[data]
fold_script = false
raw_text = ["raw.txt", "absent.txt"]

[lists]
general = ["lexicons/thuocl.txt"]
"""


@pytest.fixture
def folder(tmp_path):
    for name in ("open/gcdt/a.txt", "b.txt", "dev.txt", "raw.txt", "unnamed/train.txt"):
        write_sentences(tmp_path / name, sentences("fine", 20))
    write_sentences(tmp_path / "lexicons/thuocl.txt", [["果园"]])
    (tmp_path / "own.toml").write_text(RECIPE, "utf-8")
    return tmp_path


def test_a_model_records_what_it_and_its_teacher_read(folder):
    quick = *TINY_WINDOW, "optimizer.min_steps=1", "optimizer.evaluations=1"
    teacher = train(folder, folder / "teacher", str(folder / "own.toml"), *quick)
    read = ["b.txt", "dev.txt", "lexicons/thuocl.txt", "open/gcdt/a.txt", "raw.txt"]
    assert read_config(teacher)["inputs"] == read
    assert cijie.Segmenter(teacher).criterion == "fine"

    (folder / "next.toml").write_text(
        f'architecture = "window"\ndata_from = "{(folder / "own.toml").as_posix()}"', "utf-8"
    )
    changes = f"teacher.model={teacher}", "lists.general=[]"
    student = train(folder, folder / "student", str(folder / "next.toml"), *quick, *changes)
    assert read_config(student)["inputs"] == read
    card = (student / "README.md").read_text("utf-8")
    assert "Siyao Peng" in card
    assert "THUOCL" in card
    assert "CC-CEDICT" not in card
    assert "'absent.txt' was not found" in card


def test_a_missing_corpus_file_is_named(folder):
    (folder / "b.txt").unlink()
    with pytest.raises(CijieError, match=r"b\.txt: no such file"):
        train(folder, folder / "out", str(folder / "own.toml"))


def test_accurate_and_all_that_went_on_from_it_credit_bert():
    folder = find_model("accurate")
    assert "google-bert/bert-base-chinese" in read_config(folder)["inputs"]
    assert "| bert-base-chinese | Google |" in (folder / "README.md").read_text("utf-8")
    for released in ({"name": "accurate"}, {"name": "mine", "inputs": ["the model accurate"]}):
        assert "bert-base-chinese" in [c.source for c in credits_for(model_inputs(released))]


@pytest.mark.parametrize("name", [path.stem for path in BUNDLED.glob("*.toml")])
def test_only_a_recipe_named_after_a_research_model_reads_one(name):
    research = {"fast", "accurate"}
    read = {Path(model).parts[0] for model in models_read(load_recipe(name)).values()}
    assert research & set(name.split("-")) or not research & read


def test_a_bert_model_to_adapt_must_be_named(tmp_path):
    file = write_sentences(tmp_path / "own.txt", sentences("fine", 20))
    with pytest.raises(CijieError, match="name one with --from"):
        train(file, tmp_path / "out", "adapt-bert")
