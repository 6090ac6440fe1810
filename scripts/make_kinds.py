"""Write tests/reference/kinds.json from the Unicode data in the `regex` package and in Perl.

The tables are stored so that a cut never depends on the Unicode version of the user's Python.
"""

import itertools
import json
import subprocess
import sys
from importlib.metadata import metadata
from pathlib import Path

import regex

# The letters are explained in tests/reference/kinds.py. A later row overrides an earlier one.
KINDS = {
    "l": r"[\p{L}--\p{Han}--\p{Ideographic}]",
    "d": r"\p{Nd}",
    "a": r"['’]",
    "c": r"[\p{GCB=Control}\p{Cs}]",
    "p": r"\p{Extended_Pictographic}",
    "r": r"\p{GCB=Regional_Indicator}",
    "m": r"[\p{GCB=Extend}\p{GCB=SpacingMark}\p{Mc}\u00ad\u2060]",
    "q": r"\p{GCB=Prepend}",
    "z": r"\u200d",
    "k": r"\u20e3",
    "s": r"[\p{White_Space}\x1c-\x1f]",
}
# Corpora write these inside words: 马克·吐温, 二○○一, 三点五％, 零下五℃, 中—美, 王××, 三分之一／秒.
INSIDE_WORDS = r"·•‧・･.．﹒○◯%％﹪‰‱°℃℉×╳□\-‐‑–—―－─/／∶&＆"
# Each family takes only characters of the given kinds.
FAMILIES = [
    ("P", "o", rf"[[\p{{P}}\p{{S}}]--[{INSIDE_WORDS}]]"),
    ("H", "o", r"[\p{Han}\p{Ideographic}]"),
    ("E", "o", r"[\p{No}&&[①-⓿❶-➓㈠-㊿\U0001f100-\U0001f10c]]"),
    ("N", "o", r"[·•‧・･.．﹒]"),
    ("S", "o", r"[²³¹⁰⁴-⁹⁺⁻₀-₉₊₋]"),
    ("D", "d", r"[0-9０-９]"),
    ("O", "l", r"\p{L}"),
    ("A", "l", r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Script=Common}]"),
    ("I", "l", r"\p{Hiragana}"),
    ("K", "l", r"\p{Katakana}"),
    ("G", "l", r"\p{Hangul}"),
    # The long vowel serves both kinds of kana, and the tone marks serve pinyin and bopomofo.
    ("M", "l", r"[ーｰ〱-〵ˆ-ˋ]"),
    ("M", "mzk", r"(?s)."),
]


def runs(letters: list[str]) -> dict[str, object]:
    found = [(letter, len(list(run))) for letter, run in itertools.groupby(letters)]
    return {"letters": "".join(letter for letter, _ in found), "lengths": [n for _, n in found]}


def radicals() -> dict[str, str]:
    """Unicode's Equivalent_Unified_Ideograph, which neither Python nor `regex` has."""
    points = range(0x2E80, 0x2FE0)
    program = 'print charprop($_, "Equivalent_Unified_Ideograph"), "\\n" for @ARGV'
    command = ["perl", "-CS", "-MUnicode::UCD=charprop", "-e", program, *map(str, points)]
    lines = subprocess.check_output(command, encoding="utf-8").splitlines()
    found = {chr(point): line for point, line in zip(points, lines, strict=True) if line}
    return {"radicals": "".join(found), "ideographs": "".join(found.values())}


def main() -> None:
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    kinds, families = ["o"] * len(everything), ["x"] * len(everything)
    for kind, pattern in KINDS.items():
        for match in regex.finditer(pattern, everything, flags=regex.VERSION1):
            kinds[match.start()] = kind
    for family, allowed, pattern in FAMILIES:
        for match in regex.finditer(pattern, everything, flags=regex.VERSION1):
            if kinds[match.start()] in allowed:
                families[match.start()] = family
    version = regex.search(r"supports Unicode (\d+\.\d+\.\d+)", str(metadata("regex")))[1]
    tables = {"unicode": version, "kinds": runs(kinds), "families": runs(families), **radicals()}
    path = Path(__file__).parents[1] / "tests/reference/kinds.json"
    path.write_text(json.dumps(tables, separators=(",", ":")) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
