"""Everything that a run reads from disk, other than models."""

import dataclasses
import os
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cijie.corpus import find_word_lists, read_words
from cijie.corpus.folders import visible_entries
from cijie.dictionaries.reading import read_rows
from cijie.errors import CijieError
from cijie.files import read_lines
from cijie.native import _core
from cijie.training.named_corpus import OWN_FOLDER, AnyCorpus, all_train_lines, learned_files
from cijie.training.recipe import Lists, Recipe, WindowRecipe

Sentences = list[list[str]]
Line = TypeVar("Line")

MAX_CRITERIA = _core.MAX_CRITERIA


class WordList(NamedTuple):
    words: list[str]
    counts: list[float]
    tags: list[str]


@dataclass(frozen=True)
class WordLists:
    """Outside lists, which belong to no criterion, by file name."""

    general: dict[str, WordList] = dataclasses.field(default_factory=dict)
    field: dict[str, WordList] = dataclasses.field(default_factory=dict)
    sample: dict[str, list[str]] = dataclasses.field(default_factory=dict)
    """Unsegmented lines that show which words are in use."""
    settings: Lists = dataclasses.field(default_factory=Lists)

    def __bool__(self) -> bool:
        return bool(self.general or self.field)

    def sample_symbols(self) -> NDArray[np.uint32]:
        text = "\n".join(chain.from_iterable(self.sample.values()))
        return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


@dataclass(frozen=True)
class TrainingData:
    train: dict[str, Sentences]
    dev: dict[str, Sentences]
    word_lists: dict[str, set[str]]
    raw: dict[str, list[str]]
    """Unsegmented lines for a teacher to label, by file name."""
    lists: WordLists
    files: list[str]
    """All that was read, by its path from the corpora's folder."""
    notes: list[str]
    """What the recipe names but the run must do without."""

    @property
    def criteria(self) -> list[str]:
        return list(self.train)

    def checksum(self) -> int:
        """Changes whenever the data does, so that a run never resumes on other data."""
        lists = {name: sorted(words) for name, words in self.word_lists.items()}
        checksum = 0
        outside = self.lists.general, self.lists.field, self.lists.sample
        for part in (self.train, self.dev, lists, self.raw, *outside):
            for item in part.items():
                checksum = zlib.crc32(repr(item).encode(), checksum)
        return checksum


def read_data(
    corpora: Mapping[str, AnyCorpus], root: Path, recipe: Recipe, encoding: str
) -> TrainingData:
    """Read the corpora, and the word lists and raw text that the recipe places beside `root`."""
    if len(corpora) > MAX_CRITERIA:
        raise CijieError(f"{root} holds {len(corpora)} corpora; the limit is {MAX_CRITERIA}")
    if recipe.start.model and recipe.lists.general:
        raise CijieError("a model that is adapted keeps its general lists: use lists.field")
    settings, limit = recipe.data, recipe.data.max_train_lines
    if recipe.start.mend:
        if len(corpora) > 1:
            raise CijieError(f"mend one criterion at a time: {root} holds {', '.join(corpora)}")
        train = dev = {name: thin(all_train_lines(c), limit) for name, c in corpora.items()}
    else:
        train = {name: thin(c.read("train"), limit) for name, c in corpora.items()}
        dev = {name: thin(c.read("dev"), settings.max_dev_lines) for name, c in corpora.items()}
    data = TrainingData(train, dev, {}, {}, WordLists(settings=recipe.lists), [], [])

    def record(path: Path) -> str:
        folder = OWN_FOLDER if path.is_relative_to(OWN_FOLDER) else beside(root, "")
        parts = Path(os.path.relpath(path, folder)).parts
        data.files.append("/".join(part for part in parts if part != os.pardir))
        return data.files[-1]

    def locate(setting: str, *named: str) -> list[Path]:
        missing = [name for name in named if name and not beside(root, name).exists()]
        if missing:
            shown = missing[0] if len(missing) == 1 else missing
            data.notes.append(f"{setting} = {shown!r} was not found: training without it.")
        return [beside(root, name) for name in named if name and name not in missing]

    def files(places: Iterable[Path]) -> Iterator[tuple[str, Path]]:
        return ((record(path), path) for place in places for path in files_at(place))

    def read_raw(path: Path) -> list[str]:
        return thin([line for line in read_lines(path, encoding) if line.strip()], limit)

    for path in chain.from_iterable(map(learned_files, corpora.values())):
        record(path)
    for folder in locate("data.word_lists", settings.word_lists):
        for name, path in find_word_lists(folder, encoding=encoding).items():
            if name in corpora:
                data.word_lists[name] = read_words(path, encoding=encoding)
                record(path)
    for name, path in files(locate("lists.general", *recipe.lists.general)):
        data.lists.general[name] = _read_list(path, encoding, limit)
    for name, path in files(beside(root, named) for named in recipe.lists.field):
        data.lists.field[name] = _read_list(path, encoding, 0)
    teacher = recipe.teacher if isinstance(recipe, WindowRecipe) else None
    if data.lists or (teacher and teacher.model):
        for name, path in files(locate("data.raw_text", *settings.raw_text)):
            data.lists.sample[name] = read_raw(path)
    if teacher and teacher.model:
        data.raw.update(data.lists.sample)
        for _, path in files(locate("teacher.raw_text", teacher.raw_text)):
            data.raw[path.name] = read_raw(path)
    return data


def beside(root: Path, relative: str) -> Path:
    """A recipe's path: relative to the corpora's folder, or to the folder of a lone file."""
    return (root.parent if root.is_file() else root) / os.path.expanduser(relative)


def files_at(place: Path) -> list[Path]:
    return (
        [path for path in visible_entries(place) if path.is_file()] if place.is_dir() else [place]
    )


def _read_list(path: Path, encoding: str, limit: int) -> WordList:
    own = WordList([], [], [])
    for row in read_rows(path, encoding=encoding):
        if isinstance(row.entry, str) and not row.is_deleted:
            own.words.append(row.entry)
            own.counts.append(row.count or 0)
            own.tags.append(row.label)
    return WordList(thin(own.words, limit), thin(own.counts, limit), thin(own.tags, limit))


def thin(lines: list[Line], limit: int) -> list[Line]:
    """At most `limit` evenly spaced lines, or all of them if it is 0."""
    if not limit or len(lines) <= limit:
        return lines
    return [lines[i * len(lines) // limit] for i in range(limit)]


def n_characters(sentences: Sentences) -> int:
    return sum(len("".join(sentence)) for sentence in sentences)
