"""Files of words that a spreadsheet or pandas saved."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from cijie.dictionaries.lines import Line
from cijie.dictionaries.rows import (
    LABEL,
    NUMBER,
    Row,
    have_tags,
    is_mostly,
    is_value,
    numbers_of,
    row_of_cells,
)

# Each kind of column. The other headings for words could as well be words of the list.
_SURE_WORD_HEADING = r"(?:stop[-_ ]?)?words?|(?:[单單]|停[用止])?[词詞][语語条條汇彙表]?"
_HEADINGS = {
    "word": rf"{_SURE_WORD_HEADING}|keywords?|terms?|entry|token|name|text|phrase"
    r"|[关關][键鍵][词詞]|[术術][语語]|名[称稱]",
    "idf": r"idf[值_ ]?(?:value|score)?|逆文[档檔][频頻]率",
    "count": r"freq(?:uency)?|count|weight|[词詞][频頻]|[频頻][率次数數]|次[数數]|[权權]重",
    "tag": r"tag|pos|nature|[词詞]性",
    "other": r"id|no\.?|index|category|type|label|notes?|description|pinyin|[编編序][号號码碼]"
    r"|[类類][别別型]|分[类類]|[标標][签籤]|[备備][注註]|[说說]明|[释釋][义義]|拼音|[来來]源"
    r"|english|translation|reason|comments?|英文|[译譯]文|原因",
}
_HEADING = re.compile(
    "#? ?(?:" + "|".join(f"(?P<{kind}>{names})" for kind, names in _HEADINGS.items()) + ")",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r'[\s,;|"]*((?i:(?:grand )?totals?|sum)|[合总總共小][计計]|[总總]和|[汇匯彙][总總])'
    r'[\s,;|":：]+(.*)'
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
    last_heading_line: int
    word_column: int | None
    """None if there is no telling."""
    kinds: tuple[str, ...]
    """What each column's heading says that it holds."""
    n_cells: int
    """How many most rows have, if all after their word are counts and tags."""
    has_tags: bool
    has_values: bool
    chinese_column: int | None
    """Another column, if only that one holds Chinese."""

    def read(self, lines: Iterable[Line]) -> Iterator[tuple[Row, str]]:
        """Each row, and what is doubtful in it."""
        at = self.word_column or 0
        for number, cells in _split_rows(lines, self.separator):
            if not (word := "".join(cells[at : at + 1])):
                continue
            row = row_of_cells(number, word, _unnamed(cells, at, self.kinds), self.has_tags)
            named = dict(zip(self.kinds, cells, strict=False))
            if (value := named.get("idf", named.get("count"))) is not None:
                row = row._replace(numbers=numbers_of([value]))
            if "tag" in named:
                row = row._replace(tag=named["tag"], label=named["tag"])
            is_broken = 0 < self.n_cells < len(cells) and not _are_counts_and_tags(cells[at + 1 :])
            yield row, f"too many cells, so {word[:60]!r} may be only part of a word" * is_broken

    def line_of(self, word: str, count: int) -> str:
        at = self.word_column or 0
        kinds = [*self.kinds] or [*[""] * at, "", "count"]
        cells = [str(count) if kind == "count" else "" for kind in kinds]
        return self.separator.join([*cells[:at], word, *cells[at + 1 :]])


def count_heading_lines(lines: list[str], *, is_strict: bool) -> int:
    """For a file that is no table: a first line such as `word`, or down to `word freq tag`."""
    n_lines = 0
    for index, line in enumerate(lines[:_MAX_TITLE_ROWS]):
        bare = line.strip('":：')
        kinds = [_kind(cell.strip('"')) for cell in line.split()]
        # As entries, these would change no cut, so nothing is lost if one was meant as an entry.
        is_alone = re.fullmatch(_SURE_WORD_HEADING, bare, re.I) if is_strict else kinds == ["word"]
        if (index == 0 and is_alone) or (kinds[0] == "word" and all(kinds) and len(kinds) > 1):
            n_lines = index + 1
        elif any(map(is_value, line.split())):
            break
    return n_lines


def find_table(sample: list[Line], *, is_csv: bool) -> Table | None:
    """By its heading, or else by the shape of most rows."""
    for separator in _SEPARATORS:
        if not any(separator in _SPACED_COUNT.sub("", line) for _, line in sample):
            continue
        numbers, rows = zip(*_split_rows(sample, separator), strict=True)
        n_headings = _count_headings(list(rows))
        body = list(filter(any, rows[n_headings:]))
        has_values = is_mostly([len(cells) > 1 and any(map(is_value, cells)) for cells in body])
        is_divided = is_mostly([len(cells) > 1 for cells in rows[max(n_headings - 1, 0) :]])
        is_expected = n_headings or ((is_csv or separator == "\t") and len(body) > 1)
        if not (is_divided and (has_values or is_expected)):
            continue
        kinds = _column_kinds(list(rows[:n_headings]), body)
        column = _find_words(kinds, body)
        at = column or 0
        widths = sorted(len(cells) for cells in body if _are_counts_and_tags(cells[at + 1 :]))
        return Table(
            separator,
            numbers[n_headings - 1] if n_headings else 0,
            column,
            kinds,
            n_cells=widths[len(widths) // 2] if 2 * len(widths) >= len(body) > 0 else 0,
            has_tags=have_tags(_unnamed(cells, at, kinds) for cells in body),
            has_values=has_values,
            chinese_column=None if "word" in kinds else _find_translations(at, kinds, body),
        )
    return None


def is_total(last: str, above: list[str]) -> bool:
    """Whether the last line sums up the rest. 合计 and sum may be words with counts too."""
    if not above or not (total := _TOTAL.fullmatch(last)) or total[2][:1].isalpha():
        return False
    *others, own = (sum(numbers_of(re.split(r'[\s,;|"]', line))[-1:]) for line in (*above, last))
    return total[1][0].isupper() or own >= 0.99 * sum(others) > 0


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
            chinese = {c for c in cells if _CHINESE.search(c) and not LABEL.fullmatch(c)}
            if 2 * len(chinese) > len(cells):
                return at
    return None


def _unnamed_columns(kinds: tuple[str, ...], body: list[list[str]]) -> dict[int, list[str]]:
    """Those that are in use, and whose heading does not say what they hold."""
    if kinds:
        return {at: _column(body, at) for at, kind in enumerate(kinds) if not kind}
    filled = {at for cells in body for at, cell in enumerate(cells[:_MAX_COLUMNS]) if cell}
    return {at: _column(body, at) for at in sorted(filled)}


def _unnamed(cells: list[str], word_column: int, kinds: tuple[str, ...]) -> list[str]:
    """The cells after the word whose headings do not say what they hold."""
    after = enumerate(cells[word_column + 1 :], word_column + 1)
    return [cell for at, cell in after if not any(kinds[at : at + 1])]


def _are_counts_and_tags(cells: list[str]) -> bool:
    return all(not cell or NUMBER.fullmatch(cell) or LABEL.fullmatch(cell) for cell in cells)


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
