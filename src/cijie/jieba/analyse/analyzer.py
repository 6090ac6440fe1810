"""jieba's analyzer for Whoosh, on cijie's search terms."""

from collections.abc import Callable, Collection, Iterator
from itertools import groupby
from typing import Any

import cijie.jieba
from cijie import Segmenter, Term
from cijie.extras import require
from cijie.jieba.analyse.tfidf import ENGLISH_STOP_WORDS
from cijie.text.terms import find_atoms

require("whoosh", "whoosh")

from whoosh.analysis import StemFilter, Token, Tokenizer
from whoosh.lang.porter import stem

__all__ = ["STOP_WORDS", "ChineseAnalyzer", "ChineseTokenizer"]

STOP_WORDS = frozenset([*ENGLISH_STOP_WORDS, "a", *"的了和"])


class ChineseTokenizer(Tokenizer):  # type: ignore[misc]
    """Stop words stay in the index, where phrases need them, and leave other queries."""

    # An index holds its analyzer as a pickle, and one that jieba wrote has neither of these.
    stoplist: Collection[str] = ()
    minsize = 1

    def __call__(
        self,
        text: str,
        *,
        mode: str = "",
        positions: bool = False,
        chars: bool = False,
        removestops: bool = True,
        start_pos: int = 0,
        start_char: int = 0,
        **_options: Any,
    ) -> Iterator[Any]:
        segmenter = cijie.jieba.dt._segmenter
        # Whoosh's highlighter keeps stop words, and of its queries only a phrase asks for offsets.
        if chars and not removestops:
            terms = _for_highlighting(segmenter.locate_terms(text))
        elif mode != "query":
            terms = segmenter.locate_terms(text)
        elif chars:
            terms = [next(own) for _, own in groupby(segmenter.locate_terms(text), _position)]
        else:
            terms = self._for_query(segmenter, text)
        token = Token(positions, chars, removestops=removestops, mode=mode)
        for term in terms:
            token.text, token.original = term.text, text[term.start : term.end]
            token.pos, token.boost, token.stopped = start_pos + term.position, 1.0, False
            token.startchar, token.endchar = start_char + term.start, start_char + term.end
            yield token

    def _for_query(self, segmenter: Segmenter, text: str) -> list[Term]:
        """Whoosh requires every term, so these are only the ones that no cut of a text loses."""
        terms, found = _by_span(segmenter.locate_terms(text)), []
        for word in segmenter.tokenize(text):
            spans = [
                (word.start + a.start, word.start + a.end) for a in find_atoms(word.text, False)
            ]
            if word.text.lower() in self.stoplist or len(word.text) < self.minsize:
                continue
            reach = 0
            for at, (start, end) in enumerate(spans):
                pair = terms.get((start, spans[at + 1][1])) if at + 1 < len(spans) else None
                if term := pair or (end > reach and terms.get((start, end))):
                    found.append(term)
                    reach = term.end
        return found


def _position(term: Term) -> int:
    return term.position


def _by_span(terms: list[Term]) -> dict[tuple[int, int], Term]:
    return {(term.start, term.end): term for term in terms}


def _for_highlighting(terms: list[Term]) -> list[Term]:
    """Whoosh merges overlapping matches only if they come in a row, as a word's pairs then do."""
    keyed, stretch, reach = [], 0, 0
    for term in terms:
        stretch, reach = stretch + (term.start >= reach), max(reach, term.end)
        keyed.append(((stretch, term.end - term.start != 2), term))
    return [term for _, term in sorted(keyed, key=lambda item: item[0])]


def ChineseAnalyzer(
    stoplist: Collection[str] | None = STOP_WORDS,
    minsize: int = 1,
    stemfn: Callable[[str], str] = stem,
    cachesize: int = 50000,
) -> Any:
    tokenizer = ChineseTokenizer()
    tokenizer.stoplist, tokenizer.minsize = frozenset(stoplist or ()), minsize
    return tokenizer | StemFilter(stemfn=stemfn, ignore=None, cachesize=cachesize)
