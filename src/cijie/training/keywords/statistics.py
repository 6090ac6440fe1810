"""The rarity of words, from raw text, and the filter of listed terms."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from cijie.errors import CijieError
from cijie.models.keywords.weights import TERM_PROBES, key_of
from cijie.segmenter import Segmenter


def count_rarities(
    segmenter: Segmenter, files: Iterable[list[str]], folds: dict[int, int], min_count: int
) -> tuple[dict[str, float], float]:
    """Each folded word's inverse document frequency over lines, and that of any other word.

    This is Rosengren's adjusted frequency: a word that crowds into a few files counts for less, so
    that the terms of a large file do not pass for everyday words.
    """
    roots: dict[str, float] = defaultdict(float)
    counts: Counter[str] = Counter()
    n_lines = 0
    for lines in files:
        written = Counter(chain.from_iterable(map(set, segmenter.cut_batch(lines))))
        own: Counter[str] = Counter()
        for word, count in written.items():
            own[word.translate(folds)] += count
        for word, count in own.items():
            roots[word] += math.sqrt(count * len(lines))
        counts += own
        n_lines += len(lines)
    if not n_lines:
        raise CijieError("the recipe's data.raw_text names no text to count words in")
    unknown = math.log(n_lines + 1)
    rarities = {w: 2 * math.log(n_lines / roots[w]) for w, n in counts.items() if n >= min_count}
    return {word: rarity for word, rarity in rarities.items() if rarity < unknown}, unknown


def filter_of(terms: Iterable[str], bits_per_term: int) -> NDArray[np.uint8]:
    keys = np.unique(np.fromiter(map(key_of, terms), np.uint64))
    bits = np.zeros(8 * (len(keys) * bits_per_term // 8 + 1), bool)
    for i in range(TERM_PROBES):
        probes = (keys + np.uint64(i) * (keys >> np.uint64(32))) & np.uint64(2**32 - 1)
        bits[probes * np.uint64(len(bits)) >> np.uint64(32)] = True
    return np.packbits(bits, bitorder="little")
