"""What a line of a dictionary file says, and the cells that can stand beside its word."""

import re
from typing import NamedTuple

from cijie.text.dictionary import TaggedWord

FileEntry = str | tuple[str, ...]

_TAGS = "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nx nz o p q "
_TAGS += "r rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y z zg"
KNOWN_TAGS = frozenset(_TAGS.split())
NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:[eE][-+]\d+)?")
TAG = re.compile(r"[A-Za-z][A-Za-z_]*|\w{1,3}[词詞]")


class Row(NamedTuple):
    entry: FileEntry
    """A word, or the parts of a forced split."""
    count: int | None = None  # type: ignore[assignment]
    tag: str = ""
    is_deleted: bool = False
    """In jieba's own format, the frequency 0 says that this is not a word."""


def tagged_entry(row: Row) -> FileEntry:
    return TaggedWord(row.entry, row.tag) if row.tag and isinstance(row.entry, str) else row.entry


def row_of_cells(word: str, cells: list[str]) -> Row:
    """With the first number and the first tag among `cells`, in whichever order they come."""
    number = next(filter(NUMBER.fullmatch, cells), "")
    tags = (cell for cell in cells if TAG.fullmatch(cell) and cell.lower() not in ("nan", "null"))
    return Row(word, as_count(number), next(tags, ""))


def as_count(cell: str) -> int | None:
    # pandas writes 5000.0 when some count is missing, and a spreadsheet may write 5,000 or 5E+03.
    number = float(cell.replace(",", "")) if NUMBER.fullmatch(cell) else -1.0
    return int(number) if number >= 0 and number.is_integer() else None


def is_value(cell: str) -> bool:
    return cell in KNOWN_TAGS or NUMBER.fullmatch(cell) is not None


def is_mostly(has_shape: list[bool]) -> bool:
    return 2 * sum(has_shape) > len(has_shape)
