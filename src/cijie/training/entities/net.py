"""The entity model in floats, and its rounding to the integers that the core computes with."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from cijie.models.entities.weights import PLACES
from cijie.models.window.weights import ACTIVATION_SCALE, MAX_ACTIVATION, N_ROLES, WEIGHT_SCALE
from cijie.training.entities.crf import NO_TAG, path_loss

Arrays = dict[str, NDArray[Any]]
_CAP = MAX_ACTIVATION / ACTIVATION_SCALE
_SUM_SCALE = ACTIVATION_SCALE * WEIGHT_SCALE
_LOSS_CHARACTERS = 1000


class Batch(NamedTuple):
    characters: Tensor
    """The distinct ids."""
    places: Tensor
    """[2, any]: a place in the text, and a row to add there: a trait's or, after those, an id's."""
    tags: Tensor
    cuts: Tensor
    """[place, side]: the chance that a word starts with the character, and that one ends."""


class EntityNet(nn.Module):
    features: Tensor

    def __init__(
        self,
        features: Tensor,
        n_traits: int,
        n_types: int,
        width: int,
        dilations: Sequence[int],
        dropout: float,
        cut_weight: float,
    ) -> None:
        """`features` has a row for each character, which a pre-trained encoder gave."""
        super().__init__()
        self.dilations, self.dropout, self.cut_weight = dilations, dropout, cut_weight
        self.register_buffer("features", features)
        self.prior = nn.Parameter(0.3 * torch.randn(features.shape[1], width))
        self.characters = nn.Parameter(0.02 * torch.randn(len(features), width))
        self.traits = nn.Parameter(0.02 * torch.randn(n_traits, N_ROLES, width))
        self.offset = nn.Parameter(torch.full((width,), 0.5))
        # Each layer adds to its input. The stored weights hold that too.
        shape = len(dilations), width, 3, width
        self.layers = nn.Parameter(torch.randn(shape) * 0.3 / (3 * width) ** 0.5)
        self.biases = nn.Parameter(torch.zeros(shape[:2]))
        # Two scores for the words' ends, and then each tag's lead over the tag for no entity.
        self.head = nn.Parameter(0.02 * torch.randn(2 + n_types * len(PLACES), width))
        self.head_biases = nn.Parameter(torch.tensor([0, 0, *[-2.0] * (len(self.head) - 2)]))

    def character_rows(self, ids: Tensor | slice) -> Tensor:
        return self.characters[ids] + self.features[ids] @ self.prior + self.offset

    def forward(self, *parts: Tensor) -> Tensor:
        batch = Batch(*parts)
        scores = self.scores(batch).float()
        is_text = batch.tags != NO_TAG
        loss = path_loss(scores[:, 2:], batch.tags)
        cut_loss = functional.binary_cross_entropy_with_logits(
            scores[:, :2], batch.cuts, is_text[:, None].float(), reduction="sum"
        )
        return (loss + self.cut_weight * cut_loss) / _LOSS_CHARACTERS

    def scores(self, batch: Batch) -> Tensor:
        n, width, device = len(batch.tags), len(self.offset), self.offset.device
        is_low = torch.is_autocast_enabled(device.type)
        with torch.autocast(device.type, enabled=False):
            rows = torch.cat([self.traits.flatten(0, 1), self.character_rows(batch.characters)])
            ones, size = rows.new_ones(batch.places.shape[1]), (n, len(rows))
            added = torch.sparse_coo_tensor(batch.places, ones, size, check_invariants=False)
            sums = torch.sparse.mm(added, rows)
        sums = sums.to(torch.get_autocast_dtype(device.type)) if is_low else sums
        # The core has zeros beyond each end of a line, in every layer.
        is_text = (batch.tags != NO_TAG).to(sums.dtype)[:, None]
        vectors = functional.hardtanh(sums * is_text, 0, _CAP)
        # Drawing is slow, so the layers share one mask, each at its own offset.
        chance = self.dropout * self.training
        kept = (torch.rand(n + len(self.layers), width, device=device) >= chance).to(sums.dtype)
        kept /= 1 - chance
        for at, (layer, bias) in enumerate(zip(self.layers, self.biases, strict=True)):
            dilation = self.dilations[at]
            image = (vectors * kept[at : at + n])[None, None].permute(0, 3, 1, 2)
            kernel = layer[:, None].permute(0, 3, 1, 2)
            sums = functional.conv2d(image, kernel, bias, 1, (0, dilation), (1, dilation))
            sums = sums.permute(0, 2, 3, 1).reshape(n, width)
            vectors = functional.hardtanh((vectors + sums) * is_text, 0, _CAP)
        return functional.linear(vectors, self.head, self.head_biases)

    def _passing_on(self) -> Tensor:
        identity = torch.zeros_like(self.layers[0])
        identity[:, 1].fill_diagonal_(1)
        return identity

    @torch.no_grad()
    def rounded(self) -> Arrays:
        head, width = self.head[2:], len(self.offset)
        return {
            "characters": _rounded(self.character_rows(slice(None)) * ACTIVATION_SCALE, np.int8),
            "traits": _rounded(self.traits * ACTIVATION_SCALE, np.int8),
            "layers": _rounded(
                (self.layers + self._passing_on()).flatten(2) * WEIGHT_SCALE, np.int8
            ),
            # The half makes the core's shift round to the nearest.
            "biases": _rounded(self.biases * _SUM_SCALE + WEIGHT_SCALE / 2, np.int16),
            "dilations": np.array(self.dilations, np.uint8),
            "head_weights": _rounded(head.view(-1, len(PLACES), width) * WEIGHT_SCALE, np.int16),
            "head_biases": _rounded(
                self.head_biases[2:].view(-1, len(PLACES)) * _SUM_SCALE, np.int16
            ),
        }

    @torch.no_grad()
    def restore(self, arrays: Arrays, kept_types: Mapping[int, int]) -> None:
        """The reverse of `rounded`. `kept_types` gives the stored number of those of our types."""
        stored = {name: torch.tensor(array.astype(np.float32)) for name, array in arrays.items()}
        self.characters.copy_(stored["characters"] / ACTIVATION_SCALE - self.offset)
        self.traits.copy_(stored["traits"] / ACTIVATION_SCALE)
        self.layers.copy_(stored["layers"].view_as(self.layers) / WEIGHT_SCALE - self._passing_on())
        self.biases.copy_((stored["biases"] - WEIGHT_SCALE / 2) / _SUM_SCALE)
        for ours, theirs in kept_types.items():
            rows = slice(2 + ours * len(PLACES), 2 + (ours + 1) * len(PLACES))
            self.head[rows] = stored["head_weights"][theirs] / WEIGHT_SCALE
            self.head_biases[rows] = stored["head_biases"][theirs] / _SUM_SCALE


def _rounded(values: Tensor, dtype: type[np.signedinteger[Any]]) -> NDArray[Any]:
    most = np.iinfo(dtype).max
    return values.round().clamp(-most, most).cpu().numpy().astype(dtype)
