"""jieba's analyzer for Whoosh, on cijie's search terms."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import Any

import cijie.jieba
from cijie import Segmenter, Term
from cijie.engine import TERMS_VERSION, find_atoms, locate_terms
from cijie.extras import require
from cijie.jieba.analyse.tfidf import ENGLISH_STOP_WORDS
from cijie.text.tokens import Atom

require("whoosh", "whoosh")

from whoosh.analysis import StemFilter, Token, Tokenizer
from whoosh.lang.porter import stem

__all__ = ["STOP_WORDS", "ChineseAnalyzer", "ChineseTokenizer"]

STOP_WORDS = frozenset([*ENGLISH_STOP_WORDS, "a", *"的了和"])


class ChineseTokenizer(Tokenizer):  # type: ignore[misc]
    """Stop words stay in the index, where phrases need them, and leave other queries."""

    # An index holds its analyzer as a pickle, which may lack these.
    stoplist: Collection[str] = ()
    minsize = 1
    terms_version = 1

    def __init__(self) -> None:
        self.terms_version = TERMS_VERSION

    def __call__(
        self,
        text: str,
        *,
        mode: str = "",
        positions: bool = False,
        chars: bool = False,
        removestops: bool = True,
        tokenize: bool = True,
        start_pos: int = 0,
        start_char: int = 0,
        **_options: Any,
    ) -> Iterator[Any]:
        segmenter = cijie.jieba.dt._segmenter
        version = self.terms_version
        if not tokenize:
            terms = [Term(_folded(text, version), 0, len(text), 0)]
        # Whoosh's highlighter keeps stop words, and of its queries only a phrase asks for offsets.
        elif mode != "query" or (chars and not removestops):
            terms = _for_index(segmenter, text, version)
        else:
            terms = _for_phrase(text, version) if chars else self._for_query(segmenter, text)
        token = Token(positions, chars, removestops=removestops, mode=mode)
        marked = None
        for term in terms:
            # The highlighter merges overlapping matches only if no other token comes between them.
            if term.position == marked:
                continue
            token.text, token.original = term.text, text[term.start : term.end]
            token.pos, token.boost = start_pos + term.position, 1.0
            token.startchar, token.endchar = start_char + term.start, start_char + term.end
            token.stopped = token.matched = False
            yield token
            marked = term.position if token.matched else None

    def _for_query(self, segmenter: Segmenter, text: str) -> list[Term]:
        """Whoosh requires every term, so these are only the ones that every cut of a text gives:
        the pairs of ideographs inside words, the pairs inside codes, and the remaining atoms."""
        words = segmenter.tokenize(text)
        cuts, atoms = {word.start for word in words}, find_atoms(text, True, self.terms_version)
        stopped = {
            (word.start, word.end)
            for word in words
            if word.text.lower() in self.stoplist or len(word.text) < self.minsize
        }
        # Of the terms with one span, the first is the one that every spelling gives.
        indexed = _for_index(segmenter, text, self.terms_version)
        terms, found = {(t.start, t.end): t for t in reversed(indexed)}, list[Term]()
        for atom, after in pairwise([*atoms, None]):
            assert atom
            term = terms[atom.start, atom.end]
            if after and (pair := terms.get((atom.start, after.end))):
                is_in_word = _adjoin(atom, after) and after.start not in cuts
                term = pair if is_in_word or pair.text in atom.others else term
            if (term.start, term.end) not in stopped and not (found and found[-1].end == term.end):
                found.append(term)
        return found


def _adjoin(atom: Atom, after: Atom) -> bool:
    return atom.is_ideograph and after.is_ideograph and atom.end == after.start


def _folded(text: str, version: int) -> str:
    """A prefix or a pattern, spelled as terms are. Its wildcards stay."""
    pieces, at = [], 0
    for atom in find_atoms(text, True, version):
        pieces += [re.sub(r"[^*?\[\]]", "", text[at : atom.start]), atom.text]
        at = atom.end
    return "".join(pieces) + text[at:]


def _chain(text: str, version: int) -> list[Term]:
    """At each position, the pair of ideographs that starts there, or else the atom."""
    chain = []
    for position, (atom, after) in enumerate(pairwise([*find_atoms(text, True, version), None])):
        assert atom
        if after and _adjoin(atom, after):
            atom = atom._replace(text=atom.text + after.text, end=after.end)
        chain.append(Term(atom.text, atom.start, atom.end, position))
    return chain


def _for_index(segmenter: Segmenter, text: str, version: int) -> list[Term]:
    """The chain, which phrases need whole, leads the other terms at each position."""
    chain = _chain(text, version)
    terms = locate_terms(segmenter._term_cutter, text, True, version)
    rest = (Counter(terms) - Counter(chain)).elements()
    return sorted([*chain, *rest], key=lambda term: term.position)


def _for_phrase(text: str, version: int) -> list[Term]:
    """A last ideograph is in the pair before it. By itself, it would be highlighted everywhere."""
    chain = _chain(text, version)
    return chain[:-1] if len(chain) > 1 and chain[-2].end == chain[-1].end else chain


def ChineseAnalyzer(
    stoplist: Collection[str] | None = STOP_WORDS,
    minsize: int = 1,
    stemfn: Callable[[str], str] = stem,
    cachesize: int = 50000,
) -> Any:
    tokenizer = ChineseTokenizer()
    tokenizer.stoplist, tokenizer.minsize = frozenset(stoplist or ()), minsize
    return tokenizer | StemFilter(stemfn=stemfn, ignore=None, cachesize=cachesize)
