"""The paper's model in PyTorch: an encoder, a BMES decoder and a criterion classifier."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertModel

from cijie.models.bert.weights import CLS_ID, PADDING_ID, TAGS, n_word_features
from cijie.training.bert import objectives
from cijie.training.recipe import Objective


class Batch(NamedTuple):
    ids: Tensor  # [sentence, unit]: the units, then [SEP], then padding
    criteria: Tensor  # [sentence]
    word_features: Tensor | None = None  # [sentence, unit, feature], for `LexiconBertNet`


class BertNet(nn.Module):
    def __init__(self, encoder: BertModel, n_criteria: int, objective: Objective) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.objective = objective
        self.encoder = encoder
        self.criterion_tokens = nn.Parameter(0.02 * torch.randn(n_criteria, width))
        self.decoder = nn.Linear(width, len(TAGS))
        self.classifier = nn.Linear(width, n_criteria)

    def embed(self, ids: Tensor, batch: Batch) -> Tensor:
        tokens: Tensor = self.encoder.get_input_embeddings()(ids)
        return tokens

    def encode(self, batch: Batch) -> Tensor:
        """Equation 1: the hidden vectors of [CLS] [criterion] units [SEP]."""
        ids = functional.pad(batch.ids, (2, 0), value=CLS_ID)
        tokens = self.embed(ids, batch)
        criterion = self.criterion_tokens.index_select(0, batch.criteria)[:, None]
        embeddings = torch.cat([tokens[:, :1], criterion, tokens[:, 2:]], dim=1)
        output = self.encoder(inputs_embeds=embeddings, attention_mask=ids != PADDING_ID)
        hidden: Tensor = output.last_hidden_state
        return hidden

    def two_passes(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """All hidden vectors under one dropout mask, and [CLS] vectors under another."""
        size = len(batch.ids)
        n_again = math.ceil(size * self.objective.second_pass_share)
        if self.objective.sentence_loss == "none":
            n_again = 0
        # Each row draws its own mask, so one call on a batch with repeats makes both passes.
        rows = torch.arange(size + n_again, device=batch.ids.device) % size
        hidden = self.encode(Batch(*(part[rows] for part in batch if part is not None)))
        return hidden[:size], hidden[size:, 0]

    def forward(self, batch: Batch, tags: Tensor) -> Tensor:
        hidden, second_pass = self.two_passes(batch)
        # A cosine divided by a small tau needs more precision than 16 bits have.
        with torch.autocast(hidden.device.type, enabled=False):
            hidden, objective = hidden.float(), self.objective
            tag_logits = self.decoder(hidden[:, 2:-1])
            return objectives.total_loss(
                objectives.segmentation_loss(tag_logits, tags, objective.label_smoothing),
                objectives.criterion_loss(self.classifier(hidden[:, 1]), batch.criteria),
                objectives.sentence_loss(second_pass.float(), hidden[:, 0], objective),
                objective,
            )


class LexiconBertNet(BertNet):
    """Not in the paper: each unit also reads which of a helper's known words it lies in."""

    def __init__(
        self, encoder: BertModel, n_criteria: int, objective: Objective, n_banks: int
    ) -> None:
        super().__init__(encoder, n_criteria, objective)
        width = encoder.config.hidden_size
        # Zero, so that training starts from the encoder as it was pre-trained.
        self.word_rows = nn.Parameter(torch.zeros(n_word_features(n_banks), width))
        self.criterion_rows = nn.Parameter(torch.zeros(n_criteria, width))

    def embed(self, ids: Tensor, batch: Batch) -> Tensor:
        assert batch.word_features is not None
        # A token is a unit if another token follows it: that leaves out [SEP] and padding.
        is_unit = batch.ids[:, 1:, None] != PADDING_ID
        rows = self.criterion_rows.index_select(0, batch.criteria)[:, None] * is_unit
        added = batch.word_features @ self.word_rows + rows
        return super().embed(ids, batch) + functional.pad(added, (0, 0, 2, 1))


def make_net(encoder: BertModel, n_criteria: int, objective: Objective, *, n_banks: int) -> BertNet:
    """`n_banks` are those of the helper's lexicon, or 0 without a helper."""
    if n_banks:
        return LexiconBertNet(encoder, n_criteria, objective, n_banks)
    return BertNet(encoder, n_criteria, objective)
