"""What each code point is to a search term, and what it folds to.

    h  an ideograph, kana or Hangul     m  an accent or an invisible character, which is ignored
    l  a letter                         -  a hyphen, underscore, full stop or apostrophe
    u  a capital letter                 ,  the comma that may group digits
    d  a digit                          +  a plus, as in C++
    n  a number by itself: ² or ⑫       #  a hash, as in C#
    o  anything else                    =  a hyphen, from version 2

Stored indexes depend on each version, so none may change. scripts/make_folds.py wrote the first,
whose Simplified forms are derived from OpenCC (Apache-2.0). The second is the first with mends.
"""

import json
from pathlib import Path
from typing import NamedTuple

_table = json.loads(Path(__file__).with_name("folds.json").read_bytes())
_kinds = json.loads(Path(__file__).with_name("kinds.json").read_bytes())

_MENDED_CLASSES = {"m": "\u200b", "=": "-‐‑－﹣", "h": _kinds["radicals"]}
# Regions that write a word with either of two characters: 账号 and 帳號, 身份 and 身分.
_REGIONAL = str.maketrans("帐份甚砲甦", "账分什炮苏")


class Folds(NamedTuple):
    classes: bytes
    plain: dict[int, str]
    """Without width, case or accents."""
    simplified: dict[int, str]
    """The same, and in Simplified script. A form is as long as that in `plain`."""


def _folds(classes: bytes, plain: dict[int, str], script: dict[int, str]) -> Folds:
    return Folds(classes, plain, script | {p: form.translate(script) for p, form in plain.items()})


def _mended(classes: bytes, plain: dict[int, str], script: dict[int, str]) -> Folds:
    mended = bytearray(classes)
    for letter, characters in _MENDED_CLASSES.items():
        for character in characters:
            mended[ord(character)] = ord(letter)
    plain = plain | dict(zip(map(ord, _kinds["radicals"]), _kinds["ideographs"], strict=True))
    script = {point: chr(point) for point in _REGIONAL} | script
    return _folds(bytes(mended), plain, {p: f.translate(_REGIONAL) for p, f in script.items()})


_first = (
    "".join(map(str.__mul__, _table["classes"], _table["lengths"])).encode("ascii"),
    dict(zip(map(ord, _table["unfolded"]), _table["folded"].split(), strict=True)),
    dict(zip(map(ord, _table["traditional"]), _table["simplified"], strict=True)),
)
FOLDS = {1: _folds(*_first), 2: _mended(*_first)}
"""By the version of the terms."""
