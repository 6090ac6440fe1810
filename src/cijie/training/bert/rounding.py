"""Training a matrix that is stored in a few bits.

A short run moves a weight by less than one code, so rounding at the end would undo it. Here the net
always computes with the rounded weights, and gradients gather in unrounded ones beneath them.
"""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import parametrize

from cijie.models.bert.quantization import BLOCK, Matrix, encode


class _Rounding(nn.Module):
    scales: Tensor

    def __init__(self, scales: NDArray[Any], bits: int) -> None:
        super().__init__()
        self.half_range = 2 ** (bits - 1)
        self.register_buffer("scales", torch.tensor(scales).float()[..., None], persistent=False)

    def forward(self, weight: Tensor) -> Tensor:
        rounded = weight.clone()
        # Out of autograd's sight, so that the gradient passes straight through.
        blocks = rounded.detach().view(len(weight), -1, BLOCK)
        blocks.div_(self.scales.where(self.scales != 0, 1)).round_()
        blocks.clamp_(-self.half_range, self.half_range - 1).mul_(self.scales)
        return rounded


def keep_rounded(layer: nn.Module, stored: Matrix) -> None:
    """Train `layer`, which holds the weights of `stored`, on that matrix's own scales."""
    if stored.scales is None:
        return
    rounding = _Rounding(stored.scales, stored.bits)
    # Spread over their codes' ranges, weights change code in proportion to how far they move.
    blocks = layer.get_parameter("weight").detach().view(*stored.scales.shape, BLOCK)
    blocks += torch.empty_like(blocks).uniform_(-0.499, 0.499) * rounding.scales
    parametrize.register_parametrization(layer, "weight", rounding)


def rounded_matrix(layer: Any, bits: int) -> Matrix | None:
    """The matrix that a layer under `keep_rounded` computes with. None for any other layer."""
    if not parametrize.is_parametrized(layer):
        return None
    scales = layer.parametrizations.weight[0].scales[..., 0].half().cpu().numpy()
    return encode(layer.weight.detach().cpu().numpy(), scales, bits)
