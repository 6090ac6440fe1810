"""The tagger's sizes, which core/src/constants.h and tagger_store.c explain."""

from enum import IntEnum

from cijie.native import _core

ARCHITECTURE = "tagger"
TAGGER_MAX_WIDTH, TAGGER_MAX_LAYERS = _core.TAGGER_MAX_WIDTH, _core.TAGGER_MAX_LAYERS
TAGGER_POINTS, TAGGER_LENGTHS = _core.TAGGER_POINTS, _core.TAGGER_LENGTHS
TAGGER_PLACES = _core.TAGGER_PLACES


class Kind(IntEnum):
    """A word has the highest kind among its characters. Each is the id of its unlisted ones."""

    PUNCTUATION = 0
    SYMBOL = _core.TAGGER_SYMBOL
    DIGIT = 2
    LATIN = 3
    OTHER_SCRIPT = 4
    HAN = 5
