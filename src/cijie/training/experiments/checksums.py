"""What an experiment's runs read, which must not change before it resumes."""

import os
import zlib
from collections.abc import Iterable
from pathlib import Path

from cijie.training.provenance import models_read
from cijie.training.recipe import Recipe
from cijie.training.sources import Sources, beside, files_at

_PATH_SETTINGS = (
    "data.word_lists",
    "data.raw_text",
    "lists.general",
    "lists.field",
    "teacher.lines",
)


def input_checksums(recipe: Recipe, root: Path) -> dict[str, int]:
    """Of all that a run reads besides its corpora, under keys such as `bert.helper = fast`."""
    settings, models = recipe.flat(), Sources(root, recipe).models
    checksums = {f"{key} = {name}": models[key] for key, name in models_read(recipe).items()}
    for key in _PATH_SETTINGS:
        named = settings.get(key) or []
        for relative in [named] if isinstance(named, str) else named:
            paths = filter(Path.is_file, files_at(beside(root, relative)))
            checksums[f"{key} = {relative}"] = files_checksum((p.name, p) for p in paths)
    return checksums


def files_checksum(files: Iterable[tuple[str, Path]]) -> int:
    checksum = 0
    for name, path in files:
        checksum = zlib.crc32(path.read_bytes(), zlib.crc32(os.fsencode(name), checksum))
    return checksum
