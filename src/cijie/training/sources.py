"""Every file and model that a run reads passes through here, so the record of inputs is true."""

import os
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TypeVar

from cijie.corpus import Split, find_corpora
from cijie.corpus.folders import visible_entries
from cijie.corpus.layout import hold_out_dev
from cijie.errors import CijieError
from cijie.files import read_lines
from cijie.models.store import find_model, read_config
from cijie.training.provenance import model_inputs, models_read, pretrained_inputs
from cijie.training.recipe import Recipe

Line = TypeVar("Line")
CorpusPaths = dict[Split, list[Path]]

_SPLITS: tuple[Split, ...] = "train", "dev", "test"
OWN_PREFIX, OWN_FOLDER = "cijie:", Path(__file__).parent
# Bundled recipes name these, and must work on corpora that come without them.
_OPTIONAL = "data.word_lists", "data.raw_text", "lists.general"


class Sources:
    def __init__(
        self,
        root: Path,
        recipe: Recipe,
        encoding: str = "utf-8",
        corpus_format: str = "auto",
        criterion: str | None = None,
    ) -> None:
        self.root, self.encoding, self._format = root, encoding, corpus_format
        self._recipe, self._criterion = recipe, criterion
        self.inputs = pretrained_inputs(recipe)
        self.checksums: list[int] = []
        self.notes: list[str] = []
        """What the recipe names but the run must do without."""
        self.models = {
            setting: self.note_model(find_model(model))
            for setting, model in models_read(recipe).items()
        }
        """The checksum of each segmenter that the run learns from, by its setting."""

    @cached_property
    def corpora(self) -> dict[str, CorpusPaths]:
        """Those that the recipe names, or else those that the layout of `root` gives."""
        found: dict[str, CorpusPaths] = {}
        for name, files in self._recipe.corpora.items():
            found[name.lower()] = {
                split: [path for file in named for path in self._corpus_files(file, name)]
                for split, named in zip(_SPLITS, (files.train, files.dev, files.test), strict=True)
            }
        for name, corpus in (
            {} if found else find_corpora(self.root, encoding=self.encoding)
        ).items():
            found[name] = {split: [path] for split, path in corpus.files.items()}
        if self._criterion is None:
            return found
        if len(found) > 1 or not self._criterion.strip():
            held = ", ".join(found)
            raise CijieError(f"--criterion names one corpus, and {self.root} holds {held}")
        return {self._criterion.strip().lower(): paths for paths in found.values()}

    def _corpus_files(self, file: str, corpus: str) -> list[Path]:
        place = beside(self.root, file)
        if not place.exists():
            raise CijieError(f"{place}: no such file, which the recipe names for {corpus}")
        return files_at(place)

    def splits(self, name: str, read: Callable[..., list[Line]]) -> dict[Split, list[Line]]:
        """A corpus's lines, within the recipe's limits. `read` takes a file and its format."""

        def read_file(path: Path, split: Split) -> list[Line]:
            if split != "test":  # Test files do not shape a model.
                self.note(path)
            if lines := read(path, encoding=self.encoding, format=self._format):
                return lines
            raise CijieError(f"{path}: the file holds no sentences")

        paths, limits = self.corpora[name], self._recipe.data
        if "train" not in paths:
            held = ", ".join(map(str, chain(*paths.values())))
            raise CijieError(f"the corpus {name} has no train file, only {held}")
        train, dev, test = (
            [line for path in paths.get(split, ()) for line in read_file(path, split)]
            for split in _SPLITS
        )
        if self._recipe.start.mend:
            dev = train
        elif not dev:
            train, dev = hold_out_dev(train, paths["train"][0])
        return {
            "train": thin(train, limits.max_train_lines),
            "dev": thin(dev, limits.max_dev_lines),
            "test": thin(test, limits.max_test_lines),
        }

    def places(self, setting: str, *named: str) -> list[Path]:
        """The files and folders that a setting names."""
        if missing := [name for name in named if name and not beside(self.root, name).exists()]:
            if setting not in _OPTIONAL:
                path = beside(self.root, missing[0])
                raise CijieError(f"{path}: no such file, which the recipe names in {setting}")
            shown = missing[0] if len(missing) == 1 else missing
            self.notes.append(f"{setting} = {shown!r} was not found: training without it.")
        return [beside(self.root, name) for name in named if name and name not in missing]

    def files(self, setting: str, *named: str) -> dict[str, Path]:
        """Those files and the files in those folders, by the names that the record gives them."""
        paths = chain.from_iterable(map(files_at, self.places(setting, *named)))
        return {self.note(path): path for path in paths}

    def raw_text(self, max_lines: int) -> Iterator[tuple[str, list[str]]]:
        """The name and the lines of each file of `data.raw_text`, which is read only on demand."""
        files = self.files("data.raw_text", *self._recipe.data.raw_text)
        return ((name, self.lines(path, max_lines)) for name, path in files.items())

    def lines(self, path: Path, max_lines: int) -> list[str]:
        return thin(list(filter(str.strip, read_lines(path, self.encoding))), max_lines)

    def note(self, path: Path) -> str:
        folder = OWN_FOLDER if path.is_relative_to(OWN_FOLDER) else beside(self.root, "")
        name = "/".join(p for p in Path(os.path.relpath(path, folder)).parts if p != os.pardir)
        self.inputs.add(name)
        self.checksums.append(zlib.crc32(path.read_bytes()))
        return name

    def note_model(self, folder: Path) -> int:
        config = read_config(folder)
        self.inputs.update(model_inputs(config))
        self.checksums.append(config["weights_crc32"])
        return self.checksums[-1]


def beside(root: Path, relative: str) -> Path:
    """A recipe's path: relative to the corpora's folder, or to the folder of a lone file.

    `cijie:written/train` is a folder that comes with the package.
    """
    if relative.startswith(OWN_PREFIX):
        return OWN_FOLDER / relative.removeprefix(OWN_PREFIX)
    return (root.parent if root.is_file() else root) / os.path.expanduser(relative)


def files_at(place: Path) -> list[Path]:
    return list(filter(Path.is_file, visible_entries(place))) if place.is_dir() else [place]


def thin(lines: list[Line], limit: int) -> list[Line]:
    """At most `limit` evenly spaced lines, or all of them if it is 0."""
    if not limit or len(lines) <= limit:
        return lines
    return [lines[i * len(lines) // limit] for i in range(limit)]
