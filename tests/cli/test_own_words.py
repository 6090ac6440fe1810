import json

from samples import SENTENCE, sentences, write_sentences
from wcwidth import wcswidth

import cijie


def test_dictionaries_patterns_and_a_separator(succeed, fail, tmp_path):
    (tmp_path / "a.txt").write_text("vector search\n", "gbk")
    (tmp_path / "b.txt").write_text("的基本 9 n\n", "gbk")
    options = ["--dict", "a.txt", "--dict", "b.txt", "--pattern", "《.+》", "--separator", r"\t"]
    text = "《这篇文章》介绍vector search的基本原理"
    assert "b.txt, line 1: not valid utf-8" in (error := fail("cut", *options))
    assert "--dict-encoding" in error
    output = succeed("cut", *options, "--dict-encoding", "gbk", text=text)
    assert output == "《这篇文章》\t介绍\tvector search\t的基本\t原理\n"


def test_search_and_confidence(succeed):
    segmenter = cijie.Segmenter(criterion="pku")
    found = succeed("cut", "-c", "pku", "--search", text=SENTENCE).split()
    assert found == segmenter.cut_for_search(SENTENCE)
    record = json.loads(
        succeed("cut", "-c", "pku", "--format", "jsonl", "--confidence", text=SENTENCE)
    )
    tokens = segmenter.tokenize(SENTENCE, confidence=True)
    assert record["confidence"] == [round(token.confidence, 4) for token in tokens]


def test_compare_marks_each_disagreement_in_its_column(succeed):
    text = "ok👩🏽‍💻é\x1b王小明在北京大学"
    *rows, marks = succeed("compare", text).splitlines()
    cuts = cijie.Segmenter("fast").compare(text)
    assert [row.split()[0] for row in rows] == list(cuts)
    for row, tokens in zip(rows, cuts.values(), strict=True):
        assert row.split()[1].replace("-", "").replace(r"\x1b", "\x1b").split("|") == [
            t.text for t in tokens
        ]
    joins = {wcswidth(row[:at]) for row in rows for at, mark in enumerate(row) if mark == "-"}
    assert joins == {at for at, mark in enumerate(marks) if mark == "^"} != set()
    assert json.loads(succeed("compare", "--json", text=text))["pku"]["words"] == [
        t.text for t in cuts["pku"]
    ]


def test_compare_wraps_to_the_terminal(succeed):
    assert max(map(wcswidth, succeed("compare", SENTENCE * 9).splitlines())) <= 80


def test_eval_ranks_the_criteria_on_a_sample_and_lists_errors(succeed, tmp_path):
    write_sentences(tmp_path / "sample.txt", sentences("coarse", 40))
    scores = json.loads(succeed("eval", "sample.txt", "--json", "--errors", "20"))["scores"]
    assert [row["f1"] for row in scores] == sorted((row["f1"] for row in scores), reverse=True)
    assert len(scores) == 9
    assert (["学习中文"], ["学习", "中文"]) in [
        (e["gold"], e["predicted"]) for e in scores[0]["errors"]
    ]
    table = succeed("eval", "sample.txt", "--errors", "20")
    assert f"best fit for sample: {scores[0]['criterion']}" in table
    assert "学习中文  ->  学习 中文" in table
