"""An experiment's recipe, and the runs that it stands for. docs/experiments.md describes it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from cijie.errors import CijieError
from cijie.training.recipe import BUNDLED as TRAINING_RECIPES
from cijie.training.recipe import SEGMENTERS, Recipe, make_recipe
from cijie.training.settings import Section, find_recipe, merged, read_settings, validate

BUNDLED = Path(__file__).with_name("recipes")
MAX_RUNS = 1000
# An arm's name becomes a folder's name, a table's cell and a plot's label.
_ARM_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
# A process has one precision, and scores compare only on the same test lines.
_SAME_IN_ALL_ARMS = ("optimizer.cpu_bfloat16", "data.max_test_lines")

Measure = Literal["f1", "oov_recall"]


class Experiment(Section):
    version: Literal[1] = 1
    name: str
    base: str
    seeds: list[int] = Field(min_length=1)
    baseline: str | list[str]
    published: dict[Measure, float] = Field(default_factory=dict)
    settings: dict[str, Any] = Field(default_factory=dict)
    arms: dict[str, dict[str, Any]] = Field(min_length=1)

    @property
    def baselines(self) -> list[str]:
        return [self.baseline] if isinstance(self.baseline, str) else self.baseline

    def own_settings(self, arm: str) -> dict[str, Any]:
        return {key: value for key, value in self.arms[arm].items() if key != "seeds"}


@dataclass(frozen=True)
class Run:
    arm: str
    seed: int
    recipe: Recipe

    @property
    def name(self) -> str:
        return f"{self.arm}-{self.seed}"


def load_experiment(name: str, overrides: Sequence[str] = ()) -> tuple[Experiment, list[Run]]:
    """The runs come seed by seed, so that a stopped experiment has pairs to compare."""
    path = find_recipe(name, BUNDLED)
    settings = read_settings(path, overrides)
    if "architecture" in settings:
        raise CijieError(f"{name} is a recipe for `cijie train`: name it as an experiment's `base`")
    experiment = validate(Experiment, settings, name)
    if not experiment.baselines or not set(experiment.baselines) <= set(experiment.arms):
        raise CijieError(f"recipe {name}: baseline must be one of {', '.join(experiment.arms)}")
    seeds = {arm: _seeds_of(arm, experiment, name) for arm in experiment.arms}
    if sum(map(len, seeds.values())) > MAX_RUNS:
        raise CijieError(f"recipe {name}: an experiment has at most {MAX_RUNS} runs")

    beside = path.parent / experiment.base
    base = beside if beside.is_file() else find_recipe(experiment.base, TRAINING_RECIPES)
    common = merged(read_settings(base), experiment.settings)

    def run(arm: str, seed: int) -> Run:
        changed = merged(common, experiment.own_settings(arm)) | {"seed": seed}
        return Run(arm, seed, make_recipe(changed, f"{name}, arm {arm}"))

    runs = [
        run(arm, seed)
        for seed in dict.fromkeys(experiment.seeds)
        for arm in experiment.arms
        if seed in seeds[arm]
    ]
    if any(run.recipe.architecture not in SEGMENTERS for run in runs):
        raise CijieError(f"recipe {name}: an experiment compares segmenters")
    for setting in _SAME_IN_ALL_ARMS:
        if len({run.recipe.flat()[setting] for run in runs}) > 1:
            raise CijieError(f"recipe {name}: all arms must have the same {setting}")
    if any(run.recipe.corpora != runs[0].recipe.corpora for run in runs):
        raise CijieError(f"recipe {name}: all arms must have the same corpora")
    return experiment, runs


def _seeds_of(arm: str, experiment: Experiment, name: str) -> list[int]:
    if not _ARM_NAME.fullmatch(arm):
        raise CijieError(
            f"recipe {name}: arms.{arm}: a name is up to 40 lower-case letters, digits, _ and -"
        )
    if "seed" in experiment.arms[arm] or "seed" in experiment.settings:
        raise CijieError(f"recipe {name}: list the seeds under `seeds`, not `seed`")
    own = experiment.arms[arm].get("seeds", experiment.seeds)
    seeds = [seed for seed in experiment.seeds if isinstance(own, list) and seed in own]
    if not seeds:
        raise CijieError(f"recipe {name}: arms.{arm}.seeds must list some of the experiment's")
    return seeds
