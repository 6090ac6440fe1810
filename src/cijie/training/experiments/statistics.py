"""The two tests: against a published figure, and between arms."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from scipy import stats

LEVEL = 0.05


class Excess(NamedTuple):
    t: float
    critical_t: float
    p: float


class Difference(NamedTuple):
    n_pairs: int
    mean: float
    interval: tuple[float, float] | None = None
    p: float | None = None


def exceeds(scores: Sequence[float], published: float) -> Excess | None:
    """The paper's one-tailed t-test. None if the scores have no spread to judge by."""
    if len(set(scores)) < 2:
        return None
    test = stats.ttest_1samp(scores, published, alternative="greater")
    return Excess(float(test.statistic), float(stats.t.isf(LEVEL, test.df)), float(test.pvalue))


def paired_difference(scores: dict[int, float], baseline: dict[int, float]) -> Difference | None:
    """A two-tailed paired t-test over the seeds that both arms have. None if they share none."""
    pairs = [(score, baseline[seed]) for seed, score in scores.items() if seed in baseline]
    differences = [score - other for score, other in pairs]
    if not differences:
        return None
    if max(differences) - min(differences) < 1e-9:
        return Difference(len(differences), fmean(differences))
    test = stats.ttest_rel(*zip(*pairs, strict=True))
    low, high = test.confidence_interval(1 - LEVEL)
    return Difference(
        len(differences), fmean(differences), (float(low), float(high)), float(test.pvalue)
    )
