"""What the tagger reads in words, in arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cijie.models.tagger.weights import TAGGER_LENGTHS, TAGGER_POINTS, Kind
from cijie.models.window.lookup import Indices, Keys, extend_keys
from cijie.native._core import read_radicals

EDGE = " "
"""The word that stands before and after every line."""
PLACES = [0, 1, 2, 2]
"""The place of each of a spelling's characters."""


class Spellings(NamedTuple):
    """All that the tagger reads in each of some words."""

    keys: Keys
    kinds: Indices
    lengths: Indices
    """Less one, and capped."""
    characters: Indices
    """The ids of its first and last characters, and of the two next to those."""


def spell(words: Sequence[str], id_of: NDArray[np.uint16], kind_of: NDArray[np.uint8]) -> Spellings:
    text = read_radicals("".join(words))
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    ids = np.where(points < TAGGER_POINTS, id_of[points % TAGGER_POINTS], Kind.SYMBOL).astype(
        np.uint16
    )
    lengths = np.array([len(word) for word in words])
    firsts = np.cumsum(lengths) - lengths
    keys, going_on = np.ones(len(words), np.uint32), np.arange(len(words))
    for at in range(lengths.max()):
        going_on = going_on[lengths[going_on] > at]
        keys[going_on] = extend_keys(keys[going_on], ids[firsts[going_on] + at])
    lasts, step = firsts + lengths - 1, lengths > 1
    characters = ids[np.column_stack([firsts, lasts, firsts + step, lasts - step])]
    kinds = np.maximum.reduceat(kind_of[ids], firsts).astype(np.int64)
    return Spellings(
        keys, kinds, np.minimum(lengths, TAGGER_LENGTHS) - 1, characters.astype(np.int64)
    )
