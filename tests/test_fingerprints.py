"""A fingerprint changes whenever the terms do. The stored test models stand still, to show it."""

import hashlib
import json
import shutil
import string
from itertools import product
from pathlib import Path

import pytest

import cijie

MODELS = Path(__file__).with_name("data") / "released"
SIGNS = [
    *string.punctuation,
    *(chr(ord(sign) + 0xFEE0) for sign in string.punctuation),
    *"、。·•‧・—–…‘’“”《》「」‰°²₂③ \u200b\u200d\u0301😀",
    *["", "://", "@a.", "++", "__", ".\n"],
]
SIDES = [
    "",
    "北京",
    "學",
    "⻓",
    "為什麼",
    "a",
    "Wi",
    "userName",
    "é",
    "Ａ",
    "か",
    "한",
    "5",
    "2024",
    "５",
]
PROBES = [
    *map("".join, product(SIDES, SIGNS, SIDES)),
    "见https://example.com/a_(b),http://b.cn?q=1。或写信到me@example.com，2021-06-18的1,284.75%",
    "王小明在人民公园找朋友，学习中文。小猫路过中心医院买3个苹果！",
]


def segmenter_of(folder):
    options = {"words": ["北京a", ("学", "习")], "soft_words": ["北京學"], "patterns": ["#.#"]}
    segmenter = cijie.Segmenter(folder, "fine", **options)
    segmenter.add_words(["京北", "民公园"], firm=True)
    return segmenter


def test_the_terms_cannot_change_and_leave_the_fingerprint():
    """If only the digest differs, raise the rules' or the terms' version. Then pin both anew."""
    segmenter = segmenter_of(MODELS / "window")
    terms = json.dumps(list(map(segmenter.locate_terms, PROBES))).encode()
    assert (segmenter.fingerprint(), hashlib.sha256(terms).hexdigest()[:16]) == (
        "f155618e321a57b2",
        "df2d5ae402466eb5",
    )


def test_each_setting_of_a_bert_model_counts_with_the_extra(tmp_path):
    pytest.importorskip("onnxruntime")
    found = [segmenter_of(MODELS / "bert").fingerprint()]
    assert found == ["a7d24c859fe9d61c"]
    config = json.loads((MODELS / "bert" / "config.json").read_bytes())
    changes = {"doubt_margin": 1, "helper_weight": 0.1, "decoding": "marginal"}
    for name, value in changes.items():
        folder = shutil.copytree(MODELS / "bert", tmp_path / name)
        changed = config | {"bert": config["bert"] | {name: value}}
        (folder / "config.json").write_text(json.dumps(changed))
        found.append(segmenter_of(folder).fingerprint())
    assert len(set(found)) == len(found)
