"""The user's words: their entries, and a plain store of them. Twin: native/dictionary.c."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, starmap
from typing import Any, Self

from cijie.errors import CijieError
from cijie.text.kinds import RADICALS

Entry = str | Sequence[str]
"""A word, or the parts into which their concatenation must be split."""
CleanEntry = str | tuple[str, ...]
"""A word, or two parts or more. None is empty or has whitespace at an end."""

MAX_ENTRY_CHARACTERS = 1000
MAX_ENTRIES = 20_000_000

HARD, FIRM, SOFT = 0, 1, 2
"""How strongly a dictionary's entries hold: matching.py defines each. The stronger go first."""


class TaggedWord(str):
    """An entry with a part of speech, which the tagger prefers to its own."""

    __slots__ = ("tag",)
    tag: str

    def __new__(cls, word: str, tag: str) -> Self:
        self = str.__new__(cls, word)
        self.tag = tag
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (str(self), self.tag)


def _with_tag(entry: Entry, value: object) -> Entry:
    """A mapping's values may be counts, or anything else that is no tag."""
    is_tagged = isinstance(entry, str) and isinstance(value, str)
    return TaggedWord(str(entry), str(value).strip()) if is_tagged else entry


def clean_entries(entries: Iterable[Entry]) -> Iterator[CleanEntry]:
    if isinstance(entries, str):
        raise TypeError("expected several words, not one str: put it in a list")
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


def _as_read(entry: CleanEntry) -> CleanEntry:
    if isinstance(entry, tuple):
        return tuple(part.translate(RADICALS) for part in entry)
    word = entry.translate(RADICALS)
    return TaggedWord(word, entry.tag) if isinstance(entry, TaggedWord) else word


class Dictionary:
    """Entries by their text. A later one replaces an earlier."""

    def __init__(self, entries: Iterable[CleanEntry] = (), /) -> None:
        self._entries = {"".join(entry): entry for entry in map(_as_read, entries)}
        # For each first character, how long an entry that starts with it can be.
        self._longest = {text[0]: len(text) for text in sorted(self._entries, key=len)}
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._entries)

    def entries(self) -> list[CleanEntry]:
        return list(self._entries.copy().values())

    def tag(self, word: str) -> str | None:
        entry = self._entries.get(word.translate(RADICALS))
        return entry.tag if isinstance(entry, TaggedWord) else None

    def add(self, other: "Dictionary", /) -> None:
        """If this one is empty, the core may move the entries here, and leave `other` empty."""
        with self._lock:
            for first, length in other._longest.items():
                self._longest[first] = max(length, self._longest.get(first, 0))
            self._entries.update(other._entries)

    def remove(self, other: "Dictionary", /) -> None:
        for text in list(other._entries):
            self._entries.pop(text, None)

    def starting_at(self, text: str, start: int, limit: int) -> Iterator[tuple[int, list[int]]]:
        """The entries within text[start:limit], the longest first: each one's end and splits."""
        for end in range(min(start + self._longest.get(text[start], 0), limit), start, -1):
            if entry := self._entries.get(text[start:end]):
                parts = () if isinstance(entry, str) else entry[:-1]
                yield end, [start + length for length in accumulate(map(len, parts))]
