"""What `Segmenter.tokenize` and `Segmenter.locate_terms` return."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Token:
    """A word and its place: `source[token.start : token.end] == token.text`."""

    text: str
    start: int
    end: int
    confidence: float | None = None
    """The chance that the criterion has this very word here, if that was asked for."""


class Term(NamedTuple):
    """A search term and its place: `text` is the folded form of `source[start:end]`."""

    text: str
    start: int
    end: int
    position: int
    """The first terms at each position, in a row, spell any phrase of the source."""


@dataclass(frozen=True, slots=True)
class TaggedToken:
    """A word, its place and its part of speech."""

    text: str
    start: int
    end: int
    tag: str
