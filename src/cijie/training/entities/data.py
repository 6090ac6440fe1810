"""Everything that an entity model's run reads from disk."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cijie.corpus import Split
from cijie.corpus.entities import EntityLine, read_entities
from cijie.errors import CijieError
from cijie.models.companions import ENTITIES, named_companion
from cijie.models.entities.loading import load_recognizer
from cijie.models.store import StoredModel, read_model
from cijie.segmenter import Segmenter
from cijie.training.data import MAX_CRITERIA, WordList, read_list
from cijie.training.entities.variation import NO_TYPE, Pattern
from cijie.training.recipe import EntityRecipe
from cijie.training.sources import Sources

_USUAL_TYPES = "PER", "LOC", "ORG"


@dataclass(frozen=True)
class EntityData:
    corpora: dict[str, dict[Split, list[EntityLine]]]
    types: list[str]
    lists: list[WordList]
    more_lists: list[WordList]
    patterns: dict[str, list[Pattern]]
    raw: list[list[str]]
    segmenter: Segmenter
    start: StoredModel | None


def read_entity_data(recipe: EntityRecipe, sources: Sources) -> EntityData:
    settings = recipe.entities
    corpora = {name: sources.splits(name, read_entities) for name in sources.corpora}
    found = {span.type for own in corpora.values() for _, spans in own["train"] for span in spans}
    if not 0 < len(found) <= MAX_CRITERIA:
        raise CijieError(
            f"the training lines have {len(found)} types of entity, not 1 to {MAX_CRITERIA}"
        )
    types = [*(kind for kind in _USUAL_TYPES if kind in found), *sorted(found - set(_USUAL_TYPES))]
    if unknown := settings.names.keys() - {*types, NO_TYPE}:
        raise CijieError(f"entities.names: no training line has the type {min(unknown)}")

    start = None
    if recipe.start.model:
        folder = named_companion(recipe.start.model, ENTITIES)
        load_recognizer(folder)  # Refuses any other kind of model.
        sources.note_model(folder)
        start = read_model(folder)
    segmenter = Segmenter(settings.segmenter or None)
    sources.note_model(segmenter.info.folder)

    @functools.cache
    def read(path: Path) -> WordList:
        return read_list(path, sources.encoding, recipe.data.max_train_lines)

    def lists(setting: str, *named: str) -> list[WordList]:
        return list(map(read, sources.files(f"entities.{setting}", *named).values()))

    patterns: dict[str, list[Pattern]] = {
        kind: [[_part(part, lists) for part in pattern.split(" + ")] for pattern in named]
        for kind, named in settings.names.items()
        if named
    }
    leading, more = lists("lists", *settings.lists), lists("more_lists", *settings.more_lists)
    raw = [lines for _, lines in sources.raw_text(recipe.data.max_train_lines)]
    return EntityData(corpora, types, leading, more, patterns, raw, segmenter, start)


def _part(part: str, lists: Callable[[str, str], list[WordList]]) -> WordList:
    """A part of a name is 'one|other' in quotes, a list's FILE, or FILE#TAG for a tag's words."""
    if part.startswith("'"):
        words = part.strip("'").split("|")
        return WordList(words, [0] * len(words), [""] * len(words))
    file, _, tag = part.partition("#")
    every = (row for own in lists("names", file) for row in zip(*own, strict=True))
    if not (rows := [row for row in every if row[2].startswith(tag)]):
        raise CijieError(f"entities.names: {part} has no words")
    return WordList(*map(list, zip(*rows, strict=True)))
