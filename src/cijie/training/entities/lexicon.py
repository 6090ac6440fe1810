"""The entity model's vocabulary, and what lists, raw text and labels say of each string.

Each thing that is said is a *trait*, with rows of its own. Words with the same traits are a class.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

from cijie.corpus.entities import EntityLine
from cijie.models.entities.weights import ENTITY_MAX_TRAITS, ENTITY_MAX_WORD
from cijie.models.window.lookup import Ids, Indices, Keys, extend_keys
from cijie.models.window.weights import SPACE_ID, UNKNOWN_ID
from cijie.text.kinds import KINDS
from cijie.training.data import WordList
from cijie.training.entities.lookup import Lexicon, code_points
from cijie.training.folding import fold_table
from cijie.training.lexicon.perfect_hash import build_table
from cijie.training.tagger.contexts import RawWords, context_classes

_N_CHARACTERS, _MIN_SIGN_COUNT = 7000, 20
# Each trait is told apart for words of two characters, of three, and of more.
_N_SIZES = 3
# The first traits are for the company that words keep in raw text, and hold for any size.
_N_CONTEXTS = 255
_MIN_TAG_COUNT, _MAX_CLASSES = 100, 1 << 16
_LISTED_COUNTS = 20, 500
_NAMED_COUNTS, _NAMED_SHARES = (2, 5), (0.15, 0.5, 0.85)
_N_GRADES = (len(_NAMED_COUNTS) + 1) * (len(_NAMED_SHARES) + 1)


def choose_vocabulary(texts: Iterable[str], fold_script: bool) -> NDArray[np.uint32]:
    """Rows of a code point and its id. Digits are all alike, and letters keep their case."""
    folded, kinds = fold_table(fold_script).copy(), np.frombuffer(KINDS, np.uint8)
    folded[0xFF01:0xFF5F] = np.arange(0x21, 0x7F)
    folded[kinds == ord("d")], folded[kinds == ord("s")] = ord("0"), ord(" ")
    running = code_points("".join(texts))
    # Unknown characters are mostly those of names, so rare signs and emoji must not be among them.
    signs = np.array([at for at in range(0x20000) if category(chr(at))[0] in "PS"])
    is_rare = np.bincount(folded[running], minlength=len(folded))[folded[signs]] < _MIN_SIGN_COUNT
    folded[signs[is_rare]] = ord("*")
    counts = np.bincount(folded[running], minlength=len(folded))
    counts[ord(" ")] = 0
    common = np.argsort(-counts, kind="stable")[: min(_N_CHARACTERS, np.count_nonzero(counts))]
    ids = np.full(len(folded), UNKNOWN_ID)
    ids[common], ids[ord(" ")] = np.arange(len(common)) + UNKNOWN_ID + 1, SPACE_ID
    points = np.flatnonzero(ids[folded] != UNKNOWN_ID)
    return np.column_stack([points, ids[folded[points]]]).astype(np.uint32)


class Lexicons(NamedTuple):
    taught: Lexicon
    """If a name's own label counted towards its trait, the net would never learn a new name."""
    stored: Lexicon


class _Words(NamedTuple):
    keys: Keys
    lengths: Indices
    traits: Indices
    """[word, any]: 0 stands for none."""


def build_lexicons(
    lists: Sequence[WordList],
    n_leading: int,
    raw: RawWords | None,
    lines: Sequence[EntityLine],
    types: Sequence[str],
    id_of: Ids,
    max_entries: int,
) -> Lexicons:
    """It keeps labelled names, common words of raw text, and the first `n_leading` lists' words."""
    spans = [(text[start:end], kind) for text, spans in lines for start, end, kind in spans]
    names = _spell([name for name, _ in spans], [types.index(kind) for _, kind in spans], id_of)
    listed = list(_with_traits(lists, 1 + len(types) * _N_GRADES, id_of))
    common = _with_contexts(raw, id_of) if raw else _spell([], [], id_of)
    chosen = _choose(listed, n_leading, np.concatenate([names.keys, common.keys]), max_entries)
    table = build_table(chosen)
    keys, lengths = table.keys(), np.zeros(len(table.records), np.int64)

    traits = np.zeros((len(keys), ENTITY_MAX_TRAITS), np.uint16)
    contexts = np.zeros(len(keys), np.uint8)
    contexts[table.find(common.keys)[0]] = common.traits[:, 0]
    for words in [*listed, *(own._replace(traits=own.traits[:, :0]) for own in (common, names))]:
        slots, is_kept = table.find(words.keys)
        slots = slots[is_kept]
        lengths[slots] = words.lengths[is_kept]
        for new in words.traits[is_kept].T:
            own = traits[slots]
            is_new = (own != new[:, None]).all(axis=1)
            traits[slots[is_new], np.count_nonzero(own[is_new, :-2], axis=1)] = new[is_new]
    n_traits = max(int(traits.max()), len(types) * _N_GRADES) + 1

    def sized(traits: NDArray[np.integer]) -> NDArray[np.uint16]:
        sizes = (lengths - 2).clip(0, _N_SIZES - 1).astype(np.uint16)[:, None]
        return np.where(traits, _N_CONTEXTS + traits * _N_SIZES + sizes, 0).astype(np.uint16)

    def lexicon(traits: NDArray[np.uint16]) -> Lexicon:
        classes, numbers = _classes(lengths, sized(traits))
        records = np.column_stack([keys, numbers]).astype(np.uint16)
        return Lexicon(table.pilots, records, classes, contexts, _N_CONTEXTS + n_traits * _N_SIZES)

    taught = lexicon(traits)
    as_name = np.zeros((len(keys), len(types)), np.int32)
    np.add.at(as_name, (taught.slots(names.keys), names.traits[:, 0]), 1)
    found = taught.find(id_of[code_points("\n".join(line.text for line in lines))])
    n_seen, n_named = np.bincount(found.slots, minlength=len(keys)), as_name.sum(axis=1)
    first_grade = 1 + as_name.argmax(axis=1) * _N_GRADES
    elsewhere = [_grade(first_grade, n_named - here, n_seen - 1) for here in (0, 1)]
    traits[:, -1] = _grade(first_grade, n_named, n_seen)
    return Lexicons(replace(taught, named=sized(np.column_stack(elsewhere)).T), lexicon(traits))


def _spell(words: Sequence[str], traits: Sequence[int] | Indices, id_of: Ids) -> _Words:
    """Those words that a lexicon can hold."""
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    fits = (lengths >= 2) & (lengths <= ENTITY_MAX_WORD)
    by_word = np.atleast_2d(np.asarray(traits, np.int64)).T
    return _Words(_keys(words, lengths, id_of)[fits], lengths[fits], by_word[fits])


def _keys(words: Sequence[str], lengths: Indices, id_of: Ids) -> Keys:
    ids, starts = id_of[code_points("".join(words))], np.cumsum(lengths) - lengths
    keys = np.ones(len(starts), np.uint32)
    for place in range(ENTITY_MAX_WORD):
        longer = np.flatnonzero(lengths > place)
        keys[longer] = extend_keys(keys[longer], ids[starts[longer] + place])
    return keys


def _with_traits(lists: Sequence[WordList], first: int, id_of: Ids) -> Iterator[_Words]:
    """A listed word has a trait for its tag in that list, and one for a high count there."""
    for words, counts, tags in lists:
        common = [tag for tag, n in Counter(tags).items() if n >= _MIN_TAG_COUNT]
        numbers = {tag: number for number, tag in enumerate(common, 1)}
        tagged = first + np.array([numbers.get(tag, 0) for tag in tags], np.int64)
        ranks = np.searchsorted(_LISTED_COUNTS, counts, "right")
        counted = np.where(ranks, first + len(common) + ranks, 0)
        yield _spell(words, np.stack([tagged, counted]), id_of)
        first = max(tagged.max(initial=first), counted.max(initial=first)) + 1


def _with_contexts(raw: RawWords, id_of: Ids) -> _Words:
    lengths = np.fromiter(map(len, raw.vocabulary), np.int64)
    places, classes = context_classes(raw, _keys(raw.vocabulary, lengths, id_of), _N_CONTEXTS)
    return _spell([raw.vocabulary[place] for place in places], 1 + classes[:, -1], id_of)


def _choose(listed: Sequence[_Words], n_leading: int, sure: Keys, limit: int) -> Keys:
    """Short words, and those that several lists have, are the likeliest to be met."""
    if not n_leading:
        return sure
    keys, firsts, n_lists = np.unique(
        np.concatenate([words.keys for words in listed]), return_index=True, return_counts=True
    )
    ranks = np.concatenate([words.lengths for words in listed])[firsts] - 2 * n_lists
    leading = np.flatnonzero(firsts < sum(len(words.keys) for words in listed[:n_leading]))
    # Among equals, the earlier list's go first.
    order = np.lexsort([firsts[leading], ranks[leading]])
    added, sure = keys[leading[order]], np.unique(sure)
    room = max(limit - len(sure), 0) if limit else None
    return np.concatenate([sure, added[~np.isin(added, sure, assume_unique=True)][:room]])


def _grade(first_grade: Indices, n_named: Indices, n_seen: Indices) -> Indices:
    """By how often a string was a name, and in what share of its places."""
    shares = np.searchsorted(_NAMED_SHARES, n_named / np.maximum(n_seen, 1), "right")
    grades = np.searchsorted(_NAMED_COUNTS, n_named, "right") * (len(_NAMED_SHARES) + 1) + shares
    return np.where(n_named > 0, first_grade + grades, 0)


def _classes(lengths: Indices, traits: NDArray[np.uint16]) -> tuple[NDArray[np.uint16], Indices]:
    """The distinct rows, and each word's. The words of the rarest lose a trait until all fit."""
    rows = np.column_stack([lengths.astype(np.uint16), np.sort(traits, axis=1)[:, ::-1]])
    factors = np.random.default_rng(0).integers(1 << 62, size=rows.shape[1])
    while True:
        _, firsts, numbers, counts = np.unique(
            np.einsum("ij,j->i", rows, factors), True, True, True
        )
        if len(firsts) <= _MAX_CLASSES:
            return rows[firsts, : 1 + np.count_nonzero(rows[firsts, 1:], axis=1).max()], numbers
        rare = np.flatnonzero(counts[numbers] == counts.min())
        rows[rare, 1:] = np.pad(rows[rare, 2:], ((0, 0), (0, 1)))
