"""Change one field of a JSON record, and leave the rest of its line exactly as it was."""

import json
import re

Members = dict[str, tuple[int, int]]
"""Where each top-level field's value lies in the line."""

# Numbers are only skipped over, so none is too long or loses digits.
_decoder = json.JSONDecoder(parse_int=len, parse_float=len)
_PUNCTUATION = re.compile(r"[ \t{:,]*")


def find_field(line: str, field: str) -> tuple[Members, str | None]:
    """The record's members, and the field's text unless it is null or absent."""
    try:
        record = _decoder.decode(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not JSON ({getattr(error, 'msg', error)})") from None
    if not isinstance(record, dict):
        raise ValueError("not a JSON object")
    text = record.get(field)
    if not isinstance(text, str | None):
        raise ValueError(f"the field {field!r} is not a string")
    members, at = {}, line.index("{")
    while line[at := _PUNCTUATION.match(line, at).end()] != "}":  # type: ignore[union-attr]
        name, at = _decoder.raw_decode(line, at)
        start = line.index(":", at) + 1
        while line[start] in " \t":
            start += 1
        at = _decoder.raw_decode(line, start)[1]
        members[name] = start, at
    return members, text


def with_field(line: str, members: Members, field: str, value: str) -> str:
    """The line with `value`, which is JSON, in place of the field's own or as a new last field."""
    if field in members:
        start, end = members[field]
        return f"{line[:start]}{value}{line[end:]}"
    end = line.rindex("}")
    return f"{line[:end]}, {json.dumps(field, ensure_ascii=False)}: {value}{line[end:]}"
