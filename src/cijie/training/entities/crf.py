"""The loss of a conditional random field whose only transitions are those that make whole spans.

It ranks paths as the core's search does, so a name's last character can settle the type of its
first, however far off.
"""

import torch
from torch import Tensor
from torch.nn import functional

from cijie.models.entities.weights import BEGINS, ENDS, GOES_ON, IS_WHOLE, PLACES

NO_TAG = -100
"""The tag of the padding between lines."""


def path_loss(scores: Tensor, tags: Tensor) -> Tensor:
    """Minus the log of the chance of `tags`. Tag 0 is no entity, and `scores` lead over that."""
    own = functional.pad(scores, (1, 0)).gather(1, tags.clamp(min=0)[:, None])
    odds = scores.double().exp() * (tags != NO_TAG)[:, None]
    return _log_total(odds.view(len(tags), -1, len(PLACES))).float() - own.sum()


def _log_total(odds: Tensor) -> Tensor:
    """The sum over all paths is a product of one matrix a character, which is taken in pairs."""
    # State 0 is between entities, and each other one is inside an entity of its type.
    from_between = [1 + odds[:, :, IS_WHOLE].sum(1, keepdim=True), odds[:, :, BEGINS]]
    from_inside = [odds[:, :, ENDS, None], odds[:, :, GOES_ON].diag_embed()]
    steps = torch.cat([torch.cat(from_between, 1)[:, None], torch.cat(from_inside, 2)], 1)
    n_added = (1 << (len(steps) - 1).bit_length()) - len(steps)
    steps = torch.cat([steps, torch.eye(steps.shape[1]).to(steps).expand(n_added, -1, -1)])
    total = steps.new_zeros(())
    while len(steps) > 1:
        steps = torch.bmm(*steps.unflatten(0, (-1, 2)).unbind(1))
        sizes = steps.detach().amax((1, 2), keepdim=True)
        steps, total = steps / sizes, total + sizes.log().sum()
    return total + steps[0, 0, 0].log()
