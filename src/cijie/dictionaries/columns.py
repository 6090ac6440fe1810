"""A word and the counts and tags after it, told apart from entries such as iPhone 15."""

import re
from typing import NamedTuple

from cijie.dictionaries import rows
from cijie.dictionaries.mistakes import HAN
from cijie.dictionaries.rows import JIEBA_TAGS, LABEL, NUMBER, SUBTAG, Row, is_mostly, is_tag

COLUMN = "may or may not end in a count or a tag"
MAX_CELLS = 4
"""A line of stop words with more is a list, and not a word with a count, a tag and a note."""
_BETWEEN_WORDS = re.compile(rf"[\t、，；｜;|]|,(?!\d{{3}}\b)|(?<=\D),|(?<={HAN})\s+(?={HAN})")
_HANLP_TAG = re.compile(r"[A-Za-z]{1,6}\d?")
_GLUED_TAG = re.compile(r"(.+)[/_]([A-Za-z]{1,6})")
_NO_UNIT = re.compile(rf"{SUBTAG.pattern}|[ru]")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')


class Layout(NamedTuple):
    """What most lines of a file are like. It settles the lines that could be read in two ways."""

    has_columns: bool
    """云计算 5 n, which is jieba's format."""
    has_pairs: bool = False
    """云计算 n 5 v 2, which is HanLP's."""
    has_glued_tags: bool = False
    """云计算/n"""
    has_tags: bool = False
    """What follows a tab is a tag, if it is a known one."""
    is_jiebas: bool = False
    """The user has said so, and so any label is a tag."""

    def read(self, number: int, line: str) -> tuple[Row, str]:
        """The row, and how else the line could be read."""
        row, doubt = (self._read_tabs if "\t" in line else self._read_spaces)(number, line)
        word = str(row.entry)
        if not self.is_jiebas and (quoted := _QUOTED.fullmatch(word)):
            row = row._replace(entry=quoted[1].replace('""', '"').strip())
        elif self.has_glued_tags and (glued := _GLUED_TAG.fullmatch(word)):
            row = row._replace(entry=glued[1], tag=glued[2], label=glued[2])
        return row, doubt

    def _read_tabs(self, number: int, line: str) -> tuple[Row, str]:
        first, *cells = map(str.strip, line.split("\t"))
        word, frequency, tag = _split(first)
        # A tab ends the word, unless a space and a tab were both typed as separators.
        if frequency and not tag and cells[0] in JIEBA_TAGS and self.has_columns:
            first, cells = word, [frequency, *cells]
        return rows.row_of_cells(number, first, cells, self.has_tags), ""

    def _read_spaces(self, number: int, line: str) -> tuple[Row, str]:
        word, pairs = _split_pairs(line)
        if pairs and (self.has_pairs or _is_sure(word, "", pairs[0])):
            return Row(number, word, rows.numbers_of(pairs), pairs[0], pairs[0]), ""
        word, frequency, label = _split(line)
        # Behind a frequency, a tag may be the user's own. But Amoxicillin and 新词 are notes.
        is_own = bool(frequency) and label.isascii() and not label.istitle()
        tag = label if self.is_jiebas or is_own or is_tag(label) else ""
        row = Row(number, word, rows.numbers_of([frequency]), tag, label, frequency == "0")
        whole, is_chinese = Row(number, line), _is_chinese(word)
        if word == line or _is_sure(word, frequency, label) or (self.has_columns and frequency):
            return row, ""
        if frequency:
            return (row, COLUMN) if is_chinese else (whole, "" if label else COLUMN)
        # vector search and 维生素 C are entries. Among columns, 云计算 brand is not.
        if self.has_columns and (label in JIEBA_TAGS or (is_chinese and label.islower())):
            return row, "" if tag else "ends in a note, or in a tag that needs a count before it"
        return whole, COLUMN if is_chinese and label in JIEBA_TAGS else ""


def find_layout(sample: list[str], *, is_jiebas: bool) -> Layout:
    spaced = [line for line in sample if "\t" not in line]
    paired = [(word, pairs[0]) for word, pairs in map(_split_pairs, spaced) if pairs]
    glued = [(m[1], m[2]) for line in sample if (m := _GLUED_TAG.fullmatch(line.split()[0]))]
    return Layout(
        has_columns=is_jiebas or _has_columns([_split(line) for line in spaced]),
        has_pairs=_are_tagged(paired, len(spaced)),
        has_glued_tags=not is_jiebas and _are_tagged(glued, len(sample)),
        has_tags=rows.have_tags([*map(str.strip, line.split("\t")[1:])] for line in sample),
        is_jiebas=is_jiebas,
    )


def is_surely_jieba(sample: list[str]) -> bool:
    """Whatever commas its words hold, as 1,3-丁二烯 does."""
    return is_mostly(["\t" not in line and _is_sure(*_split(line)) for line in sample])


def several_words(line: str) -> list[str]:
    """The line's cells, or only the first if a count or a tag comes next."""
    cells = line.split() if re.fullmatch(rf"[a-z']+(?: [a-z']+){{{MAX_CELLS},}}", line) else [line]
    cells = [part.strip() for cell in cells for part in _BETWEEN_WORDS.split(cell)]
    words = [cell for cell in cells if any(map(str.isalnum, cell))] or [line]
    values = words[1:2] if len(words) <= MAX_CELLS else words[1:]
    return words[:1] if all(map(rows.is_value, values)) else words


def _has_columns(split: list[tuple[str, str, str]]) -> bool:
    """Whether most lines seem to have columns, and not all of them could be like iOS 17."""
    likely = [
        word
        for word, frequency, tag in split
        if frequency
        or tag in JIEBA_TAGS
        or (_is_chinese(word) and tag.islower())
        or _is_sure(word, frequency, tag)
    ]
    if len(likely) == len(split) > 1 and any(map(_is_chinese, likely)):
        return True
    return 2 * len(likely) >= len(split) and any(_is_sure(*columns) for columns in split)


def _are_tagged(found: list[tuple[str, str]], n_lines: int) -> bool:
    """Whether most lines have a word and a tag, and not all of them could be like 公里/h."""
    is_sure = (_is_sure(w, "", t) or (_is_chinese(w) and _NO_UNIT.fullmatch(t)) for w, t in found)
    return 2 * len(found) > n_lines and any(is_sure)


def _split(line: str) -> tuple[str, str, str]:
    """The word, and the frequency and tag that the line may end in."""
    word, frequency, tag = line, "", ""
    *rest, last = word.rsplit(None, 1) or [""]
    if rest and LABEL.fullmatch(last):
        word, tag = rest[0], last
        *rest, last = word.rsplit(None, 1)
    if rest and NUMBER.fullmatch(last):
        word, frequency = rest[0], last
    return word, frequency, tag


def _split_pairs(line: str) -> tuple[str, list[str]]:
    """The word, and the tags and counts that the line may end in, in turn."""
    cells = line.split()
    at = len(cells)
    while at > 2 and cells[at - 1].isdecimal() and _HANLP_TAG.fullmatch(cells[at - 2]):
        at -= 2
    return line.rsplit(None, len(cells) - at)[0], cells[at:]


def _is_sure(word: str, frequency: str, tag: str) -> bool:
    # One letter is as likely to end an entry, such as 维生素 c or iPhone 6 s.
    is_plain_tag = tag in ("n", "v") or (len(tag) > 1 and tag in JIEBA_TAGS)
    if not _is_chinese(word):
        return bool(frequency) and is_plain_tag
    if frequency and (tag in JIEBA_TAGS or tag.endswith(("词", "詞"))):
        return True
    return is_plain_tag or (len(tag) > 1 and tag.lower() in JIEBA_TAGS)


def _is_chinese(word: str) -> bool:
    last = word.rstrip('"')[-1:]
    return last >= "\u2e80" and last.isalpha()
