"""The tagger's own ids for characters: the commonest first, folded in width and script."""

import functools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from cijie.models.tagger.weights import TAGGER_POINTS, Kind
from cijie.training.folding import fold_table

_MAX_IDS = 1 << 16


def choose_ids(
    counts: Mapping[str, int], listed: Iterable[str], fold_script: bool
) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """Each code point's id and each id's kind, from the corpora's words and a list's."""
    folded, kinds = fold_table(fold_script)[:TAGGER_POINTS], _kinds()
    uses = Counter(dict.fromkeys("".join(listed), 0))
    for word, count in counts.items():
        for character in word:
            # A character's rows matter most in rare words, so common words count for little.
            uses[character] += min(count, 20)
    totals: Counter[int] = Counter()
    for character, count in sorted(uses.items()):
        if ord(character) < TAGGER_POINTS and not character.isspace():
            totals[int(folded[ord(character)])] += count
    points = [
        point
        for point, _ in totals.most_common(_MAX_IDS - len(Kind))
        if point < TAGGER_POINTS and kinds[point] in (Kind.PUNCTUATION, Kind.SYMBOL, Kind.HAN)
    ]
    own = kinds.astype(np.uint16)
    own[points] = np.arange(len(points)) + len(Kind)
    ids = np.where(own[folded % TAGGER_POINTS] >= len(Kind), own[folded % TAGGER_POINTS], kinds)
    return ids.astype(np.uint16), np.array([*Kind, *kinds[points]], np.uint8)


def as_runs(ids: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """Rows of a length and an id."""
    starts = np.union1d(np.flatnonzero(np.diff(ids)) + 1, np.arange(0, len(ids), 0xFFFF))
    return np.column_stack([np.diff(starts, append=len(ids)), ids[starts]]).astype(np.uint16)


@functools.cache
def _kinds() -> NDArray[np.uint8]:
    return np.array([_kind(chr(point)) for point in range(TAGGER_POINTS)], np.uint8)


def _kind(character: str) -> Kind:
    if character in "〇々" or "\u3400" <= character <= "\u9fff" or character >= "\U00020000":
        return Kind.HAN
    category = unicodedata.category(character)
    if category[0] == "L":
        name = unicodedata.name(character, "")
        return Kind.LATIN if "LATIN" in name else Kind.HAN if "CJK" in name else Kind.OTHER_SCRIPT
    if category[0] == "N":
        return Kind.DIGIT
    # An unassigned code point is most likely a newer emoji.
    return Kind.SYMBOL if category[0] == "S" or category in ("Cn", "Co") else Kind.PUNCTUATION
