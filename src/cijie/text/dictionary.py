"""The user's words: their entries, as the core takes them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any

from cijie.errors import CijieError
from cijie.native import _core
from cijie.text.several import check_several
from cijie.text.tokens import TaggedWord as TaggedWord

Entry = str | Sequence[str]
"""A word, or the parts into which their concatenation must be split."""
CleanEntry = str | tuple[str, ...]
"""A word, or two parts or more. None is empty or has whitespace at an end."""

MAX_ENTRY_CHARACTERS = _core.MAX_ENTRY_CHARACTERS
MAX_ENTRIES = 20_000_000

HARD, FIRM, SOFT = _core.HARD, _core.FIRM, _core.SOFT
"""How strongly a dictionary's entries hold: cijie.h defines each. The stronger go first."""


def _with_tag(entry: Entry, value: object) -> Entry:
    """A mapping's values may be counts, or anything else that is no tag."""
    is_tagged = isinstance(entry, str) and isinstance(value, str)
    return TaggedWord(str(entry), str(value).strip()) if is_tagged else entry


def clean_entries(entries: Iterable[Entry]) -> Iterator[CleanEntry]:
    check_several(entries, "words")
    if isinstance(entries, Mapping):
        entries = starmap(_with_tag, entries.items())
    for count, entry in enumerate(entries):
        clean: CleanEntry
        if isinstance(entry, str):
            clean = text = entry.strip()
            if type(entry) is TaggedWord and entry.tag:
                if len(entry.tag) > MAX_ENTRY_CHARACTERS:
                    raise CijieError(f"the tag of {text[:20]} is too long")
                clean = entry if len(text) == len(entry) else TaggedWord(text, entry.tag)
        elif isinstance(entry, list | tuple) and all(isinstance(part, str) for part in entry):
            parts = tuple(filter(None, map(str.strip, entry)))
            text = "".join(parts)
            clean = parts if len(parts) > 1 else text
        else:
            raise TypeError(f"a dictionary entry is a str or a tuple of them, not {entry!r:.60}")
        if len(text) > MAX_ENTRY_CHARACTERS:
            raise CijieError(f"the entry {text[:20]}… is over {MAX_ENTRY_CHARACTERS:,} characters")
        if count == MAX_ENTRIES:
            raise CijieError(f"a dictionary holds at most {MAX_ENTRIES:,} entries")
        if text:
            yield clean


def to_plain_data(entries: Iterable[CleanEntry]) -> list[object]:
    """For a pickle or JSON, which then names no class of ours."""
    return [{"word": str(e), "tag": e.tag} if type(e) is TaggedWord else e for e in entries]


def from_plain_data(data: Iterable[Any]) -> Iterator[CleanEntry]:
    return clean_entries(TaggedWord(**entry) if type(entry) is dict else entry for entry in data)


def fingerprint(entries: Iterable[CleanEntry]) -> int:
    """128 bits that depend on these entries, and not on their order."""
    from hashlib import blake2b

    # No part ends in a space, and the lengths tell the parts apart.
    texts = (e if isinstance(e, str) else f"{''.join(e)}{list(map(len, e))} " for e in entries)
    hashes = (blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16) for text in texts)
    return sum(int.from_bytes(hashed.digest()) for hashed in hashes) % 2**128
