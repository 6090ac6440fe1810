"""Gap scores, the one thing that models, rules and tokens share.

A text of n characters has n + 1 gaps; gap i lies before character i. Each has a native-endian
int16 score, and a positive score is a cut.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Protocol

CUT = 32767
"""A cut that a rule demands."""
JOIN = -32768
"""A join that a rule demands."""
MAX_SCORE = 32000
"""A model's own scores stay within this, either way."""
SCORE_SCALE = 256
"""A model's score is the log-odds of a cut, times this."""

Span = tuple[int, int]


class Scorer(Protocol):
    """Turns text into gap scores under the criterion with this index."""

    def score(self, text: str, criterion: int, /) -> bytearray: ...

    def score_batch(self, texts: Sequence[str], criterion: int, /) -> list[bytearray]: ...


def keep_whole(gaps: bytearray, spans: Iterable[Span]) -> None:
    """Make each of these sorted spans one token.

    A span grows where its edge lies in something unsplittable, and spans that then overlap merge.
    """
    scores, done = memoryview(gaps).cast("h"), 0
    for start, end in spans:
        if end <= done:
            continue
        while start >= done and scores[start] == JOIN:
            start -= 1
        while scores[end] == JOIN:
            end += 1
        if start >= done:
            scores[start] = CUT
        first = max(start + 1, done)
        scores[first : end + 1] = array("h", [JOIN] * (end - first) + [CUT])
        done = end


def spans(text: str, gaps: bytearray) -> list[Span]:
    """The start and end of each token."""
    cuts = [offset for offset, score in enumerate(memoryview(gaps).cast("h")) if score > 0]
    return [(start, end) for start, end in pairwise(cuts) if not text[start].isspace()]


def words(text: str, gaps: bytearray) -> list[str]:
    """The text of each token."""
    return [text[start:end] for start, end in spans(text, gaps)]
