"""Adapting a window net. Each trained criterion gets tensors of its own; the others keep theirs."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from cijie.errors import CijieError
from cijie.models.window.lookup import Table, id_table
from cijie.models.window.weights import (
    N_LENGTHS,
    N_ROLES,
    N_STANDINGS,
    UNKNOWN_ID,
    read_window_weights,
)
from cijie.training.data import TrainingData
from cijie.training.lexicon.adapted import AdaptedLexicon
from cijie.training.recipe import WindowRecipe
from cijie.training.start import Origin
from cijie.training.stream import Stream
from cijie.training.task import Exported
from cijie.training.window.inputs import MAX_IDS, WindowInputs
from cijie.training.window.net import (
    BY_CRITERION,
    FloatWeights,
    Rows,
    as_stored,
    cut_loss,
    dequantize,
    in_banks,
    quantize,
)
from cijie.training.window.task import RowTask

_MIN_NEW_CHARACTER_COUNT = 2


class Adapter(nn.Module):
    """Learns a change to each trained criterion's tensors. The bigrams are shared, and stay."""

    def __init__(self, weights: FloatWeights, n_new_characters: int, dropout: float) -> None:
        super().__init__()
        self._names, self._dropout = list(weights), dropout
        ids = [*range(weights["characters"].shape[1]), *[UNKNOWN_ID] * n_new_characters]
        weights = weights | {"characters": weights["characters"][:, ids]}
        for name, value in weights.items():
            self.register_buffer(name, value, persistent=False)
        self.changes = nn.ParameterDict(
            {name: torch.zeros_like(weights[name]) for name in ("characters", *BY_CRITERION)}
        )
        # Rows of one standing move together, so that a little text is enough to move them all.
        rows = weights["lexicon_rows"].unflatten(1, (N_STANDINGS, -1, N_LENGTHS * N_ROLES))
        self.own_standing = nn.Parameter(torch.zeros_like(rows[:, :, :1]))
        self.shared_standing = nn.Parameter(torch.zeros_like(rows[:, :1]))

    def float_weights(self) -> FloatWeights:
        weights = {name: self.get_buffer(name) for name in self._names}
        gain = 2 / weights["layer_weights"].shape[-1] ** 0.5
        own = {
            name: weights[name] + change * (gain if name.endswith("_weights") else 0.3)
            for name, change in self.changes.items()
        }
        own["lexicon_rows"] += in_banks(self.own_standing + self.shared_standing)
        return weights | own | as_stored({name: own[name] for name in BY_CRITERION})

    def forward(self, rows: Rows, targets: Tensor, is_open: Tensor) -> Tensor:
        return cut_loss(self.float_weights(), rows, targets, is_open, self._dropout)


class WindowAdaptation(RowTask):
    def __init__(
        self, recipe: WindowRecipe, data: TrainingData, work: Path, origin: Origin
    ) -> None:
        if "window.vocabulary" not in origin.stored.tensors:
            raise CijieError(f"{recipe.start.model} holds no window net: use the recipe adapt-bert")
        super().__init__(recipe, data, work)
        self._origin = origin
        self._stored = stored = read_window_weights(origin.stored)
        _, n_ids, n_taps, _ = stored.characters.shape
        self._vocabulary = _with_new_characters(stored.vocabulary.numpy(), n_ids, self._streams)
        id_of = id_table(self._vocabulary)
        lexicon = Table(stored.lexicon_pilots.numpy(), stored.lexicon_records.numpy())
        self._lexicon = AdaptedLexicon(lexicon, origin, self._streams, id_of, data.lists)
        self._inputs = WindowInputs(
            id_of[np.concatenate([stream.symbols for stream in self._streams])],
            Table(stored.bigram_pilots.numpy(), stored.bigram_records.numpy()),
            self._lexicon,
            n_layers=stored.layer_bias.shape[1],
            n_taps=n_taps,
            n_banks=stored.n_banks,
            learns_bigrams=False,
        )
        n_new = len(self._vocabulary) - stored.vocabulary.shape[0]
        self.model = self._net = Adapter(
            dequantize(stored, origin.sources), n_new, recipe.window.dropout
        )

    def export(self, *, hide_dev_words: bool) -> Exported:
        arrays = {name: tensor.numpy() for name, tensor in self._stored._asdict().items()}
        trained, lexicon = quantize(self._net.float_weights()), self._lexicon.table()
        n_stored = len(arrays["head_bias"])
        for name in BY_CRITERION:
            stored = np.broadcast_to(arrays[name], (n_stored, *arrays[name].shape[1:]))
            arrays[name] = self._origin.merged(stored, trained[name])
        # To the other criteria, a new character is still an unknown one.
        ids = np.arange(trained["characters"].shape[1])
        characters = arrays["characters"]
        characters = characters[:, np.where(ids < characters.shape[1], ids, UNKNOWN_ID)]
        new_sets = len(characters) + np.arange(len(trained["characters"]))
        sets = self._origin.merged(arrays["character_sets"], new_sets)
        used, sets = np.unique(sets, return_inverse=True)
        arrays |= {
            "vocabulary": self._vocabulary,
            "characters": np.concatenate([characters, trained["characters"]])[used],
            "character_sets": sets.astype(np.uint8),
            "lexicon_pilots": lexicon.pilots,
            "lexicon_records": lexicon.records,
        }
        return Exported({}, {f"window.{name}": array for name, array in arrays.items()})


def _with_new_characters(
    vocabulary: NDArray[Any], n_ids: int, streams: list[Stream]
) -> NDArray[np.uint32]:
    symbols, counts = np.unique(np.concatenate([s.symbols for s in streams]), return_counts=True)
    is_new = (counts >= _MIN_NEW_CHARACTER_COUNT) & ~np.isin(symbols, vocabulary[:, 0])
    new = symbols[is_new][: MAX_IDS - n_ids]
    pairs = np.column_stack([new, n_ids + np.arange(len(new))])
    return np.concatenate([vocabulary, pairs]).astype(np.uint32)
