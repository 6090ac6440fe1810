"""From the evidence to the chance that an entry would do more good than harm.

It is a logistic regression, whose weights scripts/fit_discovery.py prints.
"""

import numpy as np
from numpy.typing import NDArray

from cijie.analysis.discovery.evidence import Evidence

WEIGHTS = {
    "bias": -2.323,
    "chance": 1.885,
    "best_margin": 0.598,
    "inner_cut": -0.134,
    "inner_cut_of_triple": 0.022,
    "inner_cut_beside_word": -0.16,
    "missed_inner_cut": 0.137,
    "missed_edge": 0.586,
    "support_of_pair": -0.804,
    "support_of_triple": -0.948,
    "same_neighbour": 0.129,
    "cohesion": 0.448,
    "cohesion_of_triple": 1.227,
    "commonest_end": -0.24,
    "freest_character": -0.709,
    "is_listed": -0.035,
    "is_shared": -0.128,
    "starts_with_word": -0.101,
    "triple_starts_with_word": 0.213,
    "ends_with_word": -1.3,
}

# More occurrences than this make a string no likelier to be a word.
_AMPLE_COUNT = 40


def describe(evidence: Evidence, facts: np.ndarray) -> dict[str, np.ndarray]:
    """Each feature's value for each candidate. `facts` are the lexicon's."""
    candidates, lengths = evidence.candidates, evidence.lengths
    count, *part_counts = evidence.counts
    support = np.log(np.minimum(count, _AMPLE_COUNT))
    # Names and terms are mostly of three characters, and those behave unlike the rest.
    is_triple = lengths == 3
    inner_cut, n_missed = evidence.inner_cut / count, evidence.n_missed + 0.5
    cohesion = count / (np.stack(part_counts) + 1)
    repeats = np.maximum(evidence.neighbours.max(axis=(0, 2)), 1) - 1
    ends = evidence.characters[[candidates[:, 0], candidates[np.arange(len(count)), lengths - 1]]]
    freedom = (evidence.lone_characters + 0.3) / (evidence.characters + 1)
    freedom[0] = 0
    return {
        "bias": np.ones(len(count)),
        # The model's scores, pooled.
        "chance": evidence.chance / count,
        "best_margin": evidence.best_margin.clip(-6, 3),
        "inner_cut": inner_cut,
        "inner_cut_of_triple": inner_cut * is_triple,
        "inner_cut_beside_word": inner_cut * facts["holds_word"],
        "missed_inner_cut": evidence.missed_inner_cut / n_missed,
        "missed_edge": np.minimum(evidence.missed_start, evidence.missed_end) / n_missed,
        # The corpus's counts.
        "support_of_pair": support * (lengths == 2),
        "support_of_triple": support * is_triple,
        "same_neighbour": support * repeats / np.maximum(count - 1, 1),
        "cohesion": np.log(cohesion.max(axis=0)),
        "cohesion_of_triple": support * cohesion.min(axis=0) * is_triple,
        "commonest_end": np.log(ends.max(axis=0) / evidence.characters[1:].sum()).clip(min=-8),
        "freest_character": freedom[candidates].max(axis=1),
        # The lexicon.
        "is_listed": facts["is_listed"],
        "is_shared": facts["is_shared"],
        "starts_with_word": facts["starts_with_word"],
        "triple_starts_with_word": facts["starts_with_word"] & is_triple,
        "ends_with_word": facts["ends_with_word"],
    }


def chances(features: dict[str, np.ndarray]) -> NDArray[np.float64]:
    log_odds = sum(weight * features[name] for name, weight in WEIGHTS.items())
    return np.asarray(1 / (1 + np.exp(-log_odds)))
