"""A damaged model with a right checksum is refused, or else cuts without losing any text."""

import json
import tempfile
import zlib
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from samples import SENTENCE

import cijie

MODEL = Path(__file__).parents[1] / "data" / "released" / "window"
CONFIG = json.loads((MODEL / "config.json").read_bytes())
WEIGHTS = (MODEL / "model.safetensors").read_bytes()
BODY_START = 8 + int.from_bytes(WEIGHTS[:8], "little")
HEADER = json.loads(WEIGHTS[8:BODY_START])
TEXT = f"{SENTENCE}王小明路过中心医院买3:2个苹果𠮷" * 20


def assert_is_refused_or_sound(weights):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.safetensors").write_bytes(weights)
        config = CONFIG | {"weights_crc32": zlib.crc32(weights)}
        Path(folder, "config.json").write_text(json.dumps(config))
        try:
            segmenter = cijie.Segmenter(folder)
        except cijie.ModelError:
            return
    assert "".join(segmenter.cut(TEXT)) == TEXT
    assert set(segmenter.tokenize(TEXT)) <= set(segmenter.tokenize_for_search(TEXT))


@settings(max_examples=2 * settings.default.max_examples)
@given(
    st.integers(0, BODY_START) | st.integers(BODY_START, len(WEIGHTS)),
    st.binary(max_size=8) | st.sampled_from([b"\xff" * 300, b"\x80" * 3000, b"9", b"-"]),
    st.booleans(),
)
def test_overwritten_bytes(at, noise, is_cut_off):
    rest = b"" if is_cut_off else WEIGHTS[at + len(noise) :]
    assert_is_refused_or_sound(WEIGHTS[:at] + noise + rest)


@given(st.sampled_from(sorted(HEADER)), st.integers(0, 3), st.integers(0, 70))
def test_a_tensor_of_another_shape(name, axis, size):
    header, body = {}, b""
    for key, entry in HEADER.items():
        shape, (start, end) = list(entry["shape"]), entry["data_offsets"]
        data = WEIGHTS[BODY_START + start : BODY_START + end]
        if key == name:
            axis %= len(shape)
            n_bytes = len(data) // shape[axis] * size
            data, shape[axis] = (data * size)[:n_bytes], size
        header[key] = entry | {"shape": shape, "data_offsets": [len(body), len(body) + len(data)]}
        body += data
    encoded = json.dumps(header).encode()
    assert_is_refused_or_sound(len(encoded).to_bytes(8, "little") + encoded + body)
