"""Classes of words that keep the same company in raw text, for corpora too small to know them."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.lookup import Indices, Keys
from cijie.segmenter import Segmenter
from cijie.training.tagger.spelling import EDGE

_N_NEIGHBOURS, _N_DIMENSIONS, _MIN_COUNT = 400, 32, 4
_N_CLASSES, _N_ROUNDS = 96, 8


class RawWords(NamedTuple):
    vocabulary: list[str]
    running: NDArray[np.int32]


def cut_raw(segmenter: Segmenter, files: Iterable[list[str]]) -> RawWords:
    """The lines take turns among the criteria, so that the words of each are seen."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    variants, parts = [segmenter.variant(name) for name in segmenter.criteria], []
    for lines in files:
        for turn, variant in enumerate(variants):
            cut = variant.cut_batch(lines[turn :: len(variants)])
            words = chain.from_iterable([EDGE, *line] for line in cut)
            parts.append(np.fromiter(map(numbers.__getitem__, words), np.int32))
    return RawWords(list(numbers), np.concatenate(parts))


def context_classes(
    raw: RawWords, keys: Keys, n_of_both: int = 3 * _N_CLASSES
) -> tuple[Indices, Indices]:
    """The places in the vocabulary of the words that are common enough, and three classes of each.

    `keys` are the vocabulary's. The classes come from the word before, the word after, and both.
    """
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    running = numbers.astype(np.int32)[raw.running]
    counts = np.bincount(running)
    order = np.argsort(-counts, kind="stable")
    n_words = int((counts >= _MIN_COUNT).sum())
    if n_words < _N_CLASSES:
        return np.zeros(0, np.int64), np.zeros((0, 3), np.int64)
    ranks = np.argsort(order).astype(np.int32)[running]
    before = _vectors(ranks[1:], ranks[:-1], n_words)
    after = _vectors(ranks[:-1], ranks[1:], n_words)
    views = before, after, np.hstack([before, after])
    sizes = _N_CLASSES, _N_CLASSES, n_of_both
    return firsts[order[:n_words]], np.column_stack(list(map(_cluster, views, sizes)))


def _vectors(
    words: NDArray[np.int32], neighbours: NDArray[np.int32], n_words: int
) -> NDArray[np.float32]:
    is_counted = (words < n_words) & (neighbours < _N_NEIGHBOURS)
    cells = words[is_counted].astype(np.int64) * _N_NEIGHBOURS + neighbours[is_counted]
    counts = np.bincount(cells, minlength=n_words * _N_NEIGHBOURS).astype(np.float32)
    vectors = np.log1p(counts.reshape(n_words, -1))
    # Or the comma and 的, which stand beside everything, would decide.
    vectors = _unit(vectors / (vectors.sum(axis=0) + 1) ** 0.35)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -_N_DIMENSIONS:]
    return _unit(vectors @ axes)


def _cluster(vectors: NDArray[np.float32], n_classes: int) -> Indices:
    """Spherical k-means. The commoner words, which come first, place the centres."""
    sure = vectors[:20_000]
    centres = sure[np.random.default_rng(0).choice(len(sure), n_classes)]
    for _ in range(_N_ROUNDS):
        nearest = (sure @ centres.T).argmax(axis=1)
        np.add.at(centres, nearest, sure)
        centres = _unit(centres)
    return np.asarray((vectors @ centres.T).argmax(axis=1))


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6))
