"""What each code point is to a search term, and what it folds to.

    h  an ideograph, kana or Hangul     m  an accent or an invisible character, which is ignored
    l  a letter                         -  a hyphen, underscore, full stop or apostrophe
    u  a capital letter                 ,  the comma that may group digits
    d  a digit                          +  a plus, as in C++
    n  a number by itself: ² or ⑫       #  a hash, as in C#
    o  anything else

scripts/make_folds.py writes the table. Its Simplified forms are derived from OpenCC (Apache-2.0).
"""

import json
from pathlib import Path

TABLE = Path(__file__).with_name("folds.json").read_bytes().strip()
_table = json.loads(TABLE)

CLASSES = "".join(map(str.__mul__, _table["classes"], _table["lengths"])).encode("ascii")
PLAIN: dict[int, str] = dict(
    zip(map(ord, _table["unfolded"]), _table["folded"].split(), strict=True)
)
"""Without width, case or accents."""
_script: dict[int, str] = dict(
    zip(map(ord, _table["traditional"]), _table["simplified"], strict=True)
)
SIMPLIFIED = {point: form.translate(_script) for point, form in PLAIN.items()} | _script
"""The same, and in Simplified script. A form is as long as that in PLAIN."""
