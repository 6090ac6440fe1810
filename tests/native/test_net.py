"""The net on each set of instructions against its reference."""

import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import SENTENCE, texts

from cijie import engine
from cijie.models.store import Tensor, find_model, read_model
from cijie.models.window.reference import ReferenceNet
from cijie.models.window.weights import BANK_ROWS, read_window_weights
from cijie.native import _core

BUNDLED = read_window_weights(read_model(find_model("fast")))


def with_random_net(width, n_layers, n_taps):
    """The bundled tables under a net of another shape, whose sums overflow at every chance."""
    random, n = np.random.default_rng(width), BUNDLED.head_bias.shape[0]
    shapes = {
        "characters": (2, BUNDLED.characters.shape[1], n_taps, width),
        "lexicon_rows": (n, BANK_ROWS * (1 + n_layers % 2), width),
        "input_bias": (n, width),
        "layer_weights": (1, n_layers, width, 3 * width),
        "layer_bias": (n, n_layers, width),
        "head_weights": (n, width),
    }
    tensors = {"character_sets": Tensor("U8", (n,), bytes(i % 2 for i in range(n)))}
    for name, shape in shapes.items():
        dtype, size = ("I16", 2) if "bias" in name else ("I8", 1)
        data = random.bytes(int(np.prod(shape)) * size)
        if name == "input_bias":
            data = random.integers(-50, 50, shape, np.int16).tobytes()
        tensors[name] = Tensor(dtype, shape, data)
    return BUNDLED._replace(**tensors)


@functools.cache
def nets(shape):
    weights = with_random_net(*shape) if shape else BUNDLED
    return ReferenceNet(weights), [engine.window_net(weights, i) for i in _core.INSTRUCTIONS]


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


@given(st.sampled_from(BUNDLED._fields), st.integers(0, 5000), st.booleans())
def test_a_tensor_of_the_wrong_size_never_crashes(name, size, is_noise):
    tensor = getattr(BUNDLED, name)
    data = np.random.default_rng(size).bytes(size) if is_noise else tensor.data[: -size - 1]
    weights = BUNDLED._replace(**{name: Tensor(tensor.dtype, tensor.shape, bytes(data))})
    try:
        net = engine.window_net(weights, _core.INSTRUCTIONS[-1])
    except ValueError:
        return
    assert len(net.score(SENTENCE, 0)) == 2 * (len(SENTENCE) + 1)


def test_wrong_arguments_are_refused():
    net = nets(None)[1][0]
    for criterion in (-1, 9):
        with pytest.raises(ValueError, match="no such criterion"):
            net.score("好", criterion)
