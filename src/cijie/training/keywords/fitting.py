"""Fitting the ranker: a softmax over each labelled text's candidates, pulled towards the prior."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from cijie.models.keywords.weights import PHRASE_BUCKETS, PHRASE_FEATURES
from cijie.training.keywords.prior import FEATURES, prior_weights

Floats = NDArray[np.float64]
_N_WEIGHTS = PHRASE_FEATURES * PHRASE_BUCKETS
# These buckets are in order, so what is learned of one carries on to those beyond it.
_ORDERED = ("repeats", "least_repeats", "position", "length", "rarest", "commonest")
_MIN_WORD_TEXTS, _MAX_ITERATIONS = 3, 80


class Example(NamedTuple):
    """One text's candidates."""

    features: NDArray[np.int64]
    word_rows: NDArray[np.int64]
    """Of the first word and the last."""
    is_keyword: NDArray[np.bool_]


def fit(
    examples: Sequence[Example], n_rows: int, pull: float, word_pull: float
) -> tuple[Floats, Floats]:
    """The weights by feature and bucket, and each word's as a first word and as a last."""
    examples = [example for example in examples if example.is_keyword.any()]
    prior, by_word = prior_weights(), np.zeros((n_rows, 2))
    if not examples:
        return prior, by_word
    features, rows, is_keyword = map(np.concatenate, zip(*examples, strict=True))
    cells = 2 * rows + [0, 1]
    n_texts = np.bincount(np.concatenate([np.unique(2 * e.word_rows + [0, 1]) for e in examples]))
    learned = np.flatnonzero(n_texts >= _MIN_WORD_TEXTS)
    columns = np.hstack(
        [
            features + PHRASE_BUCKETS * np.arange(PHRASE_FEATURES),
            _N_WEIGHTS + learned.searchsorted(cells).clip(max=max(len(learned) - 1, 0)),
        ]
    )
    values = np.hstack([np.ones(features.shape), np.isin(cells, learned)])
    row_starts = np.arange(len(columns) + 1) * columns.shape[1]
    design = sparse.csr_matrix(
        (values.ravel(), columns.ravel(), row_starts), (len(columns), _N_WEIGHTS + len(learned) + 1)
    )
    sizes = [len(example.is_keyword) for example in examples]
    firsts = np.cumsum(sizes) - sizes
    n_keywords = np.array([example.is_keyword.sum() for example in examples])
    is_ordered = np.isin(FEATURES, _ORDERED)[:, None]

    def expand(point: Floats) -> Floats:
        """The optimiser's point is scaled so that the pull on it is the same all round."""
        steps = point[:_N_WEIGHTS].reshape(prior.shape) / np.sqrt(pull)
        weights = prior + np.where(is_ordered, steps.cumsum(axis=1) / 2, steps)
        return np.concatenate([weights.ravel(), point[_N_WEIGHTS:] / np.sqrt(word_pull)])

    def loss(point: Floats) -> tuple[float, Floats]:
        scores = design @ expand(point)
        scores -= np.repeat(np.maximum.reduceat(scores, firsts), sizes)
        totals = np.add.reduceat(np.exp(scores), firsts)
        slope = design.T @ (np.exp(scores) * np.repeat(n_keywords / totals, sizes) - is_keyword)
        table = slope[:_N_WEIGHTS].reshape(prior.shape)
        table = np.where(is_ordered, table[:, ::-1].cumsum(axis=1)[:, ::-1] / 2, table)
        slope = np.append(table / np.sqrt(pull), slope[_N_WEIGHTS:] / np.sqrt(word_pull))
        value = n_keywords @ np.log(totals) - scores[is_keyword].sum() + point @ point / 2
        return value, slope + point

    start, options = np.zeros(design.shape[1]), {"maxiter": _MAX_ITERATIONS}
    best = expand(optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)
    by_word.flat[learned] = best[_N_WEIGHTS:-1]
    return best[:_N_WEIGHTS].reshape(prior.shape), by_word
