"""The entity teacher's part in a run, and the stored teacher at work."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from cijie.corpus import Split
from cijie.corpus.entities import ALL_TYPES, Span, read_entities, score_entities
from cijie.errors import CijieError
from cijie.models.bert.scorer import BertScorer
from cijie.models.bert.weights import N_SPECIAL_TOKENS
from cijie.models.store import read_model
from cijie.text.passages import windows
from cijie.text.units import find_units
from cijie.training.entities.guidelines import harmonise
from cijie.training.entities.teacher_tags import to_spans
from cijie.training.markdown import table
from cijie.training.recipe import EntityTeacherRecipe
from cijie.training.task import Architecture, Scores, Task

_BATCH_TOKENS = 512


class Teacher:
    def __init__(self, folder: Path) -> None:
        stored = read_model(folder)
        if stored.config["architecture"] != "entity-teacher":
            raise CijieError(f"{folder} is no teacher of entities: train `entities-teacher`")
        self.tags: list[str] = stored.config["unit_tags"]
        self._max_units: int = stored.config["bert"]["max_units"]
        self._scorer = BertScorer(stored)

    def logits(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """[unit, tag] for each text."""
        symbols = [find_units(text).symbols for text in texts]
        logits = [np.zeros((len(line), len(self.tags)), np.float32) for line in symbols]
        by_length = defaultdict(list)
        for line, scores in zip(symbols, logits, strict=True):
            tiles = [*windows(0, len(line), self._max_units), (0, 0, len(line) + 1)]
            for (start, end, first), (_, _, last) in pairwise(tiles):
                answered = scores[first - 1 : last - 1]
                by_length[end - start].append((line[start:end], first - 1 - start, answered))
        for length, group in by_length.items():
            size = max(_BATCH_TOKENS // (length + N_SPECIAL_TOKENS), 1)
            for batch in (group[at : at + size] for at in range(0, len(group), size)):
                rows = self._scorer.tag_logits(np.stack([read for read, _, _ in batch]), 0)
                for (_, skipped, answered), row in zip(batch, rows, strict=True):
                    answered[:] = row[skipped:][: len(answered)]
        return logits

    def spans(self, texts: Sequence[str]) -> list[list[Span]]:
        pairs = zip(self.logits(texts), texts, strict=True)
        return [to_spans(logits, find_units(text), self.tags) for logits, text in pairs]


class TeacherArchitecture(Architecture[EntityTeacherRecipe]):
    about = "A teacher of named entities, which labels raw text for cijie's entity model."
    measure = "F1"

    def read(self) -> list[str]:
        self._corpora = {
            name: self.sources.splits(name, read_entities) for name in self.sources.corpora
        }
        rows = [
            (name, f"{sum(len(line.entities) for line in splits['train']):,}")
            for name, splits in self._corpora.items()
        ]
        return [table([("Corpus", "Train entities"), *rows])]

    def task(self, work: Path) -> Task:
        from cijie.training.entities.teacher_task import TeacherTask  # Labelling needs none of it.

        train = {name: splits["train"] for name, splits in self._corpora.items()}
        return TeacherTask(self.recipe, harmonise(train))

    def config(self) -> dict[str, Any]:
        return {"criteria": {"names": "Each whole name is one span"}, "default_criterion": "names"}

    def score(self, folder: Path, split: Split, device: torch.device) -> Scores:
        teacher, scores = Teacher(folder), Scores()
        for name, splits in self._corpora.items():
            if lines := splits[split]:
                found = teacher.spans([line.text for line in lines])
                total = score_entities([line.entities for line in lines], found)[ALL_TYPES]
                scores[name] = {"F1": total.f1}
        return scores

    def card_sections(self) -> dict[str, list[str]]:
        return {"Scores": ["F1 counts exact spans, by each corpus's own guideline."]}
