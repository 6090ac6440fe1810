"""The one reader's entry points. docs/dictionaries.md says what the files may look like."""

import math
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, filterfalse, tee
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from cijie.errors import CijieError
from cijie.files import read_line_batches, read_lines
from cijie.text.several import check_several

if TYPE_CHECKING:
    from cijie.dictionaries.parser import Parser
    from cijie.dictionaries.rows import Row

Batches = Iterable[list[str]]
File = str | os.PathLike[str]
Format = Literal["auto", "plain", "jieba"]
Warn = Callable[[str], object]
StopWords = Iterable[str] | os.PathLike[str]
Idf = Mapping[str, float] | File

JIEBA_OR_TABLE = "jieba or table"
"""For the jieba layer, whose users name no format: jieba's, unless the file is clearly a table."""
RECIPE_LIST = "recipe list"
"""As "auto", for the lists of a recipe, which cannot name a format."""
STOP_WORDS, IDF, WORD_LIST = "stop words", "idf", "word list"
"""As "auto", but no line deletes a word or forces a split."""


def read_dictionary(
    path: File, *, encoding: str = "utf-8", format: Format = "auto"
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
    *paths: File, encoding: str = "utf-8", format: str = "auto", warn: Warn = warnings.warn
) -> Iterator[str | tuple[str, ...]]:
    """What `read_dictionary` gives, without holding it all. A later file may delete a word too."""
    parsers = [_open(path, encoding, format, warn) for path in paths]
    streams = []
    for at, parser in enumerate(parsers):
        stream: Iterator[str | tuple[str, ...]] = chain.from_iterable(parser.entries())
        if gone := {word for later in parsers[at + 1 :] for word in later.deleted}:
            stream = filterfalse(gone.__contains__, stream)
        streams.append(stream)
    return chain(*streams)


def read_rows(
    path: File, *, encoding: str = "utf-8", format: str = "auto", warn: Warn = warnings.warn
) -> Iterator["Row"]:
    """Stream each entry with its count and tag. The lines that delete a word come too."""
    return _open(path, encoding, format, warn).rows()


def parse_rows(
    lines: Iterable[str], name: str, *, format: str = "auto", warn: Warn = warnings.warn
) -> Iterator["Row"]:
    """As `read_rows`, for lines that are not in a file. `name` stands for them in messages."""
    bare = [part for line in lines for part in re.split("\r\n?|\n", line.rstrip("\r\n"))]
    return _parser([bare], [bare], name, format, warn, is_csv=False).rows()


def with_words_added(
    path: Path, counts: Mapping[str, int], encoding: str, format: str
) -> list[str]:
    """The file's lines, and then one for each word that it does not delete, in its own layout."""
    lines = list(read_lines(path, encoding))

    def parse(lines: list[str]) -> "Parser":
        return _parser([lines], [lines], str(path), format, lambda _: None, _is_csv(path))

    old = parse(lines)
    counts = {word: count for word, count in counts.items() if word not in old.deleted}
    if table := old.table:
        lines = lines + [table.line_of(word, count) for word, count in counts.items()]
    else:
        lines = lines + [w if format == "plain" else f"{w}\t{n}" for w, n in counts.items()]
    before, after = ({(row.entry, row.tag) for row in each.rows()} for each in (old, parse(lines)))
    if after != before | {(word, "") for word in counts}:
        raise CijieError(f"{path}: more lines would change how it is read; write to another file")
    return lines


def read_stop_words(path: File, encoding: str = "utf-8") -> list[str]:
    return [str(row.entry) for row in read_rows(path, encoding=encoding, format=STOP_WORDS)]


def read_words(path: File, *, encoding: str = "utf-8") -> set[str]:
    """The words that a score counts as known."""
    return set(map(str, stream_entries(path, encoding=encoding, format=WORD_LIST)))


def read_idf(path: File, encoding: str = "utf-8") -> dict[str, float]:
    """A word and a number on each line, as in jieba's idf.txt."""
    parser, idf = _open(path, encoding, IDF, warnings.warn), dict[str, float]()
    for at, row in enumerate(parser.rows()):
        if len(row.numbers) == 1 and math.isfinite(row.numbers[0]):
            idf[str(row.entry)] = row.numbers[0]
            continue
        cause = f"{os.fspath(path)}, line {row.line}: expected one number after {row.entry[:40]!r}"
        if at or row.numbers or parser.first_line > 1:
            raise CijieError(f"{cause}, as in `模型 7.5`. Of several, head their column `idf`")
        warnings.warn(f"{cause}, so it was read as a title", stacklevel=2)
    if not idf:
        raise CijieError(f"{os.fspath(path)}: no line has a word and its idf, as in `模型 7.5`")
    return idf


def as_stop_words(given: StopWords) -> list[str]:
    if isinstance(given, os.PathLike):
        return read_stop_words(given)
    if isinstance(given, str):
        raise TypeError("expected several stop words, or a pathlib.Path to a file, not one str")
    check_several(given, "words")
    words = list(given)
    if not all(isinstance(word, str) for word in words):
        raise TypeError("a stop word is a str")
    return words


def as_idf(given: Idf) -> Mapping[str, float]:
    if isinstance(given, str | os.PathLike):
        return read_idf(given)
    idf = dict(given)
    for word, value in idf.items():
        if not isinstance(word, str) or not hasattr(value, "__float__") or math.isnan(value):
            raise CijieError(f"idf maps words to numbers, not {word!r:.40} to {value!r:.40}")
    return idf


def _open(file: File, encoding: str, format: str, warn: Warn) -> "Parser":
    path = Path(file)
    ahead, batches = read_line_batches(path, encoding), read_line_batches(path, encoding)
    if not path.is_file() or path.parts[1:2] == ("dev",):  # A pipe or a descriptor is read once.
        ahead, batches = tee(ahead)
    return _parser(ahead, batches, str(path), format, warn, _is_csv(path))


def _is_csv(path: Path) -> bool:
    return ".csv" in map(str.lower, path.suffixes)


def _parser(
    ahead: Batches, batches: Batches, name: str, format: str, warn: Warn, is_csv: bool
) -> "Parser":
    if format not in (*get_args(Format), JIEBA_OR_TABLE, RECIPE_LIST, STOP_WORDS, IDF, WORD_LIST):
        raise CijieError(f"unknown dictionary format {format!r}: choose from auto, plain, jieba")
    # Imported here to keep its patterns out of the start-up time of those who read no file.
    from cijie.dictionaries.parser import Parser

    return Parser(ahead, batches, name, format, warn, is_csv)
