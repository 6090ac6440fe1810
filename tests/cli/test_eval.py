import json
from pathlib import Path

import pytest

import cijie
from cijie.corpus import score

GOLD = [["王", "小明", "在", "北京", "大学", "养", "猫", "。"], ["猫", "在", "睡觉", "。"]]
TEXT = "".join(" ".join(words) + "\n" for words in GOLD)


@pytest.fixture
def make_corpora(tmp_path):
    def make(*names):
        for name in names:
            folder = tmp_path / "data" / name
            folder.mkdir(parents=True)
            (folder / "train.txt").write_text("猫 在 。\n", "utf-8")
            (folder / "dev.txt").write_text("猫\n", "utf-8")
            (folder / "test.txt").write_text(TEXT, "utf-8")

    return make


@pytest.fixture
def scores(succeed):
    return lambda *arguments: json.loads(succeed("eval", *arguments, "--json"))["scores"]


def f1(criterion):
    return score(GOLD, [cijie.cut("".join(words), criterion=criterion) for words in GOLD]).f1


def test_the_table_and_the_json_give_the_segmenters_scores(succeed, make_corpora):
    names = ["as", "cityu", "msr", "pku"]
    make_corpora(*names)
    report = json.loads(succeed("eval", "data", "--json"))
    assert [(row["corpus"], row["f1"], row["oov_rate"]) for row in report["scores"]] == [
        (name, f1(name), 50) for name in names
    ]
    assert list(report["averages"]) == ["Avg.4"]
    assert report["averages"]["Avg.4"]["f1"] == pytest.approx(sum(map(f1, names)) / 4)

    rows = [line.split() for line in succeed("eval", "data").splitlines()[2:]]
    assert [row[0] for row in rows] == [*names, "Avg.4"]
    assert rows[3][3:5] == [f"{f1('pku'):.2f}", "50.00"]
    assert rows[3][-1] == report["scores"][3]["word_list"]


def test_the_split_is_chosen(scores, make_corpora):
    make_corpora("pku")
    assert [scores("data", "--split", split)[0]["n_gold"] for split in ("dev", "test")] == [1, 12]


def test_word_lists_are_supplied_and_named(scores, make_corpora, tmp_path):
    make_corpora("msr", "pku", "zx")
    (tmp_path / "data/zx/train.txt").unlink()
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/pku.txt").write_text("\n".join(TEXT.split()), "utf-8")
    rows = scores("data", "--words", "lists")
    assert [(row["word_list"], row["oov_rate"]) for row in rows] == [
        (str(Path("data/msr/train.txt")), 50),
        (str(Path("lists/pku.txt")), 0),
        (None, None),
    ]
    assert [row["oov_rate"] for row in scores("data", "--words", "lists/pku.txt")] == [0, 0, 0]


@pytest.mark.parametrize(
    ("arguments", "pairs"),
    [
        (["data"], [("msr", "msr"), ("pku", "pku")]),
        (["data", "-c", "PKU"], [("pku", "pku")]),
        (["data", "-c", "zx"], [("legal", "zx")]),
        (["data/legal", "-c", "pku", "-c", "msr"], [("legal", "msr"), ("legal", "pku")]),
        (["data/pku", "-c", "msr"], [("pku", "msr")]),
        (["data", "-c", "ctb"], [("legal", "ctb"), ("msr", "ctb"), ("pku", "ctb")]),
    ],
)
def test_which_criterion_cuts_which_corpus(scores, make_corpora, arguments, pairs):
    make_corpora("legal", "msr", "pku")
    assert [(row["corpus"], row["criterion"], row["f1"]) for row in scores(*arguments)] == [
        (corpus, criterion, f1(criterion)) for corpus, criterion in pairs
    ]


def test_skipped_corpora_are_reported(start, make_corpora, tmp_path):
    make_corpora("legal", "msr", "pku")
    (tmp_path / "data/msr/test.txt").unlink()
    assert start("eval", "data").communicate()[1].decode().splitlines() == [
        "cijie: skipping legal: the model has no such criterion",
        "cijie: skipping msr: no test file",
    ]


def test_encoding_and_format_reach_the_reader(scores, fail, tmp_path):
    (tmp_path / "pku_test_gold.txt").write_text("狗/n\n", "gbk")
    assert "line 1: not valid utf-8" in fail("eval", ".")
    assert "--corpus-format" in fail("eval", ".", "--encoding", "gbk")
    assert scores(".", "--encoding", "gbk", "--corpus-format", "slash")[0]["f1"] == 100


def test_invisible_characters_in_gold_are_scored(scores, tmp_path):
    (tmp_path / "pku_test_gold.txt").write_text("猫\u200b \x00 在\ufeff\x1f睡觉\x7f\n", "utf-8")
    assert scores(".")[0]["n_gold"] == 4


@pytest.mark.parametrize(
    ("names", "arguments", "message"),
    [
        ([], [], "data: no such folder"),
        (["msr", "pku"], ["-c", "zx"], "no corpus for zx"),
        (["pku"], ["-c", "nope"], "ctb6"),
        (["pku"], ["--words", "absent"], "--words absent: no such file"),
    ],
)
def test_mistakes_get_one_line(fail, make_corpora, names, arguments, message):
    make_corpora(*names)
    assert message in fail("eval", "data", *arguments)
