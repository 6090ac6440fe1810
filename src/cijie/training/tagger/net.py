"""The tagger in floats, and its rounding to the integers that the core computes with."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

# A vector's 1.0 is stored as 32, a score's nat as 8, and the core divides each sum by 64.
_VECTOR_SCALE, _SCORE_SCALE, _SUM_SCALE = 32, 8, 64
_CAP = 127 / _VECTOR_SCALE
# Stored scores run from 0 to 127, so the best one is drawn to the middle of that range.
_BEST_SCORE, _CENTRING_WEIGHT = 64 / _SCORE_SCALE, 2e-3
# Past 512, a stored sum would wrap around.
_LOWEST_SCORE, _LOWEST_VECTOR = -320 / _SCORE_SCALE, -320 / _VECTOR_SCALE
_RULED_OUT = -50.0
_START_SCALE = 0.4


class TaggerNet(nn.Module):
    def __init__(
        self, n_rows: int, width: int, n_layers: int, n_tags: list[int], dropout: float
    ) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.randn(n_rows, width) * 0.02)
        self.offset = nn.Parameter(torch.full((width,), 0.5))
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(n_layers))
        self.heads = nn.ModuleList(nn.Linear(3 * width, n) for n in n_tags)
        self.dropout = dropout
        with torch.no_grad():
            # A layer starts by passing the word's own vector on.
            for layer in self.layers:
                layer.get_parameter("weight").mul_(0.5)[:, width : 2 * width] += torch.eye(width)
            for head, n in zip(self.heads, n_tags, strict=True):
                head.get_parameter("bias").fill_(_BEST_SCORE - np.log(n))

    def start_rows(self, rows: NDArray[Any], tags: NDArray[Any]) -> None:
        """Start rows alike if the words that use them have like tags. A word has several rows."""
        counts = np.zeros((len(self.rows), tags.max() + 1), np.float32)
        np.add.at(counts, (rows, tags[:, None]), 1)
        usual = counts.sum(axis=0) / counts.sum()
        shares = (counts + 3 * usual) / (counts.sum(axis=1, keepdims=True) + 3)
        directions = torch.randn(len(usual), len(self.offset)) * _START_SCALE
        with torch.no_grad():
            self.rows.add_(torch.from_numpy(np.sqrt(shares) - np.sqrt(usual)) @ directions)

    def forward(self, rows: Tensor, lessons: list[tuple[Tensor, Tensor]]) -> Tensor:
        """The loss. For each head, `lessons` has each word's right tags and its weight."""
        # The row 0 stands for a missing trait, and is learned like any other.
        sums = functional.embedding_bag(rows.flatten(0, 1), self.rows, mode="sum")
        vectors = (sums + self.offset).clamp(0, _CAP).unflatten(0, rows.shape[:2])
        if self.dropout:
            # Drawing is slow, so the rows of a batch share one mask.
            vectors = vectors * ((torch.rand_like(vectors[0]) > self.dropout) / (1 - self.dropout))
        loss = torch.zeros((), device=rows.device)
        for layer in self.layers:
            sums = layer(_with_neighbours(vectors))
            loss = loss + 0.01 * (_LOWEST_VECTOR - sums).relu().sum()
            vectors = sums.clamp(0, _CAP)
        inputs = _with_neighbours(vectors).flatten(0, 1)
        for head, (is_right, weights) in zip(self.heads, lessons, strict=True):
            scores = head(inputs).float()
            total = scores.logsumexp(1)
            # Where several tags may be right, their chances add up.
            right = torch.where(is_right, scores, _RULED_OUT).logsumexp(1)
            losses = total - right + _CENTRING_WEIGHT * (total - _BEST_SCORE) ** 2
            loss = loss + losses @ weights + 0.01 * (_LOWEST_SCORE - scores).relu().sum()
        return loss / len(inputs)

    def float_rows(self) -> NDArray[np.float32]:
        return self.rows.detach().cpu().numpy()

    def rounded_layers(self, heads: range) -> tuple[NDArray[np.int8], NDArray[np.int16]]:
        """The weights and biases of the shared layers and these heads, all as wide as a layer."""
        width = len(self.offset)
        scaled = [(layer, _VECTOR_SCALE) for layer in self.layers]
        scaled += [(self.heads[index], _SCORE_SCALE) for index in heads]
        weights = np.zeros((len(scaled), width, 3 * width), np.int8)
        biases = np.zeros((len(scaled), width), np.int16)
        for index, (layer, scale) in enumerate(scaled):
            weight, bias = (part.detach().cpu().numpy() for part in layer.parameters())
            weights[index, : len(bias)] = _rounded(weight * scale * _SUM_SCALE / _VECTOR_SCALE)
            # The half makes the core's shift round to the nearest.
            biases[index, : len(bias)] = np.rint((bias * scale + 0.5) * _SUM_SCALE)
        return weights, biases


def rounded_rows(rows: NDArray[Any]) -> NDArray[np.int8]:
    return _rounded(rows * _VECTOR_SCALE)


def _rounded(values: NDArray[Any]) -> NDArray[np.int8]:
    rounded: NDArray[np.int8] = np.rint(values).clip(-127, 127).astype(np.int8)
    return rounded


def _with_neighbours(vectors: Tensor) -> Tensor:
    return torch.cat([vectors[:, :-2], vectors[:, 1:-1], vectors[:, 2:]], dim=2)
