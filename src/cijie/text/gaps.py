"""Gap scores, the one thing that models, rules and tokens share.

A text of n characters has n + 1 gaps; gap i lies before character i. Each has a native-endian
int16 score, and a positive score is a cut.
"""

from collections.abc import Sequence
from typing import Protocol

from cijie.native import _core

CUT = _core.CUT
"""A cut that a rule demands."""
JOIN = _core.JOIN
"""A join that a rule demands."""
MAX_SCORE: int = _core.MAX_SCORE
"""A model's own scores stay within this, either way."""
SCORE_SCALE = _core.SCORE_SCALE
"""A model's score is the log-odds of a cut, times this."""

Span = tuple[int, int]


class Scorer(Protocol):
    """Turns text into gap scores under the criterion with this index."""

    def score(self, text: str, criterion: int, /) -> bytearray: ...

    def score_batch(self, texts: Sequence[str], criterion: int, /) -> list[bytearray]: ...
