"""A teacher's scores for the training text under every criterion, and for raw text.

BERT is too slow to label it all. So the teacher's window net labels everything, and the whole
teacher labels each block of raw text once, under one criterion, or only its most doubted clauses.
Its answers carry over to the criteria that had made the same choice.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from cijie import engine
from cijie.errors import CijieError
from cijie.files import atomic_path
from cijie.models.loading import load_model
from cijie.models.store import read_model
from cijie.models.window.lookup import Indices
from cijie.training.data import TrainingData
from cijie.training.folding import fold_table
from cijie.training.recipe import WindowRecipe
from cijie.training.stream import Stream, bounds, stream_of_words
from cijie.training.window.doubts import choose_clauses

_BLOCK_UNITS = 4096


@dataclass(frozen=True)
class Lessons:
    criteria: Indices
    """The student's criteria that the teacher knows."""
    raw_streams: list[Stream]
    """Raw text, with the teacher's cuts."""
    raw_homes: NDArray[np.uint8]
    """For each unit of raw text, the criterion under which the whole teacher labelled it."""
    scores: NDArray[np.int16]
    """[criterion, unit of the gold and raw streams]: the score of the gap before it."""

    def raw_criteria(self, units: Indices) -> Indices:
        return self.raw_homes[units].astype(np.int64)


def teach(recipe: WindowRecipe, data: TrainingData, gold: Sequence[Stream], work: Path) -> Lessons:
    if not recipe.teacher or not recipe.teacher.model:
        return Lessons(np.zeros(0, np.int64), [], np.zeros(0, np.uint8), np.zeros((0, 0), np.int16))
    info, teacher, *_ = load_model(recipe.teacher.model)
    known = list(info.criteria)
    index_of = {i: known.index(name) for i, name in enumerate(data.criteria) if name in known}
    if not index_of:
        raise CijieError(
            f"the teacher {info.name} knows none of these criteria: "
            'add --set teacher.model="" to train without it'
        )
    stored = read_model(info.folder)
    has_window = "window.vocabulary" in stored.tensors
    bulk = engine.window_net(stored) if has_window else teacher

    def label(scorer: engine.Scorer, text: str, criterion: int) -> NDArray[np.int16]:
        return np.frombuffer(scorer.score(text, index_of[criterion]), np.int16)

    raw = [stream_of_words(lines) for lines in data.raw.values() if lines]
    if 0 < recipe.teacher.max_units < sum(map(len, raw)):
        usual = known.index(info.default_criterion)
        guesses = [np.frombuffer(bulk.score(s.text, usual), np.int16)[s.offsets] for s in raw]
        chosen = choose_clauses(raw, np.concatenate(guesses), recipe.teacher.max_units)
        raw = [stream_of_words(clauses) for clauses in chosen if clauses]
    streams = [*gold, *raw]
    edges = bounds(streams)
    scores = np.zeros((len(gold), edges[-1]), np.int16)
    for criterion in tqdm(index_of, "labelling under each criterion", disable=None):
        scores[criterion] = np.concatenate(
            [label(bulk, stream.text, criterion)[stream.offsets] for stream in streams]
        )

    homes = np.zeros(edges[-1], np.uint8)
    random = np.random.default_rng(0)
    is_traditional = {criterion: _is_traditional(gold[criterion]) for criterion in index_of}
    for index, stream in enumerate(raw):
        script = _is_traditional(stream)
        # Half of the blocks go to criteria of the same script, whose words these are.
        choices = [c for c in index_of if is_traditional[c] == script] or list(index_of)
        starts = range(0, len(stream), _BLOCK_UNITS)
        units = slice(edges[len(gold) + index], edges[len(gold) + index + 1])
        for start in tqdm(starts, f"labelling raw text {index + 1}/{len(raw)}", disable=None):
            criterion = int(random.choice(choices if random.random() < 0.5 else list(index_of)))
            offsets = stream.offsets[start : start + _BLOCK_UNITS]
            text = stream.text[offsets[0] : offsets[-1] + 1]
            key = f"{stored.config['weights_crc32']} {stored.config} {criterion} {text!r}"
            path = work / "labels" / f"{index}-{start}-{zlib.crc32(key.encode()):08x}.i16"
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                with atomic_path(path) as new:
                    new.write_bytes(label(teacher, text, criterion)[offsets - offsets[0]].tobytes())
            # The block's first gap looks like the start of a text, so its score is not used.
            block = scores[:, units][:, start + 1 : start + len(offsets)]
            # What the teacher corrects is mostly a new word, which holds under every criterion
            # that made the same choice there.
            is_alike = (block > 0) == (block[criterion] > 0)
            np.copyto(block, np.fromfile(path, np.int16)[1:], where=is_alike)
            homes[units][start : start + len(offsets)] = criterion
        home_scores = scores[homes[units], np.arange(units.start, units.stop)]
        raw[index] = replace(stream, cuts=home_scores > 0)
    return Lessons(np.array(list(index_of)), raw, homes[edges[len(gold)] :], scores)


def _is_traditional(stream: Stream) -> bool:
    ideographs = stream.symbols[(stream.symbols >= 0x4E00) & (stream.symbols <= 0x9FFF)]
    return bool((fold_table(True)[ideographs] != ideographs).sum() > 0.1 * len(ideographs))
