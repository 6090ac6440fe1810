"""What makes a keyword, by rule of thumb: the ranker's weights before it sees a labelled text."""

import numpy as np
from numpy.typing import NDArray

from cijie.models.keywords.classes import CLASS_NAMES
from cijie.models.keywords.weights import PHRASE_BUCKETS

STOP_WORDS = """
是 有 为 没有 具有 进行 成为 作为 可以 能 能够 可能 会 要 应 应该 需要 使 让 使得 认为 表示 觉得 说
提出 表明 包括 得到 采用 来 去 到 做 给 不 没 很 也 都 就 还 又 更 最 已 已经 将 才 再 非常 其中
a all an and are as at be but by can for from has have if in is it not of on one or that the then
this to was we were which with you
"""


def _by_class(**weights: float) -> list[float]:
    return [weights.get(name.replace(" ", "_"), 0) for name in CLASS_NAMES]


_STEPS = np.arange(PHRASE_BUCKETS)
# A piece of a longer phrase is poor, above all if it is the same piece every time.
_VARIETY = [-0.7, 0, 0, 0, -1.8, 0, -0.5, 0.1]
# Log-odds by bucket. The last of a row goes on to its end. The features are in the order of
# core/src/keywords.c, and tests/reference/keywords.py explains each.
_WEIGHTS = {
    "repeats": 0.3 * _STEPS + 0.25 * _STEPS.clip(max=9),
    "least_repeats": 0.1 * _STEPS,
    "in_title": [0, 1.2],
    "position": -0.15 * _STEPS,
    "n_words": [0, 0, 0.2, -0.3, -0.9],
    "length": [0, 0, -0.9, -0.1, 0.4, 0.3, 0.2, *(-0.3 * _STEPS[:17])],
    "listed": [0, 0.3, 0, 1],
    "first_class": _by_class(verb=-0.6, adjective=-0.4, locative=-0.8, number=-1, adverb=-1),
    "last_class": _by_class(
        verbal_noun=-0.2, idiom=-0.4, attribute=-1.5, adjective=-1.5, verb=-0.6, locative=-1.5
    ),
    "weakest_class": _by_class(adjective=-0.2, verb=-0.3, locative=-1, number=-1, adverb=-1.5),
    "class_before": [0],
    "class_after": [0],
    "rarest": 0.2 * _STEPS.clip(max=11),
    "commonest": 0.1 * _STEPS.clip(max=11) + 0.5 * _STEPS.clip(max=3),
    "left_variety": _VARIETY,
    "right_variety": _VARIETY,
}
FEATURES = tuple(_WEIGHTS)


def prior_weights() -> NDArray[np.float64]:
    rows = (np.array(row, float) for row in _WEIGHTS.values())
    return np.stack([np.pad(row, (0, PHRASE_BUCKETS - len(row)), "edge") for row in rows])
