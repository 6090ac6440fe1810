"""One loader for names and folders."""

import functools
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cijie import engine
from cijie.errors import ModelError
from cijie.models.store import CONFIG_FILE, WEIGHTS_FILE, damaged, find_model, read_model
from cijie.text.confidence import UNCALIBRATED, Calibration


@dataclass(frozen=True)
class ModelInfo:
    """What a model says of itself."""

    name: str
    folder: Path
    architecture: str
    runtime: str
    format_version: int
    default_criterion: str
    criteria: dict[str, str]
    """Each criterion, and a line on what sets it apart."""
    terms: str
    weights_crc32: int


class Model(NamedTuple):
    info: ModelInfo
    scorer: engine.Scorer
    calibrations: list[Calibration]
    settings: list[tuple[str, object]]
    """All that sways the scores besides the weights."""
    finer: list[tuple[int, ...]]
    """For each criterion, the others that search mode consults."""


def load_model(model: str | os.PathLike[str]) -> Model:
    folder = find_model(model)
    files = [path.stat() for path in (folder / CONFIG_FILE, folder / WEIGHTS_FILE) if path.exists()]
    return _load(folder, tuple((file.st_ino, file.st_size, file.st_mtime_ns) for file in files))


@functools.lru_cache(maxsize=4)
def _load(folder: Path, _stamp: object) -> Model:
    """Segmenters share loaded weights; the stamp keeps a rewritten folder from being missed."""
    stored = read_model(folder)
    config = stored.config
    scorer: engine.Scorer
    if config["architecture"] == "window":
        scorer, runtime = engine.window_net(stored), engine.RUNTIME
    elif config["architecture"] == "bert":
        from cijie.extras import require

        require("accurate", "onnxruntime", "onnx")
        from cijie.models.bert.scorer import BertScorer

        scorer, runtime = BertScorer(stored), "ONNX Runtime"
    elif config["architecture"] in ("tagger", "keywords", "entities"):
        kind = (
            "an entity" if config["architecture"] == "entities" else f"a {config['architecture']}"
        )
        raise ModelError(f"{folder} holds {kind} model, which cuts no words")
    else:
        raise damaged(folder, f"unknown architecture {config['architecture']!r}")
    info = ModelInfo(
        name=config["name"],
        folder=folder,
        architecture=config["architecture"],
        runtime=runtime,
        format_version=config["format_version"],
        default_criterion=config["default_criterion"],
        criteria=config["criteria"],
        terms=config["terms"],
        weights_crc32=config["weights_crc32"],
    )
    fitted = config["calibration"]
    calibrations = [fitted.get(name, UNCALIBRATED) for name in info.criteria]
    settings = config["bert"] if config["architecture"] == "bert" else {}
    finer = list(map(stored.core.finer, range(len(info.criteria))))
    return Model(info, scorer, calibrations, sorted(settings.items()), finer)
