"""A stored lexicon, with the standings of the trained criteria counted again on the user's text.

Words of the user's field lists stand as listed ones. New words have no standing under any other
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
from cijie.training.lexicon.word_counts import Counts, Standings
from cijie.training.start import Origin
from cijie.training.stream import Stream, bounds, stream_of_words

_MOSTLY_A_WORD = 4


class AdaptedLexicon:
    def __init__(
        self,
        stored: Table,
        origin: Origin,
        streams: Sequence[Stream],
        id_of: Ids,
        lists: WordLists,
    ) -> None:
        self._origin = origin
        listed = stream_of_words([word for own in lists.field.values() for word in own.words])
        words = [word_counts.find_words(id_of[s.symbols], s.cuts) for s in (*streams, listed)]
        prefixes = np.concatenate([part.prefix_keys for part in words])
        self._table = build_table(
            np.concatenate([stored.keys(), prefixes, *(w.keys for w in words)])
        )

        values = stored.values(self._table.keys())
        halves = np.stack([values & 15, values >> 4], axis=2).reshape(len(values), -1)
        self._shared = shared_standings(values)
        self._has_longer = (halves[:, 0] & HAS_LONGER) > 0
        self._has_longer[self._table.find(prefixes)[0]] = True
        self._stored_own = halves[:, 1 : 1 + len(origin.stored.config["criteria"])] % N_STANDINGS
        self._is_listed = np.zeros(len(values), bool)
        self._is_listed[self._table.find(words[-1].keys)[0]] = True

        trained, parts, size = [], [], len(values)
        for stream, first, source in zip(streams, bounds(streams), origin.sources, strict=False):
            ids = id_of[stream.symbols]
            found = word_counts.occurrences(self._table, self._has_longer, ids, stream.cuts)
            as_word = np.bincount(found[2, found[3] > 0], minlength=size).astype(np.int32)
            as_string = np.bincount(found[2], minlength=size).astype(np.int32)
            trained.append(self._standings(np.arange(size), source, as_word, as_string))
            for starts, lengths, slots, is_word in word_counts.folds(found, len(stream)):
                here = (
                    np.bincount(slots[is_word > 0], minlength=size),
                    np.bincount(slots, minlength=size),
                )
                elsewhere = (as_word - here[0])[slots], (as_string - here[1])[slots]
                own = self._standings(slots, source, *elsewhere)
                columns = np.stack([starts + first, lengths, own, self._shared[slots]])
                parts.append(columns[:, columns[2:].any(axis=0)])
        self._trained_own = np.stack(trained)
        self._matches = np.concatenate(parts, axis=1)

    def _standings(
        self, slots: Indices, source: int, as_word: Counts, as_string: Counts
    ) -> Standings:
        """The user's text decides where it has the string, and the stored criterion elsewhere."""
        before = self._stored_own[slots, source]
        before[self._is_listed[slots] & (before < _MOSTLY_A_WORD)] = word_counts.ONLY_LISTED
        counted = word_counts.own_standing(as_word, as_string, before >= _MOSTLY_A_WORD)
        is_entry = (as_word > 0) | (before > 0) | (self._shared[slots] > 0)
        return np.where((as_string > 0) & is_entry, counted, before)

    def matches(self, starts: Indices, ends: Indices, criteria: Indices) -> tuple[Indices, Matches]:
        """As `Lexicon.matches`. Each stream is read only under its own criterion."""
        first, last = np.searchsorted(self._matches[0], [starts, ends])
        span, place = spread(last - first)
        found = Matches(*self._matches[:, first[span] + place])
        return span, found._replace(starts=found.starts - starts[span])

    def table(self) -> Table:
        own = self._origin.merged(self._stored_own.T, self._trained_own).T
        return word_counts.with_standings(self._table, self._shared, self._has_longer, own)
