"""What `Segmenter.tokenize` returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Token:
    """A word and its place: `source[token.start : token.end] == token.text`."""

    text: str
    start: int
    end: int
    confidence: float | None = None
    """The chance that the criterion has this very word here, if that was asked for."""
