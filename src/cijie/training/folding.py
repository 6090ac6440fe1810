"""Which characters a model treats as the same. The result is stored in its vocabulary."""

import functools
import unicodedata

import numpy as np
import opencc
from numpy.typing import NDArray

from cijie.text.kinds import KINDS

# Regional habits that OpenCC leaves alone.
_VARIANTS = dict(zip("著妳牠「」『』‧・", "着你它“”‘’··", strict=True))


@functools.cache
def fold_table(fold_script: bool) -> NDArray[np.uint32]:
    """For each code point, the one that stands for it: narrow, simplified, or itself."""
    table = np.arange(len(KINDS), dtype=np.uint32)
    if fold_script:
        points = [point for point in range(0x80, 0x32400) if KINDS[point] in b"oa"]
        narrow = [_narrow(chr(point)) for point in points]
        # One character a line, so that OpenCC sees no phrases.
        simplified = opencc.OpenCC("t2s").convert("\n".join(narrow)).split("\n")
        table[points] = [ord(_VARIANTS.get(character, character)) for character in simplified]
    return table


def _narrow(character: str) -> str:
    normal = unicodedata.normalize("NFKC", character)
    return normal if len(normal) == 1 and KINDS[ord(normal)] in b"oa" else character


def vocabulary_pairs(id_of_folded: dict[int, int], fold_script: bool) -> NDArray[np.uint32]:
    """(code point, id) for every code point that folds to one with an id."""
    folded = fold_table(fold_script)
    if fold_script and ord("%") in id_of_folded:
        # The corpora have too few of these to show how each criterion cuts them.
        id_of_folded = id_of_folded | dict.fromkeys(map(ord, "‰‱"), id_of_folded[ord("%")])
    points = np.flatnonzero(np.isin(folded, list(id_of_folded)))
    return np.array([(point, id_of_folded[int(folded[point])]) for point in points], np.uint32)
