"""Training the tagger: one net, with a head for each tag set of the corpora."""

import math
from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from cijie.models.tagger.tagsets import PKU
from cijie.models.tagger.weights import TAGGER_LENGTHS, TAGGER_PLACES, Kind
from cijie.models.window.lookup import Indices
from cijie.training.recipe import COUNTERPART_WEIGHT, N_TAGGER_CHARACTERS, TaggerRecipe
from cijie.training.tagger.characters import as_runs, choose_ids
from cijie.training.tagger.contexts import context_classes
from cijie.training.tagger.data import TaggerData
from cijie.training.tagger.lexicon import Lexicon, Observed
from cijie.training.tagger.names import (
    FIRST_NAME,
    N_ROLES,
    PERSON,
    PROPER_TAGS,
    find_roles,
    listed_roles,
    with_names,
)
from cijie.training.tagger.net import TaggerNet, rounded_rows
from cijie.training.tagger.spelling import PLACES, spell
from cijie.training.tagger.stream import make_stream, raw_stream
from cijie.training.tagger.targets import (
    allowed_tags,
    choose_tags,
    graded,
    narrowed,
    possible_tags,
    right_tags,
)
from cijie.training.task import Exported, Task

ROW_WORDS = 58
# Words are unknown more often in users' text than in another fold of the same corpus.
_UNKNOWN_SHARE = 0.03
# Raw text names few people, so this share of them give way to a listed one, as an unknown word.
_NEW_PERSON_SHARE = 0.4
# With fewer words of its own, a tag set cannot choose among all the counterparts of a label.
_ENOUGH_WORDS = 50_000


class TaggerTask(Task):
    """An example is a row of words, given by its start in the joined streams."""

    def __init__(self, recipe: TaggerRecipe, data: TaggerData) -> None:
        self._recipe, self._data, settings = recipe, data, recipe.tagger
        self._reach = settings.n_layers + 1
        self._corpora = streams = [
            make_stream(corpus, self._reach, recipe.data.bare_line_share)
            for corpus in data.corpora.values()
        ]
        # A tag set that will not be offered still teaches the shared layers.
        tagsets = dict.fromkeys([*data.tagsets, *(stream.tagset for stream in streams)])
        more = {*chain(*data.possible.values()), *(PROPER_TAGS if data.finder else ())}
        self._tags = {n: choose_tags(n, streams, more if n == PKU else ()) for n in tagsets}
        self._n_own = {n: sum(len(s.words) for s in streams if s.tagset == n) for n in tagsets}
        self._learns_raw = bool(data.raw and data.finder)
        if data.raw and data.finder:
            streams = [*streams, raw_stream(data.raw, self._reach)]
        self._streams, self._roles = streams, None
        if data.finder:
            roles = [find_roles(data.finder, stream, data.possible) for stream in streams]
            self._roles = np.concatenate(roles)
        self._bounds = np.cumsum([0, *(len(stream.words) for stream in streams)])
        self._folds = np.concatenate([stream.folds for stream in streams])
        self._read_labels()
        self._read_words()

        n_tags = [len(tags) for tags in self._tags.values()]
        self._width = max(settings.width, math.ceil(max(n_tags[: len(data.tagsets)]) / 16) * 16)
        n_rows = self._first_shape + len(Kind) * TAGGER_LENGTHS
        self._net = TaggerNet(n_rows, self._width, settings.n_layers, n_tags, settings.dropout)
        if settings.listed_characters and data.listed:
            is_listed = self._list_tags >= 0
            self._net.start_rows(self._spelling_rows[is_listed, :-1], self._list_tags[is_listed])
        self.model = self._net
        self.batches = self._plan()

    def _read_labels(self) -> None:
        """Number the labels of all streams, and find what each tells each head."""
        streams, weight = self._streams, COUNTERPART_WEIGHT
        firsts = np.cumsum([0, *(len(stream.labels) for stream in streams)])
        self._labels = np.concatenate([s.tags + n for s, n in zip(streams, firsts, strict=False)])
        self._right, self._weights = {}, {}
        for name, tags in self._tags.items():
            right = np.concatenate([right_tags(stream, name, tags) for stream in streams], axis=1)
            weights = [1 if s.tagset == name else weight for s in streams for _ in s.labels]
            self._right[name], self._weights[name] = right, right[1].any(axis=1) * weights

    def _read_words(self) -> None:
        """Number the words by their keys, and find their rows."""
        settings, streams, listed = self._recipe.tagger, self._streams, self._data.listed
        counts: Counter[str] = Counter()
        for stream in streams:
            counts.update(dict(zip(stream.vocabulary, np.bincount(stream.words), strict=True)))
        self._ids, self._kinds = choose_ids(counts, listed, self._recipe.data.fold_script)
        written = [word for stream in streams for word in stream.vocabulary]
        possible = possible_tags(self._data)
        classed, classes = self._classes()
        groups = written, listed, possible, self._data.possible, classed
        spellings = spell(list(chain(*groups)), self._ids, self._kinds)
        keys, firsts, numbers = np.unique(spellings.keys, return_index=True, return_inverse=True)
        ends = np.cumsum([*map(len, groups)])
        _, in_list, in_possible, in_table, in_classes = np.split(numbers, ends[:-1])
        starts = np.cumsum([0, *(len(stream.vocabulary) for stream in streams)])
        self._words = np.concatenate(
            [numbers[stream.words + n] for stream, n in zip(streams, starts, strict=False)]
        )

        grades = graded(possible.values(), self._tags.get(PKU, []))
        self._grades = np.zeros((len(keys), grades.shape[1]), np.int8)
        self._grades[in_possible] = grades
        list_tags, listed_counts = np.full(len(keys), -1), np.zeros(len(keys), np.int64)
        list_tags[in_list] = np.unique([t for _, t in listed.values()], return_inverse=True)[1]
        self._people = in_list[:0]
        if self._data.finder:
            roles = listed_roles(self._data.finder, listed)
            pairs = list_tags[in_list] * N_ROLES + roles
            list_tags[in_list] = np.unique(pairs, return_inverse=True)[1]
            self._people = in_list[roles == PERSON]
        listed_counts[in_list] = [count for count, _ in listed.values()]
        observed = [self._observed(name) for name in self._tags if self._n_own[name]]
        if self._learns_raw:
            observed.append(self._observed_roles(spellings.kinds[firsts] == Kind.HAN))
        by_key = np.full((len(keys), classes.shape[1] + bool(len(in_table))), -1)
        by_key[in_classes, : classes.shape[1]] = classes
        if len(in_table):
            # The words that can have the same tags are a class too.
            by_key[in_table, -1] = np.unique(self._grades[in_table], axis=0, return_inverse=True)[1]
        self._lexicon = Lexicon(keys, observed, list_tags, listed_counts, by_key, settings.n_words)
        self._list_tags = list_tags

        self._n_characters = min(N_TAGGER_CHARACTERS + len(Kind), len(self._kinds))
        self._first_shape = self._lexicon.n_traits + TAGGER_PLACES * self._n_characters
        ids = spellings.characters[firsts]
        ids = np.where(ids < self._n_characters, ids, self._kinds[ids])
        characters = self._lexicon.n_traits + np.multiply(PLACES, self._n_characters) + ids
        shapes = self._first_shape + (spellings.kinds * TAGGER_LENGTHS + spellings.lengths)[firsts]
        self._spelling_rows = np.column_stack([characters, shapes]).astype(np.int32)

    def _classes(self) -> tuple[list[str], Indices]:
        if (raw := self._data.raw) is None:
            return [], np.zeros((0, 0), np.int64)
        places, classes = context_classes(raw, spell(raw.vocabulary, self._ids, self._kinds).keys)
        return [raw.vocabulary[place] for place in places], classes

    def _observed(self, tagset: str) -> Observed:
        sizes = [len(stream.words) for stream in self._corpora]
        is_own = np.repeat([stream.tagset == tagset for stream in self._corpora], sizes)
        right = self._right[tagset][0]
        at = np.flatnonzero(is_own & right.any(axis=1)[self._labels[: len(is_own)]])
        tags = right.argmax(axis=1)[self._labels[at]]
        return Observed(self._words[at], tags, self._folds[at], right.shape[1])

    def _raw_words(self) -> tuple[Indices, NDArray[np.int8]]:
        """The running words of the raw text, and their roles."""
        assert self._roles is not None
        return self._words[self._bounds[-2] :], self._roles[self._bounds[-2] :]

    def _observed_roles(self, is_han: NDArray[np.bool_]) -> Observed:
        """A word that raw text has once is worth a record only if it was a name."""
        words, roles = self._raw_words()
        is_worthy = np.bincount(words, 1 + (roles >= FIRST_NAME), len(is_han)) > 1
        at = np.flatnonzero((is_han & is_worthy)[words])
        return Observed(words[at], roles[at].astype(np.int64), self._streams[-1].folds[at], N_ROLES)

    def _raw_starts(self, n_rows: int) -> Indices:
        """Rows around rare words and names, which the corpora teach least."""
        words, roles = self._raw_words()
        totals = ((1 + (roles >= FIRST_NAME)) / np.sqrt(np.bincount(words))[words]).cumsum()
        middles = totals.searchsorted(np.linspace(0, totals[-1], n_rows, endpoint=False))
        starts: Indices = self._bounds[-2] + middles - ROW_WORDS // 2
        return starts

    def _plan(self) -> list[Indices]:
        optimizer, settings = self._recipe.optimizer, self._recipe.tagger
        random = np.random.default_rng(self._recipe.seed)
        sizes = np.array([len(stream.words) for stream in self._corpora])
        raw_share = settings.raw_share if self._learns_raw else 0
        n_rows = optimizer.epochs * sizes.sum() / ROW_WORDS / (1 - raw_share)
        n_batches = max(
            math.ceil(n_rows / optimizer.batch_size),
            optimizer.min_steps * optimizer.accumulation_steps,
        )
        shares = sizes**settings.size_exponent
        is_auxiliary = np.array([s.tagset not in self._data.tagsets for s in self._corpora])
        if is_auxiliary.any() and not is_auxiliary.all():
            shares[is_auxiliary] *= settings.helper_share / shares[is_auxiliary].sum()
            shares[~is_auxiliary] *= (1 - settings.helper_share) / shares[~is_auxiliary].sum()
        n_raw = round(raw_share * n_batches * optimizer.batch_size)
        counts = random.multinomial(n_batches * optimizer.batch_size - n_raw, shares / shares.sum())
        starts = [self._raw_starts(n_raw)] if n_raw else []
        for first, size, count in zip(self._bounds, sizes, counts, strict=False):
            # Evenly spaced over whole passes, so that every word is seen equally often.
            spaced = np.arange(count) * ROW_WORDS + random.integers(ROW_WORDS)
            starts.append(first + spaced % size)
        return np.split(random.permutation(np.concatenate(starts)), n_batches)

    def parameter_groups(self) -> list[dict[str, Any]]:
        rest = [value for value in self._net.parameters() if value is not self._net.rows]
        # Each row is in few batches, and must move further in each.
        rate = self._recipe.optimizer.rate
        return [{"params": [self._net.rows], "lr": 3 * rate}, {"params": rest}]

    def batch(self, examples: Indices, random: np.random.Generator) -> tuple[Any, ...]:
        reach, dropout = self._reach, self._recipe.tagger.word_dropout
        at = (examples[:, None] + np.arange(-reach, ROW_WORDS + reach)) % len(self._words)
        words = self._words[at]
        traits = self._lexicon.traits[self._folds[at], words]
        # Hide the word's own row, the list's tag, a tag set's two traits, a class, or all of them.
        sources = self._lexicon.sources
        chances = random.random((*at.shape, max(sources) + 2), np.float32)
        traits *= (chances[..., sources] >= dropout) & (chances[..., -1:] >= _UNKNOWN_SHARE)
        if self._roles is not None and self._learns_raw and len(self._people):
            is_new = (self._roles[at] == PERSON) & (at >= self._bounds[-2])
            is_new &= random.random(at.shape) < _NEW_PERSON_SHARE
            words[is_new], traits[is_new] = random.choice(self._people, is_new.sum()), 0
        rows = torch.from_numpy(np.concatenate([traits, self._spelling_rows[words]], axis=2))
        inner = at[:, reach:-reach].ravel()
        return rows, [self._lesson(name, inner) for name in self._tags]

    def _lesson(self, tagset: str, at: Indices) -> tuple[Tensor, Tensor]:
        labels = self._labels[at]
        likely, possible = self._right[tagset][:, labels]
        right, weights = possible, self._weights[tagset][labels]
        if self._n_own[tagset] < _ENOUGH_WORDS:
            right, weights = likely, likely.any(axis=1)
        if tagset == PKU:
            right = narrowed(right, likely, possible, self._grades[self._words[at]])
            if self._roles is not None:
                right = with_names(right, possible, self._roles[at], self._tags[PKU])
        return torch.from_numpy(right), torch.from_numpy(weights.astype(np.float32))

    def export(self, *, hide_dev_words: bool) -> Exported:
        """The tagger never holds a word list of dev's corpus, so it has nothing to hide."""
        tags = {name: self._tags[name] for name in self._data.tagsets}
        rows, width = self._net.float_rows(), self._width
        pilots, records, words = self._lexicon.stored(rows, self._recipe.tagger.max_rows)
        layers, biases = self._net.rounded_layers(range(len(tags)))
        characters = rows[self._lexicon.n_traits : self._first_shape]
        shapes = rows[self._first_shape :] + self._net.offset.detach().cpu().numpy()
        arrays: dict[str, NDArray[Any]] = {
            "id_runs": as_runs(self._ids),
            "kinds": self._kinds,
            "pilots": pilots,
            "records": records,
            "words": rounded_rows(words),
            "characters": rounded_rows(characters).reshape(TAGGER_PLACES, -1, width),
            "shapes": rounded_rows(shapes).reshape(len(Kind), TAGGER_LENGTHS, width),
            "layers": layers,
            "biases": biases,
            "allowed": np.stack([allowed_tags(name, tags[name], width) for name in tags]),
        }
        return Exported({"tags": tags}, {f"tagger.{name}": array for name, array in arrays.items()})
