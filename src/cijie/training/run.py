"""`cijie train`: from a folder of corpora and a recipe to a model folder."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from cijie.corpus import Score, find_corpora, score
from cijie.errors import CijieError
from cijie.files import atomic_path
from cijie.models.store import CARD_FILE, CONFIG_FILE, WEIGHTS_FILE, write_model
from cijie.segmenter import Segmenter
from cijie.training import criteria
from cijie.training.card import describe_data, make_card
from cijie.training.checkpoint import check_resumable
from cijie.training.data import Sentences, TrainingData, read_data
from cijie.training.loop import make_accelerator, run_loop
from cijie.training.recipe import BertRecipe, WindowRecipe, load_recipe, to_toml
from cijie.training.task import Exported, Task

WORK_FOLDER = "training"


def train(
    *,
    corpora: Path,
    recipe: str,
    out: Path,
    overrides: Sequence[str] = (),
    dry_run: bool = False,
    encoding: str = "utf-8",
    corpus_format: str = "auto",
) -> None:
    settings = load_recipe(recipe, overrides)
    found = find_corpora(corpora, encoding=encoding, format=corpus_format)
    data = read_data(found, corpora, settings, encoding)
    if dry_run:
        print(f"{to_toml(settings)}\n\n{describe_data(data)}")
        return
    # Read now, so that a bad test file is not found only after hours of training.
    test = {name: corpus.read("test") for name, corpus in found.items() if corpus.has("test")}

    accelerator = make_accelerator(settings)
    accelerator.print(describe_data(data), flush=True)
    work = out / WORK_FOLDER
    checkpoint = work / "checkpoint.safetensors"
    identity = _identity(settings, data, accelerator.num_processes)
    if checkpoint.exists():
        check_resumable(checkpoint, identity)
    elif taken := [f for f in (CONFIG_FILE, WEIGHTS_FILE, CARD_FILE) if (out / f).exists()]:
        raise CijieError(f"training would overwrite {out / taken[0]}: choose another --out")
    work.mkdir(parents=True, exist_ok=True)

    torch.manual_seed(settings.seed)
    # The main process fills the caches (the encoder, the teacher's labels) for the others.
    with accelerator.main_process_first():
        task = _make_task(settings, data, work)

    def dev_f1() -> dict[str, float]:
        with tempfile.TemporaryDirectory(dir=work) as folder:
            _write(Path(folder), settings, data, task.export(hide_dev_words=True))
            return {name: s.f1 or 0 for name, s in _scores(Path(folder), data.dev).items()}

    progress = run_loop(task, settings, accelerator, checkpoint, identity, dev_f1)
    accelerator.end_training()
    if accelerator.is_main_process:
        _write(out, settings, data, task.export(hide_dev_words=False))
        card = make_card(settings, data, progress, _scores(out, test))
        with atomic_path(out / CARD_FILE) as new:
            new.write_text(card, encoding="utf-8")
        print(f"Wrote the model to {out}. Its mean dev F1 is {progress.best['mean_f1']:.2f}.")


def _make_task(recipe: WindowRecipe | BertRecipe, data: TrainingData, work: Path) -> Task:
    if isinstance(recipe, WindowRecipe):
        from cijie.training.window_task import WindowTask

        return WindowTask(recipe, data, work)
    from cijie.training.bert_task import BertTask

    return BertTask(recipe, data)


def _identity(
    recipe: WindowRecipe | BertRecipe, data: TrainingData, n_processes: int
) -> dict[str, Any]:
    """All that shapes the training, and so must not change when a run resumes."""
    free: Any = {"name": True, "checkpoint_seconds": True, "export": True, "data": {"terms"}}
    identity = {"the data": data.checksum(), "the number of processes": n_processes}
    for name, value in recipe.model_dump(mode="json", exclude=free).items():
        is_section = isinstance(value, dict)
        identity |= {f"{name}.{k}": v for k, v in value.items()} if is_section else {name: value}
    return identity


def _write(
    folder: Path, recipe: WindowRecipe | BertRecipe, data: TrainingData, exported: Exported
) -> None:
    default = criteria.DEFAULT if criteria.DEFAULT in data.criteria else data.criteria[0]
    config = {
        "name": recipe.name,
        "architecture": recipe.architecture,
        "criteria": {name: criteria.describe(name) for name in data.criteria},
        "default_criterion": default,
        "terms": recipe.data.terms,
        **exported.settings,
    }
    write_model(folder, config, exported.arrays)


def _scores(folder: Path, gold: dict[str, Sentences]) -> dict[str, Score]:
    return {
        name: score(sentences, Segmenter(folder, name).cut_batch(map("".join, sentences)))
        for name, sentences in gold.items()
    }
