"""An experiment's recipe, and the runs that it stands for. docs/experiments.md describes it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from cijie.errors import CijieError
from cijie.training.recipe import (
    BertRecipe,
    Section,
    WindowRecipe,
    find_recipe,
    load_recipe,
    read_settings,
    validate,
)

BUNDLED = Path(__file__).with_name("recipes")
MAX_RUNS = 1000

Measure = Literal["f1", "oov_recall"]
# An arm's name becomes a folder's name, a table's cell and a plot's label.
ArmName = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9._-]{0,39}$")]


class Experiment(Section):
    version: Literal[1] = 1
    name: str
    base: str
    seeds: list[int] = Field(min_length=1)
    baseline: str
    published: dict[Measure, float] = Field(default_factory=dict)
    settings: dict[str, Any] = Field(default_factory=dict)
    arms: dict[ArmName, dict[str, Any]] = Field(min_length=1)


@dataclass(frozen=True)
class Run:
    arm: str
    seed: int
    recipe: WindowRecipe | BertRecipe

    @property
    def name(self) -> str:
        return f"{self.arm}-{self.seed}"


def load_experiment(name: str, overrides: Sequence[str] = ()) -> tuple[Experiment, list[Run]]:
    """The runs come seed by seed, so that a stopped experiment has pairs to compare."""
    path = find_recipe(name, BUNDLED)
    settings = read_settings(path, overrides)
    if "architecture" in settings:
        raise CijieError(f"{path} is a recipe for `cijie train`: name it as an experiment's `base`")
    experiment = validate(Experiment, settings, name)
    if experiment.baseline not in experiment.arms:
        raise CijieError(f"recipe {name}: baseline must be one of {', '.join(experiment.arms)}")
    beside = path.parent / experiment.base
    base = str(beside) if beside.is_file() else experiment.base

    seeds = {arm: own.get("seeds", experiment.seeds) for arm, own in experiment.arms.items()}
    for arm, own in seeds.items():
        if not isinstance(own, list) or not own or any(s not in experiment.seeds for s in own):
            raise CijieError(f"recipe {name}: arms.{arm}.seeds must be some of the experiment's")
    if sum(map(len, seeds.values())) > MAX_RUNS:
        raise CijieError(f"recipe {name}: an experiment has at most {MAX_RUNS} runs")

    def run(arm: str, seed: int) -> Run:
        own = {key: value for key, value in experiment.arms[arm].items() if key != "seeds"}
        if "seed" in own or "seed" in experiment.settings:
            raise CijieError(f"recipe {name}: list the seeds under `seeds`, not `seed`")
        changes = [*as_overrides(experiment.settings), *as_overrides(own), f"seed={seed}"]
        return Run(arm, seed, load_recipe(base, changes))

    runs = [
        run(arm, seed)
        for seed in dict.fromkeys(experiment.seeds)
        for arm in experiment.arms
        if seed in seeds[arm]
    ]
    if len({run.recipe.optimizer.cpu_bfloat16 for run in runs}) > 1:
        raise CijieError(f"recipe {name}: all arms must have the same optimizer.cpu_bfloat16")
    return experiment, runs


def as_overrides(settings: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from as_overrides(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}={json.dumps(value, ensure_ascii=False, default=str)}"
