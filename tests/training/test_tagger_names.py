"""A tagger learns names from an entity model, and narrows labels by a table of possible tags."""

import numpy as np
import pytest
from samples import STORED_ENTITIES, train, write_sentences

import cijie
from cijie.corpus import TaggedSentence
from cijie.models.store import read_config
from cijie.training.tagger.data import TaggedCorpus
from cijie.training.tagger.names import (
    FIRST_NAME,
    NO_NAME,
    PART_OF_NAME,
    find_roles,
    listed_roles,
    with_names,
)
from cijie.training.tagger.stream import make_stream
from cijie.training.tagger.targets import graded, narrowed

TAGS = ["a", "j", "n", "nr", "ns", "nt", "nz", "v", "vn"]
PERSON, PLACE, ORGANISATION = range(FIRST_NAME, FIRST_NAME + 3)
QUICK = "data.fold_script=false", "optimizer.min_steps=150", "optimizer.evaluations=1"


def row(tags):
    return np.isin(TAGS, tags.split())[None]


def test_only_a_whole_name_or_a_persons_part_is_a_name():
    finder = cijie.Segmenter(words={"甲乙丙": "nr", "丁戊己": "nt", "庚辛": "ns"})
    lines = [["甲", "乙丙", "的", "丁戊己"], ["的", "丁戊", "己", "的", "庚辛"], ["庚辛的"]]
    corpus = TaggedCorpus(
        "own", [TaggedSentence(words, ["x"] * len(words)) for words in lines], [], []
    )
    stream = make_stream(corpus, 2, 0)
    roles = find_roles(finder, stream, {"庚辛": ("ns",), "甲": ("n",)})[
        stream.words != stream.words[0]
    ]
    assert roles.tolist() == [
        *(PERSON, PERSON, NO_NAME, ORGANISATION),
        *(NO_NAME, PART_OF_NAME, PART_OF_NAME, NO_NAME, PLACE),
        NO_NAME,
    ]
    assert PLACE not in find_roles(finder, stream, {"庚辛": ("n", "v")})


def test_a_lists_name_is_one_only_if_the_entity_model_agrees():
    finder = cijie.Segmenter(words={"甲乙丙": "nr", "庚辛": "ns"})
    listed = {"甲乙丙": (9, "nrfg"), "小姑娘": (9, "nr"), "庚辛": (9, "nr"), "庚辛的": (9, "ns")}
    assert listed_roles(finder, listed).tolist() == [PERSON, NO_NAME, PLACE, NO_NAME]


@pytest.mark.parametrize(
    ("possible", "role", "expected"),
    [
        ("j", ORGANISATION, "nt"),
        ("j", NO_NAME, "j"),
        ("nr ns nt nz", PLACE, "ns"),
        ("nr ns nt nz", NO_NAME, "nz"),
        ("nr ns nt nz", PART_OF_NAME, "nr ns nt nz"),
        # A corpus that is sure outranks the model.
        ("a", PERSON, "a"),
        ("nr", PLACE, "nr"),
        ("nr", NO_NAME, "nr"),
    ],
)
def test_a_role_settles_only_a_vague_label(possible, role, expected):
    settled = with_names(row(possible), row(possible), np.array([role]), TAGS)
    assert (settled == row(expected)).all()


@pytest.mark.parametrize(
    ("own", "expected"), [("v vn", "v"), ("vn v", "vn v"), ("n a", "a"), ("n", "v")]
)
def test_a_words_possible_tags_narrow_a_label(own, expected):
    grades = graded([tuple(own.split())], TAGS)
    assert (narrowed(row("v"), row("v"), row("v vn a"), grades) == row(expected)).all()


@pytest.fixture
def corpus(tmp_path):
    rows = [
        [f"{who}/r", "喜欢/v", f"{what}/n", "。/w"] for who in "我你他她" for what in "猫狗花书"
    ]
    for split in ("train", "dev"):
        write_sentences(tmp_path / "corpus" / f"{split}.txt", rows)
    return tmp_path / "corpus"


def test_raw_text_teaches_what_the_corpus_lacks(corpus, tmp_path):
    raw = "我喜欢北京。\n王小明喜欢花。\n这只猫很漂亮。\n他在联合国工作。\n"
    # Lines take turns among the two criteria, and ud parts 联合国, so each comes twice.
    twice = "".join(line * 2 for line in raw.splitlines(keepends=True))
    (tmp_path / "raw.txt").write_text(twice * 10, "utf-8")
    (tmp_path / "tags.txt").write_text("漂亮/a 工作/v+vn", "utf-8")
    settings = 'data.raw_text=["../raw.txt"]', "tagger.possible_tags=../tags.txt"
    out = train(corpus, tmp_path / "out", "tagger", *QUICK, *settings, "tagger.entities=open")
    tags = {token.text: token.tag for token in cijie.Segmenter(tagger=out).tag(raw)}
    expected = {"北京": "ns", "王小明": "nr", "联合国": "nt", "漂亮": "a", "花": "n"}
    assert tags.items() >= expected.items()
    assert "entities/cmner/train.jsonl.gz" in read_config(out)["inputs"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (
            ["tagger.possible_tags=../tags.txt"],
            r"tags\.txt: 漂亮/a\+adj is not a word",
        ),
        (["tagger.entities=absent"], "no entities model at 'absent'"),
    ],
)
def test_a_bad_setting_is_named(corpus, tmp_path, settings, cause):
    (tmp_path / "tags.txt").write_text("漂亮/a+adj", "utf-8")
    with pytest.raises(cijie.CijieError, match=cause):
        train(corpus, None, "tagger", *settings, dry_run=True)


def test_names_need_the_pku_tags(tmp_path):
    write_sentences(tmp_path / "train.txt", [["老师/thing", "看书/deed"]] * 3)
    with pytest.raises(cijie.CijieError, match=r"tagger\.entities needs the tag set pku"):
        train(tmp_path, None, "tagger", f"tagger.entities={STORED_ENTITIES}", dry_run=True)
