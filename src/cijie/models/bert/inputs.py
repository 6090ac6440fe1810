"""What BERT reads besides characters, and how its tags become gap scores. Training shares both."""

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.lookup import Indices, Matches, spread
from cijie.models.window.weights import N_LENGTHS, N_ROLES, N_STANDINGS


def word_features(
    span: Indices, words: Matches, sizes: Indices, n_features: int
) -> NDArray[np.float32]:
    """[span, unit, feature]: how many known words of each kind begin, go on or end at the unit."""
    features = np.zeros((len(sizes), sizes.max(), n_features), np.float32)
    word, place = spread(words.lengths)
    role = (place > 0).astype(np.int64) + (place == words.lengths[word] - 1)
    kind = np.minimum(words.lengths - 2, N_LENGTHS - 1)[word] * N_ROLES + role
    is_inside = (words.starts + words.lengths <= sizes[span])[word]
    for bucket in (words.own, N_STANDINGS + words.shared):
        where = (
            span[word],
            words.starts[word] + place,
            (bucket[word] * N_LENGTHS * N_ROLES + kind) % n_features,
        )
        np.add.at(features, tuple(index[is_inside] for index in where), 1)
    return features


def gap_log_odds(logits: NDArray[np.float32], decoding: str) -> NDArray[np.float32]:
    """From [..., unit, BMES] logits, the log-odds of a cut between each two units."""
    begin, middle, end, single = np.moveaxis(logits, -1, 0)
    if decoding == "argmax":
        # Positive exactly where the likeliest tag of the unit before the gap is E or S.
        scores = (np.maximum(end, single) - np.maximum(begin, middle))[..., :-1]
    else:
        ends_here = np.logaddexp(end, single) - np.logaddexp(begin, middle)
        starts_here = np.logaddexp(begin, single) - np.logaddexp(middle, end)
        scores = (ends_here[..., :-1] + starts_here[..., 1:]) / 2
    return np.asarray(scores, np.float32)
