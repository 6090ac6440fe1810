"""Which tags each head has, and which of them a corpus's label makes right."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cijie.corpus import NO_TAG
from cijie.errors import CijieError
from cijie.models.tagger.tagsets import PKU, UPOS, counterparts
from cijie.models.tagger.weights import TAGGER_MAX_WIDTH, Kind
from cijie.training.tagger.stream import TaggedStream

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
# Word lists begin at two characters. These hints stand in for them, where no corpus has PKU's tags.
_SINGLES = {
    "f": "上下中内外前后里间东西南北旁边",
    "c": "而但和及或且虽若则故",
    "d": "也就才都又还便却亦仍再更",
    "p": "在于对以从向由被把将与给比按",
    "u": "的地得之了着过等所",
    "v": "是有为来去到",
}
_FINER_TAGS = {"nrt": "nr", "nrfg": "nr", "mq": "m"}


def hinted_tags(listed: Mapping[str, tuple[int, str]]) -> dict[str, str]:
    """For choosing among the counterparts of a label: the PKU tag that each word usually has."""
    hints = {word: _FINER_TAGS.get(tag, tag) for word, (_, tag) in listed.items()}
    return hints | {word: tag for tag, singles in _SINGLES.items() for word in singles}


def tag_of(label: str, tagset: str) -> str:
    """A label of CoNLL-U is UPOS/XPOS."""
    return label.partition("/")[0] if tagset == UPOS else label


def choose_tags(tagset: str, streams: Sequence[TaggedStream]) -> list[str]:
    """The tags that its corpora use or, where it has none, the counterparts of the others'."""
    own = [stream for stream in streams if stream.tagset == tagset]
    if own:
        found = {tag_of(label, tagset) for stream in own for label in stream.labels}
    else:
        pairs = (counterparts(label, s.tagset, tagset) for s in streams for label in s.labels)
        found = {tag for likely, possible in pairs for tag in likely + possible}
    if not found - {NO_TAG}:
        names = ", ".join(dict.fromkeys(stream.tagset for stream in streams))
        raise CijieError(f"no corpus can teach the tag set {tagset!r}: they have {names}")
    tags = sorted(found.union(_RULES.get(tagset, {}).values()) - {NO_TAG})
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
        if stream.tagset == tagset:
            right[:, index] = np.isin(tags, [tag_of(label, tagset)])
        else:
            likely, possible = counterparts(label, stream.tagset, tagset)
            right[:, index] = [tag in likely for tag in tags], np.isin(tags, likely + possible)
    return right
