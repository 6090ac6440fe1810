"""The stretches of a text that an encoder reads: whole clauses, never across whitespace."""

import numpy as np
from numpy.typing import NDArray

from cijie.text.units import SPACE

_CLAUSE_ENDS = [ord(mark) for mark in "，。；：！？,;!?﹐﹔﹖﹗"]

Spans = NDArray[np.int64]
"""Rows of start and end, in units."""


def starts_clause(symbols: NDArray[np.uint32], is_open: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each unit, whether a clause starts there. A space is a clause of its own."""
    is_space = symbols == ord(SPACE)
    starts: NDArray[np.bool_] = is_space.copy()
    # The comma of 1,284 ends nothing: a rule has closed the gap after it.
    starts[1:] |= is_space[:-1] | (np.isin(symbols[:-1], _CLAUSE_ENDS) & is_open[1:])
    starts[:1] = True
    return starts


def in_marked_clause(starts: NDArray[np.bool_], is_marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each unit, whether a gap inside its clause is marked."""
    clause = np.cumsum(starts) - 1
    marked: NDArray[np.bool_] = np.bincount(clause, is_marked & ~starts)[clause] > 0
    return marked


def runs(is_chosen: NDArray[np.bool_]) -> Spans:
    return np.flatnonzero(np.diff(is_chosen, prepend=False, append=False)).reshape(-1, 2)


def windows(start: int, end: int, max_units: int) -> list[tuple[int, int, int]]:
    """Overlapping windows over a passage: start, end, and the first gap that each one answers for.

    A window answers until the next one takes over, in the middle of their overlap.
    """
    overlap = max_units // 4
    found = [(start, min(start + max_units, end), start + 1)]
    while found[-1][1] < end:
        first = found[-1][1] - overlap
        found.append((first, min(first + max_units, end), first + overlap // 2))
    return found
