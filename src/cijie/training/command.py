"""What `cijie train` does with its arguments."""

import json
import textwrap
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from cijie.corpus import read_sentences
from cijie.errors import CijieError
from cijie.models.store import find_model, is_model, read_config
from cijie.training.recipe import BertRecipe, Recipe, load_recipe, to_toml
from cijie.training.run import describe_data, train_model
from cijie.training.sources import Sources
from cijie.training.task import Architecture

MAX_MENDED_LINES = 1000
# By name, since transformers and SciPy take seconds to load.
_ARCHITECTURES = {
    "window": "window.architecture:WindowArchitecture",
    "bert": "bert.architecture:BertArchitecture",
    "tagger": "tagger.architecture:TaggerArchitecture",
    "keywords": "keywords.architecture:KeywordArchitecture",
    "entities": "entities.architecture:EntityArchitecture",
    "entity-teacher": "entities.teacher:TeacherArchitecture",
}


def architecture_for(recipe: Recipe, sources: Sources) -> Architecture[Any]:
    kind = resolve_name(f"cijie.training.{_ARCHITECTURES[recipe.architecture]}")
    made: Architecture[Any] = kind(recipe, sources)
    return made


def train(
    *,
    corpora: Path,
    recipe: str | None,
    out: Path | None,
    start: str | None = None,
    criterion: str | None = None,
    overrides: Sequence[str] = (),
    dry_run: bool = False,
    rescore: bool = False,
    encoding: str = "utf-8",
    corpus_format: str = "auto",
) -> None:
    def sources_for(recipe: Recipe) -> Sources:
        return Sources(corpora, recipe, encoding, corpus_format, criterion)

    if not recipe:
        if not start:
            raise CijieError("name a --recipe to train a new model, or a model to go on --from")
        recipe = _recipe_to_go_on(start, sources_for(load_recipe("mend", start=start)))
    settings = load_recipe(recipe, overrides, start=start)
    if rescore:
        settings = load_recipe(recipe, [*_own_helper(settings), *overrides], start=start)
    architecture = architecture_for(settings, sources_for(settings))
    architecture.is_rescored = rescore
    if dry_run or out is None:
        # As comments, so that the output is a recipe.
        print(f"{to_toml(settings)}\n\n{textwrap.indent(describe_data(architecture), '# ')}")
    elif outcome := train_model(architecture, out):
        print(f"Wrote the model to {out}. {architecture.summary(out, outcome.dev)}".rstrip())


def _own_helper(recipe: Recipe) -> list[str]:
    """A model that is written again keeps the helper that its BERT was trained with."""
    encoder = recipe.bert.encoder if isinstance(recipe, BertRecipe) else ""
    bert = read_config(find_model(encoder)).get("bert") if encoder and is_model(encoder) else None
    if not bert or recipe.start.model:
        raise CijieError(f"--rescore needs a cijie BERT model as bert.encoder, not {encoder!r}")
    helper = encoder if bert.get("has_helper") else ""
    return [f"bert.helper={json.dumps(helper, ensure_ascii=False)}"]


def _recipe_to_go_on(start: str, sources: Sources) -> str:
    config = read_config(find_model(start))
    if config["architecture"] == "entities":
        return "entities"
    bert = config.get("bert")
    first, *others = sources.corpora
    can_mend = (
        not others and "dev" not in sources.corpora[first] and (not bert or bert.get("has_helper"))
    )
    if can_mend and len(sources.splits(first, read_sentences)["train"]) <= MAX_MENDED_LINES:
        return "mend"
    return "adapt-bert" if bert else "adapt"
