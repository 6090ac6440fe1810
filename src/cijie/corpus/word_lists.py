"""Find and read the word lists that decide which words are out of vocabulary."""

import re
from collections import defaultdict
from pathlib import Path

from cijie.corpus.folders import files_of, only_file, uncompressed_name
from cijie.corpus.lines import quote
from cijie.errors import CijieError
from cijie.files import read_lines

_NAMED_LIST = re.compile(r"(.+?)(?:[-_.]train(?:ing)?)?[-_.]words(?:\.txt|\.utf8)?")
_BARE_LIST = re.compile(r"(?!readme|licen[cs]e)(.+)\.(?:txt|utf8)")
_FIELD_SEPARATOR = re.compile(r"[\s,;]")


def read_words(path: str | Path, *, encoding: str = "utf-8") -> set[str]:
    """Read a list of one word a line. Blank lines are skipped."""
    lines = (line.lstrip("\ufeff").strip() for line in read_lines(Path(path), encoding))
    entries = [(number, line) for number, line in enumerate(lines, 1) if line]
    if not entries:
        raise CijieError(f"{path}: the word list is empty")
    # Official lists hold a few entries such as 1,000 and Phang Nga; a table or a corpus, many.
    divided = [(number, line) for number, line in entries if _FIELD_SEPARATOR.search(line[1:])]
    if 2 * len(divided) >= len(entries):
        number, line = divided[0]
        raise CijieError(f"{path}, line {number}: expected one word a line, not {quote(line)}")
    return {line for _, line in entries}


def find_word_lists(path: str | Path, *, encoding: str = "utf-8") -> dict[str, Path]:
    """Map criteria to the word lists in a folder: pku.txt, or pku_training_words.utf8.

    Where the bakeoff has a list in two encodings, `encoding` chooses between them.
    """
    files = files_of(Path(path))
    # Beside files that are named as word lists, other text files are corpora.
    for pattern in (_NAMED_LIST, _BARE_LIST):
        found = defaultdict(list)
        for file in files:
            if match := pattern.fullmatch(uncompressed_name(file)):
                found[match[1]].append(file)
        if found:
            return {
                name: only_file(found[name], f"the word list of {name}", encoding)
                for name in sorted(found)
            }
    raise CijieError(
        f"{path}: no word lists found; expected names such as pku.txt or pku_training_words.utf8"
    )
