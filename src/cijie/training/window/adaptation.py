"""Adapting a window net. Each trained criterion gets tensors of its own; the others keep theirs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from cijie.errors import CijieError
from cijie.models.window.lookup import Ids, Table, id_table
from cijie.models.window.weights import (
    N_LENGTHS,
    N_ROLES,
    N_STANDINGS,
    UNKNOWN_ID,
    read_window_weights,
)
from cijie.training.data import TrainingData
from cijie.training.lexicon.adapted import AdaptedLexicon
from cijie.training.lexicon.counted import WordSource
from cijie.training.recipe import WindowRecipe
from cijie.training.start import Origin
from cijie.training.stream import Stream
from cijie.training.task import Exported
from cijie.training.window.inputs import MAX_IDS, WindowInputs, stored_tables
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


class Adapter(nn.Module):
    """Learns a change to each trained criterion's tensors. The bigrams are shared, and stay."""

    def __init__(self, weights: FloatWeights, dropout: float) -> None:
        super().__init__()
        self._names, self._dropout = list(weights), dropout
        for name, value in weights.items():
            self.register_buffer(name, value, persistent=False)
        self.changes = nn.ParameterDict(
            {name: torch.zeros_like(weights[name]) for name in ("characters", *BY_CRITERION)}
        )
        # Rows of one bucket move together, so that a little text is enough to move them all.
        rows = weights["lexicon_rows"].unflatten(1, (N_STANDINGS, -1, N_LENGTHS * N_ROLES))
        self.own_bucket = nn.Parameter(torch.zeros_like(rows[:, :, :1]))
        self.shared_bucket = nn.Parameter(torch.zeros_like(rows[:, :1]))

    def float_weights(self) -> FloatWeights:
        weights = {name: self.get_buffer(name) for name in self._names}
        gain = 2 / weights["layer_weights"].shape[-1] ** 0.5
        own = {
            name: weights[name] + change * (gain if name.endswith("_weights") else 0.3)
            for name, change in self.changes.items()
        }
        own["lexicon_rows"] += in_banks(self.own_bucket + self.shared_bucket)
        return weights | own | as_stored({name: own[name] for name in BY_CRITERION})

    def forward(self, rows: Rows, targets: Tensor, is_open: Tensor) -> Tensor:
        return cut_loss(self.float_weights(), rows, targets, is_open, self._dropout)


class StoredNet:
    """The window net that a run starts from, with room for the characters of the user's text."""

    def __init__(
        self, origin: Origin, streams: Sequence[Stream], min_new_character_count: int
    ) -> None:
        if "window.vocabulary" not in origin.stored.tensors:
            raise CijieError(f"{origin.stored.folder} has no window net: use the recipe adapt-bert")
        self._origin = origin
        self._stored = stored = read_window_weights(origin.stored)
        known, n_ids = stored.vocabulary.numpy(), stored.characters.shape[1]
        symbols, counts = np.unique(np.hstack([s.symbols for s in streams]), return_counts=True)
        new = symbols[(counts >= min_new_character_count) & ~np.isin(symbols, known[:, 0])]
        new = new[: MAX_IDS - n_ids]
        pairs = np.column_stack([new, n_ids + np.arange(len(new))])
        self._vocabulary = np.concatenate([known, pairs]).astype(np.uint32)
        # A new character starts as an unknown one, and to the other criteria stays so.
        self._old_ids = [*range(n_ids), *[UNKNOWN_ID] * len(new)]
        self.id_of = id_table(self._vocabulary)
        self.n_layers = stored.layer_bias.shape[1]
        self.bigrams, self.lexicon = stored_tables(stored)

    def float_weights(self) -> FloatWeights:
        weights = dequantize(self._stored, self._origin.sources)
        return weights | {"characters": weights["characters"][:, self._old_ids].contiguous()}

    def inputs(self, ids: Ids, bigrams: Table, lexicon: WordSource) -> WindowInputs:
        sizes = self.n_layers, self._stored.characters.shape[2], self._stored.n_banks
        return WindowInputs(ids, bigrams, lexicon, *sizes, learns_bigrams=False)

    def export(self, trained: dict[str, NDArray[Any]], lexicon: Table, bigrams: Table) -> Exported:
        """The stored criteria's tensors, joined with the trained ones'."""
        arrays = {name: tensor.numpy() for name, tensor in self._stored._asdict().items()}
        n_stored = len(arrays["head_bias"])
        for name in BY_CRITERION:
            stored = np.broadcast_to(arrays[name], (n_stored, *arrays[name].shape[1:]))
            arrays[name] = self._origin.merged(stored, trained[name])
        old = arrays["characters"][:, self._old_ids]
        tables = [table.tobytes() for table in (*old, *trained["characters"])]
        sets = self._origin.merged(arrays["character_sets"], np.arange(len(old), len(tables)))
        # Criteria whose tables are equal share one.
        used, sets = np.unique([tables.index(tables[at]) for at in sets], return_inverse=True)
        arrays |= {
            "vocabulary": self._vocabulary,
            "characters": np.concatenate([old, trained["characters"]])[used],
            "character_sets": sets.astype(np.uint8),
            "bigram_pilots": bigrams.pilots,
            "bigram_records": bigrams.records,
            "lexicon_pilots": lexicon.pilots,
            "lexicon_records": lexicon.records,
        }
        return Exported({}, {f"window.{name}": array for name, array in arrays.items()})


class WindowAdaptation(RowTask):
    def __init__(
        self, recipe: WindowRecipe, data: TrainingData, work: Path, origin: Origin
    ) -> None:
        super().__init__(recipe, data, work)
        self._start = start = StoredNet(origin, self._streams, min_new_character_count=2)
        self._lexicon = AdaptedLexicon(
            start.lexicon, origin, self._streams, start.id_of, data.lists
        )
        ids = start.id_of[np.concatenate([stream.symbols for stream in self._streams])]
        self._inputs = start.inputs(ids, start.bigrams, self._lexicon)
        self.model = self._net = Adapter(start.float_weights(), recipe.window.dropout)

    def export(self, *, hide_dev_words: bool) -> Exported:
        trained = quantize(self._net.float_weights())
        return self._start.export(trained, self._lexicon.table(), self._start.bigrams)
