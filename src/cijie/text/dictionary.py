"""The user's words, and the edits that they make to the gaps."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING

from cijie.errors import CijieError
from cijie.text.gaps import (
    CUT,
    JOIN,
    SCORE_SCALE,
    KeepMatches,
    Match,
    can_end_entry,
    keep_whole,
)
from cijie.text.kinds import KINDS

if TYPE_CHECKING:
    from daachorse import CharwiseDoubleArrayAhoCorasick

Entry = str | Sequence[str]
"""A word, or the parts into which their concatenation must be split."""

MAX_ENTRY_CHARACTERS = 1000
MAX_ENTRIES = 20_000_000
# Past this many characters an automaton takes over 3 s and 300 MB to build, and probing is used.
_MAX_AUTOMATON_CHARACTERS = 1_200_000
# For each place in search mode, so that tokens stay in proportion to the text.
_MAX_INNER_ENTRIES = 4
# A soft entry yields where the model gives these log-odds against a cut at its edge, or for a cut
# inside it. Chosen on dev with benchmarks/dictionary.py.
_SOFT_EDGE, _SOFT_INSIDE = 1 * SCORE_SCALE, 1 * SCORE_SCALE


def parse_entries(entries: Iterable[Entry]) -> dict[str, tuple[int, ...]]:
    """Each entry's text, and the offsets at which it must be split."""
    if isinstance(entries, str):
        raise TypeError("expected several words, not one str: put it in a list")
    parsed: dict[str, tuple[int, ...]] = {}
    for entry in entries:
        splits: tuple[int, ...] = ()
        if isinstance(entry, str):
            text = entry.strip()
        elif isinstance(entry, list | tuple) and all(isinstance(part, str) for part in entry):
            parts = [part for part in map(str.strip, entry) if part]
            text, splits = "".join(parts), tuple(accumulate(map(len, parts[:-1])))
        else:
            raise TypeError(f"a dictionary entry is a str or a tuple of them, not {entry!r:.60}")
        if len(text) > MAX_ENTRY_CHARACTERS:
            raise CijieError(f"the entry {text[:20]}… is over {MAX_ENTRY_CHARACTERS:,} characters")
        parsed[text] = splits
        if len(parsed) > MAX_ENTRIES:
            raise CijieError(f"a dictionary holds at most {MAX_ENTRIES:,} entries")
    parsed.pop("", None)
    return parsed


class Dictionary:
    """Finds the leftmost, longest entries whose edges the rules allow.

    An Aho-Corasick automaton says where entries lie. Probing a hash table settles the places where
    its match has a bad edge, and stands in while there is no automaton.
    """

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries: dict[str, tuple[int, ...]] = {}
        # For an entry's first two characters: bit n is set if one of n characters starts so.
        self._lengths: dict[str, int] = {}
        self._has_splits = False
        self._automaton: CharwiseDoubleArrayAhoCorasick | None = None
        self._probes_left = 0.0
        self._lock = threading.Lock()
        self.add(parse_entries(entries))

    def add(self, entries: dict[str, tuple[int, ...]]) -> None:
        if not entries:
            return
        with self._lock:
            lengths = self._lengths
            for text in entries:
                lengths[text[:2]] = lengths.get(text[:2], 0) | 1 << len(text)
            self._has_splits |= any(entries.values())
            self.entries.update(entries)
            self._changed(len(entries))

    def remove(self, texts: Iterable[str]) -> None:
        if not self.entries:
            return
        with self._lock:
            if n_removed := sum(self.entries.pop(text, None) is not None for text in texts):
                self._changed(n_removed)

    def _changed(self, n_entries: int) -> None:
        # Small changes leave the build until some text has been cut, so that a program which adds
        # a word between every two cuts does not pay for the whole dictionary each time.
        self._automaton, self._probes_left = None, len(self.entries)
        if 2 * n_entries >= len(self.entries):
            self._build()

    def _build(self) -> None:
        self._probes_left = float("inf")
        if sum(map(len, self.entries)) > _MAX_AUTOMATON_CHARACTERS:
            return
        try:
            import daachorse
        except ImportError:  # It has no wheels for some processors; see pyproject.toml.
            return
        # It takes only valid Unicode, and a text that holds any other is probed.
        is_invalid = re.compile("[\ud800-\udfff]").search
        if patterns := [text for text in self.entries if not is_invalid(text)]:
            kind = daachorse.MATCH_KIND_LEFTMOST_LONGEST
            self._automaton = daachorse.CharwiseDoubleArrayAhoCorasick(patterns, kind)

    def impose(
        self, text: str, gaps: bytearray, keep_matches: KeepMatches, taken: list[Match]
    ) -> list[Match]:
        """Apply the entries that lie outside what earlier dictionaries took; return all taken."""
        matches = self._search(text)
        if taken or matches is None or not keep_matches(text, gaps, matches, KINDS):
            scores = memoryview(gaps).cast("h")
            matches = list(self._resolve(text, scores, matches, _free_of(taken, text)))
            for start, end, _ in matches:
                keep_whole(gaps, start, end)
        if self._has_splits:
            scores = memoryview(gaps).cast("h")
            for start, end, _ in matches:
                for split in self._splits(text, start, end):
                    scores[split] = CUT
        return taken + matches if taken else matches

    def suggest(self, text: str, gaps: bytearray, taken: list[Match]) -> list[Match]:
        """As `impose`, for the entries that the model does not firmly contradict."""
        scores, is_free = memoryview(gaps).cast("h"), _free_of(taken, text)

        def is_tolerated(start: int, end: int) -> bool:
            cuts = (start, *self._splits(text, start, end), end)
            return is_free(start, end) and all(
                scores[at] > -_SOFT_EDGE
                if at in cuts
                else scores[at] < _SOFT_INSIDE or scores[at] == CUT
                for at in range(start, end + 1)
            )

        matches = list(self._resolve(text, scores, self._search(text), is_tolerated))
        for start, end, _ in matches:
            cuts = (start, *self._splits(text, start, end), end)
            for at in range(start, end + 1):
                # The model's own score stays where it agrees, and so does its confidence.
                if scores[at] == CUT and at not in cuts:
                    scores[at] = JOIN
                elif (scores[at] > 0) != (at in cuts):
                    scores[at] = 1 if at in cuts else -1
        return taken + matches

    def _splits(self, text: str, start: int, end: int) -> list[int]:
        """Where this entry must be split, except inside a grapheme."""
        places = (start + split for split in self.entries.get(text[start:end], ()))
        return [
            at
            for at in places
            if KINDS[ord(text[at])] not in b"mzkr" and KINDS[ord(text[at - 1])] not in b"zq"
        ]

    def inside(
        self, text: str, gaps: bytearray, words: list[tuple[int, int]]
    ) -> list[tuple[int, int]]:
        """The entries, other than forced splits, that start within one of these words."""
        scores = memoryview(gaps).cast("h")
        return [
            (first, last)
            for start, end in words
            if end - start > 2
            for first in range(start, end)
            for last in islice(self._ends(text, scores, first), _MAX_INNER_ENTRIES)
            if not self.entries.get(text[first:last])
        ]

    def listed(self) -> list[Entry]:
        """The entries, in the form that `parse_entries` takes."""
        return [
            tuple(text[a:b] for a, b in pairwise((0, *splits, len(text)))) if splits else text
            for text, splits in self.entries.copy().items()
        ]

    def _search(self, text: str) -> list[Match] | None:
        automaton = self._automaton
        if automaton is None:
            self._probes_left -= len(text)
            if self._probes_left < 0:
                with self._lock:
                    if self._probes_left < 0:
                        self._build()
                return self._search(text)
            return None
        try:
            return automaton.find(text)
        except UnicodeEncodeError:
            return None

    def _resolve(
        self,
        text: str,
        scores: memoryview,
        matches: list[Match] | None,
        accepts: Callable[[int, int], bool],
    ) -> Iterator[Match]:
        # No entry starts outside the automaton's matches, or it would have been the leftmost.
        at, lengths = 0, self._lengths
        for first, last, _ in [(0, len(text), 0)] if matches is None else matches:
            at = max(at, first)
            while at < last:
                start, at = at, at + 1
                if text[start : start + 2] in lengths or text[start] in lengths:
                    for end in self._ends(text, scores, start):
                        if accepts(start, end):
                            yield start, end, 0
                            at = end
                            break

    def _ends(self, text: str, scores: memoryview, start: int) -> Iterator[int]:
        """Where the entries that may start here end, the longest first."""
        lengths = self._lengths.get(text[start : start + 2], 0) | self._lengths.get(text[start], 0)
        if not lengths or not can_end_entry(text, scores, start, KINDS):
            return
        while lengths:
            length = lengths.bit_length() - 1
            lengths ^= 1 << length
            end = start + length
            is_entry = end <= len(text) and text[start:end] in self.entries
            if is_entry and can_end_entry(text, scores, end, KINDS):
                yield end


def _free_of(taken: list[Match], text: str) -> Callable[[int, int], bool]:
    is_taken = bytearray(len(text))
    for start, end, _ in taken:
        is_taken[start:end] = b"\1" * (end - start)
    return lambda start, end: is_taken.find(1, start, end) < 0
