"""Read corpora of named entities, and score found spans against them."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cijie.corpus.lines import LineError, filled_lines, quote
from cijie.errors import CijieError
from cijie.files import read_lines

ALL_TYPES = "all"
_ROW = re.compile(r"(.*?)[\s,;|](?:O|([BIMESLU])[-_](\S+))\s*", re.IGNORECASE)


class Span(NamedTuple):
    start: int
    end: int
    type: str


class EntityLine(NamedTuple):
    text: str
    entities: list[Span]
    """In order, and never overlapping. Offsets count code points."""


class SpanScore(NamedTuple):
    n_gold: int
    n_found: int
    n_right: int

    @property
    def precision(self) -> float:
        return 100 * self.n_right / max(self.n_found, 1)

    @property
    def recall(self) -> float:
        return 100 * self.n_right / max(self.n_gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.n_right / max(self.n_gold + self.n_found, 1)


def score_entities(
    gold: Iterable[Iterable[Span]], found: Iterable[Iterable[Span]]
) -> dict[str, SpanScore]:
    """The score of `ALL_TYPES`, then of each type. Both ends and the type must be right."""
    n_gold, n_found, n_right = counts = Counter[str](), Counter[str](), Counter[str]()
    for wanted, given in zip(map(set, gold), map(set, found), strict=True):
        for count, spans in zip(counts, (wanted, given, wanted & given), strict=True):
            count.update(kind for _, _, kind in spans)
    by_type = {k: SpanScore(n_gold[k], n_found[k], n_right[k]) for k in sorted(n_gold | n_found)}
    return {ALL_TYPES: SpanScore(*(count.total() for count in counts)), **by_type}


def read_entities(
    path: str | Path, *, encoding: str = "utf-8", format: str = "auto"
) -> list[EntityLine]:
    """Read JSON lines of spans, or columns of BIO, BIOES or BMES tags."""
    lines = list(read_lines(Path(path), encoding))
    is_json = next(filter(str.strip, lines), "").lstrip().startswith('{"')
    try:
        return list(_from_json(lines) if is_json else _from_columns(lines))
    except LineError as error:
        raise CijieError(f"{path}, {error}") from None


def _from_json(lines: Sequence[str]) -> Iterator[EntityLine]:
    for _, line in filled_lines(lines):
        record = json.loads(line)
        yield EntityLine(record["text"], sorted(Span(*span) for span in record["entities"]))


def _from_columns(lines: Sequence[str]) -> Iterator[EntityLine]:
    text, spans, is_open = "", list[Span](), False
    for number, line in enumerate([*lines, ""], 1):
        if not line.strip():
            if text:
                yield EntityLine(text, spans)
            text, spans, is_open = "", [], False
            continue
        if not (row := _ROW.fullmatch(line)):
            raise LineError(number, f"{quote(line)} is not a character and a tag such as B-PER")
        start, text = len(text), text + (row[1].strip() or " ")
        place = (row[2] or "O").upper()
        if place in "IMEL" and is_open and spans[-1].type == row[3]:
            start = spans.pop().start
        if place != "O":
            spans.append(Span(start, len(text), row[3]))
        is_open = place in "BIM"
