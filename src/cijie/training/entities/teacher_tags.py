"""Spans as a tag for each unit, and back: O, then B, M, E and S for each type."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from cijie.corpus.entities import Span
from cijie.models.bert.weights import TAGS
from cijie.text.units import Units


def tag_names(types: Sequence[str]) -> list[str]:
    return ["O", *(f"{place}-{kind}" for kind in types for place in TAGS)]


def to_tags(spans: Iterable[Span], units: Units, names: Sequence[str]) -> NDArray[np.int64]:
    """A span that ends inside a unit takes all of it."""
    tags = np.zeros(len(units.symbols), np.int64)
    for start, end, kind in spans:
        first = int(np.searchsorted(units.offsets, start, "right")) - 1
        size = int(np.searchsorted(units.offsets, end)) - first
        places = "S" if size == 1 else f"B{'M' * (size - 2)}E"
        tags[first : first + size] = [names.index(f"{place}-{kind}") for place in places]
    return tags


def to_spans(scores: NDArray[np.floating], units: Units, names: Sequence[str]) -> list[Span]:
    """The spans on the best path through [unit, tag] scores, by Viterbi's algorithm."""
    if not scores.argmax(axis=1).any():
        return []
    goes_on = np.array([name[0] in "BM" for name in names])
    is_inner = np.array([name[0] in "ME" for name in names])
    kinds = np.array([name[2:] for name in names])
    may_follow = np.where(goes_on[:, None], is_inner & (kinds[:, None] == kinds), ~is_inner)
    moves = np.where(may_follow, 0, -np.inf)
    best, sources = moves[0] + scores[0], []
    for row in scores[1:]:
        paths = best[:, None] + moves
        sources.append(paths.argmax(axis=0))
        best = paths.max(axis=0) + row
    path = [(best + moves[:, 0]).argmax()]
    for source in reversed(sources):
        path.append(source[path[-1]])
    tags = np.array(path[::-1])
    firsts, lasts = (np.flatnonzero((tags > 0) & ~skipped[tags]) for skipped in (is_inner, goes_on))
    offsets = units.offsets.tolist()
    pairs = zip(firsts, lasts, strict=True)
    return [Span(offsets[a], offsets[z + 1], names[tags[a]][2:]) for a, z in pairs]
