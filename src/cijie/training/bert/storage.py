"""A BERT net's passage to stored tensors, and back for further training."""

from collections.abc import Sequence
from typing import Any

import torch
from numpy.typing import NDArray
from torch import nn
from transformers import BertConfig, BertModel

from cijie.models.bert.quantization import quantize
from cijie.models.bert.weights import (
    BY_CRITERION,
    CHARACTERS,
    N_SPECIAL_TOKENS,
    BertSettings,
    BertWeights,
    linear_shapes,
)
from cijie.training.bert.net import BertNet
from cijie.training.bert.rounding import keep_rounded, rounded_matrix


def to_arrays(net: BertNet, settings: BertSettings) -> dict[str, NDArray[Any]]:
    state, bits = net.state_dict(), settings.weight_bits
    arrays = {name: w.cpu().numpy() for name, w in state.items() if "parametrizations" not in name}
    for name in (CHARACTERS, *(f"{linear}.weight" for linear in linear_shapes(settings))):
        arrays[name], scales = rounded_matrix(_layer(net, name), bits) or quantize(
            arrays[name], bits
        )
        if scales is not None:
            arrays[f"{name}.scales"] = scales
    return arrays


def empty_encoder(weights: BertWeights) -> BertModel:
    """An encoder of the stored one's shape, for `restore` to fill."""
    settings = weights.settings
    config = BertConfig(
        vocab_size=len(weights.matrices[CHARACTERS].values),
        hidden_size=settings.width,
        num_hidden_layers=settings.n_layers,
        num_attention_heads=settings.n_heads,
        intermediate_size=settings.inner_width,
        max_position_embeddings=settings.max_units + N_SPECIAL_TOKENS,
        type_vocab_size=1,
        layer_norm_eps=settings.norm_epsilon,
    )
    return BertModel(config, add_pooling_layer=False)


def restore(
    net: BertNet, criteria: Sequence[str], weights: BertWeights, stored_criteria: Sequence[str]
) -> None:
    """Load dequantised weights. A criterion that the stored model lacks keeps its fresh rows."""
    stored = weights.floats | {name: matrix.rows() for name, matrix in weights.matrices.items()}
    for name, target in net.state_dict().items():
        if name in BY_CRITERION and name in stored:
            for row, criterion in enumerate(criteria):
                if criterion in stored_criteria:
                    target[row] = torch.tensor(stored[name][stored_criteria.index(criterion)])
        elif name == "word_rows" and name in stored:
            # The new helper's lexicon may have another number of banks.
            target[: len(stored[name])] = torch.tensor(stored[name][: len(target)])
        elif name in stored:
            target.copy_(torch.tensor(stored[name]))


def train_as_stored(net: BertNet, weights: BertWeights) -> None:
    """Have a restored net compute with rounded weights, as it will when it is stored again."""
    for name, matrix in weights.matrices.items():
        keep_rounded(_layer(net, name), matrix)


def _layer(net: BertNet, matrix_name: str) -> nn.Module:
    return net.get_submodule(matrix_name.removesuffix(".weight"))
