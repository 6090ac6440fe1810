"""The user's stop words and inverse document frequencies, from files or as Python values."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from cijie.errors import CijieError
from cijie.files import read_lines

StopWords = Iterable[str] | os.PathLike[str]
Idf = Mapping[str, float] | str | os.PathLike[str]

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_IDF_LINE = re.compile(rf'"?(.*?[^\s,;"]|.)"?(?:\s+|\s*[,;，]\s*)"?({_NUMBER})"?')
_MAX_LINE_CHARACTERS = 1000
_COMMAS = re.compile("[,，、]")


def read_stop_words(path: str | os.PathLike[str], encoding: str = "utf-8") -> list[str]:
    """One a line, or several between tabs or commas."""
    words = []
    for line in read_lines(Path(path), encoding):
        for cell in line.lstrip("\ufeff").split("\t"):
            # A comma can be a stop word itself.
            parts = _COMMAS.split(cell) if len(cell.strip()) > 1 else [cell]
            words += [re.sub('^"(.+)"$', r"\1", part.strip()) for part in parts]
    return list(filter(None, words))


def read_idf(path: str | os.PathLike[str], encoding: str = "utf-8") -> dict[str, float]:
    """A word and a number on each line, as in jieba's idf.txt. The first line may be a heading."""
    idf: dict[str, float] = {}
    may_be_heading = True
    for number, line in enumerate(read_lines(Path(path), encoding), 1):
        # A spreadsheet writes its empty cells too.
        if not (line := line.lstrip("\ufeff").strip().rstrip(",; \t")):
            continue
        found = _IDF_LINE.fullmatch(line) if len(line) <= _MAX_LINE_CHARACTERS else None
        has_more = found and re.search(rf"\t|[\s,;]{_NUMBER}$", found[1])
        if found and not has_more and math.isfinite(float(found[2])):
            idf[found[1]] = float(found[2])
        elif not line.startswith("#") and (found or not may_be_heading):
            cause = f"expected a word and its idf, as in `模型 7.5`, not {line[:40]!r}"
            raise CijieError(f"{os.fspath(path)}, line {number}: {cause}")
        may_be_heading &= line.startswith("#")
    if not idf:
        raise CijieError(f"{os.fspath(path)}: no line has a word and its idf, as in `模型 7.5`")
    return idf


def as_stop_words(given: StopWords) -> list[str]:
    if isinstance(given, os.PathLike):
        return read_stop_words(given)
    if isinstance(given, str):
        raise TypeError("expected several stop words, or a pathlib.Path to a file, not one str")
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
