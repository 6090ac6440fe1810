"""Dictionaries that a spreadsheet or pandas saved."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from cijie.dictionaries.rows import NUMBER, TAG, Row, as_count, is_mostly, is_value, row_of_cells
from cijie.errors import CijieError, option

Line = tuple[int, str]

_HEADINGS = {
    "word": r"(?:key)?words?|terms?|entry|token|name|text|phrase"
    r"|(?:[单單]|[关關][键鍵])?[词詞][语語条條汇彙]?|[术術][语語]|名[称稱]",
    "count": r"freq(?:uency)?|count|weight|[词詞][频頻]|[频頻][率次数數]|次[数數]|[权權]重",
    "tag": r"tag|pos|nature|[词詞]性",
    "other": r"id|no\.?|index|category|type|label|notes?|description|pinyin|[编編序][号號码碼]"
    r"|[类類][别別型]|分[类類]|[标標][签籤]|[备備][注註]|[说說]明|[释釋][义義]|拼音|[来來]源",
}
_HEADING = re.compile(
    "#? ?(?:" + "|".join(f"(?P<{kind}>{names})" for kind, names in _HEADINGS.items()) + ")",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"[A-Za-z]{0,4}[-_]?\d[\d.-]*")
_CHINESE = re.compile(r"[\u3400-\u9fff]")
_SPACED_COUNT = re.compile(r"(?<=[\u3400-\u9fff]) +\d{1,3}(?:,\d{3})+(?!\S)")
_MISSING = frozenset(["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none", "无"])
_SEPARATORS = "\t,;，|"
_MAX_TITLE_ROWS = 5
_MAX_ROW_LINES = 100
_MAX_COLUMNS = 100


class Table(NamedTuple):
    separator: str
    last_heading_line: int = 0
    word_column: int = 0
    kinds: tuple[str, ...] = ()
    """What each column's heading says that it holds."""
    n_cells: int = 0
    """How many most rows have, if all after their word are counts and tags."""

    def read(self, lines: Iterable[Line]) -> Iterator[tuple[int, Row, bool]]:
        """Each row's line, the row, and whether a separator seems to stand within its word."""
        for number, cells in _split_rows(lines, self.separator):
            word = "".join(cells[self.word_column : self.word_column + 1])
            if not word or number <= self.last_heading_line:
                continue
            after = cells[self.word_column + 1 :]
            if self.kinds:
                named = dict(zip(self.kinds, cells, strict=False))
                row = Row(word, as_count(named.get("count", "")), named.get("tag", ""))
            else:
                row = row_of_cells(word, after)
            yield number, row, 0 < self.n_cells < len(cells) and not _are_counts_and_tags(after)


def count_heading_lines(lines: list[str]) -> int:
    """For a file that is no table: a first line such as `word`, or down to `word freq tag`."""
    n_lines = 0
    for index, line in enumerate(lines[:_MAX_TITLE_ROWS]):
        kinds = [_kind(cell.strip('"')) for cell in line.split()]
        # As entries, these would change no cut, so nothing is lost if one was meant as an entry.
        if kinds[0] == "word" and all(kinds) and (len(kinds) > 1 or index == 0):
            n_lines = index + 1
        elif any(map(is_value, line.split())):
            break
    return n_lines


def find_table(
    sample: list[Line], name: str, warn: Callable[[str], object], *, is_csv: bool
) -> Table | None:
    """By its heading, or else by the shape of most rows."""
    for separator in _SEPARATORS:
        if not any(separator in _SPACED_COUNT.sub("", line) for _, line in sample):
            continue
        numbers, rows = zip(*_split_rows(sample, separator), strict=True)
        n_headings = _count_headings(list(rows))
        body = list(rows[n_headings:])
        if n_headings:
            is_table = is_mostly([len(cells) > 1 for cells in rows[n_headings - 1 :]])
        else:
            has_values = [len(cells) > 1 and (any(map(is_value, cells))) for cells in body]
            is_divided = is_mostly([len(cells) > 1 for cells in body])
            is_expected = (is_csv or separator == "\t") and len(body) > 1
            is_table = is_mostly(has_values) or (is_divided and is_expected)
        if not is_table:
            continue
        kinds = _column_kinds(list(rows[:n_headings]), body)
        column = _find_words(kinds, body)
        place = f"{name}, line {numbers[max(n_headings - 1, 0)]}"
        if column is None:
            raise CijieError(
                f"{place}: the first column holds numbers, ids or tags, and no heading says which "
                "holds the words: head that column `word`. If this is no table, say "
                f"{option('format', 'jieba')} or {option('format', 'plain')}"
            )
        if "word" not in kinds and (other := _find_translations(column, kinds, body)) is not None:
            warn(
                f"{place}: column {column + 1} was read as the words, but the Chinese is in column "
                f"{other + 1}. Head the right one `word`"
            )
        widths = sorted(len(cells) for cells in body if _are_counts_and_tags(cells[column + 1 :]))
        n_cells = widths[len(widths) // 2] if 2 * len(widths) >= len(body) > 0 else 0
        if n_headings:
            return Table(separator, numbers[n_headings - 1], column, kinds, n_cells)
        # Bare tabs need no table, and may be mixed with lines of other kinds.
        is_bare = separator == "\t" and not is_mostly(['\t"' in line for _, line in sample])
        return None if is_bare else Table(separator, 0, column, (), n_cells)
    return None


def _count_headings(rows: list[list[str]]) -> int:
    """The rows down to the last heading. Only titles and other headings may stand above it."""
    n_headings, is_first = 0, True
    top = takewhile(lambda cells: not any(map(is_value, cells)), rows[:_MAX_TITLE_ROWS])
    for index, cells in enumerate(top):
        filled, below = {at: cell for at, cell in enumerate(cells) if cell}, rows[index + 1 :]
        if len(cells) < 2 or (len(filled) < 2 and _kind("".join(cells)) != "word"):
            continue
        # A column of categories may well hold 术语, but then it does so again.
        is_known = [
            bool(_kind(cell)) and cell not in _column([r for r in below if r != cells], at)
            for at, cell in filled.items()
        ]
        tops_numbers = len(below) > 1 and any(
            cell.lower() not in _MISSING and all(map(NUMBER.fullmatch, _column(below, at)))
            for at, cell in filled.items()
        )
        is_rule = not "".join(cells).strip("-: ")  # Markdown's
        if is_mostly(is_known) or (is_first and any(is_known)) or tops_numbers or is_rule:
            n_headings = index + 1
        is_first = False
    return n_headings


def _column_kinds(headings: list[list[str]], body: list[list[str]]) -> tuple[str, ...]:
    kinds = []
    for at in range(max(map(len, headings), default=0)):
        kind = next(filter(None, map(_kind, reversed(_column(headings, at)))), "")
        kinds.append(kind or ("" if any(_column(headings + body, at)) else "other"))
    return tuple(kinds)


def _find_words(kinds: tuple[str, ...], body: list[list[str]]) -> int | None:
    """The column headed so, or else the first, or else the only one that could hold them."""
    if "word" in kinds:
        return kinds.index("word")
    columns = _unnamed_columns(kinds, body)
    first = 0 if kinds else min(columns, default=0)
    texts = [at for at, cells in columns.items() if not is_mostly(list(map(is_value, cells)))]
    words = [
        at
        for at in texts
        if not is_mostly([is_value(c) or bool(_IDENTIFIER.fullmatch(c)) for c in columns[at]])
    ]
    # Codes such as N95 look like ids, but ids stand beside something that they name.
    if first in words or texts == [first]:
        return first
    return words[0] if kinds and len(words) == 1 else None


def _find_translations(column: int, kinds: tuple[str, ...], body: list[list[str]]) -> int | None:
    """If this column has no Chinese, another that has, and does not repeat as categories do."""
    if not any(map(_CHINESE.search, _column(body, column))):
        for at, cells in _unnamed_columns(kinds, body).items():
            chinese = {cell for cell in cells if _CHINESE.search(cell) and not TAG.fullmatch(cell)}
            if 2 * len(chinese) > len(cells):
                return at
    return None


def _unnamed_columns(kinds: tuple[str, ...], body: list[list[str]]) -> dict[int, list[str]]:
    """Those that are in use, and whose heading does not say what they hold."""
    if kinds:
        return {at: _column(body, at) for at, kind in enumerate(kinds) if not kind}
    filled = {at for cells in body for at, cell in enumerate(cells[:_MAX_COLUMNS]) if cell}
    return {at: _column(body, at) for at in sorted(filled)}


def _are_counts_and_tags(cells: list[str]) -> bool:
    return all(not cell or NUMBER.fullmatch(cell) or TAG.fullmatch(cell) for cell in cells)


def _kind(heading: str) -> str:
    match = _HEADING.fullmatch(heading)
    return (match and match.lastgroup) or ""


def _column(rows: list[list[str]], at: int) -> list[str]:
    return [cells[at] if at < len(cells) else "" for cells in rows]


def _split_rows(lines: Iterable[Line], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and cells. A quoted cell may hold line breaks, if its quote closes."""
    remaining, ahead = iter(lines), deque[Line]()
    while first := (ahead.popleft() if ahead else next(remaining, None)):
        number, line = first
        cells = line.split(separator)
        if '"' in line:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if line.count('"') % 2:
            ahead += islice(remaining, _MAX_ROW_LINES - len(ahead))
            texts = [f"{text}\n" for _, text in (first, *ahead)]
            reader = csv.reader(texts, delimiter=separator, strict=True)
            with suppress(csv.Error):
                cells = next(reader)
                ahead = deque(islice(ahead, reader.line_num - 1, None))
        yield number, list(map(str.strip, cells))
