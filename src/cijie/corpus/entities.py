"""Read corpora of named entities, and score found spans against them."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from cijie.corpus.lines import LineError, filled_lines, quote
from cijie.dictionaries.rows import is_mostly
from cijie.errors import CijieError, option
from cijie.files import read_lines

ALL_TYPES = "all"
_SAMPLE_LINES = 200
_EXAMPLE = '{"text": "他在北京", "entities": [[2, 4, "LOC"]]}'
_JSON = re.compile(r'\s*(\[\s*)?(\{\s*"|"text"\s*:)')
_LIST_KEYS = "entities", "ents", "spans", "label", "labels"
_NAME_KEYS = "text", "entity", "word", "name", "mention"
_SPAN_KEYS = (
    ("start", "start_offset", "start_idx"),
    ("end", "end_offset", "end_idx"),
    ("type", "label", "labels"),
)
# The token is the first column, which a space's row may lack. The tag is the last that holds one.
_ROW = re.compile(
    r"""(?: \s*"(?P<quoted>(?:[^"]|"")+)"[\s,;|] | \s*(?P<bare>[^\s,;|]+|\S)[,;|]
          | \s*(?P<spaced>\S+)\s | \s )
        (?:.*[\s,;|])?
        "?(?:O|(?P<place>[BIMESLU])[-_](?P<type>[^\s,;|"]+))"?(?:[\s,;|].*)?""",
    re.IGNORECASE | re.VERBOSE,
)
_ROW_ID = re.compile(r"^[A-Za-z_#:.-]*[0-9][A-Za-z0-9_#:.-]*[\s,;|](?=.+[\s,;|]\S)")
# Weibo NER gives each character its place in its word.
_PLACE_IN_WORD = re.compile(r"(?<=^\S)[0-9]+(?=\s)")
_SEVERAL_TAGS = re.compile(r"(?:[\s\x02,;|](?:O|[BIMESLU][-_][^\s\x02,;|]+)){3}\s*$")
# A spreadsheet saves an empty row as its separators.
_NO_ROW = re.compile(r'[\s,;|]*|""(?:[\s,;|]"")*|-DOCSTART-.*|# \w+ = .*')
_HEADER = re.compile(r".+[\s,;|]\W*(tag|label|ner|bio|entity|标签|标注|標籤).*", re.IGNORECASE)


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


def holds_entities(path: Path, encoding: str = "utf-8") -> bool:
    """Whether a file begins as entities do. Segmented text in columns has no tag O."""
    lines = (line for line in read_lines(path, encoding) if not _NO_ROW.fullmatch(line))
    sample = list(islice(lines, _SAMPLE_LINES))
    if any(_JSON.match(line) and '"text"' in line.lower() for line in sample):
        return True
    rows = list(map(_ROW.fullmatch, sample))
    return is_mostly(list(map(bool, rows))) and any(row and not row["place"] for row in rows)


def read_entities(
    path: str | Path, *, encoding: str = "utf-8", format: str = "auto"
) -> list[EntityLine]:
    """Read JSON lines of spans, or columns of BIO, BIOES or BMES tags. The file shows which."""
    if format != "auto":
        raise CijieError(f"{option('format', format)} is for segmented corpora: leave it out")
    # Files joined with `cat` keep their BOMs at the start of inner lines.
    lines = [line.lstrip("\ufeff") for line in read_lines(Path(path), encoding)]
    is_json = any(_JSON.match(line) for line in lines[:20])
    spellings = {kind.lower(): kind for kind in ("PER", "LOC", "ORG")}
    try:
        return [
            EntityLine(text, [Span(a, z, spellings.setdefault(k.lower(), k)) for a, z, k in spans])
            for text, spans in (_from_json if is_json else _from_columns)(lines)
            if text.strip()
        ]
    except LineError as error:
        raise CijieError(f"{path}, {error}") from None


def _from_json(lines: Sequence[str]) -> Iterator[EntityLine]:
    for number, line in filled_lines(lines):
        if line.lstrip().startswith("[") or line.strip() == "{":
            raise LineError(number, "this is JSON, not JSON Lines: write one record on each line")
        try:
            record = _lowered(json.loads(line))
            text, listed = _first(record, "text", "data"), _first(record, *_LIST_KEYS)
            if isinstance(listed, dict):
                listed = _unfolded(listed)
            if not isinstance(text, str) or not isinstance(listed, list):
                raise TypeError
            spans = sorted({_span(item, text, number) for item in listed})
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise LineError(number, f"{quote(line)} is not one record like {_EXAMPLE}") from None
        for first, second in pairwise(spans):
            if first.end > second.start:
                names = " and ".join(quote(text[start:end]) for start, end, _ in (first, second))
                raise LineError(number, f"{names} overlap: keep one of them")
        yield EntityLine(text, spans)


def _unfolded(held: dict[str, Any]) -> list[dict[str, Any]]:
    """From `cijie entities`' columns, or CLUENER's {type: {name: [[first, last]]}}."""
    if "offsets" in held:
        columns = zip(held["entities"], held["offsets"], held["types"], strict=True)
        return [{"text": name, "start": a, "end": z, "type": k} for name, (a, z), k in columns]
    return [
        {"text": name, "start": first, "end": last + 1, "type": kind}
        for kind, names in held.items()
        for name, places in names.items()
        for first, last in places
    ]


def _span(item: Any, text: str, number: int) -> Span:
    """From a list, or from an object as cijie, spaCy, doccano and Label Studio write it."""
    name = None
    if isinstance(item, dict):
        fields = _lowered(item)
        name, item = _first(fields, *_NAME_KEYS), [_first(fields, *keys) for keys in _SPAN_KEYS]
    start, end, kind = item
    (kind,) = kind if isinstance(kind, list) else [kind]
    if type(start) is not int or type(end) is not int or not kind.strip():
        raise TypeError
    end += name != text[start:end] and name == text[start : end + 1]  # It was the last character's.
    covered = text[start:end]
    if not 0 <= start < end <= len(text) or name not in (None, covered) or covered.isspace():
        raise LineError(
            number,
            f"the span {start} to {end} does not fit {quote(str(name or text))}: "
            "count characters from 0, and give the end as the one after the last",
        )
    # A span that was marked with a mouse often takes in a space.
    start += len(covered) - len(covered.lstrip())
    return Span(start, start + len(covered.strip()), kind.strip())


def _lowered(record: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in record.items()}


def _first(record: dict[str, Any], *keys: str) -> Any:
    return next((record[key] for key in keys if key in record), None)


def _from_columns(lines: Sequence[str]) -> Iterator[EntityLine]:
    rows: list[tuple[str, str, str]] = []
    has_begun = False
    for extra in (_ROW_ID, _ROW_ID, _ROW_ID, _PLACE_IN_WORD):
        if all(extra.search(line) for line in lines[1:] if not _NO_ROW.fullmatch(line)):
            lines = [extra.sub("", line, count=1) for line in lines]
    for number, line in enumerate([*lines, ""], 1):
        if _NO_ROW.fullmatch(line):
            yield _joined(rows)
            rows = []
        elif not has_begun and _SEVERAL_TAGS.search(line):
            cause = "has several tags: write each character on a line of its own, with its tag"
            raise LineError(number, f"{quote(line)} {cause}")
        elif row := _ROW.fullmatch(line):
            token = row["bare"] or row["spaced"] or (row["quoted"] or " ").replace('""', '"')
            rows.append((token, (row["place"] or "O").upper(), row["type"]))
            has_begun = True
        elif has_begun or not _HEADER.fullmatch(line):
            raise LineError(
                number,
                f"{quote(line)} is neither a character and then a tag such as B-PER or O, "
                f"nor a record like {_EXAMPLE}",
            )


def _joined(rows: Iterable[tuple[str, str, str]]) -> EntityLine:
    """An inner tag that continues nothing begins an entity, as in CoNLL's first format."""
    tokens, spans = list[str](), list[Span]()
    end, open_type = 0, ""
    for token, place, kind in rows:
        # Rows of whole words leave out the space of New York.
        edge = tokens[-1][-1] + token[0] if tokens and len(tokens[-1] + token) > 2 else ""
        if edge.isascii() and edge.isalpha():
            tokens.append(" ")
            end += 1
        tokens.append(token)
        start, end = end, end + len(token)
        if place in "IMEL" and kind.lower() == open_type:
            start = spans.pop().start
        if place != "O":
            spans.append(Span(start, end, kind))
        open_type = kind.lower() if place in "BIM" else ""
    return EntityLine("".join(tokens), spans)
