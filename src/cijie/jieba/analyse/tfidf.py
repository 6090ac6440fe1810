"""jieba's TF-IDF, and what it shares with TextRank."""

import os
import statistics
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import cijie.jieba
from cijie.dictionaries.reading import read_idf, read_stop_words
from cijie.jieba import posseg
from cijie.models.companions import KEYWORDS, find_companion
from cijie.models.keywords.loading import load_keyword_model
from cijie.models.keywords.weights import RARITY_SCALE

_ENGLISH = """all an and are as at be by can for from has have if in is it not of on one or that the
then this to we which with you"""
ENGLISH_STOP_WORDS = frozenset(_ENGLISH.split())


class KeywordExtractor:
    STOP_WORDS = set(ENGLISH_STOP_WORDS)  # noqa: RUF012  (programs add to it)

    def __init__(self) -> None:
        self.stop_words = self.STOP_WORDS.copy()

    def set_stop_words(self, stop_words_path: str | os.PathLike[str]) -> None:
        """Adds the file's words, in any letter case."""
        self.stop_words.update(map(str.lower, read_stop_words(stop_words_path)))

    def _may_rank(self, word: str) -> bool:
        """In jieba no run of marks, such as …… or an emoji sequence, is a long enough token."""
        is_word = len(word.strip()) > 1 and any(map(str.isalnum, word))
        return is_word and word.lower() not in self.stop_words


def best(weights: Mapping[Any, float], top: int | None, with_weight: bool) -> list[Any]:
    ranked = sorted(weights.items(), key=lambda item: -item[1])[: top or None]
    return ranked if with_weight else [word for word, _ in ranked]


class TFIDF(KeywordExtractor):
    def __init__(self, idf_path: str | os.PathLike[str] | None = None) -> None:
        super().__init__()
        self.tokenizer, self.postokenizer = cijie.jieba.dt, posseg.dt
        # Where these say nothing, the statistics that go with the model are used.
        self.idf_freq: dict[str, float] = {}
        self.median_idf: float | None = None
        if idf_path:
            self.set_idf_path(idf_path)

    def set_idf_path(self, idf_path: str | os.PathLike[str]) -> None:
        idf = read_idf(idf_path)
        self.idf_freq, self.median_idf = idf, statistics.median_high(idf.values())

    def extract_tags(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        counts: Counter[Any]
        if allowed := frozenset(allowPOS or ()):
            tagged = (p for p in self.postokenizer.cut(sentence) if p.flag in allowed)
            counts = Counter(tagged if withFlag else (p.word for p in tagged))
        else:
            counts = Counter(self.tokenizer.cut(sentence))
        words = {key: key if isinstance(key, str) else key.word for key in counts}
        words = {key: word for key, word in words.items() if self._may_rank(word)}
        total = sum(counts[key] for key in words)
        idfs = zip(words, self._idfs(list(words.values())), strict=True)
        return best({key: counts[key] * idf / total for key, idf in idfs}, topK, withWeight)

    def _idfs(self, words: list[str]) -> list[float]:
        if self.median_idf is not None:
            return [self.idf_freq.get(word, self.median_idf) for word in words]
        # A program may have put a tokenizer of its own in the place of ours.
        tokenizer = self.tokenizer if hasattr(self.tokenizer, "_segmenter") else cijie.jieba.dt
        model = load_keyword_model(find_companion(tokenizer._segmenter.info, KEYWORDS))
        rarities = zip(words, model.ranker.rarities(words), strict=True)
        return [self.idf_freq.get(word, rarity / RARITY_SCALE) for word, rarity in rarities]
