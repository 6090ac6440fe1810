"""What a model was made from, and who is owed credit for it."""

import functools
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from cijie.models.store import is_model
from cijie.training.recipe import Bert, Recipe

_CREDITS = Path(__file__).with_name("credits.toml")
_MODEL_SETTINGS = "start.model", "bert.encoder", "bert.helper", "teacher.model", "teacher.tagger"


class Credit(NamedTuple):
    source: str
    makers: str
    terms: str
    doubts: str = ""


def models_read(recipe: Recipe) -> dict[str, str]:
    """The cijie models that a run learns from, by the setting that names each."""
    settings = recipe.flat()
    named = {key: settings[key] for key in _MODEL_SETTINGS if settings.get(key)}
    if recipe.architecture == "entities":
        # It names no segmenter: entities/data.py finds and notes it.
        named.pop("start.model", None)
    students = settings.get("teacher.students", ()) if "teacher.model" in named else ()
    named |= {f"teacher.students.{index}": model for index, model in enumerate(students)}
    return {key: model for key, model in named.items() if key != "bert.encoder" or is_model(model)}


def pretrained_inputs(recipe: Recipe) -> set[str]:
    """What a run takes from others without reading a file of the recipe's or a cijie model."""
    settings, inputs = recipe.flat(), {"OpenCC"} if recipe.data.fold_script else set()
    encoder = settings.get("bert.encoder") or settings.get(f"{recipe.architecture}.character_prior")
    if encoder and not recipe.start.model and not is_model(encoder):
        inputs.add(Path(encoder).name if Path(encoder).exists() else encoder)
    return inputs


def model_inputs(config: dict[str, Any]) -> list[str]:
    """What went into a stored model. One that kept no record stands for itself."""
    inputs = list(config.get("inputs", [f"the model {config['name']}"]))
    # The first `accurate` kept no record, so the models that went on from it name only that.
    return [*inputs, Bert().encoder] if "the model accurate" in inputs else inputs


def terms_after(before: str, own: str) -> str:
    """The terms of a model that goes on from another."""
    return before if own in before else f"{before} For the added data: {own}"


def credits_for(inputs: list[str]) -> dict[Credit, list[str]]:
    """The public sources among `inputs`, each with its files."""
    found: dict[Credit, list[str]] = {}
    for name in inputs:
        for beginnings, credit in _known_sources():
            if name.startswith(beginnings):
                found.setdefault(credit, []).append(name)
    return found


@functools.cache
def _known_sources() -> list[tuple[tuple[str, ...], Credit]]:
    sources = tomllib.loads(_CREDITS.read_text(encoding="utf-8"))["sources"]
    return [(tuple(source.pop("files")), Credit(**source)) for source in sources]
