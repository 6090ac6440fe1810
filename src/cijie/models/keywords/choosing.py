"""Before and after the ranker: finding a text's title, and choosing among its phrases."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cijie.text.gaps import SCORE_SCALE, Span
from cijie.text.tokens import TaggedToken

_MAX_TITLE_CHARACTERS = 80
_FIRST_LINE = re.compile(rf"\s*+([^。\n]{{4,{_MAX_TITLE_CHARACTERS}}})\n\s*\S")
_AFTER_THE_END = re.compile(r"[。.！？!?]\s+([^。\n]{4,}[^。.！？!?\s])\s*\Z")
_NEGATION = re.compile(r"(?:不|[没沒]有?)(?:[是太很大够夠算再会會]|[怎那][么麼]|特[别別]|值得)*\Z")
_MAX_NEGATION_CHARACTERS = 6
_OVERLAP_PENALTY = 2 * SCORE_SCALE
# Chosen on dev: how often a piece must stand in one phrase, and by how much it may lead it.
_MIN_PIECE_COUNT, _MAX_PIECE_LEAD = 3, 1 * SCORE_SCALE


class Keyword(NamedTuple):
    text: str
    weight: float
    """Its odds of being a keyword, as a share of the best one's."""


def find_title(text: str) -> Span:
    """A short first line without a full stop, or else such a piece set off after the last one."""
    found = _FIRST_LINE.match(text) or _AFTER_THE_END.search(
        text, max(len(text) - _MAX_TITLE_CHARACTERS, 0)
    )
    return found.span(1) if found else (0, 0)


def with_negations(
    text: str, tokens: list[TaggedToken], ranked: Iterable[tuple[int, int, int]]
) -> Iterator[tuple[int, int, int]]:
    """A phrase that always follows 不 or 不太 keeps it, or a complaint would read as praise."""
    for start, end, score in ranked:
        if found := _NEGATION.search(text, max(start - _MAX_NEGATION_CHARACTERS, 0), start):
            first = tokens[bisect_left(tokens, found.start(), key=lambda token: token.start)].start
            if first == found.start() and text.count(text[first:end]) == text.count(
                text[start:end]
            ):
                start = first
        yield start, end, score


def pool_size(n: int) -> int:
    """How many of the ranker's best `choose` should see."""
    return 4 * n + 16


def choose(text: str, ranked: Iterable[tuple[int, int, int]], n: int) -> list[Keyword]:
    """The best n, once a phrase that holds a better one, or lies in it, has been marked down."""
    distinct: list[str] = []
    used_once: list[Span] = []
    scored = []
    for phrase, start, score in _without_pieces(text, ranked):
        if len(distinct) == n:
            break
        if text.find(phrase) == text.rfind(phrase):
            end = start + len(phrase)
            # Or a short text would give every way to slice its one phrase.
            if any(start < its_end and its_start < end for its_start, its_end in used_once):
                continue
            used_once.append((start, end))
        for other in distinct:
            if phrase in other or other in phrase:
                score -= _OVERLAP_PENALTY
                break
        else:
            distinct.append(phrase)
        scored.append((-score, start, phrase))
    scored.sort()
    return [
        Keyword(phrase, math.exp((scored[0][0] - cost) / SCORE_SCALE))
        for cost, _, phrase in scored[:n]
    ]


def _without_pieces(
    text: str, ranked: Iterable[tuple[int, int, int]]
) -> list[tuple[str, int, int]]:
    """Drop 神经网络 from a text that only ever has it, and often, in 卷积神经网络."""
    found = [(text[start:end], start, score) for start, end, score in ranked]
    common = [(p, n, score) for p, _, score in found if (n := text.count(p)) >= _MIN_PIECE_COUNT]
    pieces = {
        piece
        for piece, count, score in common
        for whole, its_count, its_score in common
        if count == its_count and score - its_score < _MAX_PIECE_LEAD
        if piece != whole and piece in whole
    }
    return [item for item in found if item[0] not in pieces] if pieces else found
