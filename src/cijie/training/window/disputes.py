"""Where a model and corrected lines differ, and made-up text that shows how far a fix reaches.

The user has no other text at hand, so random characters stand for it. Text comes as three rows: for
each unit its id, its kind, and the gap of the lines that the gap before it repeats, or else 0.
"""

from collections import Counter

import numpy as np

from cijie.models.window.lookup import Ids, Indices
from cijie.models.window.weights import SPACE_ID
from cijie.training.lexicon.word_counts import Flags
from cijie.training.window.inputs import ROW_GAPS

GIVEN, SIMILAR, UNLIKE = range(3)
"""The kinds of text: the lines, text to cut as they are, and text to cut as before."""

_N_NEIGHBOURS, _N_RANDOM_UNITS, _N_LINES_FOR_A_RULE, _N_UNITS_FOR_A_RULE = 2, 4, 3, 4
# Zipf's law as Mandelbrot shifted it: the commonest character is about 2% of a text.
_RANK_SHIFT = 8


def find_disputes(cuts: Flags, is_wrong: Flags) -> tuple[Indices, Flags]:
    """The spans that hold a wrong gap, between cuts that both agree on, and the units in them."""
    is_agreed = cuts & ~is_wrong
    starts, stretch = np.flatnonzero(is_agreed), np.cumsum(is_agreed) - 1
    wrong = np.unique(stretch[is_wrong])
    return np.column_stack([starts[wrong], starts[wrong + 1]]), np.isin(stretch, wrong)


def as_given(ids: Ids) -> Indices:
    text = np.stack([ids, np.full(len(ids), GIVEN), np.arange(len(ids))])
    return np.pad(text, [(0, 0), (0, -len(ids) % ROW_GAPS)])


def variants(
    ids: Ids, cuts: Flags, disputes: Indices, n_ids: int, random: np.random.Generator
) -> Indices:
    """Each dispute among random characters: with its left neighbours, its right ones, and neither.

    The fix is to hold beside either. With neither it is not, unless several lines make it or it is
    long enough to be its own context.
    """
    fixes = [(ids[first:end].tobytes(), cuts[first:end].tobytes()) for first, end in disputes]
    counts = Counter(fixes)
    places: list[tuple[int, int, int]] = []
    for (first, end), fix in zip(disputes.tolist(), fixes, strict=True):
        is_rule = counts[fix] >= _N_LINES_FOR_A_RULE or end - first >= _N_UNITS_FOR_A_RULE
        for left, right in ((_N_NEIGHBOURS, 0), (0, _N_NEIGHBOURS), (0, 0)):
            if (left and ids[first - 1] == SPACE_ID) or (right and ids[end] == SPACE_ID):
                continue
            kind = SIMILAR if left or right or is_rule else UNLIKE
            places += [(-1, kind, 0)] * _N_RANDOM_UNITS
            span = range(first - left, end + right)
            places += [(at, kind, at if first <= at <= end and at > span[0] else 0) for at in span]
    places += [(-1, UNLIKE, 0)] * (ROW_GAPS - len(places) % ROW_GAPS)
    units, kinds, gaps = np.array(places).T
    logs = random.uniform(np.log(2 + _RANK_SHIFT), np.log(n_ids + _RANK_SHIFT), len(units))
    drawn = np.exp(logs).astype(np.int64) - _RANK_SHIFT
    return np.stack([np.where(units < 0, drawn, ids[units]), kinds, gaps])
