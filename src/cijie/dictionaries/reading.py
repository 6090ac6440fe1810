"""Read dictionary files: one entry a line, a word with counts and tags, or a table."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from cijie.errors import CijieError
from cijie.files import read_line_batches

if TYPE_CHECKING:
    from cijie.dictionaries.parser import Parser
    from cijie.dictionaries.rows import Row

Format = Literal["auto", "plain", "jieba"]
Warn = Callable[[str], object]
JIEBA_OR_TABLE = "jieba or table"
"""For the jieba layer, whose users name no format: jieba's, unless the file is clearly a table."""


def read_dictionary(
    path: str | os.PathLike[str], *, encoding: str = "utf-8", format: Format = "auto"
) -> list[str | tuple[str, ...]]:
    """The entries of a dictionary file, for `Segmenter(words=...)` or `add_words`.

    Args:
        format: "plain" takes each whole line as an entry, "jieba" drops a frequency and a tag from
            its end, and "auto" decides from the file. docs/dictionaries.md has the details.
    """
    messages: list[str] = []
    entries = list(stream_entries(path, encoding=encoding, format=format, warn=messages.append))
    for message in messages:
        warnings.warn(message, stacklevel=2)
    return entries


def stream_entries(
    path: str | os.PathLike[str],
    *,
    encoding: str = "utf-8",
    format: str = "auto",
    warn: Warn = warnings.warn,
) -> Iterator[str | tuple[str, ...]]:
    """What `read_dictionary` gives, without holding it all."""
    return chain.from_iterable(_open(Path(path), encoding, format, warn).entries())


def read_rows(
    path: str | os.PathLike[str],
    *,
    encoding: str = "utf-8",
    format: str = "auto",
    warn: Warn = warnings.warn,
) -> Iterator["Row"]:
    """Stream each entry with its count and tag. Those that jieba's format deletes come too."""
    return _open(Path(path), encoding, format, warn).rows()


def parse_rows(
    lines: Iterable[str], name: str, *, format: str = "auto", warn: Warn = warnings.warn
) -> Iterator["Row"]:
    """As `read_rows`, for lines that are not in a file. `name` stands for them in messages."""
    bare = [part for line in lines for part in re.split("\r\n?|\n", line.rstrip("\r\n"))]
    return _parser([bare], name, format, warn, is_csv=False).rows()


def _open(path: Path, encoding: str, format: str, warn: Warn) -> "Parser":
    is_csv = ".csv" in map(str.lower, path.suffixes)
    return _parser(read_line_batches(path, encoding), str(path), format, warn, is_csv)


def _parser(
    batches: Iterable[list[str]], name: str, format: str, warn: Warn, is_csv: bool
) -> "Parser":
    if format not in ("auto", "plain", "jieba", JIEBA_OR_TABLE):
        raise CijieError(f"unknown dictionary format {format!r}: choose from auto, plain, jieba")
    # Imported here to keep its patterns out of the start-up time of those who read no file.
    from cijie.dictionaries.parser import Parser

    return Parser(batches, name, format, warn, is_csv=is_csv)
