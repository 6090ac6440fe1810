"""One file that holds all of a run's state, so that a kill can never leave it half updated."""

import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from cijie.errors import CijieError
from cijie.files import atomic_path
from cijie.training.recipe import FREE

CHECKPOINT_VERSION = 1
_START_AGAIN = "choose another --out, or delete that folder to start again"


@dataclass
class Progress:
    step: int = 0
    history: list[dict[str, Any]] = field(default_factory=list)
    """For each dev evaluation: its step, its mean F1 and its F1 by criterion."""
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    @property
    def best(self) -> dict[str, Any]:
        # A tie goes to the later step: a small dev set soon scores full marks.
        return max(self.history[::-1], key=lambda evaluation: evaluation["mean_f1"])


def check_resumable(path: Path, identity: dict[str, Any]) -> None:
    """Refuse a checkpoint that another recipe, other data or a newer release wrote."""
    header = _read_header(path)
    stored = header["identity"]
    # A model may have moved, as a bundled one does when an upgrade replaces it: its weights count.
    compared = [key for key in stored if f"the weights of {key}" not in stored]
    changed = [key for key in compared if identity.get(key) != stored[key] and key not in FREE]
    if changed:
        raise CijieError(
            f"{path} is from a run that differs in {', '.join(changed)}: {_START_AGAIN}"
        )


def save_checkpoint(
    path: Path,
    identity: dict[str, Any],
    progress: Progress,
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    scaler: torch.GradScaler | None,
) -> None:
    tensors = {f"model/{name}": value for name, value in model.state_dict().items()}
    tensors |= {f"best/{name}": value for name, value in progress.best_weights.items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": value for name, value in state.items()}
    header = {
        "version": CHECKPOINT_VERSION,
        "identity": identity,
        "checksum": _checksum(tensors),
        "step": progress.step,
        "history": progress.history,
        "scaler": scaler.state_dict() if scaler else {},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(path) as new:
        new.write_bytes(safetensors.torch.save(tensors, {"cijie-checkpoint": json.dumps(header)}))


def load_checkpoint(
    path: Path, model: nn.Module, optimizer: torch.optim.Optimizer, scaler: torch.GradScaler | None
) -> Progress:
    header = _read_header(path)
    parts: dict[str, dict[str, Tensor]] = {"model": {}, "best": {}, "optimizer": {}}
    tensors = safetensors.torch.load(path.read_bytes())
    if _checksum(tensors) != header["checksum"]:
        raise CijieError(f"{path} is damaged (a wrong checksum): delete it to start again")
    for key, value in tensors.items():
        part, _, name = key.partition("/")
        parts[part][name.replace("standing", "bucket")] = value  # As older checkpoints call it.
    # The identity cannot show a setting that is newer than it, or an encoder's changed files.
    stored, wanted = (
        {(name, tensor.shape) for name, tensor in state.items()}
        for state in (parts["model"], model.state_dict())
    )
    if changed := {name.partition(".")[0] for name, _ in stored ^ wanted}:
        raise CijieError(
            f"{path} is from a net that differs in its {', '.join(sorted(changed))}: {_START_AGAIN}"
        )
    model.load_state_dict(parts["model"])
    state: dict[int, dict[str, Tensor]] = {}
    for key, value in parts["optimizer"].items():
        index, _, name = key.partition("/")
        state.setdefault(int(index), {})[name] = value
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
    # Only a run in float16 has a scaler, and it may resume on a GPU of another kind.
    if scaler and header.get("scaler"):
        scaler.load_state_dict(header["scaler"])
    return Progress(header["step"], header["history"], parts["best"])


def _checksum(tensors: dict[str, Tensor]) -> int:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].cpu().numpy().tobytes(), checksum)
    return checksum


def _read_header(path: Path) -> dict[str, Any]:
    try:
        with safetensors.safe_open(path, "pt") as file:
            header: dict[str, Any] = json.loads(file.metadata()["cijie-checkpoint"])
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise CijieError(f"{path} is damaged ({error}): delete it to start again") from None
    if header["version"] > CHECKPOINT_VERSION:
        raise CijieError(f"{path} is from a newer release: upgrade cijie to resume it")
    return header
