"""Write bindings/sqlite/readings.h from the Unihan database, which is the work of Unicode, Inc.

    python scripts/make_readings.py /usr/share/unicode

That is the folder of Debian 12's unicode-data, version 15.0. Stored tables with the option `pinyin`
depend on the result, so other readings would need a tokenizer with a new name.
"""

import bz2
import re
import sys
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# Grunts that have no vowel would make a syllable of any stray consonant. People type 嗯 as en.
GRUNTS = {"n": "en", "ng": "en", "m": "mu", "hm": "hen", "hng": "heng", "r": "er"}


def read_fields(folder: Path) -> dict[str, dict[str, str]]:
    """By code point, as in U+4E2D. Unihan leaves out 〇."""
    fields = defaultdict(dict, {"U+3007": {"kMandarin": "ling"}})
    for part in ("Readings", "Variants"):
        with bz2.open(folder / f"Unihan_{part}.txt.bz2", "rt", encoding="utf-8") as lines:
            for line in lines:
                if line.startswith("U+"):
                    point, name, value = line.rstrip("\n").split("\t")
                    fields[point][name] = value
    return dict(fields)


def syllables(fields: dict[str, str]) -> Iterator[str]:
    """The usual reading and those of the latest dictionary, as people type them: 绿 is lv or lu."""
    listed = fields.get("kTGHZ2013") or fields.get("kXHC1983", "")
    for reading in f"{fields.get('kMandarin', '')} {listed}".split():
        for u in ("u", "v"):
            spelled = unicodedata.normalize("NFD", reading).replace("u\u0308", u)
            letters = re.sub("[^a-z]", "", spelled)
            yield GRUNTS.get(letters, letters)


def main() -> None:
    ideographs = defaultdict(set)
    unihan = read_fields(Path(sys.argv[1]))
    for point, fields in unihan.items():
        # The dictionaries are in Simplified script: only 调 has the tiao of 調.
        for form in [point, *fields.get("kSimplifiedVariant", "").split()]:
            for syllable in syllables(unihan[form]):
                ideographs[syllable].add(chr(int(point[2:], 16)))
    lines = [
        "/* Written by scripts/make_readings.py. The readings are from Unihan 15.0,",
        " * © Unicode, Inc., without their tones: see NOTICE. */\n",
        f"enum {{ N_PAIRS = {sum(map(len, ideographs.values()))}, "
        f"N_POINTS = {ord(max(map(max, ideographs.values()))) + 1:#x} }};\n",
        "static const Syllable SYLLABLES[] = {",
    ]
    for syllable, found in sorted(ideographs.items()):
        rows = textwrap.wrap("".join(sorted(found)), 100)
        lines.append(f'{{"{syllable}", ' + "\n ".join(f'U"{row}"' for row in rows) + "},")
    path = Path(__file__).parents[1] / "bindings/sqlite/readings.h"
    path.write_text("\n".join([*lines, "};\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
