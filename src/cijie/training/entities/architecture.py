"""An entity model's part in a run."""

from pathlib import Path
from typing import Any

import torch

from cijie.corpus import Split
from cijie.corpus.entities import ALL_TYPES, EntityLine, Span, score_entities
from cijie.segmenter import Segmenter
from cijie.training.entities.addresses import part_addresses
from cijie.training.entities.data import read_entity_data
from cijie.training.entities.guidelines import harmonise
from cijie.training.entities.task import EntityTask
from cijie.training.entities.teacher_pieces import pieces_of
from cijie.training.markdown import table
from cijie.training.provenance import terms_after
from cijie.training.recipe import EntityRecipe
from cijie.training.task import Architecture, Scores

_PIECE_CHARACTERS = 100
_DESCRIPTIONS = {"PER": "People", "LOC": "Places", "ORG": "Organisations"}


class EntityArchitecture(Architecture[EntityRecipe]):
    about = "A cijie entity model. Load it with `cijie.Segmenter(entities=FOLDER)`."
    measure = "F1"

    def read(self) -> list[str]:
        self._data = read_entity_data(self.recipe, self.sources)
        train = {name: splits["train"] for name, splits in self._data.corpora.items()}
        if self.recipe.teacher.model:
            # Imported here, since users who have no teacher need none of its libraries.
            from cijie.training.entities.labelling import taught_lines

            # The corpora are read by the guideline that the teacher learned.
            train = harmonise(train)
            train["model-labelled text"] = taught_lines(self.recipe.teacher, self.sources)
            train = {name: [*map(part_addresses, own)] for name, own in train.items()}
        self._lines = [
            piece
            for lines in train.values()
            for line in lines
            for piece in pieces_of(line, _PIECE_CHARACTERS)
        ]
        rows = [(name, *self._sizes(lines)) for name, lines in train.items()]
        return [table([("Corpus", "Train characters", *self._data.types), *rows])]

    def _sizes(self, lines: list[EntityLine]) -> list[str]:
        kinds = [span.type for line in lines for span in line.entities]
        sizes = sum(len(line.text) for line in lines), *map(kinds.count, self._data.types)
        return [f"{size:,}" for size in sizes]

    def checksum(self) -> object:
        return [*self.sources.checksums, len(self._lines)]

    def task(self, work: Path) -> EntityTask:
        return EntityTask(self.recipe, self._data, self._lines)

    def config(self) -> dict[str, Any]:
        described = {kind: _DESCRIPTIONS.get(kind, "A corpus's own") for kind in self._data.types}
        start, terms = self._data.start, self.recipe.data.terms
        return {
            "terms": terms_after(start.config["terms"], terms) if start else terms,
            "criteria": described,
            "default_criterion": self._data.types[0],
        }

    def score(self, folder: Path, split: Split, device: torch.device) -> Scores:
        segmenter, scores = Segmenter(entities=folder), Scores()
        for name, splits in self._data.corpora.items():
            if lines := splits[split]:
                found = segmenter.entities_batch(line.text for line in lines)
                spans = ([Span(e.start, e.end, e.type) for e in entities] for entities in found)
                total = score_entities((line.entities for line in lines), spans)[ALL_TYPES]
                scores[name] = {"F1": total.f1}
        return scores

    def card_sections(self) -> dict[str, list[str]]:
        return {"Scores": ["F1 counts exact spans, by each corpus's own guideline."]}
