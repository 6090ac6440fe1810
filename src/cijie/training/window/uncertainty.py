"""Uncertainty sampling: which clauses of raw text are worth a slow teacher's time."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.lookup import Indices
from cijie.text.gaps import MAX_SCORE, SCORE_SCALE
from cijie.text.passages import starts_clause
from cijie.training.stream import Stream

_UNCERTAIN_LOG_ODDS, _SURE_LOG_ODDS = 2.5, 5
# What the teacher reads beside each clause: [CLS], the criterion and [SEP].
_CLAUSE_COST = 3


class Clauses:
    """The clauses of a stream. `scores` are a student's, for the gap before each unit."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        is_start = starts_clause(stream.symbols, stream.is_open)
        self._is_inner = stream.is_open & ~is_start
        self._starts = np.flatnonzero(is_start)
        self._sizes = np.diff(self._starts, append=len(stream))

    def texts(self, chosen: Indices) -> Iterable[str]:
        ends = np.append(self._stream.offsets, len(self._stream.text))
        starts = self._starts[chosen]
        spans = ends[np.column_stack([starts, starts + self._sizes[chosen]])]
        return (self._stream.text[start:end] for start, end in spans.tolist())

    def every(self) -> Indices:
        """Those with a gap to decide."""
        return np.flatnonzero(np.logical_or.reduceat(self._is_inner, self._starts))

    def uncertain(self, scores: NDArray[np.int16]) -> Indices:
        """Those with an uncertain gap, the most instructive for their length first."""
        margins, symbols = self._margins(scores), self._stream.symbols
        gaps = np.flatnonzero(margins < _UNCERTAIN_LOG_ODDS * SCORE_SCALE)
        pairs = symbols[gaps - 1].astype(np.int64) << 32 | symbols[gaps]
        worth = (1 - np.tanh(margins[gaps] / SCORE_SCALE / 2)) * _novelty(pairs)
        clauses = self._starts.searchsorted(gaps, "right") - 1
        worth = np.bincount(clauses, worth, len(self._starts)) / (self._sizes + _CLAUSE_COST)
        return np.argsort(-worth, kind="stable")[: np.count_nonzero(worth)]

    def sure(self, scores: NDArray[np.int16]) -> Indices:
        """Those with no gap near uncertain."""
        least = np.minimum.reduceat(self._margins(scores), self._starts)
        return np.flatnonzero((least >= _SURE_LOG_ODDS * SCORE_SCALE) & (self._sizes > 1))

    def _margins(self, scores: NDArray[np.int16]) -> NDArray[np.int16]:
        return np.where(self._is_inner, np.abs(scores), MAX_SCORE)


def _novelty(pairs: Indices) -> NDArray[np.float64]:
    """A gap that keeps coming back matters more, but each further answer to it matters less."""
    shuffled = np.random.default_rng(0).permutation(len(pairs))
    order = shuffled[np.argsort(pairs[shuffled], kind="stable")]
    _, firsts, counts = np.unique(pairs[order], return_index=True, return_counts=True)
    n_before = np.arange(len(pairs)) - np.repeat(firsts, counts)
    novelty = np.zeros(len(pairs))
    novelty[order] = np.sqrt(np.repeat(counts, counts)) / (n_before + 1)
    return novelty
