"""The entity model's arithmetic and its search, plainly. Twins: core/src/recognizer*.c."""

import dataclasses
import re
from types import SimpleNamespace

import numpy as np

from cijie.models.entities.weights import BEGINS, ENDS, GOES_ON, IS_WHOLE
from cijie.models.window.lookup import id_table
from cijie.text.gaps import JOIN
from cijie.text.tokens import Entity
from cijie.training.entities.lookup import Lexicon, code_points
from reference.kinds import KINDS, RADICALS
from reference.units import find_units

_KINDRED_TAGS = {
    "per": "per person nr nr1 nr2 nrf nrfg nrj nrt",
    "loc": "loc location gpe ns nsf",
    "org": "org organization nt ntc ntcb ntcf ntch nth nto nts ntu",
}


class _NoScores:
    """Leaves 0 in each gap that the units leave open."""

    def score_batch(self, texts, criterion):
        return [u.to_gaps(np.zeros(u.forced[1:-1].shape, int)) for u in map(find_units, texts)]


class ReferenceRecognizer:
    def __init__(self, stored):
        arrays = {name.removeprefix("entities."): t.numpy() for name, t in stored.tensors.items()}
        self._weights, self._types = SimpleNamespace(**arrays), list(stored.config["criteria"])
        self._lexicon, self._ids = Lexicon.from_stored(arrays), id_table(arrays["vocabulary"])

    def find(self, cutter, texts, needs_scores):
        if not needs_scores:
            cutter = dataclasses.replace(cutter, scorer=_NoScores())
        return [self._find(cutter, cut) for cut in cutter.cut(texts)]

    def _find(self, cutter, cut):
        text, gaps = cut.text.translate(RADICALS), memoryview(cut.gaps).cast("h")
        own = self._around([], text, gaps)
        given = [
            (start, end, kind)
            for start, end in cut.words
            if (kind := self.type_of(cutter.entry_tag(text[start:end]) or ""))
            if not any(
                a <= start < end <= z and z - a > end - start and k != kind for a, z, k in own
            )
        ]
        return [Entity(cut.text[a:z], a, z, kind) for a, z, kind in self._around(given, text, gaps)]

    def _around(self, spans, text, gaps):
        kinds = bytes(KINDS[ord(character)] for character in text).decode()
        taken = {at for start, end, _ in spans for at in range(start, end)}
        for line in re.finditer("[^\r\n]+", text):
            if filled := re.compile("[^s](.*[^s])?").search(kinds, *line.span()):
                scores = self.scores(text[slice(*filled.span())]).tolist()
                spans += self._search(enumerate(scores, filled.start()), gaps, kinds, taken)
        joined = []
        for start, end, kind in sorted(spans):
            follows = joined and joined[-1][1] + 1 == start
            if follows and re.match(r"(?s)\(.*\)|（.*）", text[start - 1 : end]):
                start = joined.pop()[0]
            joined.append((start, end, kind))
        return joined

    def type_of(self, tag):
        """What a dictionary's tag stands for, if anything. Only ASCII's letters lose their case."""
        names = {kind.encode().lower(): kind for kind in reversed(self._types)}
        small = tag.encode("utf-8", "surrogatepass").lower()
        usual = [
            kind.encode() for kind, tags in _KINDRED_TAGS.items() if small in tags.encode().split()
        ]
        return next((names[name] for name in [small, *usual] if name in names), None)

    def scores(self, line):
        """[character, type, place], each against the character's lying outside every entity."""
        weights, ids = self._weights, self._ids[code_points(line)]
        sums = weights.characters[ids].astype(np.int16)
        for start, length, slot in zip(*self._lexicon.find(ids), strict=True):
            traits = [*weights.classes[weights.records[slot, 1], 1:], 0]
            for trait in filter(None, [*traits[: traits.index(0)], weights.contexts[slot]]):
                sums[start : start + length] += weights.traits[trait, [0, *[1] * (length - 2), 2]]
        vectors = sums.clip(0, 127)
        for layer, bias, step in zip(
            weights.layers, weights.biases, weights.dilations.tolist(), strict=True
        ):
            padded = np.pad(vectors, ((step, step), (0, 0)))
            inputs = np.hstack([padded[: -2 * step], vectors, padded[2 * step :]])
            # Floats hold these sums exactly, and multiply faster.
            products = (inputs.astype(np.float32) @ layer.T).astype(np.int32)
            vectors = ((products + bias).astype(np.int16) >> 6).clip(0, 127)
        return np.inner(vectors.astype(np.int64), weights.head_weights) + weights.head_biases

    def _search(self, scored, gaps, kinds, taken):
        """The spans with the highest sum. A path is its sum, its spans, and an open one's start."""
        closed, opened = (0, []), {}
        for at, scores in scored:
            if at in taken:
                opened = {}
                continue
            can_start, can_end = (kinds[at] != "s" and gaps[gap] != JOIN for gap in (at, at + 1))
            ended = [closed]
            for kind, score in zip(self._types, scores, strict=True):
                going_on = []
                if kind in opened:
                    total, spans, start = opened[kind]
                    going_on.append((total + score[GOES_ON], spans, start))
                    ended += [(total + score[ENDS], [*spans, (start, at + 1, kind)])] * can_end
                if can_start:
                    total, spans = closed
                    going_on.append((total + score[BEGINS], spans, at))
                    ended += [(total + score[IS_WHOLE], [*spans, (at, at + 1, kind)])] * can_end
                if going_on:
                    opened[kind] = max(going_on, key=lambda path: path[0])
            closed = max(ended, key=lambda path: path[0])
        return closed[1]
