"""Which clauses of raw text are worth a slow teacher's time."""

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.lookup import Indices
from cijie.text.gaps import SCORE_SCALE
from cijie.text.passages import starts_clause
from cijie.training.stream import Stream, bounds

_DOUBTED_LOG_ODDS, _SURE_LOG_ODDS = 2.5, 5
# What the teacher reads beside each clause: [CLS], the criterion and [SEP].
_CLAUSE_COST = 3


def choose_clauses(
    streams: list[Stream], scores: NDArray[np.int16], n_units: int
) -> list[list[str]]:
    """For each stream, its clauses among the `n_units` most worth asking about, and some sure ones.

    `scores` are the student's, for the joined streams. A doubtful clause that is not asked about is
    left out, since the student would only learn its own guess. Sure ones cost the teacher nothing,
    and keep the student from thinking that all text is hard.
    """
    symbols = np.concatenate([stream.symbols for stream in streams])
    is_open = np.concatenate([stream.is_open for stream in streams])
    is_start = starts_clause(symbols, is_open)
    starts = np.flatnonzero(is_start)
    sizes = np.diff(starts, append=len(symbols))
    sureness = np.where(is_open & ~is_start, np.abs(scores), np.iinfo(np.int16).max)

    gaps = np.flatnonzero(sureness < _DOUBTED_LOG_ODDS * SCORE_SCALE)
    doubts = 1 - np.tanh(sureness[gaps] / SCORE_SCALE / 2)
    pairs = symbols[gaps - 1].astype(np.int64) << 32 | symbols[gaps]
    clauses = starts.searchsorted(gaps, "right") - 1
    worth = np.bincount(clauses, doubts * _novelty(pairs), len(starts)) / (sizes + _CLAUSE_COST)
    doubted = np.argsort(-worth, kind="stable")[: np.count_nonzero(worth)]
    is_sure = np.minimum.reduceat(sureness, starts) >= _SURE_LOG_ODDS * SCORE_SCALE
    sure = np.random.default_rng(0).permutation(np.flatnonzero(is_sure & (sizes > 1)))
    chosen = np.sort(
        np.concatenate([part[np.cumsum(sizes[part]) <= n_units] for part in (doubted, sure)])
    )

    edges = bounds(streams)
    by_stream = np.split(chosen, starts[chosen].searchsorted(edges[1:-1]))
    return [
        [
            stream.text[start:end]
            for start, end in stream.offsets[
                np.column_stack([starts[own], starts[own] + sizes[own]]) - first
            ].tolist()
        ]
        for stream, first, own in zip(streams, edges, by_stream, strict=False)
    ]


def _novelty(pairs: Indices) -> NDArray[np.float64]:
    """A doubt that keeps coming back matters more, but each further answer to it matters less."""
    order = np.argsort(pairs, kind="stable")
    _, firsts, counts = np.unique(pairs[order], return_index=True, return_counts=True)
    n_before = np.arange(len(pairs)) - np.repeat(firsts, counts)
    novelty = np.zeros(len(pairs))
    novelty[order] = np.sqrt(np.repeat(counts, counts)) / (n_before + 1)
    return novelty
