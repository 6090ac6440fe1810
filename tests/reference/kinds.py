"""Two letters for each code point. scripts/make_kinds.py writes the tables.

Its *kind* says how it forms units, which models are trained on:

    s  whitespace               m  a mark that clings to the character before it
    l  a letter of an alphabet  z  the zero-width joiner
    d  a digit                  k  the keycap mark
    a  an apostrophe            q  a sign that clings to the character after it
    p  an emoji                 r  half a flag
    c  a control character      o  anything else: ideographs and punctuation

Its *family* says what the rules make of it:

    H  an ideograph             A  a Latin, Greek or Cyrillic letter
    I  hiragana                 D  a digit from 0 to 9, of either width
    K  katakana                 S  a superscript or subscript
    G  Hangul                   P  punctuation or a symbol that no Chinese word holds
    O  any other letter         M  a mark, which leaves the family before it in force
    E  an enclosed number: ③    N  a dot that may part a foreign name
    x  anything else
"""

import json
from pathlib import Path

_tables = json.loads(Path(__file__).with_name("kinds.json").read_bytes())

UNICODE_VERSION: str = _tables["unicode"]
KINDS, FAMILIES = (
    "".join(map(str.__mul__, runs["letters"], runs["lengths"])).encode("ascii")
    for runs in (_tables["kinds"], _tables["families"])
)
RADICALS = str.maketrans(_tables["radicals"], _tables["ideographs"])
"""Text from PDFs spells 长 with the radical ⻓. Every step reads a radical as its ideograph."""
