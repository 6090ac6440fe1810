"""The stretches of a line that the teacher reads at once."""

import math
import re
from collections.abc import Iterator

from cijie.corpus.entities import EntityLine, Span

_CLAUSE_END = re.compile(r"[。！？；，,!?]+[”」]?|$")
_MIN_PIECE = 30


def pieces_of(line: EntityLine, max_characters: int) -> Iterator[EntityLine]:
    """Sentences, or runs of clauses where a sentence is long. No name is parted."""
    text, spans = line
    ends = [found.end() for found in _CLAUSE_END.finditer(text)]
    ends = [end for end in ends if not any(span.start < end < span.end for span in spans)]
    start = 0
    for end, following in zip(ends, [*ends[1:], math.inf], strict=True):
        ends_sentence = text[end - 1 : end] not in "，," and end - start >= _MIN_PIECE
        if end > start and (ends_sentence or following - start > max_characters):
            inside = [Span(a - start, z - start, kind) for a, z, kind in spans if start <= a < end]
            yield EntityLine(text[start:end], inside)
            start = end
