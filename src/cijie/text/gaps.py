"""Gap scores, the one thing that models, rules and tokens share.

A text of n characters has n + 1 gaps; gap i lies before character i. Each has a native-endian
int16 score, and a positive score is a cut. The kernel has compiled twins of `spans` and `words`.
"""

from array import array
from itertools import pairwise

CUT = 32767
"""A cut that a rule demands."""
JOIN = -32768
"""A join that a rule demands."""
MAX_SCORE = 32000
"""A model's own scores stay within this, either way."""
SCORE_SCALE = 256
"""A model's score is the log-odds of a cut, times this."""


def keep_whole(gaps: bytearray, start: int, end: int) -> None:
    """Make text[start:end] one token, widened where an edge lies in something unsplittable."""
    scores = memoryview(gaps).cast("h")
    while scores[start] == JOIN:
        start -= 1
    while scores[end] == JOIN:
        end += 1
    scores[start : end + 1] = array("h", [CUT] + [JOIN] * (end - start - 1) + [CUT])


def spans(text: str, gaps: bytearray) -> list[tuple[int, int]]:
    """The start and end of each token."""
    cuts = [offset for offset, score in enumerate(memoryview(gaps).cast("h")) if score > 0]
    return [(start, end) for start, end in pairwise(cuts) if not text[start].isspace()]


def words(text: str, gaps: bytearray) -> list[str]:
    """The text of each token."""
    return [text[start:end] for start, end in spans(text, gaps)]
