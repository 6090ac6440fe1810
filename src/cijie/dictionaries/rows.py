"""What a line of a file of words says, and the cells that can stand beside its word."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from cijie.text.dictionary import TaggedWord

FileEntry = str | tuple[str, ...]

_TAGS = "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nx nz o p q "
_TAGS += "r rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y z zg"
JIEBA_TAGS = frozenset(_TAGS.split())
# HanLP's finer kinds of noun, such as nhd for a disease and gi for a term of computing.
SUBTAG = re.compile("n[bfhimnrst][a-z]?|g[bcgimp]")
_OTHER_TAG = re.compile(
    rf"{SUBTAG.pattern}|NN|V[VA]|JJ|NOUN|PROPN|VERB|AD[JV]|PER|LOC|ORG|TIME"
    r"|\w{0,2}(?:[名动動副介连連助代数數量叹嘆]|形容)[词詞]"
)
NUMBER = re.compile(r"[-+]?(?:\d+(?:,\d{3})*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
LABEL = re.compile(r"[A-Za-z][A-Za-z_]*|\w{1,3}[词詞]")
"""The shape of a tag, and also of a category, a translation or a note."""


class Row(NamedTuple):
    line: int
    entry: FileEntry
    """A word, or the parts of a forced split."""
    numbers: tuple[float, ...] = ()
    tag: str = ""
    label: str = ""
    """The tag, or else a cell of that shape. Training takes it as evidence."""
    is_deleted: bool = False
    """In jieba's own format, the frequency 0 says that this is not a word."""

    @property
    def count(self) -> int | None:  # type: ignore[override]
        first = self.numbers[0] if self.numbers else -1.0
        return int(first) if first >= 0 and first.is_integer() else None


def tagged_entry(row: Row) -> FileEntry:
    return TaggedWord(row.entry, row.tag) if row.tag and isinstance(row.entry, str) else row.entry


def row_of_cells(line: int, word: str, cells: list[str], has_tags: bool) -> Row:
    """With the numbers and the first tag among `cells`, in whichever order they come."""
    labels = _labels(cells)
    tag = next(filter(is_tag, labels), "") if has_tags else ""
    return Row(line, word, numbers_of(cells), tag, tag or next(iter(labels), ""))


def numbers_of(cells: Iterable[str]) -> tuple[float, ...]:
    # pandas writes 5000.0 when some count is missing, and a spreadsheet may write 5,000 or 5E+03.
    return tuple(float(cell.replace(",", "")) for cell in cells if NUMBER.fullmatch(cell))


def have_tags(rows: Iterable[list[str]]) -> bool:
    """Whether cells beside words are mostly tags. Among translations, 广告's `ad` is none."""
    return is_mostly([any(map(is_tag, labels)) for labels in map(_labels, rows) if labels])


def _labels(cells: list[str]) -> list[str]:
    return [cell for cell in cells if LABEL.fullmatch(cell) and cell.lower() not in ("nan", "null")]


def is_tag(label: str) -> bool:
    return label.lower() in JIEBA_TAGS or _OTHER_TAG.fullmatch(label) is not None


def is_value(cell: str) -> bool:
    return cell in JIEBA_TAGS or NUMBER.fullmatch(cell) is not None


def is_mostly(has_shape: list[bool]) -> bool:
    return 2 * sum(has_shape) > len(has_shape)
