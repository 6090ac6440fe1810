"""A loaded entity model: its net, with the names of its types."""

import functools
from pathlib import Path
from typing import NamedTuple

from cijie import engine
from cijie.models.companions import stamp
from cijie.models.store import read_model
from cijie.native._core import CompiledRecognizer


class Recognizer(NamedTuple):
    net: CompiledRecognizer
    types: tuple[str, ...]


def load_recognizer(folder: Path) -> Recognizer:
    return _load(folder, stamp(folder))


@functools.lru_cache(maxsize=4)
def _load(folder: Path, _stamp: object) -> Recognizer:
    stored = read_model(folder)
    types = tuple(stored.config["criteria"])
    return Recognizer(CompiledRecognizer(stored.core, engine.INSTRUCTIONS[-1], types), types)
