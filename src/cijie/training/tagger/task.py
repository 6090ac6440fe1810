"""Training the tagger: one net, with a head for each tag set of the corpora."""

import math
from collections import Counter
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
from cijie.training.tagger.net import TaggerNet, rounded_rows
from cijie.training.tagger.spelling import PLACES, spell
from cijie.training.tagger.stream import make_stream
from cijie.training.tagger.targets import allowed_tags, choose_tags, hinted_tags, right_tags
from cijie.training.task import Exported, Task

ROW_WORDS = 58
# Words are unknown more often in users' text than in another fold of the same corpus.
_UNKNOWN_SHARE = 0.03


class TaggerTask(Task):
    """An example is a row of words, given by its start in the joined streams."""

    def __init__(self, recipe: TaggerRecipe, data: TaggerData) -> None:
        self._recipe, self._data, settings = recipe, data, recipe.tagger
        self._reach = settings.n_layers + 1
        self._streams = streams = [
            make_stream(corpus, self._reach, recipe.data.bare_line_share)
            for corpus in data.corpora.values()
        ]
        # A tag set that will not be offered still teaches the shared layers.
        tagsets = dict.fromkeys([*data.tagsets, *(stream.tagset for stream in streams)])
        self._tags = {name: choose_tags(name, streams) for name in tagsets}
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
        hints = hinted_tags(listed)
        classed, classes = self._classes()
        spellings = spell([*written, *hints, *classed], self._ids, self._kinds)
        keys, firsts, numbers = np.unique(spellings.keys, return_index=True, return_inverse=True)
        starts = np.cumsum([0, *(len(stream.vocabulary) for stream in streams)])
        self._words = np.concatenate(
            [numbers[stream.words + n] for stream, n in zip(streams, starts, strict=False)]
        )

        hinted = numbers[len(written) :][: len(hints)]
        places = {tag: place for place, tag in enumerate(self._tags.get(PKU, ()))}
        self._hints = np.full(len(keys), -1)
        self._hints[hinted] = [places.get(tag, -1) for tag in hints.values()]
        # The list's words come first among the hints.
        in_list = hinted[: len(listed)]
        list_tags, listed_counts = np.full(len(keys), -1), np.zeros(len(keys), np.int64)
        list_tags[in_list] = np.unique([t for _, t in listed.values()], return_inverse=True)[1]
        listed_counts[in_list] = [count for count, _ in listed.values()]
        observed = [self._observed(name) for name in self._tags if self._has_corpus(name)]
        by_key = np.full((len(keys), classes.shape[1]), -1)
        by_key[numbers[len(written) + len(hints) :]] = classes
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

    def _has_corpus(self, tagset: str) -> bool:
        return any(stream.tagset == tagset for stream in self._streams)

    def _observed(self, tagset: str) -> Observed:
        is_own = np.repeat([s.tagset == tagset for s in self._streams], np.diff(self._bounds))
        right = self._right[tagset][0]
        at = np.flatnonzero(is_own & right.any(axis=1)[self._labels])
        tags = right.argmax(axis=1)[self._labels[at]]
        return Observed(self._words[at], tags, self._folds[at], right.shape[1])

    def _plan(self) -> list[Indices]:
        optimizer, settings = self._recipe.optimizer, self._recipe.tagger
        random, sizes = np.random.default_rng(self._recipe.seed), np.diff(self._bounds)
        n_batches = max(
            math.ceil(optimizer.epochs * sizes.sum() / ROW_WORDS / optimizer.batch_size),
            optimizer.min_steps * optimizer.accumulation_steps,
        )
        shares = sizes**settings.size_exponent
        is_auxiliary = np.array(
            [stream.tagset not in self._data.tagsets for stream in self._streams]
        )
        if is_auxiliary.any() and not is_auxiliary.all():
            shares[is_auxiliary] *= settings.helper_share / shares[is_auxiliary].sum()
            shares[~is_auxiliary] *= (1 - settings.helper_share) / shares[~is_auxiliary].sum()
        counts = random.multinomial(n_batches * optimizer.batch_size, shares / shares.sum())
        starts = []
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
        rows = torch.from_numpy(np.concatenate([traits, self._spelling_rows[words]], axis=2))
        inner = at[:, reach:-reach].ravel()
        return rows, [self._lesson(name, inner) for name in self._tags]

    def _lesson(self, tagset: str, at: Indices) -> tuple[Tensor, Tensor]:
        labels, (likely, possible) = self._labels[at], self._right[tagset]
        weights = self._weights[tagset][labels]
        right: NDArray[np.bool_] = possible[labels]
        if not self._has_corpus(tagset):
            # Nothing else will narrow the choice, so the list's tag does, or the likely ones.
            hints = self._hints[self._words[at], None]
            right &= (hints == np.arange(right.shape[1])) & (tagset == PKU)
            right = np.where(right.any(axis=1, keepdims=True), right, likely[labels])
            weights = right.any(axis=1)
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
