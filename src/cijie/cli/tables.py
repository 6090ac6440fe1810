"""Find a column in a CSV, TSV or Excel file, under any title, and stream the rows below it."""

import csv
import re
import unicodedata
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import chain, islice
from typing import NamedTuple

from cijie.errors import CijieError
from cijie.extras import require
from cijie.files import MAX_LINE_CHARACTERS

_MAX_TITLE_ROWS = 50
_DELIMITERS = ",\t;|"
# For a table of one column, whose commas are text.
_NO_DELIMITER = "\udc80"

Row = list[str]


class Table(NamedTuple):
    title: list[Row]
    header: Row
    column: int
    rows: Iterator[tuple[int, Row]]
    """Each with the number of its line."""
    delimiter: str = ","
    is_workbook: bool = False


def find_column(header: Row, name: str) -> list[int]:
    """The columns of this very name, or else those that differ only in case, width or spaces."""
    exact = [at for at, cell in enumerate(header) if cell == name]
    return exact or [at for at, cell in enumerate(header) if _plain(cell) == _plain(name)]


def _plain(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def read_csv(lines: Iterator[str], source: str, field: str) -> Table:
    """`lines` have their ends."""
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    head = list(islice(lines, _MAX_TITLE_ROWS))
    # Excel's own hint at the delimiter, which would make it overlook our BOM.
    first = 1 if head and re.match(r'"?sep=', head[0], re.I) else 0
    readings = {
        delimiter: list(csv.reader(head[first:], delimiter=delimiter, skipinitialspace=True))
        for delimiter in _DELIMITERS
    }
    delimiter, at = _find_header(readings, source, field)
    # Typed as `id, text`. Otherwise a space at the start of a cell is the cell's own.
    n_delimiters = len(readings[delimiter][at]) - 1
    is_spaced = 0 < head[first + at].count(f"{delimiter} ") == n_delimiters
    reader = csv.reader(head[first:], delimiter=delimiter, skipinitialspace=is_spaced)
    *title, header = islice(reader, at + 1)
    first += reader.line_num
    parting = delimiter if len(header) > 1 else _NO_DELIMITER
    rows = _records(chain(head[first:], lines), first + 1, source, parting, is_spaced, len(header))
    return Table(title, header, _only_column(header, source, field), rows, delimiter)


def _records(
    lines: Iterator[str], number: int, source: str, delimiter: str, is_spaced: bool, n_cells: int
) -> Iterator[tuple[int, Row]]:
    taken: list[str] = []
    returned: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := returned.popleft() if returned else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
        try:
            for row in reader:
                # Two stray quotes, as of inches, must not join whole rows into one cell.
                is_joined = len(taken) > 1 and delimiter == "\t"
                if is_joined and all(line.count("\t") == n_cells - 1 for line in taken):
                    break
                yield number, row
                number += len(taken)
                taken.clear()
            else:
                return
        except csv.Error:
            # With tabs or one column nothing needs quoting, so a stray quote is text.
            if delimiter not in ("\t", _NO_DELIMITER):
                raise CijieError(
                    f"{source}, line {number}: a cell opens a quote and does not end with it; "
                    'put the whole cell in quotes, and write a quote inside it as ""'
                ) from None
        yield number, taken[0].rstrip("\r\n").split(delimiter)
        returned.extendleft(reversed(taken[1:]))
        number += 1
        taken.clear()


def read_workbook(source: str, field: str, sheet: str | None) -> Table:
    """The sheet of that name, or else the one that has the column."""
    require("excel", "python_calamine")
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        with CalamineWorkbook.from_path(source) as book:
            names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            wanted = names if sheet is None else [names[at] for at in find_column(names, sheet)]
            sheets = {name: book.get_sheet_by_name(name) for name in wanted}
    except CalamineError as error:
        raise CijieError(f"{source}: not a workbook that opens ({error}); save it as CSV") from None
    if not sheets:
        raise CijieError(f"{source}: no sheet {sheet!r}; the sheets are {_listed(names)}")
    tables, faults = {}, []
    for name, cells in sheets.items():
        rows = (list(map(_as_shown, row)) for row in (cells.iter_rows() if cells.height else ()))
        head = list(islice(rows, _MAX_TITLE_ROWS))
        place = f"{source}, sheet {name}" if len(names) > 1 else source
        try:
            _, at = _find_header({",": head}, place, field)
        except CijieError as error:
            faults.append(str(error))
            continue
        below = enumerate(chain(head[at + 1 :], rows), at + 2)
        column = _only_column(head[at], place, field)
        tables[name] = Table(head[:at], head[at], column, below, is_workbook=True)
    if len(tables) > 1:
        advice = f"choose one with --sheet: {_listed(tables)}"
        raise CijieError(f"{source}: several sheets have the column {field!r}; {advice}")
    if not tables:
        raise CijieError(". ".join(faults[:5]))
    return tables.popitem()[1]


def _as_shown(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e21:
        return str(int(cell))
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell)


def _find_header(readings: dict[str, list[Row]], source: str, field: str) -> tuple[str, int]:
    """The delimiter and the row: the first that names the column, unless that is only a title."""
    found = sorted(
        (not _heads_columns(row, rows[at + 1 :]), at, -len(row), order, delimiter)
        for order, (delimiter, rows) in enumerate(readings.items())
        for at, row in enumerate(rows)
        if find_column(row, field)
    )
    if not found:
        rows = max(readings.values(), key=_regularity)
        widest = max((sum(map(bool, row)) for row in rows), default=0)
        header = next((row for row in rows if 2 * sum(map(bool, row)) > widest), [])
        there = f"the columns are {_listed(filter(None, header))}" if header else "it is empty"
        raise CijieError(f"{source}: no column {field!r}; {there}")
    _, at, _, _, delimiter = found[0]
    header, *below = readings[delimiter][at:]
    end = max(place for place, cell in enumerate(header) if cell) + 1
    for number, row in enumerate(below, at + 2):
        if find_column(row, field) not in ([], find_column(header, field)) and any(row[end:]):
            cause = f"rows {at + 1} and {number} could each be the header of {field!r}"
            raise CijieError(f"{source}: {cause}; delete what stands above the header")
    return delimiter, at


def _heads_columns(row: Row, below: list[Row]) -> bool:
    """A title has one cell, and a review that holds a semicolon has no columns below it."""
    sizes = [len(cells) for cells in below if any(cells)]
    return sum(map(bool, row)) > 1 and 2 * sum(size > 1 for size in sizes) > len(sizes)


def _regularity(rows: list[Row]) -> int:
    """How many rows have the same number of cells, which is over one."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _only_column(header: Row, source: str, field: str) -> int:
    if len(columns := find_column(header, field)) != 1:
        raise CijieError(f"{source}: {len(columns)} columns are named {field!r}; rename one")
    return columns[0]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"{name[:40]!r}" for name in islice(names, 100))
