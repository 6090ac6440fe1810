"""The model that an adapting run starts from, and where the trained criteria go in it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cijie.corpus import score
from cijie.errors import CijieError
from cijie.models.bert.weights import BY_CRITERION
from cijie.models.store import StoredModel, find_model, read_model
from cijie.segmenter import Segmenter
from cijie.training.data import MAX_CRITERIA, Sentences, TrainingData
from cijie.training.provenance import terms_after
from cijie.training.recipe import Start
from cijie.training.sources import thin

_RANKING_LINES = 100


@dataclass(frozen=True)
class Origin:
    stored: StoredModel
    like: dict[str, str]
    """For each criterion to train, the stored one that it starts as."""

    @property
    def criteria(self) -> list[str]:
        """Those of the result: the stored ones, then the new ones."""
        return list(self.stored.config["criteria"] | self.like)

    @property
    def sources(self) -> list[int]:
        return [self.criteria.index(name) for name in self.like.values()]

    @property
    def targets(self) -> list[int]:
        return [self.criteria.index(name) for name in self.like]

    def terms(self, own: str) -> str:
        return terms_after(self.stored.config["terms"], own)

    def merged(self, stored: NDArray[Any], trained: NDArray[Any]) -> NDArray[Any]:
        """A tensor with a row for each criterion, from the stored rows and the trained ones."""
        rows = np.zeros((len(self.criteria), *stored.shape[1:]), stored.dtype)
        rows[: len(stored)] = stored
        rows[self.targets] = trained
        return rows

    def bert_arrays(self, trained: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """The stored BERT. A criterion's rows that were not trained are those it started with."""
        arrays = {n: t.numpy() for n, t in self.stored.tensors.items() if n.startswith("bert.")}
        for name in BY_CRITERION:
            if (stored := arrays.get(f"bert.{name}")) is not None:
                arrays[f"bert.{name}"] = self.merged(
                    stored, trained.get(name, stored[self.sources])
                )
        return arrays


def find_origin(start: Start, data: TrainingData) -> Origin:
    stored = read_model(find_model(start.model))
    known = stored.config["criteria"]
    if len(known | data.train) > MAX_CRITERIA:
        raise CijieError(f"a model holds at most {MAX_CRITERIA} criteria")

    def choose(name: str, train: Sentences) -> str:
        if start.like:
            return Segmenter(start.model, start.like).criterion
        if name in known:
            return name
        if start.mend:
            # Lines chosen for being cut wrongly would often fit another criterion better.
            return str(stored.config["default_criterion"])
        sample = thin(train, _RANKING_LINES)
        cuts = {c: Segmenter(start.model, c).cut_batch(map("".join, sample)) for c in known}
        best: str = max(known, key=lambda criterion: score(sample, cuts[criterion]).f1 or 0)
        return best

    return Origin(stored, {name: choose(name, train) for name, train in data.train.items()})
