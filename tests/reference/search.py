"""Search mode: the words that lie inside a word. Twin: search.c."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import islice

from cijie.text.gaps import SCORE_SCALE, Span
from reference.dictionary import Dictionary
from reference.gaps import spans
from reference.matching import entries_at

MAX_INNER_ENTRIES = 4
"""For each place and dictionary, so that tokens stay in proportion to the text."""
DOUBTFUL_JOIN = 2 * SCORE_SCALE
"""A model with no other criterion to consult cuts the joins that are weaker than this."""


def with_inner_words(
    text: str,
    words: list[Span],
    plain: bytearray,
    finer: Sequence[bytearray],
    dictionaries: Iterable[Dictionary],
) -> list[Span]:
    """The words, and those of two characters or more inside one: by start, the longest first.

    Args:
        plain: The gaps before any dictionary edited them.
        finer: The same under other criteria.
    """
    scores = memoryview(plain).cast("h")
    if not finer:
        finer = [bytearray(b"".join(b"\1\1" if s > -DOUBTFUL_JOIN else b"\0\0" for s in scores))]
    candidates = [span for gaps in (plain, *finer) for span in spans(text, gaps)]
    for dictionary in filter(None, dictionaries):
        for start, end in words:
            for first in range(start, end):
                entries = entries_at(dictionary, text, scores, first, end)
                whole = ((first, last) for last, splits in entries if not splits)
                candidates += islice(whole, MAX_INNER_ENTRIES)
    starts, found = [start for start, _ in words], set(words)
    for start, end in candidates:
        if end - start > 1 and end <= words[bisect_right(starts, start) - 1][1]:
            found.add((start, end))
    return sorted(found, key=lambda span: (span[0], -span[1]))
