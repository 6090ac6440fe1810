"""The lexicon: how often each known string is a word, under each criterion and under all.

A training line must not see what only its own tenth of a corpus knows, or a model learns to
trust the lexicon blindly and fails on new words. So each tenth is matched against the counts of
the other nine.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cijie.models.tables import (
    HAS_LONGER,
    Ids,
    Indices,
    Keys,
    Matches,
    Table,
    extend_keys,
    first_keys,
    spread,
)
from cijie.models.window_weights import MAX_WORD_UNITS, UNKNOWN_ID
from cijie.training.data import TrainingData
from cijie.training.perfect_hash import build_table, with_values
from cijie.training.stream import Stream, bounds, make_stream

N_FOLDS = 10
_LONG_WORD_UNITS = 5
"""Words this long that were seen only once hardly ever come again, and are left out."""
_ONLY_IN_RAW_TEXT = 7

Counts = NDArray[np.int32]
Flags = NDArray[np.bool_]
Standings = NDArray[np.uint8]


@dataclass(frozen=True)
class _Words:
    """The words of a stream that a lexicon can hold."""

    keys: Keys
    lengths: Indices
    prefix_keys: Keys
    """The beginnings of those words, of two units or more."""
    prefix_owners: Indices


def _find_words(ids: Ids, cuts: Flags) -> _Words:
    edges = np.flatnonzero(cuts)
    starts, lengths = edges[:-1], np.diff(edges)
    n_unusable = np.diff(np.concatenate([[0], np.cumsum(ids <= UNKNOWN_ID)])[edges])
    usable = (lengths >= 2) & (lengths <= MAX_WORD_UNITS) & (n_unusable == 0)
    starts, lengths = starts[usable], lengths[usable]
    keys = first_keys(ids[starts])
    prefixes, owners = [], []
    for place in range(1, MAX_WORD_UNITS):
        longer = np.flatnonzero(lengths > place)
        if place >= 2:
            prefixes.append(keys[longer])
            owners.append(longer)
        keys[longer] = extend_keys(keys[longer], ids[starts[longer] + place])
    return _Words(keys, lengths, np.concatenate(prefixes), np.concatenate(owners))


def _own_standing(as_word: Counts, as_string: Counts, is_listed: Flags) -> Standings:
    """0: never met. 1, 2: met, never as a word. 3 to 6: a word, ever more surely. 7: listed."""
    share = as_word / np.maximum(as_string, 1)
    cases = {
        7: is_listed & (as_string == 0),
        0: as_string == 0,
        1: ~is_listed & (as_word == 0) & (as_string <= 2),
        2: ~is_listed & (as_word == 0),
        3: share < 0.25,
        4: share < 0.75,
        5: as_word <= 2,
    }
    return np.select(list(cases.values()), list(cases), 6).astype(np.uint8)


class Lexicon:
    """Built from one stream for each criterion, and then any that a teacher has labelled."""

    def __init__(
        self,
        data: TrainingData,
        streams: Sequence[Stream],
        id_of: Ids,
        min_new_word_count: int = 1,
    ) -> None:
        def words_of(stream: Stream) -> _Words:
            return _find_words(id_of[stream.symbols], stream.cuts)

        def listed(words: set[str]) -> _Words:
            return words_of(make_stream([[word] for word in sorted(words)]))

        self._n_criteria = len(data.criteria)
        self._min_new_word_count = min_new_word_count
        lists = [listed(data.word_lists.get(name, set())) for name in data.criteria]
        self._table, self._has_longer = self._choose_entries(list(map(words_of, streams)), lists)
        self._is_listed = np.stack([self._holds(words.keys) for words in lists], axis=1)
        self._in_dev = np.stack(
            [self._holds(words_of(make_stream(dev)).keys) for dev in data.dev.values()], axis=1
        )

        # Labelled raw text is counted in one last column.
        shape = (len(self._has_longer), self._n_criteria + 1)
        self._as_word, self._as_string = np.zeros(shape, np.int32), np.zeros(shape, np.int32)
        found = [self._occurrences(id_of[stream.symbols], stream.cuts) for stream in streams]
        columns = [min(index, self._n_criteria) for index in range(len(streams))]
        for column, (_, _, slots, is_word) in zip(columns, found, strict=True):
            self._as_string[:, column] += np.bincount(slots, minlength=shape[0])
            self._as_word[:, column] += np.bincount(slots[is_word > 0], minlength=shape[0])

        parts = [
            part
            for column, occurrences, span in zip(
                columns, found, pairwise(bounds(streams)), strict=True
            )
            for part in self._held_out(column, occurrences, span)
        ]
        self._starts, self._lengths, self._slots, self._columns, self._own, self._shared = (
            np.concatenate(arrays) for arrays in zip(*parts, strict=True)
        )
        self._full_own = self._standings(self._as_word, self._as_string, self._is_listed)[0]

    def matches(self, starts: Indices, ends: Indices, criteria: Indices) -> tuple[Indices, Matches]:
        """The words that start in each span of the joined streams, and each one's span.

        A word's start is counted from the start of its span.
        """
        first, last = np.searchsorted(self._starts, starts), np.searchsorted(self._starts, ends)
        span, place = spread(last - first)
        at, criterion = first[span] + place, criteria[span]
        is_home = self._columns[at] == criterion
        own = np.where(is_home, self._own[at], self._full_own[self._slots[at], criterion])
        columns = (self._starts[at] - starts[span], self._lengths[at], own, self._shared[at])
        return span, Matches(*(column.astype(np.int64) for column in columns))

    def table(self, *, hide_dev_words: bool) -> Table:
        """The table to store. Word lists may hold every dev word, which would flatter dev."""
        is_listed = self._is_listed
        if hide_dev_words:
            is_listed = is_listed & ~(self._in_dev & (self._as_word[:, :-1] == 0))
        own, shared = self._standings(self._as_word, self._as_string, is_listed)
        halves = np.column_stack([shared | self._has_longer * np.uint8(HAS_LONGER), own])
        halves = np.pad(halves, [(0, 0), (0, halves.shape[1] % 2)])
        return with_values(self._table, halves[:, ::2] | halves[:, 1::2] << 4)

    def _choose_entries(self, texts: list[_Words], lists: list[_Words]) -> tuple[Table, Flags]:
        gold, labelled = texts[: self._n_criteria] + lists, texts[self._n_criteria :]
        words, prefixes = [], []
        for group, min_count in ((gold, 1), (labelled, self._min_new_word_count)):
            keys = np.concatenate([np.zeros(0, np.uint32), *(part.keys for part in group)])
            distinct, counts = np.unique(keys, return_counts=True)
            for part in group:
                count = counts[np.searchsorted(distinct, part.keys)]
                kept = count >= min_count + (part.lengths >= _LONG_WORD_UNITS)
                words.append(part.keys[kept])
                prefixes.append(part.prefix_keys[kept[part.prefix_owners]])
        table = build_table(np.concatenate(words + prefixes))
        has_longer = np.zeros(len(table.records), bool)
        has_longer[table.find(np.concatenate(prefixes))[0]] = True
        return table, has_longer

    def _holds(self, keys: Keys) -> Flags:
        slots, found = self._table.find(keys)
        return np.bincount(slots[found], minlength=len(self._has_longer)) > 0

    def _occurrences(self, ids: Ids, cuts: Flags) -> Indices:
        """Rows of start, length, slot and is-a-word, for each entry in the text, in order."""
        n_cuts = np.cumsum(cuts)
        starts, keys = np.arange(len(ids) - MAX_WORD_UNITS), first_keys(ids[:-MAX_WORD_UNITS])
        parts = []
        for length in range(2, MAX_WORD_UNITS + 1):
            keys = extend_keys(keys, ids[starts + length - 1])
            slots, found = self._table.find(keys)
            starts, keys, slots = starts[found], keys[found], slots[found]
            is_word = (
                cuts[starts]
                & cuts[starts + length]
                & (n_cuts[starts + length - 1] == n_cuts[starts])
            )
            parts.append(np.stack([starts, np.full_like(starts, length), slots, is_word]))
            goes_on = self._has_longer[slots]
            starts, keys = starts[goes_on], keys[goes_on]
        rows = np.concatenate(parts, axis=1)
        return rows[:, np.argsort(rows[0], kind="stable")]

    def _held_out(
        self, column: int, occurrences: Indices, span: tuple[int, int]
    ) -> Iterator[tuple[NDArray[np.integer], ...]]:
        """For each tenth of a stream, its matches as the rest of the data sees them."""
        is_gold = column < self._n_criteria
        if is_gold:
            # A word list comes from a corpus that includes ours, so it knows every word here.
            # Real text brings words that it lacks: fewer, the larger the list is.
            sizes = np.count_nonzero(self._as_word[:, column]), self._is_listed[:, column].sum()
            chance = np.random.default_rng(column).random(len(self._has_longer))
            would_be_unlisted = chance < np.sqrt(sizes[0] / max(sizes[1], 1))
        edges = np.searchsorted(occurrences[0], np.linspace(0, span[1] - span[0], N_FOLDS + 1))
        for first, last in pairwise(edges):
            starts, lengths, slots, is_word = occurrences[:, first:last]
            met, which = np.unique(slots, return_inverse=True)
            as_word, as_string = self._as_word[met], self._as_string[met]
            is_listed = self._is_listed[met]
            here = np.bincount(which[is_word > 0], minlength=len(met))
            as_word[:, column] -= here
            as_string[:, column] -= np.bincount(which, minlength=len(met))
            if is_gold:
                only_here = (here > 0) & (as_word[:, column] == 0)
                is_listed[:, column] &= ~(only_here & would_be_unlisted[met])
            own, shared = self._standings(as_word, as_string, is_listed)
            seen = shared[which] > 0
            yield (
                starts[seen] + span[0],
                lengths[seen].astype(np.uint8),
                slots[seen].astype(np.int32),
                np.full(seen.sum(), column, np.uint8),
                own[which[seen], column if is_gold else 0],
                shared[which[seen]],
            )

    def _standings(
        self, as_word: Counts, as_string: Counts, is_listed: Flags
    ) -> tuple[Standings, Standings]:
        """Each entry's standing under each criterion, and under all of them together."""
        gold_word, gold_string = as_word[:, :-1], as_string[:, :-1]
        n_criteria = ((gold_word > 0) | is_listed).sum(axis=1)
        is_mostly_word = 2 * gold_word.sum(axis=1) >= gold_string.sum(axis=1)
        is_new_word = (as_word[:, -1] >= self._min_new_word_count) & (
            2 * as_word[:, -1] >= as_string[:, -1]
        )
        # 1 to 6: a word to one criterion, to two or three, or to more; even if mostly a word.
        known = 1 + 2 * np.digitize(n_criteria, [2, 4]) + is_mostly_word
        shared = np.where(n_criteria > 0, known, is_new_word * _ONLY_IN_RAW_TEXT).astype(np.uint8)
        return _own_standing(gold_word, gold_string, is_listed) * (shared > 0)[:, None], shared
