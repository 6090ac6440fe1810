"""The lexicon: how often each known string is a word, under each criterion and under all.

A training line must not see what only its own fold of a corpus knows, or a model learns to
trust the lexicon blindly and fails on new words. So each fold is matched against the counts of
the other nine. Today's text has far more words that only outside lists know than a corpus has, so
each fold also forgets some of the rarer words that those lists hold.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.lookup import (
    HAS_LONGER,
    Ids,
    Indices,
    Keys,
    Matches,
    Table,
    spread,
)
from cijie.models.window.weights import KEY_BYTES
from cijie.training.data import TrainingData
from cijie.training.lexicon.listed import choose_listed
from cijie.training.lexicon.perfect_hash import build_table
from cijie.training.lexicon.word_counts import (
    Buckets,
    Counts,
    Flags,
    Words,
    find_words,
    folds,
    occurrences,
    own_bucket,
    with_buckets,
)
from cijie.training.stream import Stream, bounds, make_stream, stream_of_words

_LONG_WORD_UNITS = 5
"""Words this long that were seen only once hardly ever come again, and are left out."""
_ONLY_IN_RAW_TEXT = 7
_MAX_FORGOTTEN_COUNT = 100


class WordSource(Protocol):
    def matches(
        self, starts: Indices, ends: Indices, criteria: Indices
    ) -> tuple[Indices, Matches]: ...


class _Seen(NamedTuple):
    """Every match in the training text, as its own fold sees it."""

    starts: Indices
    lengths: NDArray[np.uint8]
    slots: NDArray[np.int32]
    columns: NDArray[np.uint8]
    own: Buckets
    shared: Buckets
    is_forgotten: Flags


class Lexicon:
    """Built from one stream for each criterion, and then any that a teacher has labelled.

    A criterion with little gold may be the `taught` one. It counts the labelled streams as its own,
    and the first of them, the teacher's answers, helps to grade the listed words.
    """

    def __init__(
        self,
        data: TrainingData,
        streams: Sequence[Stream],
        id_of: Ids,
        min_new_word_count: int = 1,
        taught: int | None = None,
    ) -> None:
        def words_of(stream: Stream) -> Words:
            return find_words(id_of[stream.symbols], stream.cuts)

        def listed(words: set[str]) -> Words:
            return words_of(stream_of_words(sorted(words)))

        self._n_criteria = len(data.criteria)
        self._is_taught = np.arange(self._n_criteria) == taught
        self._min_new_word_count = min_new_word_count
        self._forgotten_share = data.lists.settings.forgotten_share
        lists = [listed(data.word_lists.get(name, set())) for name in data.criteria]
        keys, prefixes = self._choose_entries(list(map(words_of, streams)), lists)
        trusted = streams[: self._n_criteria + (taught is not None)]
        outside = choose_listed(data.lists, trusted, id_of, np.union1d(keys, prefixes))
        prefixes = np.concatenate([prefixes, outside.prefix_keys])
        self._table = build_table(np.concatenate([keys, outside.keys, prefixes]))
        self._has_longer = self._holds(prefixes)
        self._graded = np.zeros(len(self._has_longer), np.uint8)
        self._graded[self._table.find(outside.keys)[0]] = outside.buckets
        self._is_listed = np.stack([self._holds(words.keys) for words in lists], axis=1)
        self._in_dev = np.stack(
            [self._holds(words_of(make_stream(dev)).keys) for dev in data.dev.values()], axis=1
        )

        # Labelled raw text is counted in one last column.
        shape = (len(self._has_longer), self._n_criteria + 1)
        self._as_word, self._as_string = np.zeros(shape, np.int32), np.zeros(shape, np.int32)
        found = [
            occurrences(self._table, self._has_longer, id_of[stream.symbols], stream.cuts)
            for stream in streams
        ]
        columns = [min(index, self._n_criteria) for index in range(len(streams))]
        for column, (_, _, slots, is_word) in zip(columns, found, strict=True):
            self._as_string[:, column] += np.bincount(slots, minlength=shape[0])
            self._as_word[:, column] += np.bincount(slots[is_word > 0], minlength=shape[0])

        parts = [
            part
            for column, places, span in zip(columns, found, pairwise(bounds(streams)), strict=True)
            for part in self._held_out(column, places, span)
        ]
        self._seen = _Seen(*map(np.concatenate, zip(*parts, strict=True)))
        self._full_own = self._full_buckets(self._is_listed)[0]

    def matches(self, starts: Indices, ends: Indices, criteria: Indices) -> tuple[Indices, Matches]:
        """The words that start in each span of the joined streams, and each one's span.

        A word's start is counted from the start of its span.
        """
        seen = self._seen
        first, last = np.searchsorted(seen.starts, starts), np.searchsorted(seen.starts, ends)
        span, place = spread(last - first)
        at, criterion = first[span] + place, criteria[span]
        is_taught = (seen.columns[at] == self._n_criteria) & self._is_taught[criterion]
        is_held_out = (seen.columns[at] == criterion) | is_taught | seen.is_forgotten[at]
        own = np.where(is_held_out, seen.own[at], self._full_own[seen.slots[at], criterion])
        columns = (seen.starts[at] - starts[span], seen.lengths[at], own, seen.shared[at])
        return span, Matches(*(column.astype(np.int64) for column in columns))

    def forgotten_gaps(self) -> Indices:
        """The gaps inside forgotten words, whose bigrams would give those words away."""
        which = self._seen.is_forgotten
        word, place = spread(self._seen.lengths[which].astype(np.int64) - 1)
        return np.asarray(self._seen.starts[which][word] + place + 1)

    def table(self, *, hide_dev_words: bool) -> Table:
        """The table to store. Word lists may hold every dev word, which would flatter dev."""
        is_listed = self._is_listed
        if hide_dev_words:
            is_listed = is_listed & ~(self._in_dev & (self._as_word[:, :-1] == 0))
        own, shared = self._full_buckets(is_listed)
        return with_buckets(self._table, shared, self._has_longer, own)

    def hidden_in(self, stored: Table) -> Table:
        """Another table, such as a helper's, without what the word lists say of dev's words."""
        hidden = self.table(hide_dev_words=True).records
        hidden = hidden[(hidden != self.table(hide_dev_words=False).records).any(axis=1)]
        slots, found = stored.find(Table(stored.pilots, hidden).keys())
        records = stored.records.copy()
        records[slots[found]] = hidden[found]
        records[:, KEY_BYTES] |= stored.records[:, KEY_BYTES] & HAS_LONGER
        return Table(stored.pilots, records)

    def _choose_entries(self, texts: list[Words], lists: list[Words]) -> tuple[Keys, Keys]:
        """The words to hold, and their beginnings."""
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
        return np.unique(np.concatenate(words)), np.unique(np.concatenate(prefixes))

    def _holds(self, keys: Keys) -> Flags:
        slots, found = self._table.find(keys)
        return np.bincount(slots[found], minlength=len(self._table.records)) > 0

    def _held_out(self, column: int, found: Indices, span: tuple[int, int]) -> Iterator[_Seen]:
        """For each fold of a stream, its matches as the rest of the data sees them."""
        is_gold, random = column < self._n_criteria, np.random.default_rng(column)
        if is_gold:
            # A word list comes from a corpus that includes ours, so it knows every word here.
            # Real text brings words that it lacks: fewer, the larger the list is.
            sizes = np.count_nonzero(self._as_word[:, column]), self._is_listed[:, column].sum()
            chance = random.random(len(self._has_longer))
            would_be_unlisted = chance < np.sqrt(sizes[0] / max(sizes[1], 1))
        for starts, lengths, slots, is_word in folds(found, span[1] - span[0]):
            met, which = np.unique(slots, return_inverse=True)
            as_word, as_string = self._as_word[met], self._as_string[met]
            is_listed = self._is_listed[met]
            here = np.bincount(which[is_word > 0], minlength=len(met))
            as_word[:, column] -= here
            as_string[:, column] -= np.bincount(which, minlength=len(met))
            if is_gold:
                only_here = (here > 0) & (as_word[:, column] == 0)
                is_listed[:, column] &= ~(only_here & would_be_unlisted[met])
            n_as_word = as_word[:, :-1].sum(axis=1)
            is_forgotten = (
                (random.random(len(met)) < self._forgotten_share * is_gold)
                & (self._graded[met] > 0)
                & (n_as_word > 0)
                & (n_as_word <= _MAX_FORGOTTEN_COUNT)
            )
            as_word[is_forgotten] = as_string[is_forgotten] = is_listed[is_forgotten] = 0
            own, shared = self._buckets(as_word, as_string, is_listed, self._graded[met])
            seen = shared[which] > 0
            yield _Seen(
                starts[seen] + span[0],
                lengths[seen].astype(np.uint8),
                slots[seen].astype(np.int32),
                np.full(seen.sum(), column, np.uint8),
                own[which[seen], column if is_gold else self._is_taught.argmax()],
                shared[which[seen]],
                is_forgotten[which[seen]],
            )

    def _full_buckets(self, is_listed: Flags) -> tuple[Buckets, Buckets]:
        return self._buckets(self._as_word, self._as_string, is_listed, self._graded)

    def _buckets(
        self, as_word: Counts, as_string: Counts, is_listed: Flags, graded: Buckets
    ) -> tuple[Buckets, Buckets]:
        """Each entry's bucket under each criterion, and under all of them together."""
        gold_word, gold_string = as_word[:, :-1], as_string[:, :-1]
        n_criteria = ((gold_word > 0) | is_listed).sum(axis=1)
        is_mostly_word = 2 * gold_word.sum(axis=1) >= gold_string.sum(axis=1)
        is_new_word = (as_word[:, -1] >= self._min_new_word_count) & (
            2 * as_word[:, -1] >= as_string[:, -1]
        )
        # 1 to 6: a word to one criterion, to two or three, or to more; even if mostly a word.
        known = 1 + 2 * np.digitize(n_criteria, [2, 4]) + is_mostly_word
        shared = np.select([n_criteria > 0, is_new_word], [known, _ONLY_IN_RAW_TEXT], graded)
        shared = shared.astype(np.uint8)
        own_word = gold_word + as_word[:, -1:] * self._is_taught
        own_string = gold_string + as_string[:, -1:] * self._is_taught
        return own_bucket(own_word, own_string, is_listed) * (shared > 0)[:, None], shared
