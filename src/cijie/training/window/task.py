"""Training the window net, from gold cuts and a teacher's."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import torch

from cijie.models.window.lookup import Indices, id_table
from cijie.text.gaps import SCORE_SCALE
from cijie.training.data import TrainingData
from cijie.training.lexicon.counted import Lexicon
from cijie.training.lexicon.perfect_hash import with_values
from cijie.training.recipe import N_TAPS, WindowRecipe
from cijie.training.stream import PADDING, bounds, make_stream
from cijie.training.task import Exported, Task
from cijie.training.window.distillation import teach
from cijie.training.window.inputs import ROW_GAPS, WindowInputs, choose_bigrams, choose_vocabulary
from cijie.training.window.names import check_name_settings
from cijie.training.window.net import WindowNet, quantize
from cijie.training.window.prior import (
    CharacterPrior,
    bigram_ids,
    character_features,
    load_embeddings,
)


class RowTask(Task):
    """An example is a row: its start in the joined streams, and the criterion to cut it by."""

    _inputs: WindowInputs

    def __init__(self, recipe: WindowRecipe, data: TrainingData, work: Path) -> None:
        self._recipe = recipe
        gold = [make_stream(train, recipe.data.bare_line_share) for train in data.train.values()]
        check_name_settings(recipe, data.criteria)
        self._lessons = teach(recipe, data, gold, work)
        self._streams = streams = gold + self._lessons.raw_streams
        self._bounds = bounds(streams)
        self._cuts = np.concatenate([stream.cuts for stream in streams])
        self._is_open = np.concatenate([stream.is_open for stream in streams])

        self.batches = self._plan(len(gold))

    def _plan(self, n_criteria: int) -> list[Indices]:
        """Rows of (start, criterion, whether the cuts are gold)."""
        optimizer, teacher = self._recipe.optimizer, self._recipe.teacher
        random = np.random.default_rng(self._recipe.seed)
        sizes = np.diff(self._bounds)
        n_batches = max(
            math.ceil(optimizer.epochs * sizes.sum() / ROW_GAPS / optimizer.batch_size),
            optimizer.min_steps * optimizer.accumulation_steps,
        )
        taught = self._lessons.criteria
        raw_share = teacher.raw_share if teacher and len(sizes) > n_criteria else 0
        weights = sizes**self._recipe.window.size_exponent
        weights[:n_criteria] *= (1 - raw_share) / weights[:n_criteria].sum()
        weights[n_criteria:] *= raw_share / max(weights[n_criteria:].sum(), 1)
        counts = random.multinomial(n_batches * optimizer.batch_size, weights)

        parts = []
        for index, count in enumerate(counts):
            starts = self._row_starts(index, count, random)
            is_gold = np.full(count, index < n_criteria)
            criteria = np.full(count, index)
            if index >= n_criteria:
                criteria = self._lessons.raw_criteria(starts - self._bounds[n_criteria])
            if teacher and len(taught):
                others = random.choice(taught, count)
                moves = (random.random(count) < teacher.other_criteria_share) & (others != criteria)
                criteria, is_gold = np.where(moves, others, criteria), is_gold & ~moves
            parts.append(np.column_stack([starts, criteria, is_gold]))
        return np.split(random.permutation(np.concatenate(parts)), n_batches)

    def _row_starts(self, stream: int, count: int, random: np.random.Generator) -> Indices:
        """Passes over a stream, each on a new grid; the last is a random part of a pass."""
        first, end = self._bounds[stream : stream + 2]
        passes, total = [np.zeros(0, np.int64)], 0
        while total < count:
            grid = np.arange(first + PADDING - random.integers(ROW_GAPS), end - PADDING, ROW_GAPS)
            # Rows stay inside their stream, whose cuts alone are theirs to learn.
            passes.append(random.permutation(grid.clip(first, max(end - ROW_GAPS, first))))
            total += len(grid)
        return np.concatenate(passes)[:count]

    def batch(self, examples: Indices, random: np.random.Generator) -> tuple[Any, ...]:
        starts, criteria, is_gold = examples.T
        ends = self._bounds[np.searchsorted(self._bounds, starts, side="right")]
        # A stream shorter than a row repeats its last space, which no model decides.
        gaps = np.minimum(starts[:, None] + np.arange(ROW_GAPS), ends[:, None] - 1)
        targets = torch.tensor(self._cuts[gaps], dtype=torch.float32)
        if len(taught := np.flatnonzero(is_gold == 0)):
            scores = self._lessons.scores[criteria[taught, None], gaps[taught]]
            targets[taught] = torch.sigmoid(torch.tensor(scores) / SCORE_SCALE)
        rows = self._inputs.rows(starts, criteria, (random, self._recipe.window))
        return rows, targets, torch.tensor(self._is_open[gaps], dtype=torch.float32)


class WindowTask(RowTask):
    def __init__(self, recipe: WindowRecipe, data: TrainingData, work: Path) -> None:
        # First, so that a wrong name is not found only after the teacher's long work.
        embeddings = load_embeddings(recipe) if recipe.window.character_prior else None
        super().__init__(recipe, data, work)
        settings, streams = recipe.window, self._streams
        self._vocabulary = choose_vocabulary(data, streams, recipe.data.fold_script)
        id_of = id_table(self._vocabulary)
        ids = id_of[np.concatenate([stream.symbols for stream in streams])]
        self._bigrams = choose_bigrams(ids, settings.n_bigrams)
        min_count = recipe.teacher.min_new_word_count if recipe.teacher else 1
        is_taught = recipe.teacher and recipe.teacher.counts_as_gold and self._lessons.raw_streams
        taught = int(self._lessons.raw_homes[0]) if is_taught else None
        self._lexicon = Lexicon(data, streams, id_of, min_count, taught)
        n_banks = 2 if data.lists else 1
        self._inputs = WindowInputs(
            ids, self._bigrams, self._lexicon, settings.n_layers, N_TAPS, n_banks
        )
        self._inputs.hide_bigrams(self._lexicon.forgotten_gaps())
        n_ids = max(int(self._vocabulary[:, 1].max()) + 1, 2)
        prior = None
        if embeddings:
            features = character_features(embeddings, self._vocabulary, n_ids)
            pairs = bigram_ids(self._bigrams, ids)
            prior = CharacterPrior(features, pairs, N_TAPS, settings.width)
        self._net = WindowNet(
            settings, len(data.criteria), n_ids, len(self._bigrams.records), n_banks, prior
        )
        self.model = self._net

    def export(self, *, hide_dev_words: bool) -> Exported:
        arrays = quantize(self._net.float_weights())
        bigrams = with_values(self._bigrams, arrays.pop("bigrams").view(np.uint8))
        lexicon = self._lexicon.table(hide_dev_words=hide_dev_words)
        arrays |= {
            "vocabulary": self._vocabulary,
            "character_sets": np.zeros(len(arrays["head_bias"]), np.uint8),
            "bigram_pilots": bigrams.pilots,
            "bigram_records": bigrams.records,
            "lexicon_pilots": lexicon.pilots,
            "lexicon_records": lexicon.records,
        }
        return Exported({}, {f"window.{name}": array for name, array in arrays.items()})
