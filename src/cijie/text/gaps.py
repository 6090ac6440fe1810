"""Gap scores, the one thing that models, rules and tokens share.

A text of n characters has n + 1 gaps; gap i lies before character i. Each has a native-endian
int16 score, and a positive score is a cut. The kernel has compiled twins of `keep_matches`,
`spans`, `words` and `joined`.
"""

from array import array
from collections.abc import Callable
from itertools import pairwise

CUT = 32767
"""A cut that a rule demands."""
JOIN = -32768
"""A join that a rule demands."""
MAX_SCORE = 32000
"""A model's own scores stay within this, either way."""
SCORE_SCALE = 256
"""A model's score is the log-odds of a cut, times this."""


Match = tuple[int, int, int]
"""A start, an end, and a number that is ignored."""
KeepMatches = Callable[[str, bytearray, list[Match], bytes], bool]


def keep_whole(gaps: bytearray, start: int, end: int) -> None:
    """Make text[start:end] one token, widened where an edge lies in something unsplittable."""
    scores = memoryview(gaps).cast("h")
    while scores[start] == JOIN:
        start -= 1
    while scores[end] == JOIN:
        end += 1
    scores[start : end + 1] = array("h", [CUT] + [JOIN] * (end - start - 1) + [CUT])


def keep_all_whole(gaps: bytearray, spans: list[tuple[int, int]]) -> None:
    """As `keep_whole`, merging spans that overlap or that widen into each other."""
    scores = memoryview(gaps).cast("h")
    # Merged first: widening each in turn over one long run would take square time.
    merged: list[list[int]] = []
    for start, end in sorted(spans):
        if not merged or start >= merged[-1][1]:
            merged.append([start, end])
        last = merged[-1]
        last[1] = max(last[1], end)
        while scores[last[1]] == JOIN:
            last[1] += 1
    for start, end in merged:
        keep_whole(gaps, start, end)


def can_end_entry(text: str, scores: memoryview, at: int, kinds: bytes) -> bool:
    """Whether a dictionary entry may start or end here: no rule joins it, and it is not in MP3."""
    if scores[at] in (CUT, JOIN):
        return scores[at] == CUT
    return not (kinds[ord(text[at - 1])] in b"ld" and kinds[ord(text[at])] in b"ld")


def keep_matches(text: str, gaps: bytearray, matches: list[Match], kinds: bytes) -> bool:
    """Make each match one token, or change nothing and return False if one has a bad edge."""
    scores = memoryview(gaps).cast("h")
    if not all(can_end_entry(text, scores, at, kinds) for match in matches for at in match[:2]):
        return False
    for start, end, _ in matches:
        keep_whole(gaps, start, end)
    return True


def spans(text: str, gaps: bytearray) -> list[tuple[int, int]]:
    """The start and end of each token."""
    cuts = [offset for offset, score in enumerate(memoryview(gaps).cast("h")) if score > 0]
    return [(start, end) for start, end in pairwise(cuts) if not text[start].isspace()]


def words(text: str, gaps: bytearray) -> list[str]:
    """The text of each token."""
    return [text[start:end] for start, end in spans(text, gaps)]


def joined(text: str, gaps: bytearray, separator: str) -> str:
    return separator.join(words(text, gaps))
