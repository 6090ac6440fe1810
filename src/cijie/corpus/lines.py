"""What the readers of every format share."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

NO_TAG = ""


class TaggedSentence(NamedTuple):
    words: list[str]
    tags: list[str]
    """Empty if the format has none. From CoNLL-U, UPOS/XPOS or the one that the row has."""


class LineError(Exception):
    """A fault in one line. The caller adds the file's name and the way out."""

    def __init__(self, number: int, cause: str) -> None:
        super().__init__(f"line {number}: {cause}")


def filled_lines(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank, with their numbers."""
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def quote(text: str) -> str:
    """Show `text` in a message, shortened to keep the message readable."""
    return repr(text if len(text) <= 40 else text[:40] + "…")
