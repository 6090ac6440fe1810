"""Keywords: a text's best phrases, with weights. docs/methods.md describes the ranking."""

import operator
import os
from bisect import bisect_left
from itertools import combinations_with_replacement
from typing import Any

from cijie.analysis.markup import without_markup
from cijie.dictionaries.reading import Idf, StopWords, as_idf, as_stop_words
from cijie.errors import CijieError
from cijie.models.companions import KEYWORDS, find_companion, named_companion
from cijie.models.keywords.choosing import Keyword, choose, find_title, pool_size, with_negations
from cijie.models.keywords.loading import load_keyword_model
from cijie.models.tagger.tagsets import PKU
from cijie.segmenter import Segmenter
from cijie.text.tokens import TaggedToken

MAX_KEYWORDS = 1000
MAX_CHARACTERS = 5_000_000


class KeywordExtractor:
    """Finds the keywords of texts. Thread-safe and picklable.

    Args:
        segmenter: What cuts and tags the text. Its model also chooses the statistics.
        stop_words: Words that no keyword may hold, or the `Path` of a file of them.
        idf: Inverse document frequencies that replace the bundled ones, for the words that they
            list: a mapping, or a file in the format of jieba's idf.txt.
        model: A folder that `cijie train` wrote with a keyword recipe.
    """

    def __init__(
        self,
        segmenter: Segmenter | None = None,
        *,
        stop_words: StopWords = (),
        idf: Idf | None = None,
        model: str | os.PathLike[str] | None = None,
    ) -> None:
        if not isinstance(segmenter, Segmenter | None):
            raise TypeError(f"expected a Segmenter, not {type(segmenter).__name__}")
        self._segmenter = segmenter or Segmenter()
        if PKU not in self._segmenter.tagsets:
            raise CijieError(f"keywords need a tagger with the tag set {PKU}")
        self._folder = None if model is None else named_companion(model, KEYWORDS)
        self._load()
        own_idf = {} if idf is None else as_idf(idf)
        stop_words = as_stop_words(stop_words)
        self._own = self._model.own_words(own_idf, stop_words)
        self._stop_words = frozenset(self._model.fold(word.strip()) for word in stop_words)

    def extract(self, text: str, n: int = 10) -> list[Keyword]:
        """At most `n` phrases of `text`, the best first."""
        if not 0 <= operator.index(n) <= MAX_KEYWORDS:
            raise CijieError(f"the number of keywords must be from 0 to {MAX_KEYWORDS:,}, not {n}")
        if isinstance(text, str) and len(text) > MAX_CHARACTERS:
            raise CijieError(f"a text for keywords has at most {MAX_CHARACTERS:,} characters")
        text = without_markup(text)
        tokens = self._segmenter.tag(text, PKU)
        ranked = self._model.ranker.rank(text, tokens, find_title(text), self._own, pool_size(n))
        ranked = list(with_negations(text, tokens, ranked))
        if self._stop_words:
            ranked = [r for r in ranked if not self._holds_stop_word(text, tokens, r[0], r[1])]
        return choose(text, ranked, n)

    def _holds_stop_word(self, text: str, tokens: list[TaggedToken], start: int, end: int) -> bool:
        """The ranker misses a negation, and a stop word that was cut into several words."""
        first, last = (bisect_left(tokens, at, key=lambda t: t.start) for at in (start, end))
        runs = (
            text[a.start : b.end] for a, b in combinations_with_replacement(tokens[first:last], 2)
        )
        return not self._stop_words.isdisjoint(map(self._model.fold, runs))

    def _load(self) -> None:
        folder = self._folder or find_companion(self._segmenter.info, KEYWORDS)
        self._model = load_keyword_model(folder)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_model"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._load()
