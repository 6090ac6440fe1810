"""Grading and pruning the words of outside lists.

Lists differ in worth, and hold phrases, slips and rarities beside words. So the corpora teach how
often a listed string that they hardly know turns out to be a word, from all that the lists say of
it. That gives its grade. Raw text teaches how likely it is to be met, which decides what is kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.lookup import Ids, Indices, Keys
from cijie.models.window.weights import MAX_WORD_UNITS, N_LENGTHS, N_STANDINGS
from cijie.training.data import WordList, WordLists
from cijie.training.lexicon import logistic
from cijie.training.lexicon.candidates import Candidates, find_candidates
from cijie.training.lexicon.word_counts import Buckets, Flags
from cijie.training.stream import Stream

Feature = NDArray[np.integer]

# A grade says how surely cuts fall at the string's ends, and then whether it is one word.
_SPAN_QUANTILES, _WHOLE_QUANTILES = (0.25, 0.55, 0.8), (0.55,)
_LEAST_FIELD_CHANCE = 0.7
_N_COUNT_RANKS = 8
_MAX_WEIGHT = 5


@dataclass(frozen=True)
class ListedWords:
    keys: Keys
    buckets: Buckets
    """Shared buckets of the second bank."""
    prefix_keys: Keys


def choose_listed(lists: WordLists, gold: Sequence[Stream], id_of: Ids, known: Keys) -> ListedWords:
    """`known` are the entries that the lexicon holds anyway.

    Whether the corpora have a word sways neither its grade nor its place, since a fold of a
    corpus must see its own rare words as it would see new ones.
    """
    named = [*lists.general.values(), *lists.field.values()]
    if not named:
        return ListedWords(np.zeros(0, np.uint32), np.zeros(0, np.uint8), np.zeros(0, np.uint32))
    words, rows = find_candidates([own.words for own in named], id_of)
    ids = id_of[np.concatenate([stream.symbols for stream in gold])]
    as_string = words.count_strings(ids)
    as_span, as_word = words.count_spans(ids, np.concatenate([stream.cuts for stream in gold]))

    features = [words.lengths, np.sum([row >= 0 for row in rows], axis=0)]
    for own, row in zip(named, rows, strict=True):
        features += _list_features(own, row, words.lengths)
    in_use, use_features = _use(
        words,
        features + _shape_features(words, words.keys[as_word > 1]),
        id_of[lists.sample_symbols()],
    )

    def chance(n_right: Indices, n_tries: Indices) -> logistic.Chances:
        weights = np.minimum(n_tries, _MAX_WEIGHT)
        share = n_right / np.maximum(n_tries, 1)
        return logistic.predict(
            features + use_features, share.astype(np.float32), weights.astype(np.float32)
        )

    is_span, is_whole = chance(as_span, as_string), chance(as_word, as_span)
    is_field = np.any([np.zeros(len(is_span)), *(r >= 0 for r in rows[len(lists.general) :])], 0)
    for chances in (is_span, is_whole):
        chances[is_field] = chances[is_field].clip(_LEAST_FIELD_CHANCE)

    prefixes, owners = words.prefixes()
    worth = in_use * is_span * is_whole
    is_kept = is_field | _fitting(
        worth, words.keys, prefixes, owners, known, lists.settings.max_entries
    )
    lengths = words.lengths[is_kept].clip(max=N_LENGTHS + 1)
    grades = 2 * _ranks(is_span[is_kept], lengths, _SPAN_QUANTILES)
    grades += _ranks(is_whole[is_kept], lengths, _WHOLE_QUANTILES)
    buckets = N_STANDINGS + grades
    return ListedWords(words.keys[is_kept], buckets, prefixes[is_kept[owners]])


def _ranks(chances: logistic.Chances, lengths: Indices, quantiles: Sequence[float]) -> Buckets:
    """Each word's place among those of its length, which the net is told apart from the grade."""
    ranks = np.zeros(len(chances), np.uint8)
    for length in np.unique(lengths):
        own = chances[lengths == length]
        ranks[lengths == length] = np.quantile(own, quantiles).searchsorted(own)
    return ranks


def _shape_features(words: Candidates, common: Keys) -> list[Feature]:
    """A word's length and end characters, and which of its parts are common words."""
    lengths = words.lengths
    halves = np.zeros(len(lengths), bool)
    for place in range(2, MAX_WORD_UNITS - 1):
        heads, tails = words.part_keys(0, place), words.part_keys(place, lengths)
        halves |= (place <= lengths - 2) & _among(heads, common) & _among(tails, common)
    but_last = _among(words.part_keys(0, lengths - 1), common)
    but_first = _among(words.part_keys(1, lengths), common)
    last = words.ids[np.arange(len(lengths)), lengths - 1]
    is_long = (lengths > 2).astype(np.int32)
    return [
        lengths * 8 + halves * 4 + but_last * 2 + but_first,
        words.ids[:, 0].astype(np.int32) * 2 + is_long,
        last.astype(np.int32) * 2 + is_long,
    ]


def _among(keys: Keys, ordered: Keys) -> Flags:
    return np.asarray(np.append(ordered, 0)[ordered.searchsorted(keys)] == keys)


def _list_features(own: WordList, rows: NDArray[np.int32], lengths: Indices) -> list[Feature]:
    """Whether a list holds the word, by its length; its count's rank there; its tag there."""
    features: list[Feature] = [np.where(rows >= 0, np.minimum(lengths, 5), 0)]
    # Counts mean something else in each list, so only their order is used.
    counts = np.array(own.counts)
    ranks = np.unique(np.quantile(counts, 1 - 0.5 ** np.arange(0.5, _N_COUNT_RANKS)))
    numbers = {tag: number for number, tag in enumerate(dict.fromkeys(own.tags))}
    for values in (ranks.searchsorted(counts), np.array([numbers[tag] for tag in own.tags])):
        if values.any():
            features.append(np.where(rows >= 0, 1 + values[rows], 0))
    return features


def _use(
    words: Candidates, features: list[Feature], sample: Ids
) -> tuple[logistic.Chances, list[Feature]]:
    """How often each word can be expected in text like the sample, and what the sample shows."""
    if len(sample) <= MAX_WORD_UNITS:
        return np.ones(len(words.keys), np.float32), []
    counts = words.count_strings(sample)
    shares = np.log2((np.bincount(sample, minlength=1 << 16) + 0.5) / len(sample))
    is_inside = np.arange(MAX_WORD_UNITS) < words.lengths[:, None]
    by_chance = (shares.astype(np.float32)[words.ids] * is_inside).sum(1) + np.log2(len(sample))
    cohesion = (np.log2(counts + 0.5) - by_chance).clip(-4, 24).astype(np.int64) // 2 + 2
    size = np.minimum(words.lengths, 4)
    # Any two characters may stand together once by chance.
    is_met = (counts > (words.lengths == 2)).astype(np.float32)
    rarity = (-by_chance / 2).clip(-8, 24).astype(np.int64) + 8
    unseen = logistic.predict([*features, rarity * 5 + size], is_met, np.ones_like(is_met))
    magnitude = np.log2(counts + 1).astype(np.int64)
    return (counts + unseen).astype(np.float32), [
        magnitude * 5 + size,
        (cohesion * 2 + (counts > 0)) * 5 + size,
    ]


def _fitting(
    worth: logistic.Chances, keys: Keys, prefixes: Keys, owners: Indices, known: Keys, limit: int
) -> Flags:
    """The words of most worth that add at most `limit` entries, their beginnings included."""
    worths = np.concatenate([worth, worth[owners]])
    order = np.argsort(-worths, kind="stable")
    entries, firsts = np.unique(np.concatenate([keys, prefixes])[order], return_index=True)
    added = np.sort(firsts[~np.isin(entries, known)])
    if not limit or len(added) <= limit:
        return np.ones(len(keys), bool)
    return np.asarray(worth > worths[order[added[limit]]])
