"""The keys and scales of a keyword model, which core/src/constants.h and keywords.h explain."""

from cijie.native import _core

ARCHITECTURE = "keywords"
PHRASE_FEATURES, PHRASE_BUCKETS = _core.PHRASE_FEATURES, _core.PHRASE_BUCKETS
RARITY_SCALE, STOP_RARITY = _core.RARITY_SCALE, _core.STOP_RARITY
WORD_WEIGHT_SCALE, TERM_PROBES = _core.WORD_WEIGHT_SCALE, _core.TERM_PROBES

OwnWords = tuple[bytes, bytes]
"""The user's statistics: sorted 32-bit keys, and the rarity of each."""
NO_OWN_WORDS = b"", b""


def key_of(folded: str) -> int:
    key = 0
    for point in map(ord, folded):
        key = (key + point + 1) * 0x9E3779B97F4A7C15 % 2**64
        key ^= key >> 29
    return key


def stored_rarity(idf: float) -> int:
    return round(min(max(idf * RARITY_SCALE, 0), STOP_RARITY - 1))
