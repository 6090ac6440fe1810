"""The keyword model's stored tensors, and the keys by which they are looked up."""

from array import array
from typing import NamedTuple

from cijie.errors import ModelError
from cijie.models.store import StoredModel, damaged
from cijie.models.tensors import Tensor
from cijie.text.kinds import RADICALS

ARCHITECTURE = "keywords"
PHRASE_FEATURES, PHRASE_BUCKETS = 16, 24
RARITY_SCALE = 16
"""A word's rarity is its inverse document frequency times this."""
STOP_RARITY = 255
"""The rarity that marks one of the user's stop words."""
WORD_WEIGHT_SCALE = 8
"""A word's own weights are stored in steps of this."""
TERM_PROBES = 5

OwnWords = tuple[bytes, bytes]
"""The user's statistics: sorted 32-bit keys, and the rarity of each."""


class KeywordWeights(NamedTuple):
    folds: Tensor
    """For each code point below 0x10000, its narrow, lower-case and Simplified form."""
    keys: Tensor
    """Sorted: the high half of each word's key."""
    words: Tensor
    """For each key, and last for any other word: its rarity, whether it is a stop word, and its
    signed weights as a phrase's first word and as its last."""
    terms: Tensor
    """A Bloom filter of the word lists."""
    weights: Tensor
    """By feature and bucket: log-odds times SCORE_SCALE."""


def key_of(folded: str) -> int:
    key = 0
    for point in map(ord, folded):
        key = (key + point + 1) * 0x9E3779B97F4A7C15 % 2**64
        key ^= key >> 29
    return key


def stored_rarity(idf: float) -> int:
    return round(min(max(idf * RARITY_SCALE, 0), STOP_RARITY - 1))


def fold_map(folds: Tensor) -> dict[int, int]:
    """For `str.translate`."""
    return {a: b for a, b in enumerate(memoryview(folds.data).cast("H")) if a != b}


def read_keyword_weights(stored: StoredModel) -> KeywordWeights:
    if stored.config["architecture"] != ARCHITECTURE:
        raise ModelError(f"{stored.folder} holds a model, but not one for keywords")
    pairs = memoryview(stored.tensor("keywords.folds", "U16", None, 2).data)
    keys = stored.tensor("keywords.keys", "U32", None)
    weights = KeywordWeights(
        _expand(array("H", pairs.tobytes())),
        keys,
        stored.tensor("keywords.words", "U8", keys.shape[0] + 1, 4),
        stored.tensor("keywords.terms", "U8", None),
        stored.tensor("keywords.weights", "I16", PHRASE_FEATURES, PHRASE_BUCKETS),
    )
    if not 0 < len(weights.terms.data) < 1 << 28:
        raise damaged(stored.folder, "its filter of terms has no valid size")
    return weights


def _expand(pairs: "array[int]") -> Tensor:
    folds = array("H", range(0x10000))
    for point, folded in zip(pairs[::2], pairs[1::2], strict=True):
        folds[point] = folded
    for radical, ideograph in RADICALS.items():
        if ideograph < len(folds):
            folds[radical] = folds[ideograph]
    return Tensor("U16", (len(folds),), folds.tobytes())
