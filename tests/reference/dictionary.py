"""A plain store of the user's words. Twin: dictionary.c."""

import threading
from collections.abc import Iterable, Iterator
from itertools import accumulate

from cijie.text.dictionary import CleanEntry, TaggedWord
from reference.kinds import RADICALS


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
