"""Answers as JSON."""

import json

from cijie import Token
from cijie.cancelling import stop_if_cancelled


def encode(content: object) -> bytes:
    # A lone surrogate becomes the JSON escape that it arrived as.
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=_fields)
    return text.encode("utf-8", "backslashreplace")


def _fields(token: Token) -> dict[str, object]:
    stop_if_cancelled()
    fields: dict[str, object] = {"text": token.text, "start": token.start, "end": token.end}
    if token.confidence is not None:
        fields["confidence"] = round(token.confidence, 4)
    return fields
