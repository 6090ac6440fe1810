"""BERT's part in a run: a new model or an adapted one."""

from pathlib import Path
from typing import Any

import torch

from cijie.engine import Scorer
from cijie.models.store import is_model, read_model
from cijie.training.bert.adaptation import BertAdaptation
from cijie.training.bert.helper import read_helper
from cijie.training.bert.scoring import scorer_on
from cijie.training.bert.task import BertTask
from cijie.training.markdown import table
from cijie.training.recipe import BertRecipe, Recipe, WindowRecipe, load_recipe
from cijie.training.segmenters import SegmenterArchitecture
from cijie.training.settings import flatten
from cijie.training.task import Architecture, Task
from cijie.training.window.architecture import WindowArchitecture


class BertArchitecture(SegmenterArchitecture[BertRecipe]):
    def read(self) -> list[str]:
        description = super().read()
        if unknown := sorted(self.recipe.bert.units_of.keys() - self.data.criteria):
            self.sources.notes.append(f"bert.units_of: no corpus is named {', '.join(unknown)}.")
        if self.recipe.bert.helper and not self.recipe.start.model:
            read_helper(self.recipe.bert.helper, self.data)
        return description

    def parts(self) -> dict[str, Architecture[Any]]:
        if not self.origin or not self.origin.stored.config.get("bert", {}).get("has_helper"):
            return {}
        same = [f"{key}={getattr(self.recipe, key)}" for key in ("seed", "max_seconds")]
        recipe: WindowRecipe = load_recipe("adapt", same, start=self.recipe.start.model)
        helper = WindowArchitecture(recipe, self.sources)
        helper.data, helper.origin = self.data, self.origin
        return {"helper": helper}

    def task(self, work: Path) -> Task:
        if self.origin:
            return BertAdaptation(self.recipe, self.data, self.origin, work / "helper")
        return BertTask(self.recipe, self.data)

    def scorer(self, folder: Path, device: torch.device) -> Scorer:
        if device.type == "cpu":
            return super().scorer(folder, device)
        return scorer_on(device, read_model(folder))

    def card_sections(self) -> dict[str, list[str]]:
        sections, settings = super().card_sections(), self.recipe.bert
        if self.origin:
            return sections
        if settings.helper:
            # Only a run with the lists that its helper's lexicon came from can tell what to hide.
            sections["Data"] += self.hidden_words_note() or [
                "This run read no corpus's word list. If its helper did, dev's words were "
                "not hidden."
            ]
        if self.is_rescored:
            sections["Data"].append(
                f"This run trained nothing: it wrote the weights of `{settings.encoder}` again, "
                "with the `export` settings below. That model's card has their training."
            )
        elif is_model(settings.encoder):
            sections["Data"].append(
                f"This is a later stage: it went on from the weights of `{settings.encoder}`, "
                "whose training the steps and settings below leave out."
            )
        return sections | {"Departures from Lin et al. 2023": _departures(self.recipe)}


def _departures(recipe: BertRecipe) -> list[str]:
    def flat(recipe: Recipe) -> dict[str, object]:
        shown_above: Any = {"data": {"terms", "raw_text"}, "lists": True, "corpora": True}
        settings = flatten(recipe.model_dump(exclude=shown_above))
        return {name: value for name, value in settings.items() if "." in name}

    paper, own = flat(load_recipe("paper")), flat(recipe)
    if not recipe.bert.n_layers:  # All that the encoder has.
        del own["bert.n_layers"]
    changed = [name for name in own if own[name] != paper.get(name)]
    rows = [(f"`{name}`", str(paper.get(name, "")) or "none", str(own[name])) for name in changed]
    if not rows:
        return ["None in the recipe."]
    helper = (
        "The paper's model is BERT alone. This one also holds a window net that has seen all the "
        "data. BERT reads its lexicon, trains mostly on the clauses that it finds hard, and is "
        "asked only about those that it is uncertain of. Their scores are added."
    )
    return [
        *([helper] if recipe.bert.helper else []),
        table([("Setting", "Paper", "This model"), *rows]),
        "cijie's docs/training.md says what each setting does.",
    ]
