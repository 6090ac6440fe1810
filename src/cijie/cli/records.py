"""The texts of a field of JSON Lines. A result changes one field; the rest is copied exactly."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from cijie.cli.batches import SLOT, Batch, Destination, to_json
from cijie.errors import CijieError

# Numbers are only skipped over, so none is too long or loses digits.
_decoder = json.JSONDecoder(parse_int=len, parse_float=len)
_PUNCTUATION = re.compile(r"[ \t{:,]*")


def read_records(
    batches: Iterable[list[str]], source: str, field: str, destination: Destination | None
) -> Iterator[Batch]:
    into = destination and (destination.into or (destination.replaces_json_field and field))
    name = into or (destination.default if destination else "")
    added = f", {to_json(name)}: {SLOT}"
    number, has_field, lacking = 0, False, None
    for lines in batches:
        numbers, texts, copies = [], [], []
        for ended in lines:
            line, number = ended.rstrip("\r\n"), number + 1
            try:
                record = _parse(line, field) if line.strip() else {}
            except ValueError as error:
                raise CijieError(f"{source}, line {number}: {error}") from None
            has_field |= field in record
            if (text := record.get(field)) is not None:
                numbers.append(number)
                texts.append(text)
                if destination and name in record and not into:
                    advice = "name the one to write with --into"
                    raise CijieError(f"{source}, line {number} has a field {name!r}: {advice}")
                if destination:
                    line = _replacing(line, name) if name in record else _adding(line, added)
            elif line.strip() and field not in record and not lacking:
                others = ", ".join(f"{key:.40}" for key in list(record)[:100])
                lacking = f"{source}, line {number}: no field {field!r} among {others or 'none'}"
                if destination:
                    warnings.warn(f"{lacking}; such records are copied as they are", stacklevel=1)
            copies.append(line)
        yield Batch(source, numbers, texts, "\n".join([*copies, ""]), "json")
    if lacking and not (has_field or destination):
        raise CijieError(f"{lacking}, and no record has it")


def _parse(line: str, field: str) -> dict[str, Any]:
    try:
        record = _decoder.decode(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not JSON ({getattr(error, 'msg', error)})") from None
    if not isinstance(record, dict):
        raise ValueError("not a JSON object")
    if not isinstance(record.get(field), str | None):
        raise ValueError(f"the field {field!r} is not a string")
    return record


def _adding(line: str, member: str) -> str:
    end = line.rindex("}")
    return f"{line[:end]}{member}{line[end:]}"


def _replacing(line: str, field: str) -> str:
    spans, at = {}, line.index("{")
    while line[at := _PUNCTUATION.match(line, at).end()] != "}":  # type: ignore[union-attr]
        name, at = _decoder.raw_decode(line, at)
        start = line.index(":", at) + 1
        while line[start] in " \t":
            start += 1
        at = _decoder.raw_decode(line, start)[1]
        spans[name] = start, at
    start, end = spans[field]
    return f"{line[:start]}{SLOT}{line[end:]}"
