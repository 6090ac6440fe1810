"""The text and the word lists that a segmenter learns from."""

import dataclasses
import zlib
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cijie.corpus import find_word_lists, read_sentences, read_words
from cijie.dictionaries.reading import RECIPE_LIST, read_rows
from cijie.errors import CijieError
from cijie.native import _core
from cijie.training.markdown import table
from cijie.training.recipe import Lists, Recipe
from cijie.training.sources import Sources, thin

Sentences = list[list[str]]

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
    test: dict[str, Sentences]
    word_lists: dict[str, set[str]]
    raw: dict[str, list[str]]
    """Unsegmented lines for a teacher to label, by file name."""
    lists: WordLists
    taught_lines: Sentences = dataclasses.field(default_factory=list)
    """Segmented lines that stand for a teacher's answers."""

    @property
    def criteria(self) -> list[str]:
        return list(self.train)

    def checksum(self) -> int:
        lists = {name: sorted(words) for name, words in self.word_lists.items()}
        checksum = 0
        outside = self.lists.general, self.lists.field, self.lists.sample
        for part in (self.train, self.dev, lists, self.raw, *outside):
            for item in part.items():
                checksum = zlib.crc32(repr(item).encode(), checksum)
        return zlib.crc32("".join(map(repr, self.taught_lines)).encode(), checksum)

    def describe(self) -> list[str]:
        rows = [["Criterion", "Train lines", "Train characters", "Dev characters", "Listed words"]]
        for name, train in self.train.items():
            sizes = (sum(map(len, chain(*lines))) for lines in (train, self.dev[name]))
            counts = len(train), *sizes, len(self.word_lists.get(name, ()))
            rows.append([name, *(f"{count:,}" for count in counts)])
        paragraphs = [table(rows)]
        for kind, lists in (("General", self.lists.general), ("Field", self.lists.field)):
            if named := [f"{name} ({len(own.words):,})" for name, own in lists.items()]:
                paragraphs.append(f"{kind} word lists, with their entries: {', '.join(named)}.")
        if raw := self.raw or self.lists.sample:
            files = f"{len(raw)} files" if len(raw) > 1 else next(iter(raw))
            size = sum(map(len, chain(*raw.values())))
            paragraphs.append(f"Raw text: {size:,} characters, in {files}.")
        return paragraphs


def read_data(recipe: Recipe, sources: Sources) -> TrainingData:
    names, encoding, limit = list(sources.corpora), sources.encoding, recipe.data.max_train_lines
    if len(names) > MAX_CRITERIA:
        raise CijieError(f"{sources.root} holds {len(names)} corpora; the limit is {MAX_CRITERIA}")
    if recipe.start.mend and len(names) > 1:
        raise CijieError(f"mend one criterion at a time: {sources.root} holds {', '.join(names)}")
    if recipe.start.model and recipe.lists.general:
        raise CijieError("a model that is adapted keeps its general lists: use lists.field")
    data = TrainingData({}, {}, {}, {}, {}, WordLists(settings=recipe.lists))
    for name in names:
        splits = sources.splits(name, read_sentences)
        data.train[name], data.dev[name] = splits["train"], splits["dev"]
        if splits["test"]:
            data.test[name] = splits["test"]
    for folder in sources.places("data.word_lists", recipe.data.word_lists):
        for name, path in find_word_lists(folder, encoding=encoding).items():
            if name in names:
                data.word_lists[name] = read_words(path, encoding=encoding)
                sources.note(path)
    for name, path in sources.files("lists.general", *recipe.lists.general).items():
        data.lists.general[name] = read_list(path, encoding, limit)
    for name, path in sources.files("lists.field", *recipe.lists.field).items():
        data.lists.field[name] = read_list(path, encoding, 0)
    has_teacher = "teacher.model" in sources.models
    if data.lists or has_teacher:
        data.lists.sample.update(sources.raw_text(limit))
    if has_teacher:
        data.raw.update(data.lists.sample)
        for path in sources.files("teacher.lines", recipe.flat()["teacher.lines"]).values():
            data.taught_lines.extend(thin(read_sentences(path), limit))
    return data


def read_list(path: Path, encoding: str, limit: int) -> WordList:
    own = WordList([], [], [])
    for row in read_rows(path, encoding=encoding, format=RECIPE_LIST):
        if isinstance(row.entry, str) and not row.is_deleted:
            own.words.append(row.entry)
            own.counts.append(row.count or 0)
            own.tags.append(row.label)
    return WordList(thin(own.words, limit), thin(own.counts, limit), thin(own.tags, limit))
