"""A word and the counts and tags after it, told apart from entries such as iPhone 15."""

import re
from typing import NamedTuple

from cijie.dictionaries.rows import KNOWN_TAGS, NUMBER, TAG, Row, as_count, is_mostly, row_of_cells

_HANLP_TAG = re.compile(r"[A-Za-z]{1,6}\d?")
_GLUED_TAG = re.compile(r"(.+)[/_]([A-Za-z]{1,6})")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')


class Layout(NamedTuple):
    """What most lines of a file are like. It settles the lines that could be read in two ways."""

    has_columns: bool
    """云计算 5 n, which is jieba's format."""
    has_pairs: bool = False
    """云计算 n 5 v 2, which is HanLP's."""
    has_glued_tags: bool = False
    """云计算/n"""
    has_quotes: bool = False

    def read(self, line: str) -> tuple[Row, bool]:
        """The row, and whether the line could as well be read another way."""
        row, is_doubtful = self._read_tabs(line) if "\t" in line else self._read_spaces(line)
        word = str(row.entry)
        if self.has_quotes and (quoted := _QUOTED.fullmatch(word)):
            row = row._replace(entry=quoted[1].replace('""', '"').strip())
        elif self.has_glued_tags and (glued := _GLUED_TAG.fullmatch(word)):
            row = row._replace(entry=glued[1], tag=glued[2])
        return row, is_doubtful

    def _read_tabs(self, line: str) -> tuple[Row, bool]:
        first, *cells = map(str.strip, line.split("\t"))
        word, frequency, tag = _split(first)
        # A tab ends the word, unless a space and a tab were both typed as separators.
        if frequency and not tag and cells[0] in KNOWN_TAGS and self.has_columns:
            return row_of_cells(word, [frequency, *cells]), False
        return row_of_cells(first, cells), False

    def _read_spaces(self, line: str) -> tuple[Row, bool]:
        word, pairs = _split_pairs(line)
        if pairs and (self.has_pairs or _is_sure(word, "", pairs[0])):
            return Row(word, as_count(pairs[1]), pairs[0]), False
        word, frequency, tag = _split(line)
        if word == line:
            return Row(line), False
        row, is_chinese = Row(word, as_count(frequency), tag, frequency == "0"), _is_chinese(word)
        if _is_sure(word, frequency, tag) or (self.has_columns and frequency):
            return row, False
        if frequency:
            return (row, True) if is_chinese else (Row(line), not tag)
        # vector search and 维生素 C are entries. In a jieba file, 云计算 brand has a tag.
        if self.has_columns and (tag in KNOWN_TAGS or (is_chinese and tag.islower())):
            return row, False
        return Row(line), is_chinese and tag in KNOWN_TAGS


def find_layout(sample: list[str]) -> Layout:
    spaced = [line for line in sample if "\t" not in line]
    paired = [(word, pairs[0]) for word, pairs in map(_split_pairs, spaced) if pairs]
    glued = [m.groups() for line in sample if (m := _GLUED_TAG.fullmatch(line.split()[0]))]
    return Layout(
        has_columns=_has_columns([_split(line) for line in spaced]),
        has_pairs=_are_tagged(paired, len(spaced)),
        has_glued_tags=_are_tagged(glued, len(sample)),
        has_quotes=True,
    )


def is_surely_jieba(sample: list[str]) -> bool:
    """Whatever commas its words hold, as 1,3-丁二烯 does."""
    return is_mostly(["\t" not in line and _is_sure(*_split(line)) for line in sample])


def _has_columns(split: list[tuple[str, str, str]]) -> bool:
    """Whether most lines seem to have columns, and not all of them could be like iOS 17."""
    likely = [
        word
        for word, frequency, tag in split
        if frequency
        or tag in KNOWN_TAGS
        or (_is_chinese(word) and tag.islower())
        or _is_sure(word, frequency, tag)
    ]
    if len(likely) == len(split) > 1 and any(map(_is_chinese, likely)):
        return True
    return 2 * len(likely) >= len(split) and any(_is_sure(*columns) for columns in split)


def _are_tagged(found: list[tuple[str, ...]] | list[tuple[str, str]], n_lines: int) -> bool:
    """Whether most lines have a word and a tag, and not all of them could be like 公里/h."""
    is_sure = (_is_sure(word, "", tag) or _is_subtag(word, tag) for word, tag in found)
    return 2 * len(found) > n_lines and any(is_sure)


def _split(line: str) -> tuple[str, str, str]:
    """The word, and the frequency and tag that the line may end in."""
    word, frequency, tag = line, "", ""
    *rest, last = word.rsplit(None, 1) or [""]
    if rest and (last in KNOWN_TAGS or TAG.fullmatch(last)):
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
    is_plain_tag = tag in ("n", "v") or (len(tag) > 1 and tag in KNOWN_TAGS)
    if not _is_chinese(word):
        return bool(frequency) and is_plain_tag
    if frequency and (tag in KNOWN_TAGS or tag.endswith(("词", "詞"))):
        return True
    return is_plain_tag or (len(tag) > 1 and tag.lower() in KNOWN_TAGS)


def _is_subtag(word: str, tag: str) -> bool:
    """HanLP's finer kinds of noun, such as nhd for a disease and gi for a term of computing."""
    return _is_chinese(word) and re.fullmatch("n[bfhimnrst][a-z]?|g[bcgimp]", tag) is not None


def _is_chinese(word: str) -> bool:
    last = word.rstrip('"')[-1:]
    return last >= "\u2e80" and last.isalpha()
