"""Entries that still hold some other format's marks, and so would never match."""

import re

_HAN = "[^\x00-\u2e7f\u3000-\u303f\uff00-\uffef]"
JSON = re.compile(r"""\s*[\[{][\s\[{]*(["'])[^"'\n]+\1\s*[,:\]]|\s*[\[{]\s*[\]}]\s*$""")
# Each shape and its cause, and whether a file that is mostly so is surely no list of entries.
_SHAPES = [
    (re.compile(shape), cause, is_sure)
    for shape, cause, is_sure in [
        (rf"^(?:[-*+•]\s+\S|\d+、{_HAN})", "begins with a list's mark", True),
        (rf"""^["'].*{_HAN}.*["'],?$""", "is in quotes", True),
        (rf"{_HAN}\s*[、；｜,;|]|，.*，", "holds several words or columns", True),
        (rf"^\d+(?:[.)]\s*|\s+){_HAN}", "begins with a number", False),
        (rf"{_HAN}(?:/[a-z]+)?\s+{_HAN}", "holds several words or columns", False),
        (rf"{_HAN}(?:/[nv][a-z]?|[:：=]\s*\d+)$", "ends in a tag or a count", False),
        (rf"{_HAN}\s+\d+\s+[a-z]{{1,4}}(?:\s|$)", "holds a count and a tag", False),
        (rf"{_HAN}(?:\s+[a-zü]+\d?){{2,}}$|{_HAN}\s+[a-z]+'[a-z]", "ends in pinyin", False),
        (rf"^'?[a-z]+(?:'[a-z]+)+\s+{_HAN}", "begins with pinyin", False),
        (r"\s(?:#|//)\s", "ends in a note", False),
        (r"^[“「].*[”」]$", "is in quotes", False),
    ]
]


def find_mistake(entry: str, *, must_be_sure: bool = False) -> str | None:
    for shape, cause, is_sure in _SHAPES:
        if (is_sure or not must_be_sure) and shape.search(entry):
            return cause
    return None
