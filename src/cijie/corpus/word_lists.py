"""Find and read the word lists that decide which words are out of vocabulary."""

import re
from collections import defaultdict
from pathlib import Path

from cijie.corpus.folders import files_of, only_file, uncompressed_name
from cijie.errors import CijieError

_NAMED_LIST = re.compile(r"(.+?)(?:[-_.]train(?:ing)?)?[-_.]words(?:\.txt|\.utf8)?")
_BARE_LIST = re.compile(r"(?!readme|licen[cs]e)(.+)\.(?:txt|utf8)")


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
