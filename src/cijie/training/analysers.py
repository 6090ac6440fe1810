"""What `cijie train` does with a recipe for a tagger or for keywords."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cijie.errors import CijieError
from cijie.training.keywords.recipe import KeywordRecipe
from cijie.training.keywords.run import train_keywords
from cijie.training.named_corpus import corpora_of
from cijie.training.recipe import BUNDLED, to_toml
from cijie.training.settings import read_settings, validate
from cijie.training.sources import Sources
from cijie.training.tagger.data import read_tagger_data
from cijie.training.tagger.recipe import TaggerRecipe
from cijie.training.tagger.run import describe_corpora, train_tagger

ANALYSER_RECIPES = BUNDLED / "analysers"


def analyser_settings(name: str, overrides: Sequence[str]) -> dict[str, Any] | None:
    """The recipe's settings, unless it is for a segmenter."""
    bundled = {path.stem: path for path in ANALYSER_RECIPES.glob("*.toml")}
    path = bundled.get(name.lower(), Path(name))
    settings = read_settings(path, overrides) if path.is_file() else {}
    return settings if settings.get("architecture") in ("tagger", "keywords") else None


def train_analyser(
    settings: dict[str, Any], root: Path, out: Path | None, encoding: str, corpus_format: str
) -> None:
    """Without `out`, only say what would be done."""
    if "start" in settings and any(dict(settings["start"]).values()):
        raise CijieError(f"the recipe {settings['name']} starts afresh, from no model")
    if settings["architecture"] == "keywords":
        keyword_recipe = validate(KeywordRecipe, settings, settings["name"])
        if out is None:
            print(to_toml(keyword_recipe))
        else:
            summary = train_keywords(keyword_recipe, Sources(root, keyword_recipe, encoding), out)
            print(f"Wrote the keyword model to {out}. {summary}")
        return
    recipe = validate(TaggerRecipe, settings, settings["name"])
    found = corpora_of(recipe, root, encoding, corpus_format)
    data = read_tagger_data(found, Sources(root, recipe, encoding), recipe)
    if out is None:
        print(f"{to_toml(recipe)}\n\n{describe_corpora(data)}")
    elif (accuracy := train_tagger(recipe, data, out)) is not None:
        print(f"Wrote the tagger to {out}. Its mean dev accuracy is {accuracy:.2f}.")
