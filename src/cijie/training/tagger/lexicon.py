"""What the tagger knows of each word: the tags that it had in each tag set and in a word list, and
its classes in raw text.

These are its *traits*, and each has a row. In training, each fold of a corpus sees the tags of the
other nine, or the net would trust them blindly.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.lookup import Indices, Keys, Table
from cijie.training.lexicon.perfect_hash import build_table

N_FOLDS = 10
_CORPUS_COUNTS, _LIST_COUNTS = (2, 8), (30,)
"""A count's band says how far to trust the tag."""
_SECOND_TAG_SHARE = 0.12


class Observed(NamedTuple):
    """The running words of all the corpora in one tag set."""

    words: Indices
    tags: Indices
    folds: Indices
    n_tags: int


class Lexicon:
    """Words are numbered by their keys' order. The trait 0 is no trait."""

    def __init__(
        self,
        keys: Keys,
        observed: Sequence[Observed],
        listed_tags: Indices,
        listed_counts: Indices,
        classes: Indices,
        n_own_rows: int,
    ) -> None:
        self._keys = keys
        self.n_traits = 1
        n_raw = classes.shape[1]
        n_columns = 2 + 2 * len(observed) + n_raw
        # The last fold leaves nothing out: it is the one that is stored.
        self.traits = np.zeros((N_FOLDS + 1, len(keys), n_columns), np.int32)
        self.sources = [0, 1, *(2 + i // 2 for i in range(2 * len(observed)))]
        """For each column of traits, what it came from. A source's traits are hidden together."""
        self.sources += range(len(observed) + 2, len(observed) + 2 + n_raw)

        uses = [np.bincount(seen.words, minlength=len(keys)) for seen in observed]
        # A small corpus's words count for more, or it would get no rows.
        weight = np.sum([count / np.sqrt(max(count.sum(), 1)) for count in uses], axis=0)
        self._weights = weight + weight[weight > 0].min() / 2
        common = np.argsort(-weight, kind="stable")[:n_own_rows]
        common = common[np.sum(uses, axis=0)[common] > 2]
        self.traits[:, common, 0] = self._new_traits(np.arange(len(common)), len(common))

        bands = np.digitize(listed_counts, _LIST_COUNTS)
        self.traits[:, :, 1] = self._banded(listed_tags, listed_tags.max() + 1, bands, _LIST_COUNTS)
        for index, seen in enumerate(observed):
            self._add_tagset(seen, 2 + 2 * index)
        for column, own in enumerate(classes.T, n_columns - n_raw):
            self.traits[:, :, column] = self._new_traits(own, own.max() + 1)

    def _new_traits(self, values: Indices, n_values: int) -> Indices:
        """Number these values as traits. A negative one is none."""
        first, self.n_traits = self.n_traits, self.n_traits + int(n_values)
        return np.where(values < 0, 0, values + first)

    def _banded(self, tags: Indices, n_tags: int, bands: Indices, limits: Sequence[int]) -> Indices:
        n_bands = len(limits) + 1
        return self._new_traits(np.where(tags < 0, -1, tags * n_bands + bands), n_tags * n_bands)

    def _add_tagset(self, seen: Observed, column: int) -> None:
        words, places = np.unique(seen.words, return_inverse=True)
        cells, size = places * seen.n_tags + seen.tags, len(words) * seen.n_tags
        every, rows = np.bincount(cells, minlength=size), np.arange(len(words))
        firsts, seconds, bands = np.zeros((3, N_FOLDS + 1, len(words)), np.int64)
        for fold in range(N_FOLDS + 1):
            held_out = np.bincount(cells[seen.folds == fold], minlength=size)
            counts = (every - held_out).reshape(-1, seen.n_tags)
            totals, first = counts.sum(axis=1), counts.argmax(axis=1)
            counts[rows, first] = 0
            second = counts.argmax(axis=1)
            firsts[fold] = np.where(totals > 0, first, -1)
            seconds[fold] = np.where(counts[rows, second] > _SECOND_TAG_SHARE * totals, second, -1)
            bands[fold] = np.digitize(totals, _CORPUS_COUNTS)
        self.traits[:, words, column] = self._banded(firsts, seen.n_tags, bands, _CORPUS_COUNTS)
        self.traits[:, words, column + 1] = self._new_traits(seconds, seen.n_tags)

    def stored(
        self, trait_rows: NDArray[np.float32], max_rows: int
    ) -> tuple[NDArray[np.uint16], NDArray[np.uint16], NDArray[np.float32]]:
        """The pilots, the records and the word rows, each of which is the sum of some traits."""
        traits = self.traits[N_FOLDS, self._known]
        distinct, numbers = np.unique(traits, axis=0, return_inverse=True)
        rows = trait_rows[distinct].sum(axis=1)
        # The least used rows give way to their nearest. The row of no traits is for unknown words.
        uses = np.bincount(numbers.ravel(), self._weights[self._known])
        kept = np.vstack(
            [trait_rows[:1] * traits.shape[1], rows[np.argsort(-uses)[: max_rows - 1]]]
        )
        half_norms = (kept**2).sum(axis=1) / 2
        blocks = np.array_split(rows, len(rows) // 1024 + 1)
        nearest = np.concatenate([(block @ kept.T - half_norms).argmax(1) for block in blocks])
        keys, table = self._keys[self._known], self._table
        records = np.zeros((len(table.records), 2), np.uint16)
        records[table.find(keys)[0]] = np.column_stack([keys & 0xFFFF, nearest[numbers.ravel()]])
        return table.pilots, records, kept

    @functools.cached_property
    def _known(self) -> Indices:
        return np.flatnonzero(self.traits[N_FOLDS].any(axis=1))

    @functools.cached_property
    def _table(self) -> Table:
        return build_table(self._keys[self._known])
