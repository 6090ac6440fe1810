"""The net on each set of instructions against its reference."""

import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import kinds, units
from reference.net import ReferenceNet
from samples import SENTENCE, texts
from twins import random_net, tricky_texts

from cijie import engine
from cijie.models.store import as_stored, find_model, read_model
from cijie.models.window.weights import read_window_weights
from cijie.native import _core
from cijie.text.units import find_units

BUNDLED = read_model(find_model("fast"))


@functools.cache
def nets(shape):
    if shape:
        pytest.importorskip("safetensors")
    stored = as_stored(BUNDLED.config, random_net(BUNDLED, *shape)) if shape else BUNDLED
    compiled = [engine.window_net(stored, path) for path in _core.INSTRUCTIONS]
    return ReferenceNet(read_window_weights(stored)), compiled


SHAPES = pytest.mark.parametrize("shape", [None, (16, 1, 2), (32, 8, 4), (80, 3, 4)])


@SHAPES
@given(text=texts, criterion=st.integers(0, 8))
def test_every_path_gives_the_references_bits(shape, text, criterion):
    reference, compiled = nets(shape)
    expected = reference.score(text, criterion)
    assert [net.score(text, criterion) for net in compiled] == [expected] * len(compiled)


@SHAPES
def test_texts_that_cross_blocks(shape):
    reference, compiled = nets(shape)
    text = ("中华人民共和国" + SENTENCE) * 300
    batch = [text[:size] for size in (*range(250, 270), 512, 513, 514, 5000)]
    for net in compiled:
        assert net.score_batch(batch, 4) == reference.score_batch(batch, 4)


@given(texts | tricky_texts)
def test_the_units_that_training_and_bert_get(text):
    found, expected = find_units(text), units.find_units(text)
    for name in ("symbols", "offsets", "forced"):
        assert getattr(found, name).tolist() == getattr(expected, name).tolist()
    scores = np.arange(1, len(found.symbols)) ** 2
    assert found.to_gaps(scores) == expected.to_gaps(scores)


def test_the_tables_of_characters():
    assert _core.character_tables() == (kinds.KINDS, kinds.FAMILIES)
    text = "".join(map(chr, range(0x2E00, 0x3000)))
    assert _core.read_radicals(text) == text.translate(kinds.RADICALS)


def test_wrong_arguments_are_refused():
    net = nets(None)[1][0]
    for criterion in (-1, 9):
        with pytest.raises(ValueError, match="no such criterion"):
            net.score("好", criterion)
