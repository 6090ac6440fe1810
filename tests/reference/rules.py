"""The rules that hold for every model and criterion, as edits of its gaps. Twin: rules.c."""

import re

from cijie.text.gaps import CUT, JOIN
from reference.gaps import keep_whole
from reference.kinds import FAMILIES
from reference.links import find_links, narrowed

# Two families (see kinds.py) that meet are cut apart or joined.
CUT_PAIRS = (
    "HP PH HI IH HK KH HG GH AI IA AK KA AG GA AO OA IK KI IG GI IO OI KG GK KO OK GO OG "
    "EE EH HE EA AE ED DE EP PE EN NE EI IE EK KE EG GE"
)
JOINED_PAIRS = "AD DA AS SA DS SS"
ABBREVIATIONS = "al co corp dr etc fig inc jr ltd mr mrs ms mt no prof sr st vol vs"
"""The model decides whether these, and initials, keep their full stop."""

# These four read narrowed text.
_FULL_STOP = re.compile(r"(?<![a-z0-9'’])([a-z0-9'’]*+)\.(?![a-z0-9])", re.IGNORECASE | re.ASCII)
_DOTTED_NAME = re.compile(
    r"(?<![a-zA-Z0-9.])\.(?i:net)(?![a-zA-Z])|(?<![^ \t\n])\.[a-z][a-zA-Z]*", re.ASCII
)
_LANGUAGE = re.compile(r"(?<=[a-z])\+\+|(?<=(?<![a-z0-9])[cfj])#", re.IGNORECASE | re.ASCII)
_DATE = re.compile(r"(?<!\d)\d{4}([-/])[01]\d\1[0-3]\d(?!\d)", re.ASCII)
# This reads families, with each underscore left as it is. Of outer underscores it takes only those
# of __init__: others are as often Markdown's, or a blank to fill in.
_IDENTIFIER = re.compile(
    r"(?<![AD_])__[AD]++(?:_++[AD]++)*+__(?![AD_])|(?<![AD])[AD]++(?:_++[AD]++)++"
)


def apply_rules(text: str, gaps: bytearray) -> None:
    scores, narrow = memoryview(gaps).cast("h"), narrowed(text)
    families = text.translate(FAMILIES)

    def join(first: int, last: int) -> None:
        # A keycap keeps its cuts.
        for at in range(first, last):
            scores[at] = CUT if scores[at] == CUT else JOIN

    def cut(at: int) -> None:
        scores[at] = JOIN if scores[at] == JOIN else CUT

    before = "x"
    for at, family in enumerate(families):
        if before + family in CUT_PAIRS:
            scores[at] = CUT
        elif before + family in JOINED_PAIRS:
            join(at, at + 1)
        before = before if family == "M" else family

    for match in _FULL_STOP.finditer(narrow):
        word, dot = match[1].lower(), match.end(1)
        ends_sentence = word.islower() and len(word) > 1 and word not in ABBREVIATIONS.split()
        ends_list_number = word.isdigit() or families[dot - 1 : dot] == "E"
        if ends_sentence:
            cut(dot)
        if (ends_sentence or ends_list_number) and not narrow.startswith(".", dot + 1):
            cut(dot + 1)
    for match in _LANGUAGE.finditer(narrow):
        join(*match.span())
        cut(match.end())
    for match in _DATE.finditer(narrow):
        join(match.start() + 1, match.end())
    keep_whole(gaps, (match.span() for match in _DOTTED_NAME.finditer(narrow)))
    shape = "".join("_" if c == "_" else f for c, f in zip(narrow, families, strict=True))
    keep_whole(gaps, (match.span() for match in _IDENTIFIER.finditer(shape)))
    keep_whole(gaps, find_links(narrow))
