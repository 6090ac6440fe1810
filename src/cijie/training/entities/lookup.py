"""Finding the words of the entity model's lexicon in a text, as the core does."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cijie.models.entities.weights import ENTITY_MAX_WORD
from cijie.models.window.lookup import Ids, Indices, Keys, extend_keys, first_keys, slots_under
from cijie.models.window.lookup import scale_down as scaled


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


class Found(NamedTuple):
    """The words of a lexicon in a text."""

    starts: Indices
    lengths: Indices
    slots: Indices


@dataclass(frozen=True)
class Lexicon:
    """The four tensors that core/src/recognizer_store.c describes."""

    pilots: NDArray[np.uint16]
    records: NDArray[np.uint16]
    classes: NDArray[np.uint16]
    contexts: NDArray[np.uint8]
    n_traits: int
    named: NDArray[np.uint16] | None = None
    """[whether it is a name here, slot]: the trait that all other labelled places give a word."""

    @classmethod
    def from_stored(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        tables = arrays["pilots"], arrays["records"], arrays["classes"], arrays["contexts"]
        return cls(*tables, len(arrays["traits"]))

    def slots(self, keys: Keys) -> Indices:
        return slots_under(keys, self.pilots[scaled(keys, len(self.pilots))], len(self.records))

    def find(self, ids: Ids) -> Found:
        keys, found = first_keys(ids), []
        for length in range(2, ENTITY_MAX_WORD + 1):
            keys = extend_keys(keys[:-1], ids[length - 1 :])
            slots = self.slots(keys)
            starts = np.flatnonzero(self.records[slots, 0] == keys.astype(np.uint16))
            starts = starts[self.classes[self.records[slots[starts], 1], 0] == length]
            found.append(np.stack([starts, np.full_like(starts, length), slots[starts]]))
        return Found(*np.concatenate(found, axis=1))
