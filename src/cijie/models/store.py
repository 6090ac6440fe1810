"""The model folder: config.json, model.safetensors and a card. It holds data, never code."""

import io
import json
import os
import warnings
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from cijie.errors import ModelError
from cijie.models.bundled_models import ALL_MODELS, BUNDLED, bundled_models, left_out
from cijie.native import _core

if TYPE_CHECKING:
    from numpy.typing import NDArray

CONFIG_FILE, WEIGHTS_FILE, CARD_FILE = "config.json", "model.safetensors", "README.md"


@dataclass(frozen=True)
class Tensor:
    """Plain bytes with a shape, so that the core's path need not import NumPy."""

    dtype: str
    """As safetensors spells it, such as I16."""
    shape: tuple[int, ...]
    data: memoryview

    def numpy(self) -> "NDArray[Any]":
        import numpy as np

        dtype = f"<{self.dtype[0].lower()}{int(self.dtype[1:]) // 8}"
        return np.frombuffer(self.data, dtype).reshape(self.shape)


@dataclass(frozen=True)
class StoredModel:
    folder: Path
    config: Mapping[str, Any]
    tensors: Mapping[str, Tensor]
    core: _core.Stored
    """It has checked the config and the file's form. A net that takes it checks the rest."""


def damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(f"the model in {folder} is damaged: {cause}")


def is_model(model: str) -> bool:
    """Whether this names a cijie model, and not a Hugging Face one with the same file names."""
    return model.lower() in ALL_MODELS or _holds_model(Path(os.path.expanduser(model)))


def _holds_model(folder: Path) -> bool:
    config = folder / CONFIG_FILE
    return config.is_file() and f'"{_core.FORMAT}"'.encode() in config.read_bytes()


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
    text = (folder / CONFIG_FILE).read_bytes()
    _core.Stored(folder, text)
    return _parse(text)


def _parse(checked: bytes) -> dict[str, Any]:
    config: dict[str, Any] = json.loads(checked)
    config["criteria"] = {entry["name"]: entry["description"] for entry in config["criteria"]}
    config.setdefault("calibration", {})
    return config


def read_model(folder: Path) -> StoredModel:
    if not (folder / WEIGHTS_FILE).is_file():
        read_config(folder)
        raise damaged(folder, f"{WEIGHTS_FILE} is missing")
    with (folder / WEIGHTS_FILE).open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        return _open(folder, (folder / CONFIG_FILE).read_bytes(), file, size)


def _open(folder: Path, config: bytes, weights: BinaryIO, size: int) -> StoredModel:
    core = _core.Stored(folder, config, (weights, size))
    block = memoryview(core)
    tensors = {name: Tensor(t, shape, block[a:z]) for name, t, shape, a, z in core.layout()}
    return StoredModel(folder, _parse(config), tensors, core)


def as_stored(config: Mapping[str, Any], arrays: "Mapping[str, NDArray[Any]]") -> StoredModel:
    """What writing this model and reading it again would give."""
    text, weights = _encode(config, arrays)
    return _open(Path("memory"), text.encode(), io.BytesIO(weights), len(weights))


def write_model(
    folder: Path, config: Mapping[str, Any], arrays: "Mapping[str, NDArray[Any]]"
) -> None:
    from cijie.files import atomic_path

    text, weights = _encode(config, arrays)
    folder.mkdir(parents=True, exist_ok=True)
    with atomic_path(folder / CONFIG_FILE) as new_config, atomic_path(folder / WEIGHTS_FILE) as new:
        new.write_bytes(weights)
        new_config.write_text(text, encoding="utf-8")


def _encode(config: Mapping[str, Any], arrays: "Mapping[str, NDArray[Any]]") -> tuple[str, bytes]:
    import numpy as np
    import safetensors.numpy

    weights = safetensors.numpy.save({name: np.ascontiguousarray(a) for name, a in arrays.items()})
    header = {"format": _core.FORMAT, "format_version": _core.FORMAT_VERSION}
    # The file has a list, since a criterion's place in it is its row in the tensors.
    criteria = [{"name": name, "description": line} for name, line in config["criteria"].items()]
    stored = {**header, **config, "criteria": criteria, "weights_crc32": zlib.crc32(weights)}
    return json.dumps(stored, indent=2, ensure_ascii=False) + "\n", weights
