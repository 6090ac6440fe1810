"""The window net's stored tensors and their fixed-point scales. docs/architecture.md explains."""

from typing import NamedTuple

from cijie.models.store import StoredModel, Tensor, damaged

SPACE_ID, UNKNOWN_ID = 0, 1
"""The space also pads both ends of a text."""

ACTIVATION_SCALE, MAX_ACTIVATION = 16, 127
WEIGHT_SCALE = 64
KEY_BYTES = 4
"""A table's record starts with its key."""
BIGRAM_WIDTH = 16
MAX_WORD_UNITS = 8
N_STANDINGS = 8
"""A word's standing, in one criterion or in all of them together, is a number below this.

A model with general word lists has a second bank of as many shared standings, for their words.
"""
N_LENGTHS, N_ROLES = 4, 3
"""Words of 2, 3, 4 or more units; a gap before, inside or after the word."""
BANK_ROWS = N_STANDINGS * N_STANDINGS * N_LENGTHS * N_ROLES
MAX_WIDTH, MAX_LAYERS = 512, 8


class WindowWeights(NamedTuple):
    vocabulary: Tensor
    characters: Tensor
    character_sets: Tensor
    bigram_pilots: Tensor
    bigram_records: Tensor
    lexicon_pilots: Tensor
    lexicon_records: Tensor
    lexicon_rows: Tensor
    input_bias: Tensor
    layer_weights: Tensor
    layer_bias: Tensor
    head_weights: Tensor
    head_bias: Tensor

    @property
    def n_banks(self) -> int:
        return self.lexicon_rows.shape[1] // BANK_ROWS


def lexicon_record_bytes(n_criteria: int) -> int:
    """A key, then half a byte for all criteria together and half a byte for each."""
    return KEY_BYTES + n_criteria // 2 + 1


def read_window_weights(stored: StoredModel) -> WindowWeights:
    def tensor(name: str, dtype: str, *shape: int | None) -> Tensor:
        return stored.tensor(f"window.{name}", dtype, *shape)

    n_criteria = len(stored.config["criteria"])
    layer_bias = tensor("layer_bias", "I16", n_criteria, None, None)
    _, n_layers, width = layer_bias.shape
    weights = WindowWeights(
        vocabulary=tensor("vocabulary", "U32", None, 2),
        characters=tensor("characters", "I8", None, None, None, width),
        character_sets=tensor("character_sets", "U8", n_criteria),
        bigram_pilots=tensor("bigram_pilots", "U16", None),
        bigram_records=tensor("bigram_records", "U8", None, KEY_BYTES + BIGRAM_WIDTH),
        lexicon_pilots=tensor("lexicon_pilots", "U16", None),
        lexicon_records=tensor("lexicon_records", "U8", None, lexicon_record_bytes(n_criteria)),
        lexicon_rows=tensor("lexicon_rows", "I8", n_criteria, None, width),
        input_bias=tensor("input_bias", "I16", n_criteria, width),
        layer_weights=tensor("layer_weights", "I8", None, n_layers, width, 3 * width),
        layer_bias=layer_bias,
        head_weights=tensor("head_weights", "I8", n_criteria, width),
        head_bias=tensor("head_bias", "I16", n_criteria),
    )
    n_sets, n_ids, n_taps, _ = weights.characters.shape
    if (
        not all(part.data for part in weights)
        or max(weights.character_sets.data) >= n_sets
        or width % 16
        or width > MAX_WIDTH
        or n_layers > MAX_LAYERS
        or n_taps not in (2, 4)
        or weights.lexicon_rows.shape[1] not in (BANK_ROWS, 2 * BANK_ROWS)
        or weights.layer_weights.shape[0] not in (1, n_criteria)
    ):
        raise damaged(stored.folder, "the window net's sizes are out of range")
    check_vocabulary(stored, weights.vocabulary, n_ids)
    return weights


def check_vocabulary(stored: StoredModel, vocabulary: Tensor, n_ids: int) -> None:
    pairs = memoryview(vocabulary.data).cast("I")
    fits = pairs and max(pairs[::2]) <= 0x10FFFF and max(pairs[1::2]) < n_ids
    if not fits or not UNKNOWN_ID < n_ids <= 1 << 16:
        raise damaged(stored.folder, "the vocabulary is out of range")
