"""Each loss against the paper's formula, worked out with plain floats."""

from math import cos, exp, log, radians

import pytest
import torch

from cijie.training.bert import objectives
from cijie.training.recipe import Objective

# The anchors point at 0° and 90°, and their second passes at 60° and 135°. Lengths differ.
ANCHORS = torch.tensor([[2.0, 0.0], [0.0, 3.0]])
OTHERS = torch.tensor([[1.0, 3**0.5], [-1.0, 1.0]])
POSITIVE_AND_NEGATIVE = [(60, 135), (45, 30)]


def picked(margin):
    terms = [
        (exp(cos(radians(p + margin)) / 0.1), exp(cos(radians(n)) / 0.1))
        for p, n in POSITIVE_AND_NEGATIVE
    ]
    return sum(-log(own / (own + other)) for own, other in terms) / 2


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("contrastive", picked(0)),
        ("arccse", picked(10)),
        ("cosine", (1 - 0.5 + 1 - 0.5**0.5) / 2),
        ("mse", (1 + 3 + 1 + 4) / 4),
        ("none", 0),
    ],
)
def test_sentence_losses(name, expected):
    loss = objectives.sentence_loss(ANCHORS, OTHERS, Objective(sentence_loss=name))
    assert loss.item() == pytest.approx(expected, rel=1e-5)


def test_arccse_has_a_gradient_when_the_passes_agree():
    vectors = ANCHORS.clone().requires_grad_()
    objectives.arccse_loss(vectors, vectors, 0.1, 10).backward()
    assert vectors.grad.isfinite().all()


def test_segmentation_is_smoothed_and_averaged_by_sentence():
    chances = [0.4, 0.3, 0.2, 0.1]
    logits = torch.tensor(chances).log().expand(2, 2, 4)
    tags = torch.tensor([[0, 1], [3, objectives.NO_TAG]])
    loss = [-0.9 * log(p) - 0.025 * sum(map(log, chances)) for p in chances]
    expected = ((loss[0] + loss[1]) / 2 + loss[3]) / 2
    assert objectives.segmentation_loss(logits, tags, 0.1).item() == pytest.approx(expected)


def test_the_criterion_loss_is_not_smoothed():
    logits = torch.tensor([[0.7, 0.2, 0.1]]).log()
    assert objectives.criterion_loss(logits, torch.tensor([1])).item() == pytest.approx(-log(0.2))


@pytest.mark.parametrize(("has_criterion", "expected"), [(True, 1 + 3 + 70), (False, 1 + 70)])
def test_dropping_a_loss_does_not_reweight_the_other(has_criterion, expected):
    total = objectives.total_loss(
        *torch.tensor([1.0, 10, 100]), Objective(criterion_loss=has_criterion)
    )
    assert total.item() == pytest.approx(expected)
