"""Where URLs and e-mail addresses lie. Twin: links.c."""

import re
from collections.abc import Iterator

from cijie.text.gaps import Span
from reference.kinds import FAMILIES

NARROWED_SIGNS = "./@-_%=&#+"
"""Other full-width marks (，；！？（）～) also end clauses, so they end a link."""
PATH_SIGNS = "_-.~:/?#@!$&+,;=%'"
MAILBOX_SIGNS = "_.%+-"
CLOSING_SIGNS = ".,;:!?*~"
TOP_DOMAINS = "com org net edu gov io cn tw hk mo sg jp uk dev"
"""A name without a scheme or www is a link only if it has one of these."""
FIRST_ACCENT, LAST_ACCENT, LAST_LETTER = 0x300, 0x36F, 0x1FFF
OTHER_LETTER = "z"
"""Stands for é, ж or an accent. No word that a rule looks for holds it."""

_NARROW = {
    ord(character) + 0xFEE0: character
    for character in map(chr, range(0x21, 0x7F))
    if character.isalnum() or character in NARROWED_SIGNS
} | {
    point: OTHER_LETTER
    for point in range(0x80, LAST_LETTER + 1)
    if FAMILIES[point] == ord("A") or FIRST_ACCENT <= point <= LAST_ACCENT
}

# The look-behinds and the bounds keep the search linear in the length of the text.
_HOST = r"(?:[a-z0-9][a-z0-9-]{0,62}+\.){1,8}"
_MAILBOX = rf"[a-z0-9{re.escape(MAILBOX_SIGNS)}]"
_NEXT_LINK = r"[,;] (?: [a-z][a-z0-9+]{0,30}+ :// | www\. )"
# Two stars are Markdown's.
_PLAIN = rf"(?:(?!{_NEXT_LINK})[a-z0-9{re.escape(PATH_SIGNS)}]|\*(?!\*))"
_PATH = rf"(?:{_PLAIN}|\({_PLAIN}*+\)|\[{_PLAIN}*+\]|\{{{_PLAIN}*+\}})*+"
_LINK = re.compile(
    rf"""(?<![a-z]) [a-z][a-z0-9+]{{0,30}}+ (?: -(?!http|ftp) [a-z]{{1,30}}+ ){{0,2}}
         :// (?=[\w/\[]) {_PATH}
       | (?<!{_MAILBOX}) {_MAILBOX}++ @ {_HOST} [a-z]{{2,24}}+
       | (?<![a-z0-9-])
         (?: www\. {_HOST} [a-z]{{2,24}} | {_HOST} (?:{TOP_DOMAINS.replace(" ", "|")}) )
         (?![a-z0-9]) (?: \.[a-z][a-z0-9]*+ )*+ (?::\d{{1,5}})? (?: [/?] {_PATH} )?
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def narrowed(text: str) -> str:
    """The text with the letters and full-width signs of links and codes in ASCII."""
    return text.replace("：／／", "://").translate(_NARROW)


def find_links(narrow: str) -> Iterator[Span]:
    for match in _LINK.finditer(narrow):
        link = match.group().lstrip(".")
        start = match.end() - len(link)
        link = link.rstrip(CLOSING_SIGNS)
        if link.count("'") % 2:
            link = link.removesuffix("'")
        yield start, start + len(link)
