"""The losses of Lin et al. 2023. docs/paper.md maps each equation to its function.

A sentence loss takes the [CLS] vectors of two dropout passes. Row i of `anchors` and row i of
`others` are the same sentence; `others` may hold further sentences, which serve as negatives.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

from cijie.training.recipe import Objective

NO_TAG = -100
"""The tag of padding."""


def segmentation_loss(logits: Tensor, tags: Tensor, label_smoothing: float) -> Tensor:
    """Equation 2: each sentence's mean over its characters, averaged over the batch."""
    losses = functional.cross_entropy(
        logits.transpose(1, 2),
        tags,
        ignore_index=NO_TAG,
        reduction="none",
        label_smoothing=label_smoothing,
    )
    return (losses.sum(1) / (tags != NO_TAG).sum(1)).mean()


def criterion_loss(logits: Tensor, criteria: Tensor) -> Tensor:
    """Equations 3 and 4, without smoothing."""
    return functional.cross_entropy(logits, criteria)


def contrastive_loss(anchors: Tensor, others: Tensor, tau: float) -> Tensor:
    """Equation 5."""
    return _pick_own_pair(_cosines(anchors, others) / tau)


def mse_loss(anchors: Tensor, others: Tensor) -> Tensor:
    """Equation 7, with the square averaged over a vector's elements."""
    return functional.mse_loss(anchors, others[: len(anchors)])


def cosine_loss(anchors: Tensor, others: Tensor) -> Tensor:
    """Equation 8."""
    return (1 - _cosines(anchors, others).diagonal()).mean()


def arccse_loss(anchors: Tensor, others: Tensor, tau: float, margin_degrees: float) -> Tensor:
    """Equations 9 and 10: as equation 5, with the positive pair's angle widened by a margin."""
    cosines = _cosines(anchors, others)
    # The slope of arccos is infinite at 1.
    angles = cosines.diagonal().clamp(-1 + 1e-6, 1 - 1e-6).acos()
    widened = (angles + math.radians(margin_degrees)).cos()
    return _pick_own_pair(cosines.diagonal_scatter(widened) / tau)


def sentence_loss(anchors: Tensor, others: Tensor, objective: Objective) -> Tensor:
    match objective.sentence_loss:
        case "contrastive":
            return contrastive_loss(anchors, others, objective.tau)
        case "mse":
            return mse_loss(anchors, others)
        case "cosine":
            return cosine_loss(anchors, others)
        case "arccse":
            return arccse_loss(anchors, others, objective.tau, objective.arccse_margin_degrees)
        case "none":
            return others.new_zeros(())


def total_loss(
    segmentation: Tensor, criterion: Tensor, sentence: Tensor, objective: Objective
) -> Tensor:
    """Equation 6. Dropping one auxiliary loss leaves the other's weight as it is."""
    criterion_weight = objective.alpha if objective.criterion_loss else 0
    return segmentation + criterion_weight * criterion + (1 - objective.alpha) * sentence


def _cosines(anchors: Tensor, others: Tensor) -> Tensor:
    return functional.normalize(anchors, dim=1) @ functional.normalize(others, dim=1).T


def _pick_own_pair(logits: Tensor) -> Tensor:
    return functional.cross_entropy(logits, torch.arange(len(logits), device=logits.device))
