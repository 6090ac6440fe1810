"""Training the teacher: BERT with a tag for each unit."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import BertModel

from cijie.corpus.entities import EntityLine
from cijie.models.bert.weights import N_SPECIAL_TOKENS, PADDING_ID, SEP_ID, BertSettings
from cijie.models.window.lookup import Indices, id_table
from cijie.text.units import find_units
from cijie.training.bert import storage
from cijie.training.bert.encoder import load_encoder
from cijie.training.bert.examples import draw
from cijie.training.bert.net import Batch, BertNet
from cijie.training.bert.objectives import NO_TAG
from cijie.training.entities.teacher_pieces import pieces_of
from cijie.training.entities.teacher_tags import tag_names, to_tags
from cijie.training.recipe import EntityTeacherRecipe, Objective
from cijie.training.task import Exported, Task

_PLAIN_WEIGHT = 0.01


class TeacherNet(BertNet):
    def __init__(self, encoder: BertModel, n_tags: int) -> None:
        super().__init__(encoder, 1, Objective())
        self.decoder = nn.Linear(encoder.config.hidden_size, n_tags)
        # There is one guideline, so the criterion's token has nothing to learn.
        self.criterion_tokens.requires_grad_(False).zero_()

    def forward(self, batch: Batch, tags: Tensor) -> Tensor:
        logits = self.decoder(self.encode(batch)[:, 2:-1]).float()
        return functional.cross_entropy(logits.transpose(1, 2), tags, ignore_index=NO_TAG)


class TeacherTask(Task):
    """An example is a piece of a line, given by its number."""

    def __init__(self, recipe: EntityTeacherRecipe, train: Mapping[str, list[EntityLine]]) -> None:
        self._recipe, settings = recipe, recipe.bert
        encoder, self._vocabulary = load_encoder(settings, recipe.data.fold_script)
        for module in (encoder.embeddings, encoder.encoder.layer[: settings.n_frozen_layers]):
            module.requires_grad_(False)
        # One pass cannot overfit, and drawing the masks is slow on a CPU.
        for layer in encoder.modules():
            if isinstance(layer, nn.Dropout):
                layer.p = 0
        types = {span.type for lines in train.values() for line in lines for span in line.entities}
        self._tags = tag_names(sorted(types))
        self.model = self._net = TeacherNet(encoder, len(self._tags))

        random, ids = np.random.default_rng(recipe.seed), id_table(self._vocabulary)
        self._examples: list[tuple[Tensor, Tensor]] = []
        for lines in train.values():
            pieces = [piece for line in lines for piece in pieces_of(line, settings.max_units)]
            for text, spans in _chosen(pieces, settings.units_per_criterion, random):
                units = find_units(text)
                tokens = np.append(ids[units.symbols][: settings.max_units], SEP_ID)
                tags = to_tags(spans, units, self._tags)[: settings.max_units]
                self._examples.append((torch.tensor(tokens).long(), torch.tensor(tags)))
        epochs = recipe.optimizer.epochs
        self.batches = [batch for _ in range(math.ceil(epochs)) for batch in self._epoch(random)]
        del self.batches[math.ceil(len(self.batches) * epochs / math.ceil(epochs)) :]

    def _epoch(self, random: np.random.Generator) -> list[Indices]:
        """Batches of pieces of about one length, with `optimizer.batch_size` tokens each."""
        sizes = np.array([len(tags) + N_SPECIAL_TOKENS for _, tags in self._examples])
        order = random.permutation(len(sizes))
        order = order[np.argsort(sizes[order], kind="stable")]
        numbers = np.cumsum(sizes[order]) // self._recipe.optimizer.batch_size
        batches = np.split(order, np.flatnonzero(np.diff(numbers)) + 1)
        return [batches[index] for index in random.permutation(len(batches))]

    def parameter_groups(self) -> list[dict[str, Any]]:
        rate = self._recipe.optimizer.rate * self._recipe.bert.new_layers_rate_factor
        pretrained = [p for p in self._net.encoder.parameters() if p.requires_grad]
        return [{"params": pretrained}, {"params": self._net.decoder.parameters(), "lr": rate}]

    def batch(self, examples: Indices, random: np.random.Generator) -> tuple[Any, ...]:
        ids, tags = map(list, zip(*(self._examples[i] for i in examples), strict=True))
        padded = pad_sequence(ids, batch_first=True, padding_value=PADDING_ID)
        wanted = pad_sequence(tags, batch_first=True, padding_value=NO_TAG)
        return Batch(padded, torch.zeros(len(ids), dtype=torch.long)), wanted

    def export(self, *, hide_dev_words: bool) -> Exported:
        config = self._net.encoder.config
        settings = BertSettings(
            n_layers=config.num_hidden_layers,
            n_heads=config.num_attention_heads,
            width=config.hidden_size,
            inner_width=config.intermediate_size,
            norm_epsilon=config.layer_norm_eps,
            max_units=self._recipe.bert.max_units,
            has_helper=False,
            **self._recipe.export.model_dump(),
        )
        arrays = storage.to_arrays(self._net, settings) | {"vocabulary": self._vocabulary}
        stored = {f"bert.{name}": array for name, array in arrays.items()}
        return Exported({"bert": asdict(settings), "unit_tags": self._tags}, stored)


def _chosen(
    pieces: Sequence[EntityLine], n_characters: int, random: np.random.Generator
) -> Sequence[EntityLine]:
    """A draw that favours the pieces thickest in rare names."""
    if not n_characters:
        return pieces
    names = [[text[start:end] for start, end, _ in spans] for text, spans in pieces]
    counts = Counter(name for held in names for name in held)
    sizes = np.array([len(piece.text) for piece in pieces])
    novelty = np.array([sum(1 / counts[name] for name in held) for held in names]) / sizes
    spans = np.column_stack([np.arange(len(pieces)), np.arange(len(pieces)) + sizes])
    weights = (novelty + _PLAIN_WEIGHT) ** 2
    return [pieces[index] for index in draw(spans, weights, n_characters, random)[:, 0]]
