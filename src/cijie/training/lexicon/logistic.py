"""A logistic regression whose features are all categories, fitted one feature at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Chances = NDArray[np.float32]

_SWEEPS = 8
# A pull towards no effect, so that a rare category says little.
_PRIOR_WEIGHT = 3


def predict(features: Sequence[NDArray[np.integer]], targets: Chances, weights: Chances) -> Chances:
    """Every row's chance, learned from the rows that have weight."""
    known = np.flatnonzero(weights)
    targets, weights = targets[known], weights[known]
    columns = [feature[known] for feature in features]
    effects = [np.zeros(int(feature.max(initial=0)) + 1, np.float32) for feature in features]
    log_odds = np.zeros(len(known), np.float32)
    for _ in range(_SWEEPS):
        for column, effect in zip(columns, effects, strict=True):
            chances = _sigmoid(log_odds)
            slope = np.bincount(column, weights * (targets - chances), len(effect))
            curvature = np.bincount(column, weights * chances * (1 - chances), len(effect))
            # Newton's step, which overshoots where the curvature is slight.
            step = ((slope - _PRIOR_WEIGHT * effect) / (curvature + _PRIOR_WEIGHT)).clip(-1, 1)
            effect += step
            log_odds += step.astype(np.float32)[column]
    return _sigmoid(np.sum([e[f] for e, f in zip(effects, features, strict=True)], axis=0))


def _sigmoid(log_odds: Chances) -> Chances:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2, np.float32)
