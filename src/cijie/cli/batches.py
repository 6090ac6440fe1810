"""Texts as they are read, with the output that will stand around their results."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from cijie.cli.spreadsheets import as_cell

SLOT = "\udcff"
"""Where a result goes. No decoded text holds this surrogate, nor any UTF-8 its byte."""
SLOT_BYTE = b"\xff"

Place = Literal["line", "json", "cell"]
"""What a result becomes: a line of its own, a value in a JSON record, or a cell of a table."""
Write = Callable[[bytes], object]

to_json = json.JSONEncoder(ensure_ascii=False).encode


class Destination(NamedTuple):
    """Where a command that copies its input puts the results."""

    into: str | None
    """The field or column that the user named, which may be overwritten."""
    default: str
    """Otherwise a new one of this name."""
    replaces_json_field: bool = False
    """Otherwise, in JSON, the field that was read."""


class Batch(NamedTuple):
    source: str
    numbers: Sequence[int]
    """The line or row of each text."""
    texts: list[str]
    template: str
    """The output, with a SLOT for each text."""
    place: Place

    def frames(self) -> tuple[bytes, ...]:
        """What stands before each result, and after the last."""
        return tuple(self.template.encode(errors="surrogateescape").split(SLOT_BYTE))

    def filled(self, results: Iterable[str]) -> bytes:
        first, *frames = self.template.split(SLOT)
        results = map(as_cell, results) if self.place == "cell" else results
        text = first + "".join(chain.from_iterable(zip(results, frames, strict=True)))
        return text.encode(errors="backslashreplace")


def listed(phrases: list[str], place: Place) -> str:
    """As one result. Spaces would not do, since a phrase may hold one."""
    return (
        to_json(phrases) if place == "json" else ("\t" if place == "line" else "、").join(phrases)
    )


def as_data(lines: Iterable[str]) -> bytes:
    return "\n".join([*lines, ""]).encode(errors="backslashreplace")
