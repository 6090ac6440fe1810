from pathlib import Path

import pytest

from cijie.corpus import find_corpora, find_word_lists
from cijie.errors import CijieError

BAKEOFF = [
    *(
        f"{name}.{suffix}"
        for suffix in ("utf8", "txt")
        for name in (
            "training/as_training",
            "training/pku_training",
            "testing/as_test",
            "testing/pku_test",
            "gold/as_testing_gold",
            "gold/pku_test_gold",
            "gold/as_training_words",
            "gold/pku_training_words",
        )
    ),
    "README",
    "scripts/score",
    "doc/instructions.txt",
]


def make(root, names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


def found(root, **options):
    return {
        name: {split: path.name for split, path in corpus.files.items()}
        for name, corpus in find_corpora(root, **options).items()
    }


def test_one_sub_folder_per_criterion(tmp_path):
    names = ["ZX/Train.TXT.xz", "ZX/valid.txt", "ZX/._test.txt", "as/test.bmes.gz", "notes/a.md"]
    assert list(found(make(tmp_path, names)).items()) == [
        ("as", {"test": "test.bmes.gz"}),
        ("zx", {"train": "Train.TXT.xz", "dev": "valid.txt"}),
    ]


@pytest.mark.parametrize("folder", ["", "pku/"])
def test_sighan_names_never_give_unsegmented_text_or_word_lists(tmp_path, folder):
    names = ["pku_training.utf8", "pku_test.utf8", "pku_training_words.utf8"]
    make(tmp_path, [folder + name for name in names])
    assert found(tmp_path) == {"pku": {"train": "pku_training.utf8"}}
    make(tmp_path, [folder + "pku_test_gold.utf8"])
    assert found(tmp_path)["pku"]["test"] == "pku_test_gold.utf8"


@pytest.mark.parametrize(("encoding", "suffix"), [("UTF8", "utf8"), ("gbk", "txt")])
def test_the_bakeoff_layout_in_either_encoding(tmp_path, encoding, suffix):
    root = make(tmp_path / "icwb2-data", BAKEOFF)
    expected = {
        "as": {"train": f"as_training.{suffix}", "test": f"as_testing_gold.{suffix}"},
        "pku": {"train": f"pku_training.{suffix}", "test": f"pku_test_gold.{suffix}"},
    }
    assert found(root, encoding=encoding) == found(tmp_path, encoding=encoding) == expected
    assert find_word_lists(root, encoding=encoding) == {
        name: root / "gold" / f"{name}_training_words.{suffix}" for name in ("as", "pku")
    }


def test_a_treebank_is_ud_and_its_raw_text_is_passed_over(tmp_path):
    root = make(tmp_path / "UD_Chinese-GSD", ["zh_gsd-ud-dev.conllu", "zh_gsd-ud-dev.txt"])
    assert found(root) == found(tmp_path) == {"ud": {"dev": "zh_gsd-ud-dev.conllu"}}


def test_one_criterion_is_named_after_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(make(tmp_path / "Legal", ["train.txt"]))
    assert found(Path(".")) == {"legal": {"train": "train.txt"}}


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "no such folder"),
        (["pku_test.utf8"], "no corpus found"),
        (["a/train.txt", "a/train.txt.gz"], "could both be the train file of a"),
        (["a/train.txt", "b/train-part1.txt"], "train-part1.txt: not a known name"),
    ],
)
def test_a_doubtful_layout_is_explained(tmp_path, names, message):
    with pytest.raises(CijieError, match=message):
        find_corpora(make(tmp_path / "root", names))


@pytest.mark.parametrize(("size", "n_dev"), [(2, 1), (50, 5), (21000, 2000)])
def test_without_a_dev_file_the_end_of_train_is_held_out(tmp_path, size, n_dev):
    sentences = [["第", str(number), "句"] for number in range(size)]
    (tmp_path / "my_train.txt").write_text("\n".join(map(" ".join, sentences)), "utf-8")
    corpus = find_corpora(tmp_path)["my"]
    assert (corpus.has("dev"), corpus.has("test")) == (True, False)
    assert corpus.read("train") + corpus.read("dev") == sentences
    assert len(corpus.read("dev")) == n_dev

    (tmp_path / "my_dev.txt").write_text("另 一 句", "utf-8")
    assert find_corpora(tmp_path)["my"].read("train") == sentences


@pytest.mark.parametrize(
    ("text", "split", "message"),
    [("", "train", "no sentences"), ("一 句", "dev", "one sentence"), ("", "test", "no test file")],
)
def test_a_split_that_cannot_be_read_is_explained(tmp_path, text, split, message):
    (tmp_path / "my_train.txt").write_text(text, "utf-8")
    with pytest.raises(CijieError, match=message):
        find_corpora(tmp_path)["my"].read(split)


def test_word_lists_named_by_criterion(tmp_path):
    make(tmp_path, ["README.txt"])
    with pytest.raises(CijieError, match="no word lists"):
        find_word_lists(tmp_path)
    make(tmp_path, ["PKU.txt.xz", "msr.txt"])
    assert find_word_lists(tmp_path) == {
        "msr": tmp_path / "msr.txt",
        "pku": tmp_path / "PKU.txt.xz",
    }


@pytest.mark.parametrize("name", ["train.json", "train.csv"])
def test_json_and_csv_count_only_where_nothing_else_does(tmp_path, name):
    (tmp_path / name).touch()
    assert [c.files["train"].name for c in find_corpora(tmp_path).values()] == [name]
    (tmp_path / "train.txt").touch()
    with pytest.warns(UserWarning, match=f"skipping .*{name}"):
        assert [c.files["train"].name for c in find_corpora(tmp_path).values()] == ["train.txt"]
