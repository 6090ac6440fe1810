"""Editing gap scores, and reading tokens off them."""

from array import array
from collections.abc import Iterable
from itertools import pairwise

from cijie.text.gaps import CUT, JOIN, Span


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
