"""Look-ups in the stored tables, in NumPy: the vocabulary, and n-grams by a perfect hash."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.weights import (
    KEY_BYTES,
    MAX_WORD_UNITS,
    N_LENGTHS,
    N_ROLES,
    N_STANDINGS,
    UNKNOWN_ID,
)
from cijie.native import _core

Ids = NDArray[np.uint16]
Keys = NDArray[np.uint32]
Indices = NDArray[np.int64]

HAS_LONGER = _core.HAS_LONGER
"""This bit of a lexicon record's first half-byte says that a longer entry starts the same."""
SECOND_BANK = _core.SECOND_BANK
"""This bit of its first byte adds N_STANDINGS to the shared standing."""


def id_table(vocabulary: NDArray[np.uint32]) -> Ids:
    """An id for every code point, from the stored (code point, id) pairs."""
    table = np.full(0x110000, UNKNOWN_ID, np.uint16)
    table[vocabulary[:, 0]] = vocabulary[:, 1]
    return table


def first_keys(ids: Ids) -> Keys:
    return extend_keys(np.ones(len(ids), np.uint32), ids)


def extend_keys(keys: Keys, ids: Ids) -> Keys:
    """The keys of n-grams that are one unit longer."""
    mixed: Keys = (keys + ids) * np.uint32(0x9E3779B1)
    return mixed ^ (mixed >> np.uint32(15))


def bigram_keys(ids: Ids) -> Keys:
    return extend_keys(first_keys(ids[:-1]), ids[1:])


def scale_down(keys: Keys, size: int) -> Indices:
    return (keys.astype(np.int64) * size) >> 32


def slots_under(keys: Keys, pilots: NDArray[np.uint16], n_slots: int) -> Indices:
    return scale_down((keys ^ pilots * np.uint32(0x85EBCA6B)) * np.uint32(0xC2B2AE35), n_slots)


@dataclass(frozen=True)
class Table:
    """A key picks a pilot, and the two pick the one record that can hold that key."""

    pilots: NDArray[np.uint16]
    records: NDArray[np.uint8]

    def find(self, keys: Keys) -> tuple[Indices, NDArray[np.bool_]]:
        """Each key's slot, and whether it is really there."""
        pilots = self.pilots[scale_down(keys, len(self.pilots))]
        slots = slots_under(keys, pilots, len(self.records))
        return slots, self.records[slots, :KEY_BYTES].view("<u4")[:, 0] == keys

    def keys(self) -> Keys:
        return self.records[:, :KEY_BYTES].copy().view("<u4")[:, 0]

    def values(self, keys: Keys) -> NDArray[np.uint8]:
        """Each key's bytes, or zeros."""
        slots, found = self.find(keys)
        return self.records[slots, KEY_BYTES:] * found[:, None]


class Matches(NamedTuple):
    """Known words in a run of units, with their standing in one criterion and in all."""

    starts: Indices
    lengths: Indices
    own: Indices
    shared: Indices

    def gap_rows(self) -> tuple[Indices, Indices]:
        """Each gap that a word touches (gap i lies before unit i), and the lexicon row it adds."""
        word, place = spread(self.lengths + 1)
        role = (place > 0).astype(np.int64) + (place == self.lengths[word])
        bank, shared = np.divmod(self.shared, N_STANDINGS)
        standing = (bank * N_STANDINGS + self.own) * N_STANDINGS + shared
        first_row = (standing * N_LENGTHS + np.minimum(self.lengths - 2, N_LENGTHS - 1)) * N_ROLES
        return self.starts[word] + place, first_row[word] + role


def spread(counts: Indices) -> tuple[Indices, Indices]:
    """For groups of these sizes laid end to end: each member's group, and its place in it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


def shared_standings(values: NDArray[np.uint8]) -> NDArray[np.uint8]:
    first = values[:, 0]
    return np.asarray(first % N_STANDINGS + first // SECOND_BANK * N_STANDINGS, np.uint8)


def match_words(lexicon: Table, ids: Ids, criterion: int) -> Matches:
    starts, keys = np.arange(len(ids)), first_keys(ids)
    found = []
    for length in range(2, MAX_WORD_UNITS + 1):
        fits = starts + length <= len(ids)
        starts = starts[fits]
        keys = extend_keys(keys[fits], ids[starts + length - 1])
        values = lexicon.values(keys)
        byte, half = divmod(criterion + 1, 2)
        own, shared = (values[:, byte] >> 4 * half) % N_STANDINGS, shared_standings(values)
        columns = np.stack([starts, np.full_like(starts, length), own, shared])
        found.append(columns[:, (own | shared) > 0])
        goes_on = (values[:, 0] & HAS_LONGER) > 0
        starts, keys = starts[goes_on], keys[goes_on]
        if not len(starts):
            break
    return Matches(*np.concatenate(found, axis=1))
