"""The second reading: all that the corpus says of each candidate, pooled over its occurrences."""

import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cijie.analysis.discovery.blocks import (
    MAX_WORD_CHARACTERS,
    Block,
    Floats,
    Indices,
    Keys,
    Points,
    lengthen,
)

_NEIGHBOUR_BITS = 5
_FILTER_BITS = 25
_CLEAR_EDGE = 2


class Evidence:
    """Sums by candidate, which `add` adds each block to.

    An occurrence is *missed* if the model does not give it as one word. Those are what an entry
    would change.
    """

    def __init__(self, candidates: Points) -> None:
        n = len(candidates)
        self.candidates, self.lengths = candidates, np.count_nonzero(candidates, axis=1)
        self.chance, self.inner_cut = np.zeros((2, n))
        """The chance that it is a word there, and the log-odds of its likeliest inner cut."""
        self.n_missed, self.missed_inner_cut, self.missed_start, self.missed_end = np.zeros((4, n))
        self.best_margin = np.full(n, -np.inf, np.float32)
        self.neighbours = np.zeros((2, n, 1 << _NEIGHBOUR_BITS), np.uint32)
        """For each side, how often an ideograph stands there, by a hash of it."""
        self.characters, self.lone_characters = np.zeros((2, sys.maxunicode + 1), np.int64)
        """By code point: how often it occurs, and how often as a word by itself."""

        # A string is followed while it begins a candidate, or one less its first character.
        rows, columns = np.arange(n), np.arange(MAX_WORD_CHARACTERS)
        heads, tails = _head_keys(candidates), _head_keys(np.roll(candidates, -1, axis=1))
        last = self.lengths - 1
        self._keys = np.union1d(heads[columns <= last[:, None]], tails[columns < last[:, None]])
        self._filter = np.zeros(1 << _FILTER_BITS, bool)
        self._filter[self._keys >> np.uint64(64 - _FILTER_BITS)] = True
        self._string_counts = np.zeros(len(self._keys), np.int64)
        counted = heads[rows, last], heads[rows, last - 1], tails[rows, last - 1]
        self._slots = self._keys.searchsorted(np.stack(counted))
        self._candidate_at = np.full(len(self._keys), -1)
        self._candidate_at[self._slots[0]] = rows

    @property
    def counts(self) -> NDArray[np.int64]:
        """Of each candidate, of it less its last character, and of it less its first."""
        return self._string_counts[self._slots]

    def add(self, block: Block) -> None:
        points, log_odds = block.points, block.log_odds
        np.add.at(self.characters, points, 1)
        np.add.at(self.lone_characters, points[(log_odds[:-1] > 0) & (log_odds[1:] > 0)], 1)
        for rows, starts, ends, inner_cut in self._occurrences(points, log_odds):
            start, end = log_odds[starts], log_odds[ends]
            margin = np.minimum(np.minimum(start, end), -inner_cut)
            is_missed = (start <= 0) | (end <= 0) | (inner_cut > 0)
            for sums, values in (
                (self.chance, 1 / (1 + np.exp(-margin))),
                (self.inner_cut, inner_cut),
                (self.n_missed, is_missed),
                (self.missed_inner_cut, is_missed * inner_cut),
                (self.missed_start, is_missed * np.minimum(start, _CLEAR_EDGE)),
                (self.missed_end, is_missed * np.minimum(end, _CLEAR_EDGE)),
            ):
                np.add.at(sums, rows, values.astype(sums.dtype))
            np.maximum.at(self.best_margin, rows, margin)
            for counts, at in zip(self.neighbours, (starts - 1, ends), strict=True):
                bucket = points[at] * np.uint32(0x9E3779B1) >> np.uint32(32 - _NEIGHBOUR_BITS)
                cells = rows << _NEIGHBOUR_BITS | bucket
                np.add.at(counts.reshape(-1), cells[points[at] > 0], np.uint32(1))

    def _occurrences(
        self, points: Points, log_odds: Floats
    ) -> Iterator[tuple[Indices, Indices, Indices, Floats]]:
        """By length: the candidates met, their starts and ends, and their likeliest inner cuts."""
        starts = np.flatnonzero(points)
        keys, inside = np.zeros(len(starts), np.uint64), np.full(len(starts), -np.inf, np.float32)
        for length in range(1, MAX_WORD_CHARACTERS + 1):
            keys = lengthen(keys, points[starts + length - 1])
            met = np.flatnonzero(self._filter[keys >> np.uint64(64 - _FILTER_BITS)])
            # Sorted keys are found far sooner.
            met = met[np.argsort(keys[met])]
            slots = self._keys.searchsorted(keys[met]).clip(max=len(self._keys) - 1)
            is_there = self._keys[slots] == keys[met]
            met, slots = met[is_there], slots[is_there]
            starts, keys, inside = starts[met], keys[met], inside[met]
            np.add.at(self._string_counts, slots, 1)
            rows = self._candidate_at[slots]
            chosen = np.flatnonzero(rows >= 0)
            yield rows[chosen], starts[chosen], starts[chosen] + length, inside[chosen]
            inside = np.maximum(inside, log_odds[starts + length])


def _head_keys(strings: Points) -> Keys:
    """For each row, the keys of its first character, its first two, and so on."""
    keys, found = np.zeros(len(strings), np.uint64), []
    for column in strings.T:
        found.append(keys := lengthen(keys, column))
    return np.stack(found, axis=1)
