"""Read a tagged corpus with its tags: word/TAG, word_TAG or CoNLL-U."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cijie.corpus.conllu import conllu_rows
from cijie.corpus.detection import TAG_SEPARATORS, detect_format
from cijie.corpus.lines import LineError
from cijie.corpus.tagged import tagged_words
from cijie.errors import CijieError
from cijie.files import read_lines

NO_TAG = ""
_UPOS_COLUMN, _XPOS_COLUMN = 3, 4


class TaggedSentence(NamedTuple):
    words: list[str]
    tags: list[str]
    """From CoNLL-U, UPOS/XPOS or the one of them that the row has."""


def read_tagged_sentences(
    path: Path, *, encoding: str = "utf-8", format: str = "auto"
) -> list[TaggedSentence]:
    lines = [line.lstrip("\ufeff") for line in read_lines(path, encoding)]
    try:
        format = detect_format(lines) if format == "auto" else format
        if format == "conllu":
            found = _from_conllu(lines)
        elif format in TAG_SEPARATORS:
            found = tagged_words(lines, TAG_SEPARATORS[format])
        else:
            found = iter(())
        sentences = [
            TaggedSentence(list(map(sys.intern, words)), list(map(sys.intern, tags)))
            for words, tags in found
            if words
        ]
    except LineError as error:
        raise CijieError(f"{path}, {error}") from None
    if not any(any(sentence.tags) for sentence in sentences):
        raise CijieError(f"{path}: no tags; a tagger learns from word/TAG, word_TAG or CoNLL-U")
    return sentences


def _from_conllu(lines: Sequence[str]) -> Iterator[tuple[list[str], list[str]]]:
    for rows in conllu_rows(lines):
        pairs = [(word, _label(row)) for row in rows for word in row[1].split()]
        yield [word for word, _ in pairs], [label for _, label in pairs]


def _label(row: list[str]) -> str:
    return "/".join(tag for tag in (row[_UPOS_COLUMN], row[_XPOS_COLUMN]) if tag not in ("_", ""))
