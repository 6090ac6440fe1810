"""results.json: each finished run's recipe and test scores. An experiment resumes from it."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from cijie.errors import CijieError
from cijie.files import atomic_path
from cijie.training.experiments.plan import Measure, Run
from cijie.training.recipe import CLOCK_AND_NAME
from cijie.training.settings import flatten

MEASURES: dict[Measure, str] = {"f1": "F1", "oov_recall": "OOV recall"}
MODELS_FOLDER = "models"


class Result(BaseModel):
    arm: str
    seed: int
    n_steps: int
    scores: dict[str, dict[Measure, float | None]]
    recipe: dict[str, Any]
    inputs_crc32: dict[str, int] = {}

    def mean(self, measure: Measure) -> float | None:
        """Over the criteria that have it: a test set with no new word has no OOV recall."""
        values = [v for score in self.scores.values() if (v := score.get(measure)) is not None]
        return fmean(values) if values else None


class Results(BaseModel):
    version: Literal[1] = 1
    corpora_crc32: int
    precision: str | None = None
    """That of every run, finished or not. Older files may lack it."""
    runs: list[Result] = []

    def by_seed(self, arm: str, measure: Measure) -> dict[int, float]:
        means = {run.seed: run.mean(measure) for run in self.runs if run.arm == arm}
        return {seed: mean for seed, mean in means.items() if mean is not None}


def resume_results(path: Path, corpora_crc32: int, precision: str, runs: Sequence[Run]) -> Results:
    """The finished runs, if all of them are among these."""
    fresh = Results(corpora_crc32=corpora_crc32, precision=precision)
    if not (results := _read_results(path) if path.exists() else fresh).runs:
        has_checkpoint = any(path.parent.glob(f"{MODELS_FOLDER}/*/*/*.safetensors"))
        return (
            fresh.model_copy(update={"precision": results.precision}) if has_checkpoint else fresh
        )
    if results.corpora_crc32 != corpora_crc32:
        raise CijieError(f"{path} is from other corpora: choose another --out")
    planned = {(run.arm, run.seed): run.recipe for run in runs}
    for result in results.runs:
        if not (recipe := planned.get((result.arm, result.seed))):
            # Its report would mix runs whose common settings may differ.
            raise CijieError(
                f"{path} holds the run {result.arm}-{result.seed}, which this recipe lacks: "
                "choose another --out"
            )
        # Only the stored keys are compared, so that a release may add settings.
        now = recipe.flat()
        changed = {
            key for key, value in flatten(result.recipe).items() if now.get(key, ...) != value
        }
        if changed := changed - set(CLOCK_AND_NAME):
            raise CijieError(
                f"{path} is from an experiment that differs in {', '.join(sorted(changed))}: "
                "choose another --out"
            )
    return results


def check_inputs(path: Path, results: Results, inputs_crc32: dict[str, int]) -> None:
    for result in results.runs:
        for name, checksum in result.inputs_crc32.items():
            if inputs_crc32.get(name, checksum) != checksum:
                raise CijieError(
                    f"the files of {name} have changed since the runs in {path}: "
                    "choose another --out"
                )


def check_precision(path: Path, results: Results, precision: str) -> None:
    if results.precision is None:
        warnings.warn(
            f"{path} does not record its precision, and this machine trains in {precision}: "
            "the runs compare only if it is the kind of machine that began them",
            stacklevel=1,
        )
    elif results.precision != precision:
        raise CijieError(
            f"{path} was begun in {results.precision}, and this machine trains in {precision}: "
            "finish it on the kind of machine that began it, or choose another --out"
        )


def _read_results(path: Path) -> Results:
    try:
        return Results.model_validate_json(path.read_bytes())
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("version",):
            raise CijieError(f"{path} is from a newer release: upgrade cijie") from None
        raise CijieError(
            f"{path} does not hold an experiment's results ({fault['msg']}): choose another --out"
        ) from None


def write_results(path: Path, results: Results) -> None:
    with atomic_path(path) as new:
        new.write_text(f"{results.model_dump_json(indent=1)}\n", encoding="utf-8")
