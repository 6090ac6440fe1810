"""The texts of a table's column, in a copy of the table that has a cell for each one's result."""

import argparse
import csv
import io
import os
from collections.abc import Iterator

from cijie.cli.batches import SLOT, Batch, Destination
from cijie.cli.output import names_standard_output
from cijie.cli.spreadsheets import BOM, as_text, choose_delimiter, from_workbook
from cijie.cli.tables import Row, Table, find_column
from cijie.errors import CijieError

_BATCH_CHARACTERS = 30_000


class TableCopy:
    """The rows of any number of tables, under the title and the header of the first."""

    def __init__(self, arguments: argparse.Namespace, destination: Destination | None) -> None:
        self._output, self._destination = arguments.output, destination
        self._header: Row | None = None
        self._text = io.StringIO()

    def batches(self, table: Table, source: str) -> Iterator[Batch]:
        if self._destination and self._header is None:
            self._begin(table, source, self._destination)
        elif self._destination and table.header != self._header:
            raise CijieError(f"{source}: its columns differ from the first file's; give it alone")
        width, numbers, texts, size = len(table.header), [], [], 0
        for number, row in table.rows:
            if any(map(str.strip, row[width:])):
                raise CijieError(
                    f"{source}, line {number}: {len(row)} cells under a header of {width}; name "
                    f"every column, and put quotes around a cell that holds {table.delimiter!r}"
                )
            cells = [*row[:width], *[""] * (width - len(row))]
            if text := cells[table.column]:
                numbers.append(number)
                texts.append(text)
            if self._destination:
                self._write(table, cells if row else [], SLOT if text else "")
            if (size := size + sum(map(len, cells)) + width) >= _BATCH_CHARACTERS:
                yield self._batch(source, numbers, texts)
                numbers, texts, size = [], [], 0
        yield self._batch(source, numbers, texts)

    def _begin(self, table: Table, source: str, destination: Destination) -> None:
        name = destination.into or destination.default
        taken = find_column(table.header, name)
        if taken and not destination.into:
            raise CijieError(f"{source} has a column {name!r}: name the one to write with --into")
        self._header, self._column = table.header, taken[0] if taken else len(table.header)
        delimiter = choose_delimiter(self._output, table.delimiter)
        self._writer = csv.writer(self._text, delimiter=delimiter)
        if not (names_standard_output(self._output) and os.isatty(1)):
            self._text.write(BOM)
        for row in table.title:
            self._write(table, row)
        self._write(table, table.header, None if taken else as_text(name))

    def _write(self, table: Table, row: Row, result: str | None = None) -> None:
        cells = list(map(from_workbook, row) if table.is_workbook else row)
        if cells and result is not None:
            cells[self._column : self._column + 1] = [result]
        self._writer.writerow(cells)

    def _batch(self, source: str, numbers: list[int], texts: list[str]) -> Batch:
        template = self._text.getvalue()
        self._text.seek(0)
        self._text.truncate()
        return Batch(source, numbers, texts, template, "cell")
