import json
import random
from itertools import product

import numpy as np
import pytest
from samples import CHARACTERS, train

from cijie.corpus.entities import EntityLine, Span, read_entities, score_entities
from cijie.errors import CijieError
from cijie.text.units import find_units
from cijie.training.entities import labelling
from cijie.training.entities.guidelines import harmonise
from cijie.training.entities.teacher import Teacher
from cijie.training.entities.teacher_pieces import pieces_of
from cijie.training.entities.teacher_tags import tag_names, to_spans, to_tags
from cijie.training.recipe import Labelling, load_recipe
from cijie.training.sources import Sources

HAN = sorted(character for character in set(CHARACTERS) if character >= "\u4e00")
NAMES = {"".join(HAN[:3]): "ORG", "".join(HAN[3:5]): "PER", HAN[5]: "LOC"}
TAGS = tag_names(["LOC", "PER"])


def made_lines(n_lines, seed, n_words=8, name_share=0.3):
    draw = random.Random(seed)
    for _ in range(n_lines):
        text, spans = "", []
        for _ in range(n_words):
            word = draw.choice([*NAMES] if draw.random() < name_share else HAN[6:])
            if word in NAMES:
                spans.append(Span(len(text), len(text + word), NAMES[word]))
            text += word
        yield EntityLine(text, spans)


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(json.dumps(line._asdict()) for line in lines), "utf-8")


@pytest.fixture(scope="module")
def teacher(tiny_encoder, tmp_path_factory):
    root = tmp_path_factory.mktemp("entity-teacher")
    write(root / "train.jsonl", made_lines(400, 1))
    write(root / "dev.jsonl", made_lines(20, 2))
    settings = [
        f"corpora.{name}.{split}=['{split}.jsonl']"
        for name, split in product(load_recipe("entities-teacher").corpora, ("train", "dev"))
    ]
    settings += [f"bert.encoder={tiny_encoder}", "bert.n_frozen_layers=1", "bert.max_units=20"]
    settings += ["optimizer.rate=1e-3", "optimizer.batch_size=256", "bert.units_per_criterion=3000"]
    return train(root, root / "out", "entities-teacher", *settings, "optimizer.cpu_bfloat16=false")


@pytest.mark.parametrize("n_words", [8, 60], ids=["short", "in windows"])
def test_it_learns_the_names(teacher, n_words):
    gold = [*made_lines(20, 3, n_words), EntityLine("", [])]
    found = Teacher(teacher).spans([line.text for line in gold])
    assert score_entities([line.entities for line in gold], found)["all"].f1 > 95


def test_a_segmenter_is_no_teacher(tiny_window):
    with pytest.raises(CijieError, match="no teacher of entities"):
        Teacher(tiny_window)


def test_spans_become_tags_and_come_back():
    units, spans = find_units("Ann在京沪铁路2号"), [(0, 3, "PER"), (4, 5, "LOC"), (5, 8, "LOC")]
    tags = to_tags(spans, units, TAGS)
    assert " ".join(TAGS[tag] for tag in tags) == "S-PER O S-LOC B-LOC M-LOC E-LOC O O"
    assert to_spans(np.eye(len(TAGS))[tags], units, TAGS) == spans


def test_the_best_path_is_a_possible_one():
    scores = np.zeros((2, len(TAGS)))
    scores[0, TAGS.index("B-LOC")], scores[1, TAGS.index("E-PER")] = 2, 3
    assert to_spans(scores, find_units("李明"), TAGS) == [(0, 2, "PER")]


def test_pieces_part_no_name():
    line = EntityLine("一二三，四五，六七，八九", [Span(4, 9, "ORG")])
    assert list(pieces_of(line, 6)) == [
        ("一二三，", []),
        ("四五，六七，", [(0, 5, "ORG")]),
        ("八九", []),
    ]


@pytest.mark.parametrize(
    ("text", "given", "wanted"),
    [
        ("河北省正定县", "河北省正定县/LOC", "河北省/LOC 正定县/LOC"),
        ("河北省·某塔", "河北省·某塔/LOC", "河北省/LOC 某塔/LOC"),
        ("河北省体育场", "河北省体育场/LOC", "河北省体育场/LOC"),
        ("河北省某某开发区", "河北省某某开发区/LOC", "河北省某某开发区/LOC"),
        ("正定县第一中学", "正定县/LOC 第一中学/ORG", "正定县第一中学/ORG"),
        ("赴美看奥运", "美/LOC 奥/LOC", "美/LOC"),
    ],
)
def test_one_guideline(text, given, wanted):
    def line(marked):
        pairs = (pair.split("/") for pair in marked.split())
        return EntityLine(text, [Span(text.find(n), text.find(n) + len(n), k) for n, k in pairs])

    assert harmonise({"own": [line(given)]}) == {"own": [line(wanted)]}


@pytest.fixture
def teach(teacher, tmp_path, monkeypatch):
    monkeypatch.setattr(labelling, "_ROUND_CHARACTERS", 300)
    raw = [*made_lines(300, 4, 14), *made_lines(1200, 5, 14, name_share=0)]
    (tmp_path / "raw.txt").write_text("\n".join(line.text for line in raw), "utf-8")
    write(tmp_path / "test.jsonl", raw[:100])

    def run(max_characters, kind="plain_text", name="raw.txt"):
        settings = Labelling(
            model=str(teacher),
            answers=str(tmp_path / kind),
            max_characters=max_characters,
            held_out=("test.jsonl",),
            **{kind: {name: 1}},
        )
        sources = Sources(tmp_path, load_recipe("entities-teacher"))
        lines = labelling.taught_lines(settings, sources)
        assert name in sources.inputs
        return lines

    return run


def test_answers_are_kept_and_extended(teach, monkeypatch):
    first, more = teach(500), teach(900)
    assert 500 <= sum(len(line.text) for line in first) < 550
    assert more[: len(first)] == first
    assert len({line.text for line in more}) == len(more) > len(first)
    monkeypatch.delattr(Teacher, "spans")
    assert teach(900) == teach(0) == more


def test_answers_about_other_text_are_not_used(teach, tmp_path):
    teach(300)
    (tmp_path / "other.txt").write_text("".join(NAMES), "utf-8")
    assert [line.text for line in teach(300, name="other.txt")] == ["".join(NAMES)]


def test_held_out_text_is_never_taught(teach, tmp_path):
    taught = {line.text for line in teach(5000)}
    assert taught.isdisjoint(line.text for line in read_entities(tmp_path / "test.jsonl"))


def test_rich_text_is_chosen_for_its_names(teach):
    plain, rich = (teach(1500, kind) for kind in ("plain_text", "rich_text"))
    assert sum(len(spans) for _, spans in rich) > 1.5 * sum(len(spans) for _, spans in plain)
