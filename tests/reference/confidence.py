"""How likely a token is to be right, from the scores of the gaps at and inside it."""

import math

from cijie.text.confidence import Calibration
from cijie.text.gaps import MAX_SCORE, SCORE_SCALE

MAX_MARGIN = 12


def margin(gaps: bytearray, start: int, end: int) -> float | None:
    """The model's log-odds that all the token's gaps are right; None if rules set them all."""
    sizes = map(abs, memoryview(gaps).cast("h")[start : end + 1])
    doubts = [math.exp(-size / SCORE_SCALE) for size in sizes if size <= MAX_SCORE]
    if not doubts:
        return None
    surprise = min(sum(map(math.log1p, doubts)), MAX_MARGIN)
    return min(-math.log(math.expm1(surprise)), MAX_MARGIN)


def confidence(gaps: bytearray, start: int, end: int, calibration: Calibration) -> float:
    token_margin = margin(gaps, start, end)
    if token_margin is None:
        return 1.0
    slope, intercept = calibration
    return (1 + math.tanh((slope * token_margin + intercept) / 2)) / 2
