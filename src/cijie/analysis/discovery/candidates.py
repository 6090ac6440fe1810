"""The first reading: the strings that the model takes for a word somewhere, or nearly does."""

from collections.abc import Iterable, Iterator

import numpy as np

from cijie.analysis.discovery.blocks import MAX_WORD_CHARACTERS, Block, Points, lengthen
from cijie.text.gaps import JOIN

MAX_CANDIDATES = 400_000
# The log-odds by which the model may disagree with a word, summed over its gaps.
_MAX_DISAGREEMENT = 6.0
_CANDIDATE = np.dtype([("key", "u8"), ("support", "f4"), ("points", "u4", MAX_WORD_CHARACTERS)])


def find_candidates(blocks: Iterable[Block]) -> Points:
    """A row of characters for each, padded with zeros. The best supported are kept."""
    tables, size = [np.zeros(0, _CANDIDATE)], 0
    for block in blocks:
        tables.append(_merged(list(_occurrences(block))))
        size += len(tables[-1])
        if size > 2 * MAX_CANDIDATES:
            tables, size = [_merged(tables)], 0
    return np.ascontiguousarray(_merged(tables)["points"])


def _occurrences(block: Block) -> Iterator[np.ndarray]:
    points, log_odds = block.points, block.log_odds
    against_cut, against_join = np.maximum(-log_odds, 0), np.maximum(log_odds, 0)
    # What a rule or the user's dictionary has joined needs no finding.
    against_join[block.gaps == JOIN] = np.inf
    starts = np.flatnonzero(points)
    keys, against = lengthen(np.zeros(1, np.uint64), points[starts]), against_cut[starts]
    for length in range(2, MAX_WORD_CHARACTERS + 1):
        last = starts + length - 1
        against = against + against_join[last]
        goes_on = np.flatnonzero((against < _MAX_DISAGREEMENT) & (points[last] > 0))
        starts, against, last = starts[goes_on], against[goes_on], last[goes_on]
        keys = lengthen(keys[goes_on], points[last])
        support = _MAX_DISAGREEMENT - against - against_cut[last + 1]
        chosen = np.flatnonzero(support > 0)
        found = np.zeros(len(chosen), _CANDIDATE)
        found["key"], found["support"] = keys[chosen], support[chosen]
        found["points"][:, :length] = points[starts[chosen, None] + np.arange(length)]
        yield found


def _merged(tables: list[np.ndarray]) -> np.ndarray:
    table = np.concatenate(tables)
    order = np.argsort(table["key"])
    keys = table["key"][order]
    firsts = np.flatnonzero(np.diff(keys, prepend=~keys[:1]))
    support = np.add.reduceat(table["support"][order], firsts, dtype=np.float64)
    best = np.sort(np.argsort(-support, kind="stable")[:MAX_CANDIDATES])
    table = table.take(order[firsts[best]])
    table["support"] = support[best]
    return table
