"""Read dictionary files: one entry a line, jieba's `word [freq] [tag]`, or a table."""

import csv
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from cijie.errors import CijieError
from cijie.files import read_lines
from cijie.text.dictionary import MAX_ENTRIES, MAX_ENTRY_CHARACTERS

Format = Literal["auto", "plain", "jieba"]
FileEntry = str | tuple[str, ...]

_TAGS = (
    "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nx nz o p q r "
)
_TAGS += "rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y z zg per loc org time"
_KNOWN_TAGS = frozenset(_TAGS.split())
_HEADING = re.compile(
    r"(?:words?|terms?|entry|tokens?|keywords?|freq(?:uency)?|count|weight|tag|pos|id|no\.?"
    r"|[词詞](?:[语語条條汇彙频頻性典表])?|[单單][词詞]|[关關][键鍵][词詞]|[频頻]率|[权權]重|序[号號]"
    r"|[\s,;，\"#])+",
    re.IGNORECASE,
)
_NUMBER = r"\d+(?:\.\d+)?"
_COLUMNS = re.compile(rf"(.*?\S)(?:\s+({_NUMBER}))?(?:\s+([A-Za-z][A-Za-z_]*))?")
_TABLE_ROW = re.compile(
    rf'(?:"[^"]*"|[^,;，]*[^\d,;，]\d*)\s*([,;，])\s*"?(?:{_NUMBER}|[a-z]{{1,4}})"?(?:\1.*)?'
)
_MAY_HAVE_COLUMNS = re.compile(r"[\s,;，]")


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
    lines = [line.lstrip("\ufeff").strip() for line in lines]
    heading = _drop_comments_and_heading(lines) if format != "plain" else ""
    divided = [line for line in lines if _MAY_HAVE_COLUMNS.search(line) and "=>" not in line]
    separator = _separator(divided, heading, is_csv) if format != "plain" else None
    if format == "auto" and not separator and _is_jieba(divided, len(lines) - lines.count("")):
        format = "jieba"
    doubts = []
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_ENTRY_CHARACTERS:
            raise CijieError(f"{name}, line {number}: over {MAX_ENTRY_CHARACTERS:,} characters")
        if "\0" in line:
            raise CijieError(f"{name}, line {number}: a NUL; for UTF-16, name that encoding")
        word: FileEntry = line
        frequency = None
        if not separator and not _MAY_HAVE_COLUMNS.search(line) and "=>" not in line:
            pass
        elif parts := _forced_split(line, f"{name}, line {number}"):
            word = parts
        elif separator and line:
            word, frequency = _from_table(line, separator, heading, f"{name}, line {number}")
        elif format != "plain" and line:
            word, frequency, is_doubtful = _from_columns(line, is_jieba=format == "jieba")
            if is_doubtful:
                doubts.append(f"{name}, line {number}: read {line!r} as the entry {word!r}")
        if word:
            yield word, frequency != "0"
    if doubts:
        more = f", and guessed on {len(doubts) - 1} more lines" if len(doubts) > 1 else ""
        warnings.warn(
            f"{doubts[0]}{more}. The line's end may or may not be a frequency or a tag: settle it "
            'with --dict-format plain or jieba (format="plain" or "jieba" in Python)',
            stacklevel=3,
        )


def _drop_comments_and_heading(lines: list[str]) -> str:
    """Blank them in place, so that line numbers hold, and return the heading."""
    heading, is_first = "", True
    for index, line in enumerate(lines):
        # A file of the one line 词语 means that word.
        if (
            line
            and is_first
            and len(line) < 100
            and _HEADING.fullmatch(line)
            and any(lines[index + 1 :])
        ):
            heading, lines[index] = line, ""
        elif line.startswith(("# ", "// ")):
            lines[index] = ""
            continue
        is_first &= not line
    return heading


def _separator(divided: list[str], heading: str, is_csv: bool) -> str | None:
    if heading and (marks := [mark for mark in "\t,;，" if mark in heading]):
        return marks[0]
    rows = [_TABLE_ROW.fullmatch(line) for line in divided[:1000]]
    marks = [row[1] for row in rows if row]
    if 2 * len(marks) > len(rows):
        return marks[0]
    return "," if is_csv and not any("\t" in line for line in divided) else None


def _from_table(line: str, separator: str, heading: str, place: str) -> tuple[str, str | None]:
    try:
        fields = [
            field.strip() for field in next(csv.reader([line], delimiter=separator, strict=True))
        ]
    except csv.Error as error:
        raise CijieError(f"{place}: not a row of a table ({error})") from None
    if re.match(r'"?(id|no\b|序|freq|count)', heading, re.IGNORECASE):
        return fields[min(1, len(fields) - 1)], None
    return fields[0], fields[1] if len(fields) > 1 else None


def _is_jieba(divided: list[str], n_lines: int) -> bool:
    """Whether some line surely has columns, or all seem to and not all are like iOS 17."""
    n_likely, has_chinese = 0, False
    for line in divided:
        word, frequency, tag = _columns(line)
        # Without a frequency, one letter is as likely to end a word like 维生素 c.
        is_sure = frequency or (
            _ends_in_chinese(word) and (tag in ("n", "v") or len(tag or "") > 1)
        )
        if is_sure and (tag or "").lower() in _KNOWN_TAGS:
            return True
        n_likely += frequency is not None or (_ends_in_chinese(word) and (tag or "").islower())
        has_chinese |= _ends_in_chinese(word)
    return has_chinese and n_likely == n_lines > 1


def _from_columns(line: str, *, is_jieba: bool) -> tuple[str, str | None, bool]:
    """The word, its frequency, and whether the line could as well be read another way."""
    if "\t" in line:
        first, second, *_ = map(str.strip, line.split("\t"))
        return first, second, False
    word, frequency, tag = _columns(line)
    is_chinese = _ends_in_chinese(word)
    if tag and not frequency:
        # vector search and 维生素 C are entries. In a jieba file, 云计算 brand has a tag.
        is_known = tag in _KNOWN_TAGS or (len(tag) > 1 and tag.lower() in _KNOWN_TAGS)
        if is_jieba and (is_known or (is_chinese and tag.islower())):
            return word, None, False
        return line, None, is_known and is_chinese
    if is_jieba or not frequency:
        return word, frequency, False
    return (word, frequency, True) if is_chinese else (line, None, tag is None)


def _columns(line: str) -> tuple[str, str | None, str | None]:
    match = _COLUMNS.fullmatch(line)
    return (match[1], match[2], match[3]) if match else (line, None, None)


def _ends_in_chinese(word: str) -> bool:
    return word[-1] >= "\u2e80" and word[-1].isalpha()


def _forced_split(line: str, place: str) -> tuple[str, ...] | None:
    whole, arrow, split = line.partition("=>")
    if not (whole and arrow and split):
        return None
    if "".join(split.split()) != whole.strip():
        if " => " not in line:  # x=>y is an entry like any other
            return None
        raise CijieError(
            f"{place}: the parts after => must spell the text before it: 中将 => 中 将"
        )
    return tuple(split.split())
