"""A loaded keyword model."""

import functools
from array import array
from collections.abc import Iterable, Mapping
from pathlib import Path

from cijie.models.companions import stamp
from cijie.models.keywords.classes import CLASS_OF_TAG
from cijie.models.keywords.weights import STOP_RARITY, OwnWords, key_of, stored_rarity
from cijie.models.store import read_model
from cijie.native._core import CompiledRanker


class KeywordModel:
    def __init__(self, folder: Path) -> None:
        self.ranker = CompiledRanker(read_model(folder).core, CLASS_OF_TAG)
        self._folds = self.ranker.folds()

    def fold(self, text: str) -> str:
        """Narrow, lower-case and Simplified, as the ranker compares words."""
        return text.translate(self._folds)

    def own_words(self, idf: Mapping[str, float], stop_words: Iterable[str]) -> OwnWords:
        rarities = {word: stored_rarity(value) for word, value in idf.items()}
        rarities |= dict.fromkeys(map(str.strip, stop_words), STOP_RARITY)
        # Of words that fold alike, a stop word comes last and so wins.
        ordered = sorted(rarities, key=rarities.__getitem__)
        by_key = {key_of(self.fold(word)) >> 32: rarities[word] for word in ordered}
        keys = sorted(by_key)
        return array("I", keys).tobytes(), bytes(map(by_key.__getitem__, keys))


def load_keyword_model(folder: Path) -> KeywordModel:
    return _load(folder, stamp(folder))


@functools.lru_cache(maxsize=4)
def _load(folder: Path, _stamp: object) -> KeywordModel:
    return KeywordModel(folder)
