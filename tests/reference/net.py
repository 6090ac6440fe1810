"""The window net in NumPy. It defines the arithmetic; the kernel must give the same bits."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.lookup import Ids, Table, bigram_keys, id_table, match_words
from cijie.models.window.weights import (
    ACTIVATION_SCALE,
    BIGRAM_WIDTH,
    MAX_ACTIVATION,
    MAX_LAYERS,
    MAX_WORD_UNITS,
    WEIGHT_SCALE,
    WindowWeights,
)
from cijie.text.gaps import SCORE_SCALE
from reference.units import find_units

_BLOCK_UNITS = 4096
_CONTEXT_UNITS = MAX_LAYERS + MAX_WORD_UNITS


class ReferenceNet:
    def __init__(self, weights: WindowWeights) -> None:
        self._ids = id_table(weights.vocabulary.numpy())
        self._characters = weights.characters.numpy()
        self._character_sets = weights.character_sets.numpy()
        self._bigrams = Table(weights.bigram_pilots.numpy(), weights.bigram_records.numpy())
        self._lexicon = Table(weights.lexicon_pilots.numpy(), weights.lexicon_records.numpy())
        self._lexicon_rows = weights.lexicon_rows.numpy()
        self._input_bias = weights.input_bias.numpy()
        # Every sum stays below 2**53, so floating point is exact here, and far quicker.
        self._layer_weights = weights.layer_weights.numpy().astype(np.float64)
        self._layer_bias = weights.layer_bias.numpy()
        self._head_weights = weights.head_weights.numpy().astype(np.int32)
        self._head_bias = weights.head_bias.numpy()

    def score(self, text: str, criterion: int) -> bytearray:
        units = find_units(text)
        ids = self._ids[units.symbols]
        scores = np.zeros(len(ids), np.int32)
        for start in range(0, len(ids), _BLOCK_UNITS):
            first = max(start - _CONTEXT_UNITS, 0)
            block = self._score_units(ids[first : start + _BLOCK_UNITS + _CONTEXT_UNITS], criterion)
            scores[start : start + _BLOCK_UNITS] = block[start - first :][:_BLOCK_UNITS]
        return units.to_gaps(scores[1:])

    def score_batch(self, texts: Sequence[str], criterion: int) -> list[bytearray]:
        return [self.score(text, criterion) for text in texts]

    def _score_units(self, ids: Ids, criterion: int) -> NDArray[np.int32]:
        """The score of the gap before each unit."""
        hidden = self._embed(ids, criterion).clip(0, MAX_ACTIVATION)
        layers = self._layer_weights[criterion % len(self._layer_weights)]
        for weights, bias in zip(layers, self._layer_bias[criterion], strict=True):
            sums = np.hstack([hidden[:-2], hidden[1:-1], hidden[2:]]) @ weights.T + bias
            # Sums wrap at 16 bits, which lets the kernel add twice as many at a time.
            wrapped = sums.astype(np.int64).astype(np.int16)
            hidden = (wrapped // WEIGHT_SCALE).clip(0, MAX_ACTIVATION)
        scores: NDArray[np.int32] = hidden @ self._head_weights[criterion]
        scores += self._head_bias[criterion]
        return scores // (ACTIVATION_SCALE * WEIGHT_SCALE // SCORE_SCALE)

    def _embed(self, ids: Ids, criterion: int) -> NDArray[np.int16]:
        """A vector for the gap before each unit, and for one more gap a layer at each end."""
        characters = self._characters[self._character_sets[criterion]]
        margin, n_taps = self._layer_bias.shape[1], characters.shape[1]
        n_gaps = len(ids) + 2 * margin
        padded = np.pad(ids, margin + n_taps // 2)
        hidden = np.tile(self._input_bias[criterion], (n_gaps, 1))
        for tap in range(n_taps):
            hidden += characters[padded[tap : tap + n_gaps], tap]
        keys = bigram_keys(padded[n_taps // 2 - 1 :])[:n_gaps]
        hidden[:, :BIGRAM_WIDTH] += self._bigrams.values(keys).view(np.int8)
        gaps, rows = match_words(self._lexicon, ids, criterion).gap_rows()
        np.add.at(hidden, gaps + margin, self._lexicon_rows[criterion].take(rows, 0, mode="wrap"))
        return hidden
