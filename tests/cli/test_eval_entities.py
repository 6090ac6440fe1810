import json

import pytest
from samples import STORED_ENTITIES

# The dictionary decides what is found, so that no model's judgement sways a figure.
WORDS = "word\ttag\n饺子\t菜\n面条\t菜\n老师\tn\n"
RECORDS = [
    {"text": "饺子，面条", "entities": [[0, 2, "菜"], [3, 5, "菜"]]},
    {"text": "饺子，老师", "entities": [[3, 5, "菜"]]},
    {"text": "老师", "entities": [[0, 2, "菜"]]},
]
COLUMNS = "饺子 B-菜\n， O\n面 B-菜\n条 I-菜\n\n饺子 O\n， O\n老师 B-菜\n\n老师 B-菜\n"
OWN = "--entity-model", STORED_ENTITIES, "--dict", "words.txt"


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "menu").mkdir()
    (tmp_path / "menu/test.jsonl").write_text("\n".join(map(json.dumps, RECORDS)), "utf-8")
    (tmp_path / "menu.txt").write_text(COLUMNS, "utf-8")
    (tmp_path / "words.txt").write_text(WORDS, "utf-8")


@pytest.mark.parametrize("corpus", ["menu", "menu.txt"])
def test_own_types_are_scored_from_either_form(succeed, corpus):
    total, dishes = json.loads(succeed("eval", corpus, *OWN, "--json", "--errors", 1))["scores"]
    assert [total[key] for key in ("corpus", "type", "n_gold", "n_found")] == ["menu", "all", 4, 3]
    assert (dishes["type"], dishes["recall"]) == ("菜", 50)
    assert dishes["errors"] == [{"fault": "missed", "text": "老师", "count": 2}]


def test_the_table_lines_up_and_lists_errors(succeed):
    assert succeed("eval", "menu", *OWN, "--errors", 5).splitlines() == [
        "corpus  type  precision  recall     F1  gold",
        "menu    all       66.67   50.00  57.14     4",
        "menu    菜        66.67   50.00  57.14     4",
        "",
        "commonest errors in menu, 菜",
        "     2  missed  老师",
        "     1  wrong   饺子",
    ]


def test_dev_is_the_end_of_train_as_in_training(succeed, tmp_path):
    (tmp_path / "menu/test.jsonl").rename(tmp_path / "menu/train.jsonl")
    report = json.loads(succeed("eval", "menu", *OWN, "--split", "dev", "--json"))
    assert report["scores"][0]["n_gold"] == 1


def test_what_cijie_entities_writes_is_a_corpus(succeed, tmp_path):
    (tmp_path / "raw.jsonl").write_text('{"text": "王小明想吃饺子。"}\n{"text": "。"}', "utf-8")
    succeed("entities", "raw.jsonl", "--field", "text", "--format=jsonl", "-o", "found.jsonl", *OWN)
    total = json.loads(succeed("eval", "found.jsonl", "--json", *OWN))["scores"][0]
    assert (total["n_gold"], total["f1"]) == (2, 100)


def test_types_that_the_model_lacks_are_named(start, tmp_path):
    (tmp_path / "own.txt").write_text("甲 B-Drug\n乙 B-per", "utf-8")
    _, errors = start("eval", "own.txt", *OWN).communicate()
    assert "types that the model lacks, which count as missed: Drug;" in errors.decode()


@pytest.mark.parametrize("corpus", ["menu", "menu.txt"])
def test_the_files_show_that_they_hold_entities(fail, corpus):
    assert "leave them out for entities" in fail("eval", corpus, "-c", "pku")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["menu", "--split", "dev"], "no dev file for menu"),
        (["words.txt", "--entities"], "is neither a character and then a tag"),
        (["none.jsonl"], "holds no entities"),
    ],
)
def test_a_fault_is_named(fail, tmp_path, arguments, cause):
    (tmp_path / "none.jsonl").write_text('{"text": "好", "entities": []}', "utf-8")
    assert cause in fail("eval", *arguments, "--entity-model", STORED_ENTITIES)
