"""The model folder: config.json, model.safetensors and a card. It holds data, never code."""

import json
import os
import warnings
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cijie.errors import ModelError
from cijie.models.bundled_models import ALL_MODELS, BUNDLED, bundled_models, left_out
from cijie.models.tensors import Tensor as Tensor
from cijie.models.tensors import read_tensors

if TYPE_CHECKING:
    from numpy.typing import NDArray

FORMAT = "cijie-model"
FORMAT_VERSION = 2
"""Version 1 is version 2 without a second bank of standings, so one reader serves both."""
CONFIG_FILE, WEIGHTS_FILE, CARD_FILE = "config.json", "model.safetensors", "README.md"
MAX_WEIGHTS_BYTES = 4 << 30

_CONFIG_TYPES = {
    "name": str,
    "architecture": str,
    "criteria": list,
    "default_criterion": str,
    "terms": str,
    "weights_crc32": int,
}


@dataclass(frozen=True)
class StoredModel:
    folder: Path
    config: Mapping[str, Any]
    tensors: Mapping[str, Tensor]

    def tensor(self, name: str, dtype: str, *shape: int | None) -> Tensor:
        """The named tensor, checked against a type and a shape in which None is any size."""
        tensor = self.tensors.get(name)
        if tensor is None:
            raise damaged(self.folder, f"the tensor {name} is missing")
        fits = len(shape) == len(tensor.shape) and all(
            wanted in (None, size) for wanted, size in zip(shape, tensor.shape, strict=True)
        )
        if tensor.dtype != dtype or not fits:
            raise damaged(self.folder, f"the tensor {name} has the wrong type or shape")
        return tensor


def damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"the model in {folder} is damaged: {cause}")


def is_model(model: str) -> bool:
    """Whether this names a cijie model, and not a Hugging Face one with the same file names."""
    return model.lower() in ALL_MODELS or _holds_model(Path(os.path.expanduser(model)))


def _holds_model(folder: Path) -> bool:
    config = folder / CONFIG_FILE
    return config.is_file() and f'"{FORMAT}"'.encode() in config.read_bytes()


def find_model(model: str | os.PathLike[str]) -> Path:
    """The folder of a bundled model's name, or of a path."""
    name, names = model.lower() if isinstance(model, str) else "", bundled_models()
    folder = Path(os.path.expanduser(model))
    if name in names:
        if _holds_model(folder) and not folder.samefile(BUNDLED / name):
            advice = f"for the one in the folder of that name, write ./{model}"
            warnings.warn(f"{model} is the bundled model; {advice}", stacklevel=1)
        return BUNDLED / name
    if (folder / CONFIG_FILE).is_file():
        return folder.resolve()
    if name in ALL_MODELS:
        raise left_out(name)
    raise ModelError(
        f"no model at {os.fspath(model)!r}: give {', '.join(names)} "
        f"or a folder with {CONFIG_FILE} and {WEIGHTS_FILE}"
    )


def read_config(folder: Path) -> dict[str, Any]:
    try:
        config = json.loads((folder / CONFIG_FILE).read_bytes())
    except (ValueError, RecursionError) as error:
        raise damaged(folder, f"{CONFIG_FILE} is not JSON ({error})") from None
    if not isinstance(config, dict) or config.get("format") != FORMAT:
        raise ModelError(f"{folder} does not hold a cijie model")
    version = config.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ModelError(
            f"the model in {folder} has format version {version}, and this cijie reads "
            f"up to version {FORMAT_VERSION}: upgrade cijie"
        )
    if version not in range(1, FORMAT_VERSION + 1):
        raise damaged(folder, f"{CONFIG_FILE} has no valid format_version")
    for key, kind in _CONFIG_TYPES.items():
        if not isinstance(config.get(key), kind):
            raise damaged(folder, f"{CONFIG_FILE} has no valid {key}")
    inputs = config.get("inputs", [])
    if not isinstance(inputs, list) or not all(isinstance(name, str) for name in inputs):
        raise damaged(folder, f"{CONFIG_FILE} has no valid inputs")
    # The file has a list, since a criterion's place in it is its row in the tensors.
    try:
        criteria = {entry["name"]: entry["description"] for entry in config["criteria"]}
    except (KeyError, TypeError):
        criteria = {}
    if not all(isinstance(text, str) for item in criteria.items() for text in item) or not criteria:
        raise damaged(folder, f"{CONFIG_FILE} has no valid criteria")
    config["criteria"] = criteria
    if config["default_criterion"] not in config["criteria"]:
        raise damaged(folder, "its default criterion is not among its criteria")
    fitted = config.setdefault("calibration", {})
    if not isinstance(fitted, dict) or not all(map(_is_calibration, fitted.values())):
        raise damaged(folder, f"{CONFIG_FILE} has no valid calibration")
    return config


def _is_calibration(value: object) -> bool:
    numbers = value if isinstance(value, list) else []
    return len(numbers) == 2 and all(isinstance(x, int | float) and abs(x) < 1e6 for x in numbers)


def read_model(folder: Path) -> StoredModel:
    config = read_config(folder)
    path = folder / WEIGHTS_FILE
    if not path.is_file():
        raise damaged(folder, f"{WEIGHTS_FILE} is missing")
    if path.stat().st_size > MAX_WEIGHTS_BYTES:
        raise ModelError(f"{path} is over the limit of {MAX_WEIGHTS_BYTES >> 30} GB")
    try:
        tensors, checksum = read_tensors(path)
    except ValueError as error:
        raise damaged(folder, f"{WEIGHTS_FILE} cannot be read: {error}") from None
    if checksum != config["weights_crc32"]:
        raise damaged(folder, f"{WEIGHTS_FILE} does not match the checksum in {CONFIG_FILE}")
    return StoredModel(folder, config, tensors)


def write_model(
    folder: Path, config: Mapping[str, Any], arrays: "Mapping[str, NDArray[Any]]"
) -> None:
    import numpy as np
    import safetensors.numpy

    from cijie.files import atomic_path

    data = safetensors.numpy.save({name: np.ascontiguousarray(a) for name, a in arrays.items()})
    header = {"format": FORMAT, "format_version": FORMAT_VERSION}
    criteria = [{"name": name, "description": line} for name, line in config["criteria"].items()]
    stored = {**header, **config, "criteria": criteria, "weights_crc32": zlib.crc32(data)}
    text = json.dumps(stored, indent=2, ensure_ascii=False)
    folder.mkdir(parents=True, exist_ok=True)
    with atomic_path(folder / CONFIG_FILE) as new_config, atomic_path(folder / WEIGHTS_FILE) as new:
        new.write_bytes(data)
        new_config.write_text(text + "\n", encoding="utf-8")
