"""Several cuts of one text as rows whose characters line up in a terminal."""

import unicodedata
from collections.abc import Mapping
from itertools import pairwise

from wcwidth import wcswidth

from cijie import Token


def aligned_rows(text: str, cuts: Mapping[str, list[Token]], n_columns: int) -> list[str]:
    """`|` is a cut, `-` is a join where another criterion cuts, and `^` marks each such place."""
    edges = [{at for t in tokens for at in (t.start, t.end)} for tokens in cuts.values()]
    pieces = [span for span in pairwise(sorted(set().union(*edges))) if text[slice(*span)].strip()]
    label_width = max(map(wcswidth, cuts)) + 2
    labels = [name + " " * (label_width - wcswidth(name)) for name in [*cuts, ""]]

    blocks: list[list[list[str]]] = []
    room = 0
    for start, end in pieces:
        shown = "".join(map(_printable, text[start:end]))
        width = wcswidth(shown)
        if room < width + 1:
            blocks.append([[label] for label in labels])
            room = n_columns - label_width
        room -= width + 1
        marks = ["|" if end in own else "-" for own in edges]
        cells = [shown + mark * (end != pieces[-1][1]) for mark in marks]
        cells.append(" " * width + ("^" if "-" in marks else " "))
        for row, cell in zip(blocks[-1], cells, strict=True):
            row.append(cell)
    lines = ["\n".join("".join(row).rstrip() for row in block).rstrip() for block in blocks]
    return "\n\n".join(lines).splitlines()


def _printable(character: str) -> str:
    """Control characters would move the cursor or give the terminal orders."""
    is_control = unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")
    return ascii(character)[1:-1] if is_control else character
