"""Write src/cijie/text/kinds.json from the Unicode data in the `regex` package.

The table is stored so that a cut never depends on the Unicode version of the user's Python.
"""

import itertools
import json
import sys
from pathlib import Path

import regex

# The letters are explained in cijie/text/kinds.py. A later row overrides an earlier one.
PATTERNS = {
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


def main() -> None:
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    kinds = ["o"] * len(everything)
    for kind, pattern in PATTERNS.items():
        for match in regex.finditer(pattern, everything, flags=regex.VERSION1):
            kinds[match.start()] = kind
    runs = [(kind, len(list(run))) for kind, run in itertools.groupby(kinds)]
    table = {"kinds": "".join(kind for kind, _ in runs), "lengths": [n for _, n in runs]}
    path = Path(__file__).parents[1] / "src/cijie/text/kinds.json"
    path.write_text(json.dumps(table, separators=(",", ":")) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
