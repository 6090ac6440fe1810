"""What shapes a run, and so must not change when it, or an experiment that holds it, resumes."""

import os
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cijie.models.store import find_model, is_model, read_config
from cijie.training.data import TrainingData, beside, files_at
from cijie.training.provenance import models_read
from cijie.training.recipe import AnyRecipe, BertRecipe, WindowRecipe
from cijie.training.settings import flatten


def run_identity(recipe: AnyRecipe, data: TrainingData, n_processes: int) -> dict[str, Any]:
    free: Any = {
        "name": True,
        "checkpoint_seconds": True,
        "export": True,
        "data": {"terms", "max_test_lines"},
    }
    identity = {"the data": data.checksum(), "the number of processes": n_processes}
    identity |= {f"the weights of {name}": crc for name, crc in model_checksums(recipe).items()}
    if isinstance(recipe, BertRecipe) and is_model(recipe.bert.encoder):
        # It decides whether the weights are rounded while they train.
        identity["export.weight_bits"] = recipe.export.weight_bits
    return identity | flatten(recipe.model_dump(mode="json", exclude=free))


def model_checksums(recipe: AnyRecipe) -> dict[str, int]:
    """Of the cijie models that a run reads, by the setting that names each."""
    models = models_read(recipe)
    return {name: read_config(find_model(m))["weights_crc32"] for name, m in models.items()}


def input_checksums(recipe: AnyRecipe, root: Path) -> dict[str, int]:
    """Of all that a run reads besides its corpora, under keys such as `bert.helper = fast`."""
    lists, settings = recipe.lists, flatten(recipe.model_dump())
    places = [("data.word_lists", recipe.data.word_lists)]
    places += [("data.raw_text", relative) for relative in recipe.data.raw_text]
    places += [("lists.general", relative) for relative in lists.general]
    places += [("lists.field", relative) for relative in lists.field]
    if isinstance(recipe, WindowRecipe) and recipe.teacher:
        places.append(("teacher.raw_text", recipe.teacher.raw_text))
    checksums = {f"{name} = {settings[name]}": crc for name, crc in model_checksums(recipe).items()}
    for name, relative in places:
        if relative:
            paths = filter(Path.is_file, files_at(beside(root, relative)))
            checksums[f"{name} = {relative}"] = files_checksum((p.name, p) for p in paths)
    return checksums


def files_checksum(files: Iterable[tuple[str, Path]]) -> int:
    checksum = 0
    for name, path in files:
        checksum = zlib.crc32(path.read_bytes(), zlib.crc32(os.fsencode(name), checksum))
    return checksum
