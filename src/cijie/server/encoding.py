"""Answers as JSON, a slice at a time: one long call would hold up every other thread."""

import json
from collections.abc import Iterator

from cijie import Keyword, TaggedToken, Term, Token
from cijie.cancelling import stop_if_cancelled

_SLICE_ITEMS = 2000
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def encode(content: object) -> bytes:
    # A lone surrogate becomes the JSON escape that it arrived as.
    return b"".join(piece.encode("utf-8", "backslashreplace") for piece in _pieces(content))


def _pieces(content: object) -> Iterator[str]:
    if isinstance(content, dict):
        yield "{"
        for at, (key, value) in enumerate(content.items()):
            yield f"{',' if at else ''}{_to_json(key)}:"
            yield from _pieces(value)
        yield "}"
    elif isinstance(content, list):
        yield "["
        yield from _items(content)
        yield "]"
    else:
        yield _to_json(content)


def _items(items: list[object]) -> Iterator[str]:
    is_nested = bool(items) and isinstance(items[0], list | dict)
    for at in range(0, len(items), 1 if is_nested else _SLICE_ITEMS):
        stop_if_cancelled()
        yield "," if at else ""
        if is_nested:
            yield from _pieces(items[at])
        else:
            yield _to_json(list(map(_plain, items[at : at + _SLICE_ITEMS])))[1:-1]


def _plain(item: object) -> object:
    if isinstance(item, str):
        return item
    if isinstance(item, Term | Keyword):
        return item._asdict()
    if not isinstance(item, Token | TaggedToken):
        return item
    fields: dict[str, object] = {"text": item.text, "start": item.start, "end": item.end}
    if isinstance(item, TaggedToken):
        fields["tag"] = item.tag
    elif item.confidence is not None:
        fields["confidence"] = round(item.confidence, 4)
    return fields
