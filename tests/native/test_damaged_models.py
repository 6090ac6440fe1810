"""A damaged model with a right checksum is refused, or else works without losing any text."""

import contextlib
import json
import tempfile
import zlib
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import ARTICLE, SENTENCE, STORED_ENTITIES

import cijie
from cijie.models.store import read_config

RELEASED = Path(__file__).parents[1] / "data" / "released" / "fbe0f96"
TEXT = f"{SENTENCE}王小明路过中心医院买3:2个苹果𠮷" * 20
KINDS = pytest.mark.parametrize("kind", ["window", "tagger", "keywords", "entities"])


def read(kind):
    """The config, the header of the weights, where their body starts, and the weights."""
    folder = STORED_ENTITIES if kind == "entities" else RELEASED / kind
    weights = (folder / "model.safetensors").read_bytes()
    start = 8 + int.from_bytes(weights[:8], "little")
    config = json.loads((folder / "config.json").read_bytes())
    return config, json.loads(weights[8:start]), start, weights


def use(kind, config, weights):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.safetensors").write_bytes(weights)
        config = config | {"weights_crc32": zlib.crc32(weights)}
        Path(folder, "config.json").write_text(json.dumps(config))
        if kind == "keywords":
            assert all(
                k.text in ARTICLE for k in cijie.KeywordExtractor(model=folder).extract(ARTICLE)
            )
        elif kind == "tagger":
            assert "".join(token.text for token in cijie.Segmenter(tagger=folder).tag(TEXT)) == TEXT
        elif kind == "entities":
            found = cijie.Segmenter(entities=folder).entities(TEXT)
            assert all(e.text == TEXT[e.start : e.end] != "" for e in found)
            assert all(a.end <= b.start for a, b in pairwise(found))
        else:
            segmenter = cijie.Segmenter(folder)
            assert "".join(segmenter.cut(TEXT)) == TEXT
            assert set(segmenter.tokenize(TEXT)) <= set(segmenter.tokenize_for_search(TEXT))


def assert_is_refused_or_sound(kind, config, weights):
    with contextlib.suppress(cijie.ModelError):
        use(kind, config, weights)


def packed(header, body):
    encoded = json.dumps(header).encode()
    return len(encoded).to_bytes(8, "little") + encoded + body


@KINDS
@given(
    st.data(),
    st.binary(max_size=8) | st.sampled_from([b"\xff" * 300, b"\x80" * 3000, b"9", b"-"]),
    st.booleans(),
)
def test_overwritten_bytes(kind, data, noise, is_cut_off):
    config, _, start, weights = read(kind)
    at = data.draw(st.integers(0, start) | st.integers(start, len(weights)))
    rest = b"" if is_cut_off else weights[at + len(noise) :]
    assert_is_refused_or_sound(kind, config, weights[:at] + noise + rest)


@KINDS
@given(st.data(), st.integers(0, 3), st.integers(0, 70))
def test_a_tensor_of_another_shape(kind, data, axis, size):
    config, header, body_start, weights = read(kind)
    name, body = data.draw(st.sampled_from(sorted(header))), b""
    for key, entry in header.items():
        shape, (start, end) = entry["shape"], entry["data_offsets"]
        values = weights[body_start + start : body_start + end]
        if key == name:
            axis %= len(shape)
            values = (values * size)[: len(values) // max(shape[axis], 1) * size]
            shape[axis] = size
        entry["data_offsets"] = [len(body), len(body) + len(values)]
        body += values
    assert_is_refused_or_sound(kind, config, packed(header, body))


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *[("window", "vocabulary"), ("window", "character_sets"), ("tagger", "id_runs")],
        *[("tagger", "kinds"), ("tagger", "records"), ("tagger", "allowed")],
        *[("entities", name) for name in ("vocabulary", "records", "classes", "dilations")],
    ],
)
def test_a_number_that_points_out_of_a_table_is_refused(kind, name):
    config, header, start, weights = read(kind)
    use(kind, config, weights)
    end = start + header[f"{kind}.{name}"]["data_offsets"][1]
    with pytest.raises(cijie.ModelError, match="damaged"):
        use(kind, config, weights[: end - 1] + b"\xff" + weights[end:])


@pytest.mark.parametrize("tags", [None, {}, [], {"pku": []}, {"pku": [1] * 99}, {"pku": "n" * 99}])
def test_a_tagger_needs_the_names_of_its_tags(tags):
    config, _, _, weights = read("tagger")
    with pytest.raises(cijie.ModelError, match="tags"):
        use("tagger", config | {"tags": tags and config["tags"] | tags}, weights)


@KINDS
def test_a_model_saved_again_by_other_tools_opens(kind):
    config, header, start, weights = read(kind)
    header = {"__metadata__": {"名": "\n"}, **dict(reversed(header.items()))}
    use(kind, dict(reversed(config.items())), packed(header, weights[start:]))


_JSON = [
    *'[]{},:" \n\x01\\-+.0é😀',
    *[
        "1",
        "e",
        "E",
        "true",
        "false",
        "null",
        "nul",
        '"a"',
        '"a":',
        "\\n",
        "\\x",
        "\\u00E9",
        "\\u12",
    ],
    *["\\ud83d\\ude00", "[1]", "1.5"],
]


@settings(max_examples=5 * settings.default.max_examples)
@given(
    st.lists(st.sampled_from(_JSON), max_size=5),
    st.sampled_from(["%s", '"%s"', "[%s]", "{%s}", "1%s"]),
)
def test_the_core_takes_for_json_what_python_does(pieces, shape):
    text = json.dumps(read("window")[0])[:-1] + ', "more": ' + shape % "".join(pieces) + "}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.json").write_text(text, "utf-8-sig", newline="")
        try:
            json.loads(text)
        except ValueError:
            with pytest.raises(cijie.ModelError, match="not JSON"):
                read_config(Path(folder))
        else:
            assert "more" in read_config(Path(folder))
