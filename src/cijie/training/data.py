"""Everything that a run reads from disk, other than models."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from cijie.corpus import Corpus, find_word_lists, read_words
from cijie.errors import CijieError
from cijie.files import read_lines
from cijie.training.recipe import Recipe, WindowRecipe

Sentences = list[list[str]]
Line = TypeVar("Line")

MAX_CRITERIA = 64


@dataclass(frozen=True)
class TrainingData:
    train: dict[str, Sentences]
    dev: dict[str, Sentences]
    word_lists: dict[str, set[str]]
    raw: dict[str, list[str]]
    """Unsegmented lines for a teacher to label, by file name."""
    notes: list[str]
    """What the recipe names but the run must do without."""

    @property
    def criteria(self) -> list[str]:
        return list(self.train)

    def checksum(self) -> int:
        """Changes whenever the data does, so that a run never resumes on other data."""
        lists = {name: sorted(words) for name, words in self.word_lists.items()}
        checksum = 0
        for part in (self.train, self.dev, lists, self.raw):
            for item in part.items():
                checksum = zlib.crc32(repr(item).encode(), checksum)
        return checksum


def read_data(
    corpora: dict[str, Corpus], root: Path, recipe: Recipe, encoding: str
) -> TrainingData:
    """Read the corpora, and the word lists and raw text that the recipe places beside `root`."""
    if len(corpora) > MAX_CRITERIA:
        raise CijieError(f"{root} holds {len(corpora)} corpora; the limit is {MAX_CRITERIA}")
    settings = recipe.data
    train = {name: thin(c.read("train"), settings.max_train_lines) for name, c in corpora.items()}
    dev = {name: thin(c.read("dev"), settings.max_dev_lines) for name, c in corpora.items()}
    data = TrainingData(train, dev, {}, {}, [])

    def locate(setting: str, relative: str) -> Path | None:
        if relative and not (root / relative).exists():
            data.notes.append(f"{setting} = {relative!r} was not found: training without it.")
            return None
        return root / relative if relative else None

    if folder := locate("data.word_lists", settings.word_lists):
        for name, path in find_word_lists(folder, encoding=encoding).items():
            if name in corpora:
                data.word_lists[name] = read_words(path, encoding=encoding)
    teacher = recipe.teacher if isinstance(recipe, WindowRecipe) else None
    if teacher and teacher.model and (raw := locate("teacher.raw_text", teacher.raw_text)):
        for path in sorted(raw.iterdir()) if raw.is_dir() else [raw]:
            if path.is_file() and not path.name.startswith("."):
                lines = [line for line in read_lines(path, encoding) if line.strip()]
                data.raw[path.name] = thin(lines, settings.max_train_lines)
    return data


def thin(lines: list[Line], limit: int) -> list[Line]:
    """At most `limit` evenly spaced lines, or all of them if it is 0."""
    if not limit or len(lines) <= limit:
        return lines
    return [lines[i * len(lines) // limit] for i in range(limit)]


def n_characters(sentences: Sentences) -> int:
    return sum(len("".join(sentence)) for sentence in sentences)
