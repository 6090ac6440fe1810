"""What the training loop needs from a kind of model."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from torch import nn

from cijie.models.window.lookup import Indices


@dataclass(frozen=True)
class Exported:
    settings: dict[str, Any]
    """Entries for config.json."""
    arrays: dict[str, NDArray[Any]]


class Task(Protocol):
    model: nn.Module
    """Called with a batch, it returns the loss."""
    batches: list[Indices]
    """The whole run, planned from the seed: for each forward pass, the examples in it."""

    def parameter_groups(self) -> list[dict[str, Any]]: ...

    def batch(self, examples: Indices, random: np.random.Generator) -> tuple[Any, ...]: ...

    def export(self, *, hide_dev_words: bool) -> Exported: ...
