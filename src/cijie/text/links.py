"""The rule that keeps URLs and e-mail addresses whole."""

import re

from cijie.text.gaps import CUT, keep_all_whole
from cijie.text.kinds import KINDS

_HINT = re.compile(r"[/／][/／]|[.．][A-Za-zＡ-Ｚａ-ｚ]")

# Full-width marks that also end clauses (，；！？（）) are left as they are, so they end a link.
_NARROW = {
    ord(character) + 0xFEE0: character
    for character in map(chr, range(0x21, 0x7F))
    if character.isalnum() or character in "./@-_~%=&#+"
}

# The look-behinds and the bounds keep the search linear in the length of the text.
_HOST = r"(?:[a-z0-9-]{1,63}+\.){1,8}"
_PLAIN = r"[\w\-.~:/?#@!$&*+,;=%|']"
_PATH = rf"(?:{_PLAIN}|\({_PLAIN}*+\)|\[{_PLAIN}*+\]|\{{{_PLAIN}*+\}})*+"
_LINK = re.compile(
    rf"""(?<![a-z]) [a-z][a-z0-9+]{{0,30}}+ :// (?=[\w/\[]) {_PATH}
       | (?<![\w.%+-]) [\w.%+-]++ @ {_HOST} [a-z]{{2,24}}+
       | (?<![a-z0-9-])
         (?: www\. {_HOST} [a-z]{{2,24}} | {_HOST} (?:com|org|net|edu|gov|io|cn|tw|hk) )
         (?![a-z0-9]) (?::\d{{1,5}})? (?: [/?] {_PATH} )?
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def may_hold_link(text: str) -> bool:
    """A quick test that spares most texts the search. The kernel has a compiled twin."""
    return _HINT.search(text) is not None


def keep_links_whole(text: str, gaps: bytearray) -> None:
    scores, found = memoryview(gaps).cast("h"), []
    for match in _LINK.finditer(text.replace("：／／", "://").translate(_NARROW)):
        link = match.group().lstrip(".").rstrip(".,;:!?")
        if link.count("'") % 2:
            link = link.removesuffix("'")
        start = match.start() + match.group().index(link)
        end = start + len(link)
        found.append((start, end))
        # Japanese and Korean put no space beside a link, and their letters join the same run.
        for edge, neighbour in ((start, text[start - 1 : start]), (end, text[end : end + 1])):
            if "\u0e00" <= neighbour < "\uff00" and KINDS[ord(neighbour)] == ord("l"):
                scores[edge] = CUT
    keep_all_whole(gaps, found)
