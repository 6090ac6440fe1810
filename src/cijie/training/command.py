"""What `cijie train` does with its arguments."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from cijie.corpus import find_corpora
from cijie.errors import CijieError
from cijie.models.store import find_model, read_config
from cijie.training.analysers import analyser_settings, train_analyser
from cijie.training.bert.helper import read_helper
from cijie.training.card import describe_data
from cijie.training.data import read_data
from cijie.training.identity import model_checksums
from cijie.training.named_corpus import all_train_lines, corpora_of
from cijie.training.recipe import BertRecipe, load_recipe, to_toml
from cijie.training.run import train_model
from cijie.training.window.mending import MAX_MENDED_LINES, describe_mending


def train(
    *,
    corpora: Path,
    recipe: str | None,
    out: Path | None,
    start: str | None = None,
    criterion: str | None = None,
    overrides: Sequence[str] = (),
    dry_run: bool = False,
    encoding: str = "utf-8",
    corpus_format: str = "auto",
) -> None:
    if recipe and (plain := analyser_settings(recipe, overrides)):
        if start or criterion:
            raise CijieError(f"the recipe {recipe} starts afresh: leave out --from and --criterion")
        return train_analyser(plain, corpora, None if dry_run else out, encoding, corpus_format)
    recipe = recipe or _recipe_to_go_on(start, corpora, encoding, corpus_format)
    settings = load_recipe(recipe, overrides, start=start)
    found = corpora_of(settings, corpora, encoding, corpus_format)
    if criterion is not None:
        if len(found) > 1 or not criterion.strip():
            raise CijieError(
                f"--criterion names one corpus, and {corpora} holds {', '.join(found)}"
            )
        found = {criterion.strip().lower(): corpus for corpus in found.values()}
    if dry_run or out is None:
        data = read_data(found, corpora, settings, encoding)
        model_checksums(settings)  # Fails on a model that is missing.
        if isinstance(settings, BertRecipe) and settings.bert.helper and not settings.start.model:
            read_helper(settings.bert.helper, data)
        print(f"{to_toml(settings)}\n\n{describe_data(data)}")
    elif outcome := train_model(settings, found, corpora, out, encoding):
        mean = fmean(scored.f1 or 0 for scored in outcome.dev.values())
        summary = f"Its mean dev F1 is {mean:.2f}."
        if settings.start.mend:
            summary = describe_mending(out, all_train_lines(*found.values()))
        print(f"Wrote the model to {out}. {summary}")


def _recipe_to_go_on(start: str | None, root: Path, encoding: str, corpus_format: str) -> str:
    if not start:
        raise CijieError("name a --recipe to train a new model, or a model to go on --from")
    if read_config(find_model(start))["architecture"] == "bert":
        return "adapt-bert"
    first, *others = find_corpora(root, encoding=encoding, format=corpus_format).values()
    return "adapt" if others or len(all_train_lines(first)) > MAX_MENDED_LINES else "mend"
