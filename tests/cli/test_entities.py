"""`cijie entities` and the counts of entities, held to `Segmenter.entities`."""

import csv
import json
import shlex
from collections import Counter
from pathlib import Path

import pytest
from samples import NAMED, NAMES, OWN_NAMED, STORED_ENTITIES

import cijie
from cijie.cli import main

SEGMENTER = cijie.Segmenter(words=NAMES)
TEXTS = [NAMED, "", "。", "岚知遥和岚知遥"]
FOUND = SEGMENTER.entities_batch(TEXTS)
SLASHED = [[f"{e.text}/{e.type}" for e in found] for found in FOUND]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("names.txt").write_text("".join(f"{n} 5 {tag}\n" for n, tag in NAMES.items()), "utf-8")
    Path("in.txt").write_text("\r\n".join(TEXTS), "utf-8-sig")
    Path("in.csv").write_text("id,正文\n" + "".join(f"007,{text}\n" for text in TEXTS), "utf-8")
    Path("in.jsonl").write_text("\n".join(json.dumps({"正文": text}) for text in TEXTS))


def run(command, out="out.txt"):
    assert main([*shlex.split(command), "--dict", "names.txt", "-o", out]) == 0
    return Path(out).read_text("utf-8-sig").splitlines()


def test_a_line_for_each_line():
    assert {"岚知遥/PER", "青崖 Bay/LOC", "=星桥科技/ORG"} <= set(SLASHED[0])
    assert run("entities in.txt") == list(map("\t".join, SLASHED))
    assert list(map(json.loads, run("entities in.txt --format jsonl"))) == [
        {
            "entities": [e.text for e in found],
            "offsets": [[e.start, e.end] for e in found],
            "types": [e.type for e in found],
        }
        for found in FOUND
    ]


def test_records_and_tables_gain_a_field():
    assert list(map(json.loads, run("entities in.jsonl --field 正文"))) == [
        {"正文": text, "entities": names} for text, names in zip(TEXTS, SLASHED, strict=True)
    ]
    assert list(csv.reader(run("entities in.csv --field 正文", "out.csv"))) == [
        ["id", "正文", "entities"],
        *(["007", text, "、".join(names)] for text, names in zip(TEXTS, SLASHED, strict=True)),
    ]


def test_types_choose_and_a_single_one_is_not_written():
    wanted = [name for name in SLASHED[0] if not name.endswith("/ORG")]
    assert run("entities in.txt --types per --types LOC")[0].split("\t") == wanted
    rows = csv.DictReader(run("entities in.csv --field 正文 --types org --into 机构", "out.csv"))
    assert next(rows)["机构"] == "'" + "、".join(e.text for e in FOUND[0] if e.type == "ORG")


def test_counts_are_those_of_the_entities():
    counts = cijie.count_entities([*TEXTS, None], segmenter=SEGMENTER)
    assert counts[0] == cijie.EntityCount(name="岚知遥", type="PER", count=3, texts=2)
    assert {row[:2]: row.count for row in counts} == Counter(
        (e.text, e.type) for found in FOUND for e in found
    )
    rows = [line.split("\t") for line in run("count in.txt --entities")]
    assert rows == [["name", "type", "count", "texts"], *(list(map(str, row)) for row in counts)]

    chosen = {"types": ["per", "ORG"], "stop_words": ["岚知遥"]}
    rest = [row for row in counts[1:] if row.type != "LOC"]
    assert cijie.count_entities(TEXTS, segmenter=SEGMENTER, **chosen) == rest
    table = csv.reader(run("count in.csv --field 正文 --types ORG", "out.csv"))
    assert ["'=星桥科技", "ORG", "1", "1"] in table


def test_a_users_own_model():
    segmenter = cijie.Segmenter(words=NAMES, entities=STORED_ENTITIES)
    expected = [(e.text, e.type) for e in segmenter.entities(OWN_NAMED)]
    assert {kind for _, kind in expected} - {"PER", "LOC", "ORG"}
    Path("in.txt").write_text(OWN_NAMED, "utf-8")
    option = f"in.txt --entity-model {shlex.quote(str(STORED_ENTITIES))}"
    assert run(f"entities {option}") == ["\t".join(map("/".join, expected))]
    assert {tuple(line.split("\t")[:2]) for line in run(f"count {option}")[1:]} == set(expected)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("entities in.txt --types PERSON", "'PERSON': choose from PER, LOC, ORG"),
        ("entities in.txt --types ,", "choose from PER, LOC, ORG"),
        ("entities in.txt -o in.txt", "would replace this text"),
        ("entities in.txt --entity-model nowhere", "nowhere"),
        ("entities 北京大学", "echo TEXT | cijie entities"),
        ("count in.txt --entities --tags nr", "give --types"),
    ],
)
def test_refusals(command, cause, capsys):
    assert main(shlex.split(command)) == 1
    assert cause in capsys.readouterr().err
