"""Platt scaling of token confidence, on dev."""

import numpy as np

from cijie.corpus.scoring import spans_of
from cijie.text.confidence import UNCALIBRATED, Calibration
from cijie.text.tokens import Token
from cijie.training.data import Sentences

# A pull towards no change, which keeps the fit sane on a dev set of a few lines.
_PRIOR_WEIGHT = 5


def fit_calibration(gold: Sentences, batch: list[list[Token]]) -> Calibration:
    """`batch` holds an uncalibrated model's tokens, with their confidence."""
    rows = []
    for words, tokens in zip(gold, batch, strict=True):
        right = set(spans_of(words))
        rows += [(t.confidence, (t.start, t.end) in right) for t in tokens if t.confidence != 1]
    chances, is_right = np.array(rows, np.float64).reshape(-1, 2).T
    inputs = np.column_stack([np.log(chances / (1 - chances)), np.ones(len(rows))])
    fitted = np.zeros(2)
    # Newton's method, from zero, where its steps on a logistic loss do not overshoot.
    for _ in range(25):
        predicted = (1 + np.tanh(inputs @ fitted / 2)) / 2
        slope = inputs.T @ (predicted - is_right) + _PRIOR_WEIGHT * (fitted - UNCALIBRATED)
        curvature = (inputs.T * predicted * (1 - predicted)) @ inputs + _PRIOR_WEIGHT * np.eye(2)
        fitted -= np.linalg.solve(curvature, slope)
    return round(float(fitted[0]), 3), round(float(fitted[1]), 3)
