"""What shapes a run, and so must not change when it, or an experiment that holds it, resumes."""

import os
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cijie.models.store import find_model, is_model, read_config
from cijie.training.data import TrainingData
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
    models = {"start.model": recipe.start.model}
    if isinstance(recipe, BertRecipe):
        models["bert.helper"] = recipe.bert.helper
        models["bert.encoder"] = recipe.bert.encoder if is_model(recipe.bert.encoder) else ""
    elif recipe.teacher:
        models["teacher.model"] = recipe.teacher.model
    return {name: read_config(find_model(m))["weights_crc32"] for name, m in models.items() if m}


def input_checksums(recipe: AnyRecipe, root: Path) -> dict[str, int]:
    """Of all that a run reads besides its corpora, under keys such as `bert.helper = fast`."""
    places = {"data.word_lists": recipe.data.word_lists}
    if isinstance(recipe, WindowRecipe) and recipe.teacher:
        places["teacher.raw_text"] = recipe.teacher.raw_text
    checksums = model_checksums(recipe)
    for name, relative in places.items():
        if relative:
            place = root / relative
            paths = sorted(place.glob("[!.]*")) if place.is_dir() else [place]
            checksums[name] = files_checksum((p.name, p) for p in paths if p.is_file())
    settings = flatten(recipe.model_dump())
    return {f"{name} = {settings[name]}": checksum for name, checksum in checksums.items()}


def files_checksum(files: Iterable[tuple[str, Path]]) -> int:
    checksum = 0
    for name, path in files:
        checksum = zlib.crc32(path.read_bytes(), zlib.crc32(os.fsencode(name), checksum))
    return checksum
