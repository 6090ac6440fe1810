"""Write tests/reference/folds.json from the Unicode data and OpenCC's tables of characters.

The table is stored so that a term never depends on the versions that a user has installed. It is
version 1 of the folds, on which stored SQLite tables depend: mend them in tests/reference/folds.py.
OpenCC (https://github.com/BYVoid/OpenCC) is by Carbo Kuo and its contributors, under Apache-2.0.
"""

import itertools
import json
import sys
import unicodedata
from pathlib import Path

import opencc
import regex

# The letters are explained in tests/reference/folds.py. The first row that matches a folded
# character gives its class.
CLASSES = {
    "m": "",
    "h": r"[[\p{L}\p{Nl}]&&[\p{Ideographic}\p{scx=Han}\p{scx=Kana}\p{scx=Hira}\p{Hang}\p{Bopo}]]+",
    "l": r"[\p{L}\p{M}][\p{L}\p{M}\p{Nd}]*",
    "d": r"\p{Nd}+",
    "+": r"\+",
    "#": "#",
    ",": ",",
    "-": "[-‐_.']",
}
IGNORED = regex.compile(r"[[\p{M}&&\p{Inherited}]\p{Me}\p{Default_Ignorable_Code_Point}]", regex.V1)
# Unicode would make Java™ one word, and OpenCC leaves these habits of Taiwan alone.
EXCEPTIONS = {"™": "™", "℠": "℠", "℃": "c", "℉": "f", "’": "'", "\u200b": "\u200b"}
VARIANTS = dict(zip("著妳牠藉瞭", "着你它借了", strict=True))

_PATTERNS = {name: regex.compile(pattern, regex.V1) for name, pattern in CLASSES.items()}


def fold(character: str) -> str:
    """Without width, case or accents."""
    if character in EXCEPTIONS:
        return EXCEPTIONS[character]
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    plain = unicodedata.normalize("NFC", IGNORED.sub("", plain))
    if regex.fullmatch(r"\(\w+\)|\d+\.", plain):  # ㈱ and ⒈
        return plain.strip("().")
    return plain


def classify(character: str, folded: str) -> str:
    name = next((name for name, pattern in _PATTERNS.items() if pattern.fullmatch(folded)), "o")
    if name == "l" and character.isupper():
        return "u"
    if name == "d" and not character.isdecimal():
        return "n"
    # A full-width comma between digits is more often the sentence's than the number's.
    return "o" if name == "," != character else name


def simplified(characters: list[str]) -> dict[str, str]:
    """One character for all the forms of each, whatever word it stands in."""

    def convert(standard: str) -> list[str]:
        # One character a line, so that OpenCC sees no phrases.
        return opencc.OpenCC(standard).convert("\n".join(characters)).split("\n")

    forms = {}
    for character, general, *regional in zip(
        characters, convert("t2s"), convert("tw2s"), convert("hk2s"), strict=True
    ):
        # A region's variant may be the mainland's ordinary character, as 么 is.
        is_ordinary = bool(character.encode("gb2312", "ignore"))
        choices = [VARIANTS.get(character, general), *([] if is_ordinary else regional)]
        if form := next((choice for choice in choices if choice != character), None):
            forms[character] = form
    for character, form in forms.items():
        seen = {character, form}
        while form in forms and forms[form] not in seen:
            seen.add(form := forms[form])
        forms[character] = form
    return {character: form for character, form in forms.items() if character != form}


def main() -> None:
    everything = list(map(chr, range(sys.maxunicode + 1)))
    folded = list(map(fold, everything))
    classes = list(map(classify, everything, folded))
    folds = {
        character: form
        for character, form, name in zip(everything, folded, classes, strict=True)
        if form != character and name in "hludn"
    }
    script = simplified([c for c, name in zip(everything, classes, strict=True) if name == "h"])
    script = {character: form for character, form in script.items() if character not in folds}
    runs = [(name, len(list(run))) for name, run in itertools.groupby(classes)]
    table = {
        "unicode": unicodedata.unidata_version,
        "opencc": opencc.__version__,
        "credit": "Scripts: derived from OpenCC, by Carbo Kuo and contributors (Apache-2.0)",
        "classes": "".join(name for name, _ in runs),
        "lengths": [length for _, length in runs],
        "unfolded": "".join(folds),
        "folded": " ".join(folds.values()),
        "traditional": "".join(script),
        "simplified": "".join(script.values()),
    }
    path = Path(__file__).parents[1] / "tests/reference/folds.json"
    text = json.dumps(table, ensure_ascii=False, separators=(",", ":"))
    path.write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
