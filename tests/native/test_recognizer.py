"""The core finds the entities that its reference does, on every path."""

import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference.recognizer import ReferenceRecognizer
from samples import STORY, texts
from twins import cutters, texts_with_dictionaries, tricky_texts

import cijie
from cijie import engine
from cijie.models.bundled_models import BUNDLED
from cijie.models.store import as_stored, read_model
from cijie.native import _core
from cijie.text.dictionary import TaggedWord
from cijie.text.gaps import JOIN

NAMES = "王小明从上海来到中国人民银行，见了玛丽·史密斯和IBM的人。"
LINES = st.lists(st.sampled_from([NAMES, *STORY[:3], " \r\n"]) | texts | tricky_texts, max_size=4)
# The bundled model, and then a width, the dilations, and the largest weight of a head.
SHAPES = [None, (16, (1,), 1), (32, (8, 3, 1), 32767), (48, (2,) * 12, 100)]


def random_net(model, width, dilations, most):
    """A model's tables under another net, whose sums overflow, and which finds names everywhere."""
    random, n_types = np.random.default_rng(width), len(model.config["criteria"])
    arrays = {name: tensor.numpy() for name, tensor in model.tensors.items()}
    arrays["entities.dilations"] = np.array(dilations, np.uint8)
    for name, (shape, dtype, limit) in {
        "characters": ((len(arrays["entities.characters"]), width), np.int8, 127),
        "traits": ((len(arrays["entities.traits"]), 3, width), np.int8, 127),
        "layers": ((len(dilations), width, 3 * width), np.int8, 127),
        "biases": ((len(dilations), width), np.int16, 32767),
        "head_weights": ((n_types, 4, width), np.int16, most),
        "head_biases": ((n_types, 4), np.int16, most),
    }.items():
        arrays[f"entities.{name}"] = random.integers(-limit, limit, shape, dtype, endpoint=True)
    return as_stored(model.config | {"criteria": {"PER": "", "ORG": "", "品牌a": ""}}, arrays)


@functools.cache
def recognizers(shape):
    stored = read_model(BUNDLED / "entities")
    stored = random_net(stored, *shape) if shape else stored
    types = tuple(stored.config["criteria"])
    compiled = [_core.CompiledRecognizer(stored.core, path, types) for path in engine.INSTRUCTIONS]
    return ReferenceRecognizer(stored), compiled


def assert_twins_agree(shape, batch, dictionaries=(), needs_scores=False, patterns=()):
    reference, compiled = recognizers(shape)
    core_cutter, reference_cutter = cutters(dictionaries, patterns=patterns)
    expected = reference.find(reference_cutter, batch, needs_scores)
    for recognizer in compiled:
        assert recognizer.find(core_cutter, batch, needs_scores) == expected
    return expected


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@given(LINES.map("".join))
def test_every_path_finds_the_same(shape, text):
    assert_twins_agree(shape, [text])


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_line_of_several_blocks(shape):
    line = "".join(NAMES[at:] + STORY[at % len(STORY)] for at in range(len(NAMES))) * 2
    found = assert_twins_agree(shape, [line[:n] for n in (511, 512, 513, 530, 1025, None)])
    assert len(found[-1]) > len(found[0]) > 10


@given(LINES.map("".join))
def test_no_entity_starts_or_ends_inside_what_a_rule_keeps_whole(text):
    """This net finds names everywhere."""
    text += "见https://a.cn/x?b=1，me@b.org的N95、1,284.75元e\u0301👩\u200d❤"
    cutter = cijie.Segmenter("open")._cutter
    (found,), gaps = recognizers(SHAPES[2])[1][-1].find(cutter, [text], False), cutter.gaps(text)
    assert found
    assert JOIN not in {memoryview(gaps).cast("h")[at] for e in found for at in (e.start, e.end)}


@given(
    texts_with_dictionaries(),
    st.lists(
        st.sampled_from(["nr", "NT", "ns", "n", "品牌A", "品牌", "Per", "nrfg", "p"]), min_size=1
    ),
    st.booleans(),
)
def test_entries_and_patterns(case, tags, needs_scores):
    text, dictionaries = case
    tagged = [
        (
            strength,
            [
                TaggedWord(e, tags[len(e) % len(tags)])
                if e and e[0] in text and isinstance(e, str)
                else e
                for e in entries
            ],
        )
        for strength, entries in dictionaries
    ]
    assert_twins_agree(SHAPES[2], [text + NAMES], tagged, needs_scores, ["京.", "小明从"])


@given(st.text("()（）上海司", max_size=30))
def test_names_are_joined_alike_at_brackets(text):
    assert_twins_agree(SHAPES[2], [text, "特斯拉（上海）有限公司"])
    assert_twins_agree(None, [f"微软{text}有限公司"])
