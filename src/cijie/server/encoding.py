"""Answers as JSON, a slice at a time: one long call would hold up every other thread."""

import json
from collections.abc import Callable, Iterator

from cijie.cancelling import stop_if_cancelled

_Plain = Callable[[object], object]
_SLICE_ITEMS = 2000
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def encode(content: object, plain: _Plain = lambda item: item) -> bytes:
    """`plain` makes plain data of each item of the innermost lists."""
    pieces = _pieces(content, plain)
    # A lone surrogate becomes the JSON escape that it arrived as.
    return b"".join(piece.encode("utf-8", "backslashreplace") for piece in pieces)


def _pieces(content: object, plain: _Plain) -> Iterator[str]:
    if isinstance(content, dict):
        yield "{"
        for at, (key, value) in enumerate(content.items()):
            yield f"{',' if at else ''}{_to_json(key)}:"
            yield from _pieces(value, plain)
        yield "}"
    elif isinstance(content, list):
        yield "["
        yield from _items(content, plain)
        yield "]"
    else:
        yield _to_json(content)


def _items(items: list[object], plain: _Plain) -> Iterator[str]:
    is_nested = bool(items) and isinstance(items[0], list | dict)
    for at in range(0, len(items), 1 if is_nested else _SLICE_ITEMS):
        stop_if_cancelled()
        yield "," if at else ""
        if is_nested:
            yield from _pieces(items[at], plain)
        else:
            yield _to_json(list(map(plain, items[at : at + _SLICE_ITEMS])))[1:-1]
