"""The one driver: from an architecture with its recipe to a model folder."""

import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import torch
from accelerate import Accelerator

from cijie.errors import CijieError
from cijie.files import atomic_path
from cijie.models.store import CARD_FILE, CONFIG_FILE, WEIGHTS_FILE, write_model
from cijie.training.card import make_card
from cijie.training.checkpoint import Progress, check_resumable
from cijie.training.loop import make_accelerator, run_loop
from cijie.training.task import Architecture, Scores, headline

WORK_FOLDER = "training"


class Outcome(NamedTuple):
    n_steps: int
    dev: Scores
    test: Scores


def describe_data(architecture: Architecture[Any]) -> str:
    return "\n\n".join([*architecture.read(), *architecture.sources.notes])


def train_model(architecture: Architecture[Any], out: Path) -> Outcome | None:
    """Write the model folder. Of several processes, only the main one gets the outcome."""
    data = describe_data(architecture)
    accelerator = make_accelerator(architecture.recipe)
    accelerator.print(data, flush=True)
    outcome = _train(architecture, data, out, accelerator)
    accelerator.end_training()
    return outcome


def _train(
    architecture: Architecture[Any], data: str, out: Path, accelerator: Accelerator
) -> Outcome | None:
    recipe, sources, work = architecture.recipe, architecture.sources, out / WORK_FOLDER
    checkpoint = work / "checkpoint.safetensors"
    identity = {
        "the data": architecture.checksum(),
        "the number of processes": accelerator.num_processes,
        **{f"the weights of {setting}": crc for setting, crc in sources.models.items()},
        **recipe.shaping_settings(),
    }
    if checkpoint.exists() and not architecture.is_rescored:
        check_resumable(checkpoint, identity)
    elif taken := [n for n in (CONFIG_FILE, WEIGHTS_FILE, CARD_FILE) if (out / n).exists()]:
        raise CijieError(f"training would overwrite {out / taken[0]}: choose another --out")
    work.mkdir(parents=True, exist_ok=True)
    for name, part in architecture.parts().items():
        _train(part, data, work / name, accelerator)
        accelerator.wait_for_everyone()
    torch.manual_seed(recipe.seed)
    # The main process fills the caches (the encoder, the teacher's labels) for the others.
    with accelerator.main_process_first():
        task = architecture.task(work)

    def write(folder: Path, *, hide_dev_words: bool) -> dict[str, Any]:
        exported = task.export(hide_dev_words=hide_dev_words)
        config = {
            "name": recipe.name,
            "architecture": recipe.architecture,
            "terms": recipe.data.terms,
            "inputs": sorted(sources.inputs),
            **architecture.config(),
            **exported.settings,
        }
        write_model(folder, config, exported.arrays)
        return config

    def score_dev() -> Scores:
        with tempfile.TemporaryDirectory(dir=work) as folder:
            write(Path(folder), hide_dev_words=True)
            return architecture.score(Path(folder), "dev", accelerator.device)

    progress = Progress()
    if task.batches and not architecture.is_rescored:
        progress = run_loop(
            task, recipe, accelerator, checkpoint, identity, lambda: headline(score_dev())
        )
    if not accelerator.is_main_process:
        return None
    dev = score_dev()  # Again, since the export's settings may have changed since the best step.
    config = write(out, hide_dev_words=False)
    test = architecture.score(out, "test", accelerator.device)
    with atomic_path(out / CARD_FILE) as new:
        card = make_card(architecture, config, data, progress, {"Dev": dev, "Test": test})
        new.write_text(card, encoding="utf-8")
    if not any(work.iterdir()):
        work.rmdir()
    return Outcome(progress.step, dev, test)
