"""The tagger's stored tensors. It is a model folder whose criteria are its tag sets."""

from enum import IntEnum
from typing import NamedTuple

from cijie.errors import ModelError
from cijie.models.store import StoredModel, damaged
from cijie.models.tensors import Tensor

ARCHITECTURE = "tagger"
TAGGER_MAX_WIDTH, TAGGER_MAX_LAYERS = 128, 4
TAGGER_POINTS = 0x32400
"""Code points from here on are all symbols."""
TAGGER_LENGTHS = 8
TAGGER_PLACES = 3
"""A character adds one row as a word's first, another as its last, and a third next to those."""
TAGGER_KINDS, TAGGER_SYMBOL = 6, 1
"""Of `Kind`, for the core."""


class Kind(IntEnum):
    """A word has the highest kind among its characters. Each is the id of its unlisted ones."""

    PUNCTUATION = 0
    SYMBOL = TAGGER_SYMBOL
    DIGIT = 2
    LATIN = 3
    OTHER_SCRIPT = 4
    HAN = 5


class TaggerWeights(NamedTuple):
    ids: Tensor
    """For each code point below TAGGER_POINTS, the id of its narrow and Simplified form."""
    kinds: Tensor
    """For each id."""
    pilots: Tensor
    records: Tensor
    """A perfect-hash table of words: the low half of a word's key, and its row."""
    words: Tensor
    """A common word has a row of its own. The rest share one with words that had the same tags."""
    characters: Tensor
    """By place and id. An id past the last row takes the row of its kind."""
    shapes: Tensor
    """By the word's kind and length."""
    layers: Tensor
    """The shared convolutions, and then one for each tag set, whose channels are its tags."""
    biases: Tensor
    allowed: Tensor
    """By tag set, the word's kind and tag: 1 where the word may have that tag."""


def read_tagger_weights(stored: StoredModel) -> tuple[TaggerWeights, dict[str, tuple[str, ...]]]:
    """The weights, and the tags of each set."""
    if stored.config["architecture"] != ARCHITECTURE:
        raise ModelError(f"{stored.folder} holds a model that cuts words, not a tagger")

    def tensor(name: str, dtype: str, *shape: int | None) -> Tensor:
        return stored.tensor(f"tagger.{name}", dtype, *shape)

    tagsets = list(stored.config["criteria"])
    n_layers, width = tensor("biases", "I16", None, None).shape
    weights = TaggerWeights(
        _expand(stored, tensor("id_runs", "U16", None, 2)),
        tensor("kinds", "U8", None),
        tensor("pilots", "U16", None),
        tensor("records", "U16", None, 2),
        tensor("words", "I8", None, width),
        tensor("characters", "I8", TAGGER_PLACES, None, width),
        tensor("shapes", "I8", len(Kind), TAGGER_LENGTHS, width),
        tensor("layers", "I8", n_layers, width, 3 * width),
        tensor("biases", "I16", n_layers, width),
        tensor("allowed", "U8", len(tagsets), len(Kind), width),
    )
    is_sound = (
        all(len(part.data) for part in weights)
        and width % 16 == 0
        and width <= TAGGER_MAX_WIDTH
        and 0 <= n_layers - len(tagsets) <= TAGGER_MAX_LAYERS
        and max(weights.kinds.data) < len(Kind) <= weights.characters.shape[1]
        and len(Kind) <= len(weights.kinds.data)
        and max(_numbers(stored.tensors["tagger.id_runs"])[1::2]) < len(weights.kinds.data)
        and max(_numbers(weights.records)[1::2]) < weights.words.shape[0]
    )
    if not is_sound:
        raise damaged(stored.folder, "the tagger's tensors do not fit together")
    listed = stored.config.get("tags")
    tags = {name: listed.get(name) if isinstance(listed, dict) else None for name in tagsets}
    return weights, {name: _checked(stored, weights, name, found) for name, found in tags.items()}


def _numbers(tensor: Tensor) -> memoryview:
    return memoryview(tensor.data).cast("H")


def _expand(stored: StoredModel, runs: Tensor) -> Tensor:
    """From rows of a length and an id."""
    lengths, data = _numbers(runs)[::2] if len(runs.data) else [], bytes(runs.data)
    if sum(lengths) != TAGGER_POINTS:
        raise damaged(stored.folder, "the tagger's characters do not cover Unicode")
    ids = b"".join([data[4 * i + 2 : 4 * i + 4] * n for i, n in enumerate(lengths)])
    return Tensor("U16", (TAGGER_POINTS,), ids)


def _checked(
    stored: StoredModel, weights: TaggerWeights, tagset: str, tags: object
) -> tuple[str, ...]:
    _, n_kinds, width = weights.allowed.shape
    first = list(stored.config["criteria"]).index(tagset) * n_kinds
    allowed = bytes(weights.allowed.data)
    rows = [allowed[i * width : (i + 1) * width] for i in range(first, first + n_kinds)]
    if not isinstance(tags, list) or not all(isinstance(tag, str) for tag in tags):
        raise damaged(stored.folder, f"it lists no tags for {tagset}")
    if not all(max(row) == 1 and row.rindex(1) < len(tags) for row in rows):
        raise damaged(stored.folder, f"its tags for {tagset} do not fit its weights")
    return tuple(tags)
