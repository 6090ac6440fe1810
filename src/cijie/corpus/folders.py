"""Look through a folder for corpora's files, and for the word lists of OOV scores."""

import codecs
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cijie.errors import CijieError
from cijie.files import COMPRESSED_SUFFIXES

# These divide files by purpose, as the SIGHAN bakeoff does, so they are not criteria.
PURPOSE_FOLDERS = frozenset({"training", "testing", "gold", "train", "dev", "test"})
_NAMED_LIST = re.compile(r"(.+?)(?:[-_.]train(?:ing)?)?[-_.]words(?:\.txt|\.utf8)?")
_BARE_LIST = re.compile(r"(?!readme|licen[cs]e)(.+)\.(?:txt|utf8)")


def visible_entries(folder: Path) -> list[Path]:
    """List a folder in order, without what editors and archivers leave in it."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__", "~")))


def files_of(folder: Path) -> list[Path]:
    """List the files of a folder and of its purpose folders."""
    files = []
    for entry in visible_entries(folder):
        if not entry.is_dir():
            files.append(entry)
        elif entry.name.lower() in PURPOSE_FOLDERS:
            files += [path for path in visible_entries(entry) if not path.is_dir()]
    return files


def uncompressed_name(path: Path) -> str:
    """Return the file's name in lower case, without a compression's suffix."""
    return (path.stem if path.suffix.lower() in COMPRESSED_SUFFIXES else path.name).lower()


def only_file(candidates: Sequence[Path], purpose: str, encoding: str) -> Path:
    """Return the one file that serves `purpose`, refusing to choose among several."""
    # The bakeoff ships each file twice: as .utf8, and as .txt in GBK or Big5.
    names = {uncompressed_name(path): path for path in candidates}
    stem = Path(min(names)).stem
    if len(candidates) == 2 and set(names) == {f"{stem}.txt", f"{stem}.utf8"}:
        with suppress(LookupError):
            if not codecs.lookup(encoding).name.startswith("utf-8"):
                return names[f"{stem}.txt"]
        return names[f"{stem}.utf8"]
    if len(candidates) > 1:
        raise CijieError(f"{candidates[0]} and {candidates[1]} could both be {purpose}; keep one")
    return candidates[0]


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
