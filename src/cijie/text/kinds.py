"""One letter for each code point, saying how it behaves in a cut.

    s  whitespace               m  a mark that clings to the character before it
    l  a letter of an alphabet  z  the zero-width joiner
    d  a digit                  k  the keycap mark
    a  an apostrophe            q  a sign that clings to the character after it
    p  an emoji                 r  half a flag
    c  a control character      o  anything else: ideographs and punctuation

scripts/make_kinds.py writes the table.
"""

import json
from pathlib import Path

_runs = json.loads(Path(__file__).with_name("kinds.json").read_bytes())

KINDS = "".join(map(str.__mul__, _runs["kinds"], _runs["lengths"])).encode("ascii")
