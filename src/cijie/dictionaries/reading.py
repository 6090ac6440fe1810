"""Read dictionary files: one entry a line, jieba's `word [freq] [tag]`, or a table."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from cijie.dictionaries import columns, tables
from cijie.errors import CijieError
from cijie.files import read_lines
from cijie.text.dictionary import MAX_ENTRIES, MAX_ENTRY_CHARACTERS

Format = Literal["auto", "plain", "jieba"]
FileEntry = str | tuple[str, ...]


def read_dictionary(
    path: str | os.PathLike[str], *, encoding: str = "utf-8", format: Format = "auto"
) -> list[FileEntry]:
    """The entries of a dictionary file, for `Segmenter(words=...)` or `add_words`.

    Args:
        format: "plain" takes each whole line as an entry, "jieba" drops a frequency and a tag from
            its end, and "auto" decides from the file. docs/dictionaries.md has the details.
    """
    return [entry for entry, is_word in read_entries(Path(path), encoding, format) if is_word]


def read_entries(path: Path, encoding: str, format: str) -> Iterator[tuple[FileEntry, bool]]:
    """Each entry, and whether it is a word: jieba's frequency 0 says that it is not."""
    lines = []
    for line in read_lines(path, encoding):
        lines.append(line)
        if len(lines) > MAX_ENTRIES:
            raise CijieError(f"{path}: over the limit of {MAX_ENTRIES:,} lines")
    is_csv = ".csv" in map(str.lower, path.suffixes)
    return parse_lines(lines, str(path), format, is_csv=is_csv)


def parse_lines(
    lines: list[str], name: str, format: str, *, is_csv: bool = False
) -> Iterator[tuple[FileEntry, bool]]:
    if format not in ("auto", "plain", "jieba"):
        raise CijieError(f"unknown dictionary format {format!r}: choose from auto, plain, jieba")
    rows = {}
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_ENTRY_CHARACTERS:
            raise CijieError(f"{name}, line {number}: over {MAX_ENTRY_CHARACTERS:,} characters")
        if "\0" in line:
            raise CijieError(f"{name}, line {number}: a NUL; for UTF-16, name that encoding")
        line = line.lstrip("\ufeff")
        if line.strip() and (format == "plain" or not line.startswith(("# ", "// "))):
            rows[number] = line
    if format == "plain":
        yield from ((line.strip(), True) for line in rows.values())
        return
    for number in [number for number, line in rows.items() if "=>" in line]:
        if parts := _forced_split(rows[number], f"{name}, line {number}"):
            del rows[number]
            yield parts, True
    if table := tables.find_table(rows, is_csv=is_csv):
        yield from tables.read_table(table, rows, name)
        return

    if len(rows) > 1 and columns.is_heading(rows[first := next(iter(rows))]):
        del rows[first]
    is_jieba = format == "jieba" or columns.is_jieba(list(rows.values()))
    doubts = []
    for number, line in rows.items():
        word, frequency, is_doubtful = columns.read_line(line.strip(), is_jieba)
        if is_doubtful:
            doubts.append((number, word))
        yield word, frequency != "0"
    if doubts:
        number, word = doubts[0]
        more = f", and guessed on {len(doubts) - 1} more lines" if len(doubts) > 1 else ""
        warnings.warn(
            f"{name}, line {number}: read {rows[number]!r} as the entry {word!r}{more}. The line's "
            "end may or may not be a frequency or a tag: settle it with --dict-format plain or "
            'jieba (format="plain" or "jieba" in Python)',
            stacklevel=3,
        )


def _forced_split(line: str, place: str) -> tuple[str, ...] | None:
    whole, _, split = line.partition("=>")
    if "".join(split.split()) == whole.strip():
        return tuple(split.split())
    if " => " in line.strip():  # x=>y is an entry like any other
        raise CijieError(f"{place}: the parts after => must spell the text before: 中将 => 中 将")
    return None
