"""The distinct words of all word lists as rows of ids, and what can be counted of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.lookup import Ids, Indices, Keys, extend_keys, first_keys
from cijie.models.window.weights import MAX_WORD_UNITS
from cijie.training.lexicon.word_counts import Flags, usable_words
from cijie.training.stream import stream_of_words


@dataclass(frozen=True)
class Candidates:
    keys: Keys
    """In order."""
    lengths: Indices
    ids: Ids
    """[word, unit], with anything past a word's end."""

    def part_keys(self, first: Indices | int, end: Indices | int) -> Keys:
        """The key of the units from `first` to `end` of each word."""
        keys = np.ones(len(self.keys), np.uint32)
        for place in range(MAX_WORD_UNITS):
            is_inside = (first <= place) & (place < end)
            keys = np.where(is_inside, extend_keys(keys, self.ids[:, place]), keys)
        return keys

    def prefixes(self) -> tuple[Keys, Indices]:
        """The words' beginnings of two units or more, and the word that each belongs to."""
        keys, found, owners = first_keys(self.ids[:, 0]), [], []
        for place in range(1, MAX_WORD_UNITS - 1):
            keys = extend_keys(keys, self.ids[:, place])
            owners.append(np.flatnonzero(self.lengths > place + 1))
            found.append(keys[owners[-1]])
        return np.concatenate(found), np.concatenate(owners)

    def count_strings(self, ids: Ids) -> Indices:
        """How often each word's units stand together in a text."""
        counts = [self._count(keys, length) for length, keys in _ngrams(ids)]
        return np.asarray(np.sum(counts, axis=0))

    def count_spans(self, ids: Ids, cuts: Flags) -> tuple[Indices, Indices]:
        """How often each stands between two cuts, and how often with none inside as well."""
        n_cuts = np.cumsum(cuts, dtype=np.int32)
        as_span, as_word = np.zeros((2, len(self.keys)), np.int64)
        for length, keys in _ngrams(ids):
            is_span = cuts[:-length] & cuts[length:]
            as_span += self._count(keys[is_span], length)
            is_whole = n_cuts[length - 1 : -1] == n_cuts[:-length]
            as_word += self._count(keys[is_span & is_whole], length)
        return as_span, as_word

    def _count(self, keys: Keys, length: int) -> Indices:
        counts, keys = np.zeros(len(self.keys), np.int64), np.sort(keys)
        own = self.keys[self.lengths == length]
        counts[self.lengths == length] = keys.searchsorted(own, "right") - keys.searchsorted(own)
        return counts


def find_candidates(
    lists: Sequence[Sequence[str]], id_of: Ids
) -> tuple[Candidates, list[NDArray[np.int32]]]:
    """Also, for each list, every candidate's row in it, or -1."""
    ids, lengths, rows = [], [], []
    for words in lists:
        stream = stream_of_words(words)
        stream_ids = id_of[stream.symbols]
        starts, sizes = usable_words(stream_ids, stream.cuts)
        ids.append(np.lib.stride_tricks.sliding_window_view(stream_ids, MAX_WORD_UNITS)[starts])
        lengths.append(sizes)
        ends = np.cumsum([len(word) + 1 for word in words])
        rows.append(ends.searchsorted(stream.offsets[starts]))
    all_lengths = np.concatenate(lengths)
    every = Candidates(np.zeros(len(all_lengths), np.uint32), all_lengths, np.concatenate(ids))
    keys, firsts, places = np.unique(
        every.part_keys(0, all_lengths), return_index=True, return_inverse=True
    )
    row_in = [np.full(len(keys), -1, np.int32) for _ in lists]
    by_list = np.split(places, np.cumsum([len(own) for own in rows]))
    for target, own_places, own_rows in zip(row_in, by_list, rows, strict=False):
        target[own_places] = own_rows
    return Candidates(keys, all_lengths[firsts], every.ids[firsts]), row_in


def _ngrams(ids: Ids) -> Iterator[tuple[int, Keys]]:
    """For each length, the keys of the strings that end before the text's last unit."""
    keys = first_keys(ids[:-1])
    for length in range(2, MAX_WORD_UNITS + 1):
        keys = extend_keys(keys[:-1], ids[length - 1 : -1])
        yield length, keys
