"""Training the entity model. An example is a line, and a batch lays its lines end to end."""

import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from cijie.corpus.entities import EntityLine
from cijie.models.entities.weights import BEGINS, ENDS, GOES_ON, IS_WHOLE, PLACES
from cijie.models.store import StoredModel
from cijie.models.window.lookup import Ids, Indices, id_table, spread
from cijie.models.window.weights import N_ROLES, UNKNOWN_ID
from cijie.text.gaps import SCORE_SCALE
from cijie.training.entities.crf import NO_TAG
from cijie.training.entities.data import EntityData
from cijie.training.entities.lexicon import Lexicons, build_lexicons, choose_vocabulary
from cijie.training.entities.lookup import Lexicon, code_points
from cijie.training.entities.net import Arrays, Batch, EntityNet
from cijie.training.entities.variation import Variation
from cijie.training.recipe import EntityRecipe
from cijie.training.tagger.contexts import cut_raw
from cijie.training.task import Exported, Task
from cijie.training.window.prior import character_features, load_embeddings

_PREFIX = "entities."
# Each length of batch costs the convolutions a plan of their own.
_LENGTH_STEP = 128
_UNKNOWN_SHARE, _RUN_ON_SHARE = 0.005, 0.3
_ROW_RATE_FACTOR = 3


class EntityTask(Task):
    def __init__(self, recipe: EntityRecipe, data: EntityData, lines: Sequence[EntityLine]) -> None:
        self._recipe, self._data, self._lines = recipe, data, lines
        self._variation = Variation(
            lines, data.patterns, data.segmenter, recipe.entities, recipe.data.bare_line_share
        )
        self.model = self._net = self._go_on(data.start) if data.start else self._begin()
        self._id_of = id_table(self._vocabulary)
        self.batches = self._plan()

    def _begin(self) -> EntityNet:
        settings, data, fold_script = (
            self._recipe.entities,
            self._data,
            self._recipe.data.fold_script,
        )
        texts = [*(line.text for line in self._lines), *("".join(own.words) for own in data.lists)]
        self._vocabulary = choose_vocabulary(texts, fold_script)
        self._lexicons = build_lexicons(
            [*data.lists, *data.more_lists],
            len(data.lists),
            cut_raw(data.segmenter, data.raw) if data.raw else None,
            self._lines,
            data.types,
            id_table(self._vocabulary),
            settings.max_entries,
        )
        n_ids = max(int(self._vocabulary[:, 1].max()), UNKNOWN_ID) + 1
        features = torch.zeros(n_ids, 1)
        if settings.character_prior:
            embeddings = load_embeddings(self._recipe)
            known = self._vocabulary[embeddings.row_of[self._vocabulary[:, 0]] != UNKNOWN_ID]
            features = character_features(embeddings, known, n_ids)
        return self._new_net(features, settings.width, settings.dilations)

    def _go_on(self, start: StoredModel) -> EntityNet:
        arrays = {name.removeprefix(_PREFIX): t.numpy() for name, t in start.tensors.items()}
        self._vocabulary = arrays["vocabulary"]
        self._lexicons = Lexicons(*[Lexicon.from_stored(arrays)] * 2)
        n_ids, width = arrays["characters"].shape
        net = self._new_net(torch.zeros(n_ids, 1), width, arrays["dilations"].tolist())
        known = [kind.upper() for kind in start.config["criteria"]]
        ours = enumerate(map(str.upper, self._data.types))
        net.restore(arrays, {at: known.index(kind) for at, kind in ours if kind in known})
        return net

    def _new_net(self, features: torch.Tensor, width: int, dilations: Sequence[int]) -> EntityNet:
        settings, sizes = (
            self._recipe.entities,
            (self._lexicons.stored.n_traits, len(self._data.types)),
        )
        return EntityNet(features, *sizes, width, dilations, settings.dropout, settings.cut_weight)

    def _plan(self) -> list[Indices]:
        optimizer, draw = self._recipe.optimizer, np.random.default_rng(self._recipe.seed)
        n_batches = max(
            math.ceil(optimizer.epochs * len(self._lines) / optimizer.batch_size),
            optimizer.min_steps * optimizer.accumulation_steps,
        )
        n_examples = n_batches * optimizer.batch_size
        passes = [
            draw.permutation(len(self._lines)) for _ in range(0, n_examples, len(self._lines))
        ]
        return np.split(np.concatenate(passes)[:n_examples], n_batches)

    def parameter_groups(self) -> list[dict[str, Any]]:
        net, rate = self._net, self._recipe.optimizer.rate
        rows = [net.characters, net.traits, net.prior]
        rest = [value for value in net.parameters() if all(value is not row for row in rows)]
        return [{"params": rows, "lr": _ROW_RATE_FACTOR * rate}, {"params": rest}]

    def batch(self, examples: Indices, random: np.random.Generator) -> Batch:
        text, spans = self._lay_out(examples, int(random.integers(2**62)))
        points = code_points(text)
        tags, ends = np.where(points == ord("\n"), NO_TAG, 0), np.zeros(len(text), np.int64)
        for start, end, number in spans:
            first = 1 + number * len(PLACES)
            tags[start:end], ends[start] = first + GOES_ON, end
            tags[start] = first + BEGINS
            tags[end - 1] = first + (ENDS if end - start > 1 else IS_WHOLE)
        ids = self._id_of[points]
        places, rows = self._trait_rows(ids, ends, random)
        ids[random.random(len(ids)) < _UNKNOWN_SHARE] = UNKNOWN_ID
        characters, numbers = np.unique(ids, return_inverse=True)
        first_character = self._lexicons.taught.n_traits * N_ROLES
        added = np.hstack([[places, rows], [np.arange(len(ids)), first_character + numbers]])
        gaps = np.frombuffer(self._data.segmenter._cutter.gaps(text), np.int16)
        cuts = torch.from_numpy(np.column_stack([gaps[:-1], gaps[1:]])) / SCORE_SCALE
        indices = map(torch.from_numpy, (characters.astype(np.int64), added, tags))
        return Batch(*indices, cuts.sigmoid())  # type: ignore[call-arg]

    def _lay_out(self, examples: Indices, seed: int) -> tuple[str, list[tuple[int, int, int]]]:
        """Line breaks stand for padding, which no layer reaches across."""
        draw, padding = random.Random(seed), "\n" * max(self._net.dilations)
        text, spans = "", []
        for example in examples:
            runs_on = draw.random() < _RUN_ON_SHARE
            for line, own in self._variation.vary(self._lines[example], draw):
                text += (
                    padding if not runs_on else "" if text.endswith(tuple("。！？；，")) else " "
                )
                at, runs_on = len(text), False
                spans += [(at + a, at + z, self._data.types.index(kind)) for a, z, kind in own]
                text += line
        return text + "\n" * (-len(text) % _LENGTH_STEP), spans

    def _trait_rows(
        self, ids: Ids, ends: Indices, draw: np.random.Generator
    ) -> tuple[Indices, Indices]:
        """Each place that a known word covers, once for each of the word's traits, and its row."""
        lexicon, settings = self._lexicons.taught, self._recipe.entities
        starts, lengths, slots = lexicon.find(ids)
        traits = lexicon.classes[lexicon.records[slots, 1], 1:]
        # No list is complete, and other texts name other people.
        traits = traits * (draw.random(traits.shape) >= settings.list_dropout)
        # A word that raw text lacks is one that no label knows either.
        familiarity = draw.random(len(slots))
        learned = [lexicon.contexts[slots] * (familiarity >= settings.name_dropout / 2)]
        if lexicon.named is not None:
            named = lexicon.named[(ends[starts] == starts + lengths).astype(np.int64), slots]
            learned.append(named * (familiarity >= settings.name_dropout))
        traits = np.column_stack([traits, *learned])
        traits[draw.random(len(traits)) < settings.list_dropout] = 0
        words, columns = np.nonzero(traits)
        which, place = spread(lengths[words])
        roles = (place > 0).astype(np.int64) + (place == lengths[words][which] - 1)
        first_rows = traits[words, columns].astype(np.int64) * N_ROLES
        return starts[words][which] + place, first_rows[which] + roles

    def export(self, *, hide_dev_words: bool) -> Exported:
        """The lexicon never holds the names of dev's lines as such, so it has nothing to hide."""
        lexicon = self._lexicons.stored
        tables: Arrays = {
            "vocabulary": self._vocabulary,
            "pilots": lexicon.pilots,
            "records": lexicon.records,
            "classes": lexicon.classes,
            "contexts": lexicon.contexts,
        }
        arrays = self._net.rounded() | tables
        return Exported({}, {_PREFIX + name: array for name, array in arrays.items()})
