"""The objects that the core makes."""

from dataclasses import dataclass
from typing import NamedTuple, Self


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


@dataclass(frozen=True, slots=True)
class Entity:
    """A name, its place and its type: "PER", "LOC" or "ORG" from the bundled model."""

    text: str
    start: int
    end: int
    type: str


class Atom(NamedTuple):
    """An ideograph, a run of letters or a number: the terms that no model has a say in."""

    text: str
    start: int
    end: int
    is_ideograph: bool
    others: list[str]
    """What else an index holds at its position: its parts, and its code with the next atom."""


class TaggedWord(str):
    """An entry with a part of speech, which the tagger prefers to its own."""

    __slots__ = ("tag",)
    tag: str

    def __new__(cls, word: str, tag: str) -> Self:
        self = str.__new__(cls, word)
        self.tag = tag
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[str, str]]:
        return type(self), (str(self), self.tag)
