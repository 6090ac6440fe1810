"""A stored lexicon, with the buckets of the trained criteria counted again on the user's text.

Words of the user's field lists stand as listed ones. New words have no bucket under any other
criterion, so those see the lexicon as it was.
"""

from collections.abc import Sequence

import numpy as np

from cijie.models.window.lookup import (
    HAS_LONGER,
    Ids,
    Indices,
    Matches,
    Table,
    shared_standings,
    spread,
)
from cijie.models.window.weights import N_STANDINGS
from cijie.training.data import WordLists
from cijie.training.lexicon import word_counts
from cijie.training.lexicon.perfect_hash import build_table
from cijie.training.lexicon.word_counts import Buckets, Counts, Words
from cijie.training.start import Origin
from cijie.training.stream import Stream, bounds, stream_of_words

_MOSTLY_A_WORD, _A_RARE_WORD = 4, 5


class FixedMatches:
    """Known words whose buckets do not depend on the criterion that is asked for."""

    def __init__(self, columns: Indices) -> None:
        self._columns = columns[:, np.argsort(columns[0], kind="stable")]

    def matches(self, starts: Indices, ends: Indices, criteria: Indices) -> tuple[Indices, Matches]:
        first, last = np.searchsorted(self._columns[0], [starts, ends])
        span, place = spread(last - first)
        found = Matches(*self._columns[:, first[span] + place])
        return span, found._replace(starts=found.starts - starts[span])


class _Grown:
    """A stored lexicon, unpacked into a table with room for more words."""

    def __init__(self, stored: Table, origin: Origin, words: Sequence[Words]) -> None:
        self._origin = origin
        prefixes = np.concatenate([part.prefix_keys for part in words])
        self.table = build_table(
            np.concatenate([stored.keys(), prefixes, *(w.keys for w in words)])
        )
        values = stored.values(self.table.keys())
        halves = np.stack([values & 15, values >> 4], axis=2).reshape(len(values), -1)
        self.shared = shared_standings(values)
        self.has_longer = (halves[:, 0] & HAS_LONGER) > 0
        self.has_longer[self.table.find(prefixes)[0]] = True
        self.own = halves[:, 1 : 1 + len(origin.stored.config["criteria"])] % N_STANDINGS

    def packed(self, trained_own: Buckets) -> Table:
        own = self._origin.merged(self.own.T, trained_own).T
        return word_counts.with_buckets(self.table, self.shared, self.has_longer, own)


def field_words(lists: WordLists, id_of: Ids) -> Words:
    listed = stream_of_words([word for own in lists.field.values() for word in own.words])
    return word_counts.find_words(id_of[listed.symbols], listed.cuts)


def with_new_words(stored: Table, origin: Origin, words: Sequence[Words]) -> Table:
    """Those of `words` that the trained criterion has never met stand as rare words."""
    grown = _Grown(stored, origin, words)
    own = grown.own[:, origin.sources].T
    slots = grown.table.find(np.concatenate([part.keys for part in words]))[0]
    own[:, slots] = np.where(own[:, slots], own[:, slots], _A_RARE_WORD)
    return grown.packed(own)


class AdaptedLexicon(FixedMatches):
    """Each stream is read only under its own criterion."""

    def __init__(
        self,
        stored: Table,
        origin: Origin,
        streams: Sequence[Stream],
        id_of: Ids,
        lists: WordLists,
    ) -> None:
        listed = field_words(lists, id_of)
        words = [word_counts.find_words(id_of[s.symbols], s.cuts) for s in streams]
        self._grown = grown = _Grown(stored, origin, [*words, listed])
        trained, parts, size = [], [], len(grown.shared)
        self._is_listed = np.zeros(size, bool)
        self._is_listed[grown.table.find(listed.keys)[0]] = True
        for stream, first, source in zip(streams, bounds(streams), origin.sources, strict=False):
            ids = id_of[stream.symbols]
            found = word_counts.occurrences(grown.table, grown.has_longer, ids, stream.cuts)
            as_word = np.bincount(found[2, found[3] > 0], minlength=size).astype(np.int32)
            as_string = np.bincount(found[2], minlength=size).astype(np.int32)
            trained.append(self._buckets(np.arange(size), source, as_word, as_string))
            for starts, lengths, slots, is_word in word_counts.folds(found, len(stream)):
                here = (
                    np.bincount(slots[is_word > 0], minlength=size),
                    np.bincount(slots, minlength=size),
                )
                elsewhere = (as_word - here[0])[slots], (as_string - here[1])[slots]
                own = self._buckets(slots, source, *elsewhere)
                columns = np.stack([starts + first, lengths, own, grown.shared[slots]])
                parts.append(columns[:, columns[2:].any(axis=0)])
        self._trained_own = np.stack(trained)
        super().__init__(np.concatenate(parts, axis=1))

    def _buckets(self, slots: Indices, source: int, as_word: Counts, as_string: Counts) -> Buckets:
        """The user's text decides where it has the string, and the stored criterion elsewhere."""
        before = self._grown.own[slots, source]
        before[self._is_listed[slots] & (before < _MOSTLY_A_WORD)] = word_counts.ONLY_LISTED
        counted = word_counts.own_bucket(as_word, as_string, before >= _MOSTLY_A_WORD)
        is_entry = (as_word > 0) | (before > 0) | (self._grown.shared[slots] > 0)
        return np.where((as_string > 0) & is_entry, counted, before)

    def table(self) -> Table:
        return self._grown.packed(self._trained_own)
