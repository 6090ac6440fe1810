"""The window net in floating point, and its passage to and from stored integers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from cijie.models.window.weights import (
    ACTIVATION_SCALE,
    BIGRAM_WIDTH,
    KEY_BYTES,
    MAX_ACTIVATION,
    N_LENGTHS,
    N_ROLES,
    N_STANDINGS,
    WEIGHT_SCALE,
    WindowWeights,
)
from cijie.training.recipe import N_TAPS, Window
from cijie.training.window.prior import CharacterPrior

_SUM_SCALE = ACTIVATION_SCALE * WEIGHT_SCALE
_CEILING = MAX_ACTIVATION / ACTIVATION_SCALE
# For each stored tensor: what one unit of its float value is worth, and its type.
_FIXED_POINT: dict[str, tuple[int, type[np.signedinteger]]] = {
    "characters": (ACTIVATION_SCALE, np.int8),
    "bigrams": (ACTIVATION_SCALE, np.int8),
    "lexicon_rows": (ACTIVATION_SCALE, np.int8),
    "input_bias": (ACTIVATION_SCALE, np.int16),
    "layer_weights": (WEIGHT_SCALE, np.int8),
    "layer_bias": (_SUM_SCALE, np.int16),
    "head_weights": (WEIGHT_SCALE, np.int8),
    "head_bias": (_SUM_SCALE, np.int16),
}

BY_CRITERION = tuple(name for name in _FIXED_POINT if name not in ("characters", "bigrams"))

FloatWeights = dict[str, Tensor]
"""`characters` and `layer_weights` have a row for each criterion, or one for all."""


class Rows(NamedTuple):
    """A batch of equally long runs of gaps, with one gap of context a layer at each end."""

    criteria: Tensor  # [row]
    characters: Tensor  # [row, gap, tap]: ids
    bigrams: Tensor  # [row, gap]: slots
    has_bigram: Tensor  # [row, gap]
    word_gaps: Tensor  # [touch]: an index into the flattened [row, gap]
    word_rows: Tensor  # [touch]: an index into the flattened [criterion, lexicon row]


def score_rows(weights: FloatWeights, rows: Rows, dropout: float = 0) -> Tensor:
    """The log-odds of a cut at each gap that has its full context."""
    n_rows, n_gaps, n_taps = rows.characters.shape
    width = weights["input_bias"].shape[1]
    n_sets, n_ids = weights["characters"].shape[:2]
    ids = rows.characters + (rows.criteria % n_sets * n_ids)[:, None, None]
    taps = (ids * n_taps + torch.arange(n_taps, device=ids.device)).flatten()
    hidden = _pick(weights["characters"].view(-1, width), taps).view(-1, n_taps, width).sum(1)
    words = _pick(weights["lexicon_rows"].view(-1, width), rows.word_rows)
    bigrams = _pick(weights["bigrams"], rows.bigrams.flatten()) * rows.has_bigram.view(-1, 1)
    hidden = hidden.index_add(0, rows.word_gaps, words)
    hidden = hidden + functional.pad(bigrams, (0, width - BIGRAM_WIDTH))
    hidden = (
        hidden.view(n_rows, n_gaps, width) + _pick(weights["input_bias"], rows.criteria)[:, None]
    )
    hidden = functional.dropout(functional.hardtanh(hidden, 0, _CEILING), dropout, dropout > 0)

    layers = weights["layer_weights"]
    biases = _pick(weights["layer_bias"], rows.criteria)
    for layer in range(layers.shape[1]):
        matrix = layers[0, layer] if len(layers) == 1 else _pick(layers[:, layer], rows.criteria)
        if torch.is_autocast_enabled(hidden.device.type):
            hidden = hidden.to(torch.get_autocast_dtype(hidden.device.type))
        neighbours = torch.cat([hidden[:, :-2], hidden[:, 1:-1], hidden[:, 2:]], dim=2)
        sums = neighbours @ matrix.transpose(-1, -2)
        hidden = functional.hardtanh(sums + biases[:, None, layer].to(sums.dtype), 0, _CEILING)
    heads = _pick(weights["head_weights"], rows.criteria)
    return (hidden * heads[:, None]).sum(2) + _pick(weights["head_bias"], rows.criteria)[:, None]


def _pick(table: Tensor, indices: Tensor) -> Tensor:
    # Unlike table[indices], its gradient is summed in a fixed order on the CPU.
    return table.index_select(0, indices)


class _PerCriterion(nn.Module):
    """What all criteria share, plus a difference for each that weight decay keeps small."""

    def __init__(self, initial: Tensor, n_criteria: int) -> None:
        super().__init__()
        self.shared = nn.Parameter(initial)
        self.difference = nn.Parameter(torch.zeros(n_criteria, *initial.shape))

    def forward(self) -> Tensor:
        # A small corpus's gradient is mostly noise, so its own part moves more slowly.
        return self.shared + 0.3 * self.difference


class WindowNet(nn.Module):
    def __init__(
        self,
        settings: Window,
        n_criteria: int,
        n_ids: int,
        n_bigrams: int,
        n_banks: int,
        prior: CharacterPrior | None = None,
    ) -> None:
        super().__init__()
        width, n_layers = settings.width, settings.n_layers
        self._dropout = settings.dropout
        spread = 0.04 if prior else 0.1
        self.characters = nn.Parameter(spread * torch.randn(1, n_ids, N_TAPS, width))
        self.bigrams = nn.Parameter(torch.zeros(n_bigrams, BIGRAM_WIDTH))
        row = (N_LENGTHS * N_ROLES, width)
        n_shared = n_banks * N_STANDINGS
        self.any_word = nn.Parameter(0.1 * torch.randn(row))
        self.own_bucket = _PerCriterion(torch.zeros(N_STANDINGS, 1, *row), n_criteria)
        self.shared_bucket = _PerCriterion(torch.zeros(1, n_shared, *row), n_criteria)
        self.both_buckets = nn.Parameter(torch.zeros(N_STANDINGS, n_shared, *row))
        self.input_bias = _PerCriterion(torch.full([width], 0.5), n_criteria)
        # Layers are learned at a gain that lets one rate suit them and the embeddings.
        self._gain = 2 / (3 * width) ** 0.5
        self.layers = _PerCriterion(0.25 * torch.randn(n_layers, width, 3 * width), n_criteria)
        self.layer_bias = _PerCriterion(torch.zeros(n_layers, width), n_criteria)
        self.head_weights = _PerCriterion(0.25 * torch.randn(width), n_criteria)
        self.head_bias = _PerCriterion(torch.zeros(()), n_criteria)
        self.prior = prior

    def float_weights(self) -> FloatWeights:
        ids = torch.arange(self.characters.shape[1], device=self.characters.device)
        return self._weights_for(ids, torch.arange(len(self.bigrams), device=ids.device))

    def _weights_for(self, ids: Tensor, slots: Tensor) -> FloatWeights:
        """With only these rows of the two large tables."""
        characters, bigrams = _pick(self.characters.squeeze(0), ids), _pick(self.bigrams, slots)
        if self.prior:
            characters = self.prior.characters(characters, ids)
            bigrams = self.prior.bigrams(bigrams, slots)
        width = self.characters.shape[3]
        buckets = self.own_bucket() + self.shared_bucket() + 0.3 * self.both_buckets
        # The residual connection is folded into the middle input's weights.
        residual = functional.pad(torch.eye(width, device=buckets.device), (width, width))
        small = {
            "lexicon_rows": in_banks(self.any_word + buckets),
            "input_bias": self.input_bias(),
            "layer_weights": self._gain * self.layers() + residual,
            "layer_bias": self.layer_bias(),
            "head_weights": 2 * self._gain * self.head_weights(),
            "head_bias": self.head_bias(),
        }
        return {"characters": characters[None], "bigrams": bigrams, **as_stored(small)}

    def forward(self, rows: Rows, targets: Tensor, is_open: Tensor) -> Tensor:
        ids, characters = torch.unique(rows.characters, return_inverse=True)
        slots, bigrams = torch.unique(rows.bigrams, return_inverse=True)
        rows = rows._replace(characters=characters, bigrams=bigrams)
        return cut_loss(self._weights_for(ids, slots), rows, targets, is_open, self._dropout)


def in_banks(rows: Tensor) -> Tensor:
    """[criterion, own bucket, shared bucket, length and role] rows in their stored order."""
    return torch.unflatten(rows, 2, (-1, N_STANDINGS)).transpose(1, 2).flatten(1, 4)


def cut_loss(
    weights: FloatWeights, rows: Rows, targets: Tensor, is_open: Tensor, dropout: float = 0
) -> Tensor:
    scores = score_rows(weights, rows, dropout)
    return functional.binary_cross_entropy_with_logits(scores.float(), targets, is_open)


def as_stored(weights: FloatWeights) -> FloatWeights:
    """Rounded, with the gradient passed straight through. Large tables round too slowly for it."""
    return {
        name: value + (_to_integers(name, value) / _FIXED_POINT[name][0] - value).detach()
        for name, value in weights.items()
    }


def _to_integers(name: str, value: Tensor) -> Tensor:
    scale, kind = _FIXED_POINT[name]
    return (value.detach() * scale).round().clamp(-np.iinfo(kind).max, np.iinfo(kind).max)


def quantize(weights: FloatWeights) -> dict[str, NDArray[Any]]:
    arrays = {
        name: _to_integers(name, value).cpu().numpy().astype(_FIXED_POINT[name][1])
        for name, value in weights.items()
    }
    arrays["layer_bias"] += WEIGHT_SCALE // 2  # So that the kernel's shift rounds to nearest.
    return arrays


def dequantize(stored: WindowWeights, criteria: Sequence[int]) -> FloatWeights:
    """The stored net with only these criteria, in this order."""
    arrays = {name: tensor.numpy() for name, tensor in stored._asdict().items()}
    arrays["bigrams"] = arrays["bigram_records"][:, KEY_BYTES:].view(np.int8)
    arrays["layer_bias"] = arrays["layer_bias"] - WEIGHT_SCALE // 2
    arrays["characters"] = arrays["characters"][arrays["character_sets"][list(criteria)]]
    arrays |= {name: arrays[name].take(criteria, axis=0, mode="wrap") for name in BY_CRITERION}
    return {name: torch.tensor(arrays[name]) / scale for name, (scale, _) in _FIXED_POINT.items()}
