"""The window net's stored tensors, for NumPy. core/src/constants.h explains the constants."""

from typing import NamedTuple

from cijie.engine import window_net
from cijie.models.store import StoredModel, Tensor
from cijie.native import _core

SPACE_ID, UNKNOWN_ID = _core.SPACE_ID, _core.UNKNOWN_ID
ACTIVATION_SCALE, MAX_ACTIVATION = _core.ACTIVATION_SCALE, _core.MAX_ACTIVATION
WEIGHT_SCALE, MAX_WIDTH, MAX_LAYERS = _core.WEIGHT_SCALE, _core.MAX_WIDTH, _core.MAX_LAYERS
KEY_BYTES, BIGRAM_WIDTH, MAX_WORD_UNITS = _core.KEY_BYTES, _core.BIGRAM_WIDTH, _core.MAX_WORD_UNITS
N_STANDINGS, N_LENGTHS, N_ROLES = _core.N_STANDINGS, _core.N_LENGTHS, _core.N_ROLES
BANK_ROWS = _core.BANK_ROWS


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


def read_window_weights(stored: StoredModel) -> WindowWeights:
    window_net(stored)  # The core checks them.
    return WindowWeights(*(stored.tensors[f"window.{name}"] for name in WindowWeights._fields))
