"""The texts that a command reads: lines, a field of JSON Lines, or a column of a table."""

import argparse
import io
import os
import re
import stat
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import cast

from cijie.cli.batches import SLOT, Batch, Destination
from cijie.cli.output import names_standard_output
from cijie.cli.overwriting import check_outputs
from cijie.cli.records import read_records
from cijie.cli.spreadsheets import DELIMITER_OF_SUFFIX, JSON_SUFFIXES, WORKBOOK_SUFFIXES, suffix_of
from cijie.errors import CijieError
from cijie.files import read_line_batches, stream_line_batches

_OnRead = Callable[[int], object]
_STRUCTURED_SUFFIXES = (*JSON_SUFFIXES, ".json", *DELIMITER_OF_SUFFIX)
_JSON_START = r"\s*(\{|\[\s*([]{]|$))"


def check_inputs(
    arguments: argparse.Namespace, *, keeps_text: bool, extends: Collection[str] = ()
) -> None:
    """Fail before any work. Only a command whose output keeps the text may replace its input."""
    check_outputs(arguments, extends)
    for option in ("into", "sheet"):
        if getattr(arguments, option, None) is not None and arguments.field is None:
            raise CijieError(f"--{option} needs --field")
    for name in arguments.files:
        status = _check_file(name, arguments.command)
        if stat.S_ISREG(status.st_mode) and names_standard_output(arguments.output):
            # Appending to the input would never end.
            if os.path.samestat(status, os.fstat(1)):
                raise CijieError(
                    f"{name}: the input is also standard output; to replace a file, use -o"
                )
        elif stat.S_ISREG(status.st_mode) and os.path.exists(arguments.output):
            is_workbook = suffix_of(name) in WORKBOOK_SUFFIXES
            is_replaced = os.path.samestat(status, os.stat(arguments.output))
            # Cut as plain lines, a table or a record can no longer be read.
            is_spoiled = arguments.field is None and suffix_of(name) in _STRUCTURED_SUFFIXES
            if is_replaced and (is_workbook or is_spoiled or not keeps_text):
                raise CijieError(
                    f"{name}: the output would replace this text; give -o another name"
                )
        advice = "name the column that holds the text with --field"
        if arguments.field is None and suffix_of(name) in WORKBOOK_SUFFIXES:
            raise CijieError(f"{name}: a workbook; {advice}")
        if arguments.field is None and suffix_of(name) in DELIMITER_OF_SUFFIX:
            warnings.warn(f"{name} is read as plain lines; for a table, {advice}", stacklevel=1)


def _check_file(name: str, command: str) -> os.stat_result:
    if name == "-" and sys.stdin is None:
        raise CijieError("standard input is closed")
    if name != "-" and not name.isascii() and not Path(name).suffix and not os.path.exists(name):
        advice = f"if it is the text, pipe it in: echo TEXT | cijie {command}"
        raise CijieError(f"{name}: no such file; {advice}")
    status = os.fstat(sys.stdin.fileno()) if name == "-" else os.stat(name)
    if stat.S_ISDIR(status.st_mode):
        raise CijieError(f"{name}: a folder; name the files in it")
    return status


@contextmanager
def reading(
    arguments: argparse.Namespace, destination: Destination | None = None
) -> Iterator[Iterator[Iterator[Batch]]]:
    """Yield the batches of each file. Without a destination, their templates mean nothing."""
    prints = bool(destination) and names_standard_output(arguments.output)
    with _progress(arguments.files, prints) as on_read:
        if arguments.field is None:
            yield (_lines(name, arguments.encoding, on_read) for name in arguments.files)
        else:
            yield _fields(arguments, destination, on_read)


def _lines(name: str, encoding: str, on_read: _OnRead) -> Iterator[Batch]:
    number = 1
    for lines in _line_batches(name, encoding, on_read):
        numbers = range(number, number := number + len(lines))
        yield Batch(_source(name), numbers, lines, f"{SLOT}\n" * len(lines), "line")


def _fields(
    arguments: argparse.Namespace, destination: Destination | None, on_read: _OnRead
) -> Iterator[Iterator[Batch]]:
    from cijie.cli.rows import TableCopy
    from cijie.cli.tables import read_csv, read_workbook

    copy, kinds = TableCopy(arguments, destination), set()
    for name in arguments.files:
        source, field = _source(name), arguments.field
        is_workbook = suffix_of(name) in WORKBOOK_SUFFIXES
        is_json, batches = (False, iter(())) if is_workbook else _sniff(name, arguments, on_read)
        kinds.add(is_json)
        if destination and len(kinds) > 1:
            raise CijieError(f"{source}: tables and JSON Lines cannot share an output")
        if is_json:
            yield read_records(batches, source, field, destination)
        elif is_workbook:
            yield copy.batches(read_workbook(name, field, arguments.sheet), source)
        else:
            yield copy.batches(read_csv(chain.from_iterable(batches), source, field), source)


def _sniff(
    name: str, arguments: argparse.Namespace, on_read: _OnRead
) -> tuple[bool, Iterator[list[str]]]:
    """Whether it is JSON Lines, by its name or else by its start; and its lines, with ends."""
    # A cell may hold line ends of any kind, which must stay as they are.
    read = _line_batches(name, arguments.encoding, on_read, keeps_cr=True)
    batches = (io.StringIO("\n".join([*batch, ""]), newline="").readlines() for batch in read)
    if (suffix := suffix_of(name)) in (*JSON_SUFFIXES, *DELIMITER_OF_SUFFIX):
        return suffix in JSON_SUFFIXES, batches
    head = []
    for batch in batches:
        head.append(batch)
        if first := next(filter(str.strip, batch), ""):
            return bool(re.match(_JSON_START, first)), chain(head, batches)
    return True, iter(head)


def _line_batches(
    name: str, encoding: str, on_read: _OnRead, *, keeps_cr: bool = False
) -> Iterator[list[str]]:
    if name != "-":
        return read_line_batches(Path(name), encoding, on_read, keeps_cr=keeps_cr)
    stdin = cast(io.BufferedIOBase, sys.stdin.buffer)
    return stream_line_batches(stdin, _source(name), encoding, on_read, keeps_cr=keeps_cr)


def _source(name: str) -> str:
    return "standard input" if name == "-" else name


@contextmanager
def _progress(names: Sequence[str], prints: bool) -> Iterator[_OnRead]:
    """Yield a function that counts bytes read. It shows a bar on an otherwise idle terminal."""
    is_busy = (prints and os.isatty(1)) or ("-" in names and os.isatty(0))
    if is_busy or not os.isatty(2):
        yield lambda n_bytes: None
        return
    from tqdm import tqdm

    total = sum(map(os.path.getsize, names)) if all(map(os.path.isfile, names)) else None
    with tqdm(total=total, unit="B", unit_scale=True, leave=False) as bar:
        yield bar.update
