"""What the driver needs from an architecture, and the training loop from its task."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from cijie.corpus import Split
from cijie.models.window.lookup import Indices
from cijie.training.recipe import Recipe
from cijie.training.sources import Sources

AnyRecipe = TypeVar("AnyRecipe", bound=Recipe)
Scores = dict[str, dict[str, float | None]]
"""For each corpus, its measures by name. The first chooses the best step."""


@dataclass(frozen=True)
class Exported:
    settings: dict[str, Any]
    """Entries for config.json."""
    arrays: dict[str, NDArray[Any]]


class Task(ABC):
    model: torch.nn.Module
    """Called with a batch, it returns the loss."""
    batches: list[Indices]
    """The whole run, planned from the seed: for each forward pass, the examples in it."""

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [{"params": list(self.model.parameters())}]

    def batch(self, examples: Indices, random: np.random.Generator) -> tuple[Any, ...]:
        return (examples,)

    @abstractmethod
    def export(self, *, hide_dev_words: bool) -> Exported: ...


class Architecture(ABC, Generic[AnyRecipe]):
    is_rescored = False
    """Whether the run only writes and scores a model that is already trained."""
    about: ClassVar[str]
    """The card's first line."""
    measure: ClassVar[str]
    """What the first of its scores is called."""

    def __init__(self, recipe: AnyRecipe, sources: Sources) -> None:
        self.recipe, self.sources = recipe, sources

    @abstractmethod
    def read(self) -> list[str]:
        """Read, check and describe all the data, so that no fault waits for hours of training."""

    @abstractmethod
    def task(self, work: Path) -> Task:
        """`work` is a folder for what a resumed run should find again."""

    @abstractmethod
    def config(self) -> dict[str, Any]:
        """The criteria, and any other entries for config.json that do not come from the task."""

    @abstractmethod
    def score(self, folder: Path, split: Split, device: torch.device) -> Scores: ...

    @abstractmethod
    def card_sections(self) -> dict[str, list[str]]:
        """Paragraphs by heading. Those under Data and Scores follow the driver's own."""

    def checksum(self) -> object:
        """Changes whenever the data does, so that a run never resumes on other data."""
        return self.sources.checksums

    def parts(self) -> "dict[str, Architecture[Any]]":
        """Models that the task needs, to be trained first into these sub-folders of `work`."""
        return {}

    def summary(self, folder: Path, dev: Scores) -> str:
        figures = headline(dev).values()
        return f"Its mean dev {self.measure} is {np.mean(list(figures)):.2f}." if dev else ""


def headline(scores: Scores) -> dict[str, float]:
    return {name: next(iter(measures.values())) or 0 for name, measures in scores.items()}
