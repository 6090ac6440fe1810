"""What an entity model says of each running word, and what that says of the word's PKU tag."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from cijie.models.tagger.tagsets import NAME_TAGS
from cijie.segmenter import Segmenter
from cijie.training.tagger.spelling import EDGE
from cijie.training.tagger.stream import TaggedStream

NO_NAME, PART_OF_NAME, FIRST_NAME = 0, 1, 2
"""A word's *role* is one of the first two, or the third plus its type's place in `NAME_TAGS`."""
N_ROLES = FIRST_NAME + len(NAME_TAGS)
PROPER_TAGS = *NAME_TAGS.values(), "nz"
_ROLES = {kind: role for role, kind in enumerate(NAME_TAGS, FIRST_NAME)}
PERSON = _ROLES["PER"]
# People's Daily has 欧盟 as an abbreviation, and a company as another proper noun.
_VAGUE_TAGS = "j", "nz"
# It suits a verb or an adjective. On a line by itself, any rare word looks like a name.
_FRAME = "有些{}的时候"


def find_roles(
    finder: Segmenter, stream: TaggedStream, possible: Mapping[str, tuple[str, ...]]
) -> NDArray[np.int8]:
    """The parts of a person's name are names too, as they are in PKU's tags.

    A word whose `possible` tags are all common is none: 苹果 is a fruit, for all the news says.
    A single character may still be a surname, or stand for a country.
    """
    spelled = np.array(["\n" if word == EDGE else word for word in stream.vocabulary], object)
    lines = "".join(spelled[stream.words]).split("\n")
    offsets = np.cumsum([0, *(len(line) + 1 for line in lines)]).tolist()
    found = [
        (offset + entity.start, offset + entity.end, _ROLES.get(entity.type, PART_OF_NAME))
        for offset, entities in zip(offsets, finder.entities_batch(lines), strict=False)
        for entity in entities
    ]
    starts, ends, kinds = np.array(found, np.int64).reshape(-1, 3).T
    bounds = np.append(0, np.array([*map(len, spelled)])[stream.words].cumsum())
    firsts, lasts = bounds.searchsorted(starts), bounds.searchsorted(ends, "right") - 1
    is_whole = (bounds[firsts] == starts) & (bounds[lasts] == ends)
    is_name = is_whole & ((lasts - firsts == 1) | (kinds == PERSON))
    roles = np.full(len(stream.words), NO_NAME, np.int8)
    for first, last, role in zip(
        firsts, lasts, np.where(is_name, kinds, PART_OF_NAME), strict=True
    ):
        roles[first:last] = role
    proper = {*PROPER_TAGS, *_VAGUE_TAGS}
    common = {word for word, tags in possible.items() if len(word) > 1 and proper.isdisjoint(tags)}
    roles[np.array([word in common for word in stream.vocabulary])[stream.words]] = NO_NAME
    return roles


def listed_roles(finder: Segmenter, listed: Mapping[str, tuple[int, str]]) -> NDArray[np.int8]:
    """Of the words that a list calls names, each in a frame: jieba has 小姑娘 as a person."""
    names = [word for word, (_, tag) in listed.items() if tag.startswith(PROPER_TAGS)]
    found = finder.entities_batch([_FRAME.format(name) for name in names])
    roles = {
        name: _ROLES.get(entity.type, NO_NAME)
        for name, entities in zip(names, found, strict=True)
        for entity in entities
        if entity.text == name
    }
    return np.array([roles.get(word, NO_NAME) for word in listed], np.int8)


def with_names(
    right: NDArray[np.bool_], possible: NDArray[np.bool_], roles: NDArray[np.int8], tags: list[str]
) -> NDArray[np.bool_]:
    """Each word's right tags, once its role has settled a label that leaves names open."""
    is_open = (possible & np.isin(tags, _VAGUE_TAGS)).any(axis=1, keepdims=True)
    names = np.equal.outer(list(NAME_TAGS.values()), tags)
    by_role = np.vstack([~names.any(axis=0), np.ones(len(tags), bool), names])[roles]
    settled = by_role & (right | (roles >= FIRST_NAME)[:, None])
    return np.where(is_open & settled.any(axis=1, keepdims=True), settled, right)
