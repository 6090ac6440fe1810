"""Find each criterion's train, dev and test files in a folder."""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from cijie.corpus.folders import (
    PURPOSE_FOLDERS,
    files_of,
    only_file,
    uncompressed_name,
    visible_entries,
)
from cijie.corpus.reading import read_sentences
from cijie.errors import CijieError

Split = Literal["train", "dev", "test"]

_Line = TypeVar("_Line")
_MAX_HELD_OUT_SENTENCES = 2000
_SPLIT_NAMES: dict[str, Split] = {
    "train": "train",
    "training": "train",
    "dev": "dev",
    "development": "dev",
    "val": "dev",
    "valid": "dev",
    "validation": "dev",
    "test": "test",
    "testing": "test",
}
_SPLIT = "|".join(_SPLIT_NAMES)
_FILE_NAME = re.compile(
    rf"(?:(?P<prefix>.+?)[-_. ])??(?P<split>{_SPLIT})(?P<gold>[-_. ]gold)?"
    r"(?:\.(?:txt|utf8|seg|pos|tsv|conllu?|char|bmes|bio|bioes|jsonl))*"
)
_MENTIONS_SPLIT = re.compile(rf"(?<![a-z])(?:{_SPLIT})(?![a-z])(?!.*\.(?:py|sh|md|log)$)")
# The bakeoff's test input and word lists, and the raw text beside a treebank.
_NOT_SEGMENTED = re.compile(
    r"(?:as|cityu|msr|pku)_test(?:ing)?\.(?:utf8|txt)|.*[-_.]words(?:\.\w+)?|.*-ud-\w+\.txt"
)
_EXPECTED_NAMES = (
    "train.txt, dev.txt and test.txt, pku_training.utf8 and pku_test_gold.utf8, "
    "or zh_gsd-ud-train.conllu"
)


@dataclass(frozen=True)
class Corpus:
    """The segmented files of one criterion."""

    name: str
    files: Mapping[Split, Path]
    encoding: str = "utf-8"
    format: str = "auto"

    def has(self, split: Split) -> bool:
        """Tell whether `read` can give this split. A train file can give a dev split."""
        return split in self.files or (split == "dev" and "train" in self.files)

    def read(self, split: Split) -> list[list[str]]:
        """Return the split's sentences as lists of words.

        Without a dev file, the last tenth of train (2,000 sentences at most) is dev instead.
        """
        if not self.has(split):
            found = ", ".join(map(str, self.files.values()))
            raise CijieError(f"the corpus {self.name} has no {split} file, only {found}")
        if split == "test" or "dev" in self.files:
            return self._read_file(split)
        train, dev = hold_out_dev(self._read_file("train"), self.files["train"])
        return dev if split == "dev" else train

    def _read_file(self, split: Split) -> list[list[str]]:
        sentences = read_sentences(self.files[split], encoding=self.encoding, format=self.format)
        if not sentences:
            raise CijieError(f"{self.files[split]}: the file holds no sentences")
        return sentences


def hold_out_dev(lines: list[_Line], path: Path) -> tuple[list[_Line], list[_Line]]:
    """Train and dev, for a corpus without a dev file."""
    # The end rather than a scatter, so that dev has documents and words of its own.
    n_held_out = min(max(len(lines) // 10, 1), _MAX_HELD_OUT_SENTENCES)
    if n_held_out == len(lines):
        raise CijieError(f"{path}: one sentence cannot be both train and dev")
    return lines[:-n_held_out], lines[-n_held_out:]


class _File(NamedTuple):
    path: Path
    prefix: str | None
    split: Split
    is_gold: bool


def find_corpora(
    root: str | Path,
    *,
    encoding: str = "utf-8",
    format: str = "auto",
    lone_file_is: Split = "train",
) -> dict[str, Corpus]:
    """Map criteria, in lower case and sorted, to the corpora in `root` and its sub-folders.

    A single file is a corpus too, named after the file, or after its folder if it is train.txt.
    """
    root = Path(root)
    if root.is_file():
        name = uncompressed_name(root).partition(".")[0] or "own"
        if match := _FILE_NAME.fullmatch(name):
            name = match["prefix"] or root.absolute().parent.name.lower()
        return {name: Corpus(name, {lone_file_is: root}, encoding, format)}
    if not root.is_dir():
        problem = "not a file or a folder" if root.exists() else "no such folder or file"
        raise CijieError(f"{root}: {problem}; expected a folder with one sub-folder per criterion")
    found: dict[str, dict[Split, list[_File]]] = defaultdict(lambda: defaultdict(list))
    for name, file in _named_files(root):
        found[name][file.split].append(file)
    if not found:
        raise CijieError(f"{root}: no corpus found; expected files named like {_EXPECTED_NAMES}")
    corpora = {}
    for name in sorted(found):
        paths = {}
        for split, files in found[name].items():
            gold = [file.path for file in files if file.is_gold]
            candidates = gold or [file.path for file in files]
            paths[split] = only_file(candidates, f"the {split} file of {name}", encoding)
        corpora[name] = Corpus(name, paths, encoding, format)
    return corpora


def _named_files(root: Path) -> Iterator[tuple[str, _File]]:
    sub_folders = [
        entry
        for entry in visible_entries(root)
        if entry.is_dir() and entry.name.lower() not in PURPOSE_FOLDERS
    ]
    for folder in [root, *sub_folders]:
        files = _corpus_files(folder)
        prefixes = {file.prefix for file in files if file.prefix}
        name = Path(os.path.abspath(folder)).name.lower()
        if len(prefixes) == 1 and (folder == root or name.startswith("ud_chinese")):
            name = min(prefixes)
        for file in files:
            yield (file.prefix or name) if len(prefixes) > 1 else name, file


def _corpus_files(folder: Path) -> list[_File]:
    files = []
    misnamed = []
    names = {path: uncompressed_name(path) for path in files_of(folder)}
    # Beside a corpus, train.json or train.csv is something else.
    if not any(map(_FILE_NAME.fullmatch, names.values())):
        names = {path: re.sub(r"\.(json|csv)$", "", name) for path, name in names.items()}
    for path, name in names.items():
        if _NOT_SEGMENTED.fullmatch(name):
            continue
        if match := _FILE_NAME.fullmatch(name):
            prefix = "ud" if "-ud-" in name else match["prefix"]
            files.append(_File(path, prefix, _SPLIT_NAMES[match["split"]], bool(match["gold"])))
        elif _MENTIONS_SPLIT.search(name):
            misnamed.append(path)
    # Passing over such a folder would drop a criterion without a word.
    if misnamed and not files:
        raise CijieError(f"{misnamed[0]}: not a known name; name files like {_EXPECTED_NAMES}")
    for path in misnamed:
        warnings.warn(f"skipping {path}: not a known name for a split", stacklevel=1)
    return files
