"""Finding a lexicon's entries in segmented text, and turning their counts into frequency buckets.

The stored format calls a bucket a standing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.lookup import (
    HAS_LONGER,
    SECOND_BANK,
    Ids,
    Indices,
    Keys,
    Table,
    extend_keys,
    first_keys,
)
from cijie.models.window.weights import MAX_WORD_UNITS, N_STANDINGS, UNKNOWN_ID
from cijie.training.lexicon.perfect_hash import with_values

N_FOLDS = 10
ONLY_LISTED = 7

Counts = NDArray[np.int32]
Flags = NDArray[np.bool_]
Buckets = NDArray[np.uint8]


@dataclass(frozen=True)
class Words:
    """The words of a stream that a lexicon can hold."""

    keys: Keys
    lengths: Indices
    prefix_keys: Keys
    """The beginnings of those words, of two units or more."""
    prefix_owners: Indices


def usable_words(ids: Ids, cuts: Flags) -> tuple[Indices, Indices]:
    """The starts and lengths of the words that a lexicon can hold."""
    edges = np.flatnonzero(cuts)
    starts, lengths = edges[:-1], np.diff(edges)
    n_unusable = np.diff(np.concatenate([[0], np.cumsum(ids <= UNKNOWN_ID)])[edges])
    usable = (lengths >= 2) & (lengths <= MAX_WORD_UNITS) & (n_unusable == 0)
    return starts[usable], lengths[usable]


def find_words(ids: Ids, cuts: Flags) -> Words:
    starts, lengths = usable_words(ids, cuts)
    keys = first_keys(ids[starts])
    prefixes, owners = [], []
    for place in range(1, MAX_WORD_UNITS):
        longer = np.flatnonzero(lengths > place)
        if place >= 2:
            prefixes.append(keys[longer])
            owners.append(longer)
        keys[longer] = extend_keys(keys[longer], ids[starts[longer] + place])
    return Words(keys, lengths, np.concatenate(prefixes), np.concatenate(owners))


def own_bucket(as_word: Counts, as_string: Counts, is_listed: Flags) -> Buckets:
    """0: never met. 1, 2: met, never as a word. 3 to 6: a word, ever more surely. 7: listed."""
    share = as_word / np.maximum(as_string, 1)
    cases = {
        ONLY_LISTED: is_listed & (as_string == 0),
        0: as_string == 0,
        1: ~is_listed & (as_word == 0) & (as_string <= 2),
        2: ~is_listed & (as_word == 0),
        3: share < 0.25,
        4: share < 0.75,
        5: as_word <= 2,
    }
    return np.select(list(cases.values()), list(cases), 6).astype(np.uint8)


def occurrences(table: Table, has_longer: Flags, ids: Ids, cuts: Flags) -> Indices:
    """Rows of start, length, slot and is-a-word, for each entry in the text, in order."""
    n_cuts = np.cumsum(cuts)
    starts, keys = np.arange(len(ids) - MAX_WORD_UNITS), first_keys(ids[:-MAX_WORD_UNITS])
    parts = []
    for length in range(2, MAX_WORD_UNITS + 1):
        keys = extend_keys(keys, ids[starts + length - 1])
        slots, found = table.find(keys)
        starts, keys, slots = starts[found], keys[found], slots[found]
        is_word = (
            cuts[starts] & cuts[starts + length] & (n_cuts[starts + length - 1] == n_cuts[starts])
        )
        parts.append(np.stack([starts, np.full_like(starts, length), slots, is_word]))
        goes_on = has_longer[slots]
        starts, keys = starts[goes_on], keys[goes_on]
    rows = np.concatenate(parts, axis=1)
    return rows[:, np.argsort(rows[0], kind="stable")]


def folds(found: Indices, n_units: int) -> Iterator[Indices]:
    """The occurrences in each fold of a stream."""
    edges = np.searchsorted(found[0], np.linspace(0, n_units, N_FOLDS + 1))
    return (found[:, first:last] for first, last in pairwise(edges))


def with_buckets(table: Table, shared: Buckets, has_longer: Flags, own: Buckets) -> Table:
    bank, shared = np.divmod(shared, np.uint8(N_STANDINGS))
    halves = np.column_stack([shared | has_longer * np.uint8(HAS_LONGER), own])
    halves = np.pad(halves, [(0, 0), (0, halves.shape[1] % 2)])
    values = halves[:, ::2] | halves[:, 1::2] << 4
    values[:, 0] |= bank * np.uint8(SECOND_BANK)
    return with_values(table, values)
