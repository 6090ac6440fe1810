"""Training the paper's model."""

import math
from abc import abstractmethod
from collections import defaultdict
from dataclasses import asdict, replace
from itertools import count
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from cijie.errors import CijieError
from cijie.models.bert.inputs import word_features
from cijie.models.bert.quantization import BLOCK
from cijie.models.bert.weights import PADDING_ID, SEP_ID, TAGS, BertSettings, read_bert_weights
from cijie.models.store import find_model, is_model, read_model
from cijie.models.window.lookup import Indices, id_table
from cijie.training.bert import examples as bert_examples
from cijie.training.bert import storage
from cijie.training.bert.encoder import load_encoder
from cijie.training.bert.helper import Helper, read_helper
from cijie.training.bert.net import Batch, BertNet, make_net
from cijie.training.bert.objectives import NO_TAG
from cijie.training.data import TrainingData, WordLists
from cijie.training.lexicon.counted import Lexicon
from cijie.training.recipe import BertRecipe
from cijie.training.stream import Stream, bounds, make_stream
from cijie.training.task import Exported, Task

_POOL_BATCHES = 64
# Indexed by whether a word starts at the unit, and whether one starts after it.
_TAG_OF = np.array([[TAGS.index(tag) for tag in row] for row in ("ME", "BS")])


class SpanTask(Task):
    """An example is a span of the joined streams, and its criterion."""

    def __init__(
        self,
        recipe: BertRecipe,
        data: TrainingData,
        net: BertNet,
        vocabulary: NDArray[np.uint32],
        max_units: int,
    ) -> None:
        self.model = self._net = net
        self._recipe, self._max_units = recipe, max_units
        streams = [make_stream(train, recipe.data.bare_line_share) for train in data.train.values()]
        self._helper = self._load_helper(data, streams)
        self._ids = id_table(vocabulary)[np.concatenate([s.symbols for s in streams])]
        self._cuts = np.concatenate([stream.cuts for stream in streams])
        settings = recipe.bert
        quotas = [settings.units_of.get(name, settings.units_per_criterion) for name in data.train]
        self.batches = self._plan(streams, quotas)

    @abstractmethod
    def _load_helper(self, data: TrainingData, streams: list[Stream]) -> Helper | None: ...

    def _plan(self, streams: list[Stream], quotas: list[int]) -> list[Indices]:
        """`quotas` are the units that an epoch draws from each stream, or 0 for all of it."""
        optimizer = self._recipe.optimizer
        random, edges = np.random.default_rng(self._recipe.seed), bounds(streams)
        pools = []
        for criterion, stream in enumerate(streams):
            if self._helper and quotas[criterion]:
                log_odds = self._helper.log_odds(edges[criterion], edges[criterion + 1], criterion)
                pools.append(bert_examples.by_difficulty(stream, log_odds, self._max_units))
            else:
                lines = bert_examples.whole_lines(stream, self._max_units)
                pools.append((lines, np.ones(len(lines))))

        def epoch() -> list[Indices]:
            parts = []
            for criterion, (spans, weights) in enumerate(pools):
                if quotas[criterion]:
                    spans = bert_examples.draw(spans, weights, quotas[criterion], random)
                parts.append(np.column_stack([spans + edges[criterion], [criterion] * len(spans)]))
            return self._batches(random.permutation(np.concatenate(parts)), random)

        batches: list[Indices] = []
        min_batches = optimizer.min_steps * optimizer.accumulation_steps
        for n_done in count():
            if n_done >= optimizer.epochs and len(batches) >= min_batches:
                break
            more = epoch()
            wanted = math.ceil(len(more) * (optimizer.epochs - n_done))
            batches += more[: max(wanted, min_batches - len(batches))]
        return batches

    def _batches(self, examples: Indices, random: np.random.Generator) -> list[Indices]:
        size = self._recipe.optimizer.batch_size
        if self._recipe.bert.batch_by_length:
            pools = np.arange(len(examples)) // (size * _POOL_BATCHES)
            examples = examples[np.lexsort((examples[:, 1] - examples[:, 0], pools))]
        return [
            examples[at : at + size] for at in random.permutation(range(0, len(examples), size))
        ]

    def parameter_groups(self) -> list[dict[str, Any]]:
        rate, groups = self._recipe.optimizer.rate, defaultdict(list)
        for name, parameter in self._net.named_parameters():
            if parameter.requires_grad:
                groups[not name.startswith("encoder."), parameter.dim() > 1].append(parameter)
        rates = rate, rate * self._recipe.bert.new_layers_rate_factor
        return [
            {
                "params": parameters,
                "lr": rates[is_new],
                **({} if is_matrix else {"weight_decay": 0}),
            }
            for (is_new, is_matrix), parameters in groups.items()
        ]

    def batch(self, examples: Indices, random: np.random.Generator) -> tuple[Any, ...]:
        starts, ends, criteria = examples.T
        sizes = ends - starts
        units = np.minimum(starts[:, None] + np.arange(sizes.max() + 1), ends[:, None])
        is_text = units < ends[:, None]
        ids = np.where(is_text, self._ids[units], PADDING_ID).astype(np.int64)
        ids[np.arange(len(ids)), sizes] = SEP_ID
        cuts = self._cuts[units].astype(np.int64)
        tags = np.where(is_text[:, :-1], _TAG_OF[cuts[:, :-1], cuts[:, 1:]], NO_TAG)
        features = None
        if self._helper:
            matches = self._helper.lexicon.matches(starts, ends, criteria)
            n_features = len(self._net.get_parameter("word_rows"))
            features = torch.from_numpy(word_features(*matches, sizes, n_features))
        return Batch(torch.from_numpy(ids), torch.tensor(criteria), features), torch.tensor(tags)


class BertTask(SpanTask):
    def __init__(self, recipe: BertRecipe, data: TrainingData) -> None:
        settings = recipe.bert
        net, self._vocabulary = _starting_net(recipe, data)
        net.encoder.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)
        self._settings = _stored_settings(recipe, net)
        super().__init__(recipe, data, net, self._vocabulary, settings.max_units)

    def _load_helper(self, data: TrainingData, streams: list[Stream]) -> Helper | None:
        if not self._recipe.bert.helper:
            return None
        weights = read_helper(self._recipe.bert.helper, data)
        if weights.n_banks == 1:
            data = replace(data, lists=WordLists())
        lexicon = Lexicon(data, streams, id_table(weights.vocabulary.numpy()))
        return Helper(weights, range(len(streams)), lexicon, streams)

    def export(self, *, hide_dev_words: bool) -> Exported:
        arrays = storage.to_arrays(self._net, self._settings)
        arrays = {f"bert.{name}": array for name, array in arrays.items()}
        arrays["bert.vocabulary"] = self._vocabulary
        if self._helper:
            arrays |= self._helper.arrays(hide_dev_words=hide_dev_words)
        return Exported({"bert": asdict(self._settings)}, arrays)


def _starting_net(recipe: BertRecipe, data: TrainingData) -> tuple[BertNet, Any]:
    """The net and its vocabulary, from a pre-trained encoder or from a cijie model."""
    settings, criteria = recipe.bert, data.criteria
    n_banks = read_helper(settings.helper, data).n_banks if settings.helper else 0
    if not is_model(settings.encoder):
        encoder, vocabulary = load_encoder(settings, recipe.data.fold_script)
        return make_net(encoder, len(criteria), recipe.objective, n_banks=n_banks), vocabulary
    stored = read_model(find_model(settings.encoder))
    if stored.config["architecture"] != "bert":
        raise CijieError(f"bert.encoder: {settings.encoder} is not a BERT model")
    weights = read_bert_weights(stored)
    size = weights.settings.n_layers, weights.settings.max_units
    if (settings.n_layers or size[0], settings.max_units) != size:
        raise CijieError(
            f"{settings.encoder} needs bert.n_layers = {size[0]} and bert.max_units = {size[1]}"
        )
    encoder = storage.empty_encoder(weights)
    net = make_net(encoder, len(criteria), recipe.objective, n_banks=n_banks)
    storage.restore(net, criteria, weights, list(stored.config["criteria"]))
    if recipe.export.weight_bits == weights.settings.weight_bits:
        storage.train_as_stored(net, weights)
    return net, weights.vocabulary


def _stored_settings(recipe: BertRecipe, net: BertNet) -> BertSettings:
    config = net.encoder.config
    if recipe.export.weight_bits < 32 and (
        config.hidden_size % BLOCK or config.intermediate_size % BLOCK
    ):
        raise CijieError(
            f"export.weight_bits must be 32: the encoder's widths are not multiples of {BLOCK}"
        )
    return BertSettings(
        n_layers=config.num_hidden_layers,
        n_heads=config.num_attention_heads,
        width=config.hidden_size,
        inner_width=config.intermediate_size,
        norm_epsilon=config.layer_norm_eps,
        max_units=recipe.bert.max_units,
        has_helper=bool(recipe.bert.helper),
        **recipe.export.model_dump(),
    )
