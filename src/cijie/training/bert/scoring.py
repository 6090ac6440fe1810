"""A stored BERT model on the training device, in place of ONNX Runtime on the CPU."""

import numpy as np
import torch
from numpy.typing import NDArray

from cijie.models.bert.scorer import BertScorer
from cijie.models.bert.weights import BertWeights
from cijie.models.store import StoredModel
from cijie.training.bert import storage
from cijie.training.bert.net import BertNet
from cijie.training.recipe import Objective

_BATCH_TOKENS = 16_384


class _TorchSession:
    """Computes what `graph.make_session` does, in 32 bits whatever the weights are stored in."""

    def __init__(self, weights: BertWeights, device: torch.device) -> None:
        net = BertNet(storage.empty_encoder(weights), 1, Objective())
        storage.restore(net, [], weights, [])
        self._net, self._device = net.eval().to(device), device

    @torch.no_grad()
    def run(self, *, embeddings: NDArray[np.float32]) -> NDArray[np.float32]:
        bert = self._net.encoder
        hidden = bert.embeddings.LayerNorm(torch.from_numpy(embeddings).to(self._device))
        return np.asarray(self._net.decoder(bert.encoder(hidden).last_hidden_state).cpu())


def scorer_on(device: torch.device, stored: StoredModel) -> BertScorer:
    return BertScorer(stored, lambda weights: _TorchSession(weights, device), _BATCH_TOKENS)
