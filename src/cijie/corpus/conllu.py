"""Read the words of a CoNLL-U file (https://universaldependencies.org/format.html)."""

import re
from collections.abc import Iterator, Sequence

from cijie.corpus.lines import LineError, TaggedSentence, quote

_ID = re.compile(r"[0-9]+(?:[-.][0-9]+)?")
_N_COLUMNS = 10
_TAG_COLUMNS, _HEAD_COLUMN = slice(3, 5), 6


def is_conllu_row(line: str) -> bool:
    """Tell a word's row from a sentence that happens to start with a number."""
    columns = _columns(line)
    return (
        len(columns) == _N_COLUMNS
        and _ID.fullmatch(columns[0]) is not None
        and (columns[_HEAD_COLUMN] in ("_", "") or columns[_HEAD_COLUMN].isdecimal())
    )


def read_conllu(lines: Sequence[str]) -> Iterator[TaggedSentence]:
    """Yield each sentence's words as they stand in the text."""
    sentence = TaggedSentence([], [])
    last_id = 0
    last_covered_id = 0
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not is_conllu_row(line):
            raise LineError(number, f"{quote(line)} is not a CoNLL-U row of {_N_COLUMNS} columns")
        row = _columns(line)
        if "." in row[0]:  # an empty node, which is not in the text
            continue
        first, _, last = row[0].partition("-")
        # Ids mark the sentences more surely than blank lines, which editors add and remove.
        if int(first) <= last_id:
            yield sentence
            sentence, last_covered_id = TaggedSentence([], []), 0
        # A multiword token gives the text; the rows that it covers give its analysis.
        if int(first) > last_covered_id:
            tag = "/".join(tag for tag in row[_TAG_COLUMNS] if tag not in ("_", ""))
            for word in row[1].split():
                sentence.words.append(word)
                sentence.tags.append(tag)
        if last:
            last_id, last_covered_id = int(first) - 1, int(last)
        else:
            last_id = int(first)
    yield sentence


def _columns(line: str) -> list[str]:
    columns = [column.strip() for column in line.split("\t")]
    return columns if len(columns) == _N_COLUMNS else line.split()
