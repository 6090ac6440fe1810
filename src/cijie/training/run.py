"""One training run: from corpora and a recipe to a model folder."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import torch
from accelerate import Accelerator

from cijie.corpus import Score, score
from cijie.errors import CijieError
from cijie.files import atomic_path
from cijie.models.store import (
    CARD_FILE,
    CONFIG_FILE,
    WEIGHTS_FILE,
    write_model,
)
from cijie.segmenter import Segmenter
from cijie.text.confidence import Calibration
from cijie.training import criteria
from cijie.training.calibration import fit_calibration
from cijie.training.card import describe_data, make_card
from cijie.training.checkpoint import check_resumable
from cijie.training.data import Sentences, TrainingData, read_data, thin
from cijie.training.identity import run_identity
from cijie.training.loop import make_accelerator, run_loop
from cijie.training.named_corpus import AnyCorpus
from cijie.training.provenance import all_inputs
from cijie.training.recipe import AnyRecipe, BertRecipe, WindowRecipe, load_recipe
from cijie.training.start import Origin, find_origin
from cijie.training.task import Exported, Task
from cijie.training.window.adaptation import WindowAdaptation
from cijie.training.window.mending import WindowMending
from cijie.training.window.task import WindowTask

WORK_FOLDER = "training"


class Outcome(NamedTuple):
    n_steps: int
    dev: dict[str, Score]
    test: dict[str, Score]


def train_model(
    recipe: AnyRecipe, corpora: Mapping[str, AnyCorpus], root: Path, out: Path, encoding: str
) -> Outcome | None:
    """Write the model folder. Of several processes, only the main one gets the outcome."""
    data = read_data(corpora, root, recipe, encoding)
    # Read now, so that a bad test file is not found only after hours of training.
    test = {
        name: thin(corpus.read("test"), recipe.data.max_test_lines)
        for name, corpus in corpora.items()
        if corpus.has("test")
    }
    accelerator = make_accelerator(recipe)
    accelerator.print(describe_data(data), flush=True)
    origin = find_origin(recipe.start, data) if recipe.start.model else None
    outcome = _Run(recipe, data, origin, out).train(accelerator, test)
    accelerator.end_training()
    return outcome


@dataclass(frozen=True)
class _Run:
    recipe: AnyRecipe
    data: TrainingData
    origin: Origin | None
    out: Path

    def train(self, accelerator: Accelerator, test: dict[str, Sentences]) -> Outcome | None:
        work = self.out / WORK_FOLDER
        checkpoint = work / "checkpoint.safetensors"
        identity = run_identity(self.recipe, self.data, accelerator.num_processes)
        files = CONFIG_FILE, WEIGHTS_FILE, CARD_FILE
        if checkpoint.exists():
            check_resumable(checkpoint, identity)
        elif taken := [name for name in files if (self.out / name).exists()]:
            raise CijieError(
                f"training would overwrite {self.out / taken[0]}: choose another --out"
            )
        work.mkdir(parents=True, exist_ok=True)
        task = self._make_task(accelerator, work)

        def dev_f1() -> dict[str, float]:
            with self._for_dev(task) as folder:
                return {name: s.f1 or 0 for name, s in self._scores(folder, self.data.dev).items()}

        progress = run_loop(task, self.recipe, accelerator, checkpoint, identity, dev_f1)
        if not accelerator.is_main_process:
            return None
        with self._for_dev(task) as folder:
            # Scored again, since the export's settings may have changed since the best step.
            dev, fitted = {}, {}
            for name, gold in self.data.dev.items():
                tokens = Segmenter(folder, name).tokenize_batch(map("".join, gold), confidence=True)
                dev[name] = score(gold, ([token.text for token in line] for line in tokens))
                fitted[name] = fit_calibration(gold, tokens)
        if self.origin and self.recipe.start.mend:
            # The lines that were just learned would say that the model is always right.
            stored = self.origin.stored.config["calibration"]
            fitted = {name: stored[c] for name, c in self.origin.like.items() if c in stored}
        self._write(self.out, task.export(hide_dev_words=False), fitted)
        scores = {"Dev": dev, "Test": self._scores(self.out, test)}
        card = make_card(self.recipe, self.data, self.origin, progress, scores)
        with atomic_path(self.out / CARD_FILE) as new:
            new.write_text(card, encoding="utf-8")
        return Outcome(progress.step, dev, scores["Test"])

    def _scores(self, folder: Path, gold: dict[str, Sentences]) -> dict[str, Score]:
        scores = {}
        for name, sentences in gold.items():
            known = set(chain(*self.data.train[name], self.data.word_lists.get(name, ())))
            cut = Segmenter(folder, name).cut_batch(map("".join, sentences))
            scores[name] = score(sentences, cut, known)
        return scores

    def _make_task(self, accelerator: Accelerator, work: Path) -> Task:
        recipe, data, origin = self.recipe, self.data, self.origin
        if (
            isinstance(recipe, BertRecipe)
            and origin
            and origin.stored.config.get("bert", {}).get("has_helper")
        ):
            adapt = load_recipe("adapt", [f"seed={recipe.seed}"], start=recipe.start.model)
            _Run(adapt, data, origin, work / "helper").train(accelerator, {})
            accelerator.wait_for_everyone()
        torch.manual_seed(recipe.seed)
        # The main process fills the caches (the encoder, the teacher's labels) for the others.
        with accelerator.main_process_first():
            if isinstance(recipe, WindowRecipe) and origin and recipe.start.mend:
                return WindowMending(recipe, data, origin)
            if isinstance(recipe, WindowRecipe):
                return (
                    WindowAdaptation(recipe, data, work, origin)
                    if origin
                    else WindowTask(recipe, data, work)
                )
            # Imported here because transformers takes seconds to load.
            from cijie.training.bert.adaptation import BertAdaptation
            from cijie.training.bert.task import BertTask

            return (
                BertAdaptation(recipe, data, origin, work / "helper")
                if origin
                else BertTask(recipe, data)
            )

    @contextmanager
    def _for_dev(self, task: Task) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.out / WORK_FOLDER) as folder:
            self._write(Path(folder), task.export(hide_dev_words=True), {})
            yield Path(folder)

    def _write(self, folder: Path, exported: Exported, fitted: dict[str, Calibration]) -> None:
        names = self.data.criteria
        config: dict[str, Any] = {
            "name": self.recipe.name,
            "architecture": self.recipe.architecture,
            "criteria": {name: criteria.describe(name) for name in names},
            "default_criterion": criteria.DEFAULT if criteria.DEFAULT in names else names[0],
            "terms": self.recipe.data.terms,
            "inputs": all_inputs(self.recipe, self.data.files),
            "calibration": fitted,
            **exported.settings,
        }
        if self.origin:
            before = self.origin.stored.config
            config["name"] = "+".join([before["name"], *names])
            config["terms"] = self.origin.terms(self.recipe.data.terms)
            config["criteria"] = before["criteria"] | {
                name: f"Adapted from {like} to the user's text"
                for name, like in self.origin.like.items()
            }
            kept = {name: c for name, c in before["calibration"].items() if name not in names}
            config["calibration"] = kept | fitted
        write_model(folder, config, exported.arrays)
