"""Matrices stored in 4 or 8 bits, with one scale for each block of a row."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

BLOCK = 32


class Matrix(NamedTuple):
    values: NDArray[Any]
    """float32 [row, column], or uint8 [row, block, the block's packed codes]."""
    scales: NDArray[np.float16] | None = None
    """[row, block]"""

    @property
    def bits(self) -> int:
        return 32 if self.scales is None else int(self.values.shape[2]) * 8 // BLOCK

    def rows(self, which: NDArray[np.integer] | slice = slice(None)) -> NDArray[np.float32]:
        if self.scales is None:
            return self.values[which]
        codes = self.values[which]
        if self.bits == 4:
            codes = np.stack([codes & 15, codes >> 4], axis=-1).reshape(*codes.shape[:-1], BLOCK)
        blocks = (codes.astype(np.float32) - 2 ** (self.bits - 1)) * self.scales[which][..., None]
        return np.asarray(blocks.reshape(*blocks.shape[:-2], -1), np.float32)


def quantize(matrix: NDArray[np.float32], bits: int) -> Matrix:
    if bits == 32:
        return Matrix(matrix)
    blocks = matrix.reshape(len(matrix), -1, BLOCK)
    half = 2 ** (bits - 1)
    # There is one more code below zero than above, so the largest value takes that side.
    peaks = np.take_along_axis(blocks, np.abs(blocks).argmax(axis=2)[..., None], axis=2)
    best_scales, best_errors = np.zeros_like(peaks), np.full_like(peaks, np.inf)
    # Clipping the peak a little often serves the rest of the block better.
    for steps in (half, half + 0.4, half + 0.8, half - 0.4):
        scales = (peaks / -steps).astype(np.float16).astype(np.float32)
        errors = np.square(_codes(blocks, scales, half) * scales - blocks).sum(2, keepdims=True)
        best_scales = np.where(errors < best_errors, scales, best_scales)
        best_errors = np.minimum(errors, best_errors)
    return encode(matrix, best_scales[..., 0].astype(np.float16), bits)


def encode(matrix: NDArray[np.float32], scales: NDArray[np.float16], bits: int) -> Matrix:
    blocks, half = matrix.reshape(len(matrix), -1, BLOCK), 2 ** (bits - 1)
    codes = (_codes(blocks, scales[..., None], half) + half).astype(np.uint8)
    if bits == 4:
        codes = codes[..., ::2] | codes[..., 1::2] << 4
    return Matrix(codes, scales)


def _codes(blocks: NDArray[np.float32], scales: NDArray[Any], half: int) -> NDArray[np.float32]:
    return np.rint(blocks / np.where(scales, scales, 1)).clip(-half, half - 1)
