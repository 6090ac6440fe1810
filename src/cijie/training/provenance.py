"""What a model was made from, and who is owed credit for it."""

import functools
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from cijie.models.store import find_model, is_model, read_config
from cijie.training.recipe import Bert, BertRecipe, Recipe, WindowRecipe

_CREDITS = Path(__file__).with_name("credits.toml")


class Credit(NamedTuple):
    source: str
    makers: str
    terms: str
    doubts: str = ""


def models_read(recipe: Recipe) -> dict[str, str]:
    """The cijie models that a run reads, by the setting that names each."""
    models = {"start.model": recipe.start.model}
    if isinstance(recipe, BertRecipe):
        models["bert.helper"] = recipe.bert.helper
        models["bert.encoder"] = recipe.bert.encoder if is_model(recipe.bert.encoder) else ""
    elif isinstance(recipe, WindowRecipe) and recipe.teacher:
        models["teacher.model"] = recipe.teacher.model
        models["teacher.student"] = recipe.teacher.student
        models["teacher.tagger"] = recipe.teacher.tagger
    return {setting: model for setting, model in models.items() if model}


def all_inputs(recipe: Recipe, files: list[str]) -> list[str]:
    """`files`, and all that went into the models which the run read."""
    inputs = set(files)
    if recipe.data.fold_script:
        inputs.add("OpenCC")
    for model in models_read(recipe).values():
        inputs.update(model_inputs(read_config(find_model(model))))
    if (encoder := _encoder_read(recipe)) and not is_model(encoder):
        inputs.add(Path(encoder).name if Path(encoder).exists() else encoder)
    return sorted(inputs)


def model_inputs(config: dict[str, Any]) -> list[str]:
    """What went into a stored model. One that kept no record stands for itself."""
    inputs = list(config.get("inputs", [f"the model {config['name']}"]))
    # The first `accurate` kept no record, so the models that went on from it name only that.
    return [*inputs, Bert().encoder] if "the model accurate" in inputs else inputs


def _encoder_read(recipe: Recipe) -> str:
    if recipe.start.model:
        return ""
    if isinstance(recipe, BertRecipe):
        return recipe.bert.encoder
    return recipe.window.character_prior if isinstance(recipe, WindowRecipe) else ""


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
