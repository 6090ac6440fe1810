"""Dictionaries that a spreadsheet or pandas saved."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from cijie.dictionaries.columns import KNOWN_TAGS, NUMBER, is_heading
from cijie.errors import CijieError

_SEPARATORS = "\t,;，"
_WORD_HEADING = re.compile(
    r"#? ?(?:(?:key)?words?|terms?|entry|token|name|text|phrase"
    r"|(?:[单單]|[关關][键鍵])?[词詞][语語条條汇彙]?|[术術][语語]|名[称稱])",
    re.IGNORECASE,
)
_FREQUENCY_HEADING = re.compile(r"freq(?:uency)?|[词詞][频頻]", re.IGNORECASE)
_TITLE_LINES = 5
_MAX_ROW_LINES = 100


class Table(NamedTuple):
    separator: str
    heading_line: int = 0
    word_column: int = 0
    frequency_column: int | None = None


def find_table(rows: dict[int, str], *, is_csv: bool) -> Table | None:
    """By a heading that names the column of words, or else by the shape of most rows."""
    sample = dict(islice(rows.items(), 1000))

    def is_mostly(has_shape: list[bool]) -> bool:
        return 2 * sum(has_shape) > len(has_shape)

    for separator in _SEPARATORS:
        split = dict(_split_rows(sample, separator))
        for index, (number, cells) in enumerate(islice(split.items(), _TITLE_LINES)):
            # Only titles, which have one cell, may stand above a heading.
            if sum(map(bool, cells)) < 2:
                continue
            words = [at for at, cell in enumerate(cells) if _WORD_HEADING.fullmatch(cell)]
            below = [len(row) > 1 for row in split.values()][index:]
            if words and is_mostly(below) and not any(map(_is_value, cells)):
                counts = (at for at, cell in enumerate(cells) if _FREQUENCY_HEADING.fullmatch(cell))
                return Table(separator, number, words[0], next(counts, None))
            break
        has_values = [len(cells) > 1 and any(map(_is_value, cells)) for cells in split.values()]
        is_divided = is_csv and is_mostly([len(cells) > 1 for cells in split.values()])
        if is_mostly(has_values) or is_divided:
            # Tabs without a heading are left to jieba's format, unless numbers come first.
            is_numbered = is_mostly([cells[0].isdecimal() for cells in split.values()])
            return (
                Table(separator, frequency_column=1) if separator != "\t" or is_numbered else None
            )
    if is_csv and sample:
        first, line = next(iter(sample.items()))
        return Table(",", first if len(sample) > 1 and is_heading(line.strip('"')) else 0)
    return None


def read_table(table: Table, rows: dict[int, str], name: str) -> Iterator[tuple[str, bool]]:
    entries = []
    for number, row in _split_rows(rows, table.separator):
        cells = dict(enumerate(row))
        if number > table.heading_line and (word := cells.get(table.word_column)):
            is_word = table.frequency_column is None or cells.get(table.frequency_column) != "0"
            entries.append((word, is_word))
    if not table.heading_line and 2 * sum(_is_value(word) for word, _ in entries) > len(entries):
        raise CijieError(
            f"{name}, line {next(iter(rows))}: the first column holds numbers or tags; put the "
            "words first, or head their column `word`"
        )
    return iter(entries)


def _split_rows(rows: dict[int, str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and cells. A quoted cell may hold line breaks, if its quote closes."""
    numbers, lines, at = list(rows), list(rows.values()), 0
    while at < len(lines):
        cells, n_lines = _cells(lines[at], separator), 1
        if lines[at].count('"') % 2:
            following = (f"{line}\n" for line in lines[at : at + _MAX_ROW_LINES])
            reader = csv.reader(following, delimiter=separator, strict=True)
            with suppress(csv.Error):
                cells, n_lines = list(map(str.strip, next(reader))), reader.line_num
        yield numbers[at], cells
        at += n_lines


def _cells(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return list(map(str.strip, line.split(separator)))
    return list(map(str.strip, next(csv.reader([line], delimiter=separator))))


def _is_value(cell: str) -> bool:
    return cell in KNOWN_TAGS or NUMBER.fullmatch(cell) is not None
