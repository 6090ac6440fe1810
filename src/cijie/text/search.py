"""Search mode: the words that other criteria find inside a word."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from cijie.text.gaps import SCORE_SCALE

Span = tuple[int, int]

# More criteria add tokens but find hardly any more words (dev, benchmarks/search.py).
_FINE_CRITERIA = ("ud", "cnc", "ctb6")


def finer_criteria(criteria: Sequence[str]) -> list[int]:
    """The criteria to consult: the known fine ones, or all of a model that has none of them."""
    fine = [index for index, name in enumerate(criteria) if name in _FINE_CRITERIA]
    return fine or list(range(len(criteria)))


def with_doubts_cut(gaps: bytearray) -> bytearray:
    """A finer cut for a model that has only one criterion: its doubtful joins are cut too."""
    scores = memoryview(gaps).cast("h")
    return bytearray(array("h", [score > -2 * SCORE_SCALE for score in scores]))


def with_inner_words(words: list[Span], candidates: Iterable[Span]) -> list[Span]:
    """The words, and candidates of two characters or more inside one: by start, longest first."""
    starts = [start for start, _ in words]
    found = set(words)
    for start, end in candidates:
        if end - start > 1 and end <= words[bisect_right(starts, start) - 1][1]:
            found.add((start, end))
    return sorted(found, key=lambda span: (span[0], -span[1]))
