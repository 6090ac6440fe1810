"""Mending a window net's wrong cuts from a few corrected lines.

Tensors that all text passes through would learn those lines and forget the rest. So only the rows
of the bigrams at a wrong cut move, as little as will do, and the corrected words enter the
lexicon. Text that holds neither is scored exactly as before.
"""

import math
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from cijie.models.window.lookup import Ids, Indices, Table, bigram_keys, match_words
from cijie.models.window.weights import SPACE_ID
from cijie.segmenter import Segmenter
from cijie.training.data import Sentences, TrainingData
from cijie.training.lexicon.adapted import FixedMatches, field_words, with_new_words
from cijie.training.lexicon.perfect_hash import build_table, with_values
from cijie.training.lexicon.word_counts import find_words
from cijie.training.recipe import WindowRecipe
from cijie.training.start import Origin
from cijie.training.stream import as_typed, stream_of_lines
from cijie.training.task import Exported, Task
from cijie.training.window.adaptation import StoredNet
from cijie.training.window.disputes import GIVEN, UNLIKE, as_given, find_disputes, variants
from cijie.training.window.inputs import ROW_GAPS, WindowInputs
from cijie.training.window.net import FloatWeights, Rows, as_stored, quantize, score_rows

Floats = NDArray[np.floating]

_MAX_SHOWN_LINES = 10

# Margins are log-odds towards the right answer. The least allows for the stored net's rounding.
_LEAST_MARGIN, _WANTED_MARGIN = 0.5, 2
_LINE_WEIGHT, _SIMILAR_WEIGHT, _UNLIKE_WEIGHT, _ROW_WEIGHT = 20, 2, 5, 0.1
# The last steps serve the least margin alone, so that nothing can outweigh a line.
_STRICT_SHARE = 0.3
_N_VARIANTS = 8


class Goals(NamedTuple):
    """For each gap of some rows: what it should score, and how much that counts."""

    signs: Tensor
    """1 for a cut and -1 for none."""
    margins: Tensor
    weights: Tensor

    def loss(self, scores: Tensor) -> Tensor:
        return (self.weights * functional.relu(self.margins - self.signs * scores)).sum()


class Mender(nn.Module):
    """Learns a change to some bigrams' rows. `costs` weigh the squared size of each."""

    _slots: Tensor
    _costs: Tensor

    def __init__(self, weights: FloatWeights, slots: Indices, costs: Floats) -> None:
        super().__init__()
        self._names = list(weights)
        for name, value in (weights | {"_slots": slots, "_costs": costs}).items():
            self.register_buffer(name, torch.as_tensor(value), persistent=False)
        self.changes = nn.Parameter(torch.zeros(len(slots), weights["bigrams"].shape[1]))

    def float_weights(self) -> FloatWeights:
        weights = {name: self.get_buffer(name) for name in self._names}
        moved = as_stored({"bigrams": weights["bigrams"][self._slots] + self.changes})["bigrams"]
        return weights | {"bigrams": weights["bigrams"].index_copy(0, self._slots, moved)}

    def forward(self, rows: Rows, goals: list[Goals], is_strict: bool) -> Tensor:
        scores = score_rows(self.float_weights(), rows).float()
        if is_strict:
            return goals[0].loss(scores)
        size = (self._costs * self.changes.square().sum(1)).sum()
        return sum((goal.loss(scores) for goal in goals), size)


class WindowMending(Task):
    """An example is a row of gaps. Each step sees all the lines, and one set of variants."""

    def __init__(self, recipe: WindowRecipe, data: TrainingData, origin: Origin) -> None:
        self._origin, stream = origin, stream_of_lines(data.train[data.criteria[0]])
        self._start = start = StoredNet(origin, [stream], min_new_character_count=1)
        ids, weights = start.id_of[stream.symbols], start.float_weights()

        def inputs(ids: Ids, bigrams: Table, lexicon: Table, criterion: int) -> WindowInputs:
            words = FixedMatches(np.stack(match_words(lexicon, ids, criterion)))
            return start.inputs(ids, bigrams, words)

        def scores_before(ids: Ids) -> Floats:
            stored = inputs(ids, start.bigrams, start.lexicon, origin.sources[0])
            return stored.scores(weights, 0, len(ids), 0)

        # A helper must be so sure of the lines that BERT is not asked.
        sure = origin.stored.config.get("bert", {}).get("doubt_margin", 0)
        least, most = sure + _LEAST_MARGIN, sure + _WANTED_MARGIN
        signs = np.where(stream.cuts, 1, -1)
        margins = np.where(stream.is_open, scores_before(ids) * signs, np.inf)
        is_wrong = margins < least
        # A fix whose edge is barely right would not hold among other neighbours.
        edges = find_disputes(stream.cuts, is_wrong)[0]
        is_wrong[edges] = margins[edges] < most
        disputes, is_disputed = find_disputes(stream.cuts, is_wrong)
        words = find_words(ids * is_disputed, stream.cuts), field_words(data.lists, start.id_of)
        self._lexicon = with_new_words(start.lexicon, origin, words)

        keys, ranks = bigram_keys(np.pad(ids, (1, 0))), np.maximum(ids, np.roll(ids, 1))
        # A model stores no counts. But it holds only common bigrams, and its ids rank characters
        # by frequency, so Zipf's law bounds a bigram's by that of its rarer character.
        commonness = start.bigrams.find(keys)[1] * 300 / (ranks + 20.0)
        reach = np.ones(2 * start.n_layers - 1)
        moves = np.convolve(is_disputed | np.roll(is_disputed, 1), reach, "same") > 0
        moves &= ranks != SPACE_ID  # Two spaces lie at the ends of every text.
        moved, firsts = np.unique(keys[moves], return_index=True)
        self._bigrams = build_table(np.concatenate([start.bigrams.keys(), moved]))

        random, n_ids = np.random.default_rng(recipe.seed), weights["characters"].shape[1]
        parts = [as_given(ids)]
        parts += [variants(ids, stream.cuts, disputes, n_ids, random) for _ in range(_N_VARIANTS)]
        ids, kinds, at = np.hstack(parts)
        ids = ids.astype(np.uint16)
        before, is_open, is_unlike = scores_before(ids), stream.is_open[at], kinds == UNLIKE
        signs = np.where(is_unlike, np.sign(before), signs[at])
        wanted = np.where(is_wrong[at] & ~is_unlike, np.inf, abs(before)).clip(max=most)
        worth = np.choose(kinds, [1, _SIMILAR_WEIGHT, _UNLIKE_WEIGHT * commonness[at]])
        self._goals = (
            (signs, np.full(len(at), least), _LINE_WEIGHT * is_open * (kinds == GIVEN)),
            (signs, wanted, worth * is_open),
        )
        self._inputs = inputs(ids, self._bigrams, self._lexicon, origin.targets[0])

        slots, is_stored = start.bigrams.find(self._bigrams.keys())
        weights["bigrams"] = weights["bigrams"][slots] * torch.tensor(is_stored)[:, None]
        costs = _ROW_WEIGHT * (0.3 + commonness[moves][firsts]).astype(np.float32)
        self.model = self._net = Mender(weights, self._bigrams.find(moved)[0], costs)

        self._n_line_rows = parts[0].shape[1] // ROW_GAPS
        lines, others = np.split(np.arange(0, len(ids), ROW_GAPS), [self._n_line_rows])
        n_steps = math.ceil(recipe.optimizer.epochs)
        n_strict = math.ceil(_STRICT_SHARE * n_steps)
        turns = islice(cycle(np.split(others, _N_VARIANTS)), n_steps - n_strict)
        self.batches = [np.concatenate([lines, turn]) for turn in turns] + [lines] * n_strict

    def batch(self, examples: Indices, random: np.random.Generator) -> tuple[Any, ...]:
        gaps = examples[:, None] + np.arange(ROW_GAPS)
        goals = [
            Goals(*(torch.tensor(a[gaps], dtype=torch.float32) for a in g)) for g in self._goals
        ]
        rows = self._inputs.rows(examples, np.zeros_like(examples))
        return rows, goals, len(examples) == self._n_line_rows

    def export(self, *, hide_dev_words: bool) -> Exported:
        trained = quantize(self._net.float_weights())
        bigrams = with_values(self._bigrams, trained["bigrams"].view(np.uint8))
        arrays, origin = self._start.export(trained, self._lexicon, bigrams).arrays, self._origin
        if not (bert := origin.stored.config.get("bert")):
            return Exported({}, arrays)
        return Exported({"architecture": "bert", "bert": bert}, origin.bert_arrays({}) | arrays)


def describe_mending(folder: Path, lines: Sentences) -> str:
    """How many of the lines the stored model cuts as given."""
    cuts = Segmenter(folder).cut_batch("".join(as_typed(line)) for line in lines)
    missed = [" ".join(cut) for cut, line in zip(cuts, lines, strict=True) if cut != line]
    summary = f"It learned {len(lines) - len(missed):,} of {len(lines):,} lines."
    if missed:
        summary += " The rest go against another line, a rule, or a cut that it is too sure of:"
    return "\n    ".join([summary, *missed[:_MAX_SHOWN_LINES]])
