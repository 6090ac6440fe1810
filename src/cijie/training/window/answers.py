"""What a teacher has said of clauses, kept on disk so that no run asks twice."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from cijie.files import atomic_path
from cijie.models.loading import load_model
from cijie.models.store import find_model, read_config

_CLAUSES_A_FILE = 500

Answers = dict[str, tuple[str, list[int]]]
"""For each clause, a criterion and the scores of the gaps between its characters."""


class AnswerBook:
    def __init__(self, teacher: str, folder: Path) -> None:
        self._teacher, config = teacher, read_config(find_model(teacher))
        self.criteria: list[str] = list(config["criteria"])
        self._folder = folder / f"{zlib.crc32(json.dumps(config, sort_keys=True).encode()):08x}"
        self.answers: Answers = {}
        for path in sorted(self._folder.glob("[0-9]*.json")):
            self.answers |= json.loads(path.read_bytes())

    def ask(self, clauses: Sequence[str], criteria: Sequence[str]) -> None:
        """Have each clause labelled, in turn under one of the criteria."""
        starts = range(0, len(clauses), _CLAUSES_A_FILE)
        for start in tqdm(starts, "asking the teacher", disable=None):
            batch, new = clauses[start : start + _CLAUSES_A_FILE], Answers()
            for turn, criterion in enumerate(criteria):
                new |= self._label(batch[turn :: len(criteria)], criterion)
            self._folder.mkdir(parents=True, exist_ok=True)
            with atomic_path(self._folder / f"{len(self.answers):09}.json") as path:
                path.write_bytes(json.dumps(new).encode())
            self.answers |= new

    def _label(self, clauses: Sequence[str], criterion: str) -> Answers:
        scorer, index = load_model(self._teacher)[1], self.criteria.index(criterion)
        gaps = np.frombuffer(scorer.score(" ".join(clauses), index), np.int16)
        parts = np.split(gaps, np.cumsum([len(clause) + 1 for clause in clauses]))
        return {
            clause: (criterion, part[1 : len(clause)].tolist())
            for clause, part in zip(clauses, parts, strict=False)
        }
