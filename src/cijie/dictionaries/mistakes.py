"""Entries that still hold some other format's marks, and so would never match."""

import re

HAN = "[^\x00-\u2e7f\u3000-\u303f\uff00-\uffef]"
JSON = re.compile(r"""\s*[\[{][\s\[{]*(["'])[^"'\n]+\1\s*[,:\]]|\s*[\[{]\s*[\]}]\s*$""")
GLOSSED = re.compile(rf"{HAN}+\s+[A-Z][a-z]{{3,}}(?: [A-Za-z]+)*")
"""One such line is a name, as 谷歌 Chrome is. A file of them is more likely a glossary."""
_COMMA = "[、，；｜,;|]"
# Each shape and its cause, and whether a file that is mostly so is surely no list of entries.
_SHAPES = [
    (re.compile(shape), cause, is_sure)
    for shape, cause, is_sure in [
        (rf"^(?:[-*+•]\s+\S|\d+、{HAN})", "begins with a list's mark", True),
        (rf"""^["'].*{HAN}.*["'],?$""", "is in quotes", True),
        (rf"{HAN}\s*{_COMMA}|\w{_COMMA}\s*{HAN}", "holds several words or columns", True),
        (rf"{HAN}[/／]{HAN}+[/／]{HAN}", "holds several words or columns", False),
        (rf"^\d+(?:[.)]\s*|\s+){HAN}", "begins with a number", False),
        (rf"{HAN}(?:/[a-z]+)?\s+{HAN}", "holds several words or columns", False),
        (rf"{HAN}(?:/[nv][a-z]?|[:：=]\s*[\d.]+|\s+[\d.]+)$", "ends in a tag or a count", False),
        (
            rf"{HAN}\s+\d+\s+[a-z]{{1,4}}(?:\s|$)|\s\d+\s+(?:n[rstz]?|v|eng)\s",
            "holds a count and a tag",
            False,
        ),
        (rf"{HAN}(?:\s+[a-zü]+\d?){{2,}}$|{HAN}\s+[a-z]+'[a-z]", "ends in pinyin", False),
        (rf"^'?[a-z]+(?:'[a-z]+)+\s+{HAN}", "begins with pinyin", False),
        (rf"{HAN}(?:\s*[/:：=(（]| [-–—] )\s*[A-Za-z][a-z]{{3}}", "ends in a translation", False),
        (r"\s(?:#|//)\s", "ends in a note", False),
        (r"^[“「].*[”」]$", "is in quotes", False),
    ]
]


def find_mistake(entry: str, *, must_be_sure: bool = False) -> str:
    if entry.isalnum():
        return ""
    shapes = (each for each in _SHAPES if each[2] or not must_be_sure)
    return next((cause for shape, cause, _ in shapes if shape.search(entry)), "")
