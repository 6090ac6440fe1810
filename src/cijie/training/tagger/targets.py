"""Which tags each head has, and which of them a corpus's label makes right."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from cijie.corpus import NO_TAG
from cijie.errors import CijieError
from cijie.models.tagger.tagsets import PKU, UPOS, counterparts
from cijie.models.tagger.weights import TAGGER_MAX_WIDTH, Kind
from cijie.training.tagger.data import TaggerData
from cijie.training.tagger.stream import ANY_TAG, TaggedStream

# Words without an ideograph are tagged by rule, where the set has a tag for their kind.
_RULES = {
    PKU: {
        Kind.PUNCTUATION: "x",
        Kind.SYMBOL: "x",
        Kind.DIGIT: "m",
        Kind.LATIN: "eng",
        Kind.OTHER_SCRIPT: "x",
    },
    UPOS: {Kind.PUNCTUATION: "PUNCT", Kind.SYMBOL: "SYM", Kind.DIGIT: "NUM"},
}
_NEVER_HAN = {PKU: ("x", "eng"), UPOS: ("PUNCT", "SYM")}
# A word list has one tag for a word, which may be the rarer one or wrong. These seldom are.
_TRUSTED_IN_LISTS = "i", "l"
_USUAL = 2


def possible_tags(data: TaggerData) -> dict[str, tuple[str, ...]]:
    listed = {word: (tag,) for word, (_, tag) in data.listed.items() if tag in _TRUSTED_IN_LISTS}
    return listed | data.possible


def graded(possible: Iterable[tuple[str, ...]], tags: list[str]) -> NDArray[np.int8]:
    """A row for each word: 2 for its usual tag, 1 for its others and 0 for the rest."""

    @functools.cache
    def row(own: tuple[str, ...]) -> list[int]:
        return [_USUAL if tag == own[0] else tag in own for tag in tags]

    rows = list(map(row, possible))
    return np.array(rows, np.int8).reshape(len(rows), len(tags))


def narrowed(
    right: NDArray[np.bool_],
    likely: NDArray[np.bool_],
    possible: NDArray[np.bool_],
    grades: NDArray[np.int8],
) -> NDArray[np.bool_]:
    """The tags that suit both each label and its word, or else the `right` ones.

    A tag that is neither likely for the label nor usual for the word is the last resort.
    """
    suited = possible & (grades > 0)
    for better in (suited, suited & (likely | (grades == _USUAL))):
        right = np.where(better.any(axis=1, keepdims=True), better, right)
    return right


def tag_of(label: str, tagset: str) -> str:
    """A label of CoNLL-U is UPOS/XPOS."""
    return label.partition("/")[0] if tagset == UPOS else label


def choose_tags(tagset: str, streams: Sequence[TaggedStream], more: Iterable[str]) -> list[str]:
    """`more`, and its corpora's tags or, where it has none, the counterparts of the others'."""
    own = [stream for stream in streams if stream.tagset == tagset]
    if own:
        found = {tag_of(label, tagset) for stream in own for label in stream.labels}
    else:
        pairs = (counterparts(label, s.tagset, tagset) for s in streams for label in s.labels)
        found = {tag for likely, possible in pairs for tag in likely + possible}
    if not found - {NO_TAG}:
        names = ", ".join(dict.fromkeys(stream.tagset for stream in streams))
        raise CijieError(f"no corpus can teach the tag set {tagset!r}: they have {names}")
    tags = sorted(found.union(more, _RULES.get(tagset, {}).values()) - {NO_TAG})
    if len(tags) > TAGGER_MAX_WIDTH:
        raise CijieError(
            f"the tag set {tagset} has {len(tags)} tags; the limit is {TAGGER_MAX_WIDTH}"
        )
    return tags


def allowed_tags(tagset: str, tags: list[str], width: int) -> NDArray[np.uint8]:
    """For each kind of word, the tags that it may have."""
    allowed = np.zeros((len(Kind), width), np.uint8)
    for kind in Kind:
        ruled = _RULES.get(tagset, {}).get(kind)
        never = _NEVER_HAN.get(tagset, ())
        allowed[kind, : len(tags)] = [tag == ruled if ruled else tag not in never for tag in tags]
    return allowed


def right_tags(stream: TaggedStream, tagset: str, tags: list[str]) -> NDArray[np.bool_]:
    """By the stream's label: the likely tags of a set, and all the possible ones."""
    right = np.zeros((2, len(stream.labels), len(tags)), bool)
    for index, label in enumerate(stream.labels):
        if label == ANY_TAG:
            right[:, index] = stream.tagset == tagset
        elif stream.tagset == tagset:
            right[:, index] = np.isin(tags, [tag_of(label, tagset)])
        else:
            likely, possible = counterparts(label, stream.tagset, tagset)
            right[:, index] = [tag in likely for tag in tags], np.isin(tags, likely + possible)
    return right
