"""jieba's TextRank (Mihalcea and Tarau 2004), over words that stand near each other."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from cijie.jieba import posseg
from cijie.jieba.analyse.tfidf import KeywordExtractor, best

_DAMPING, _N_SWEEPS = 0.85, 10
_USUAL_TAGS = ("ns", "n", "vn", "v")


class TextRank(KeywordExtractor):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = self.postokenizer = posseg.dt
        self.pos_filt = frozenset(_USUAL_TAGS)
        self.span = 5

    def pairfilter(self, wp: posseg.pair) -> bool:
        return wp.flag in self.pos_filt and self._may_rank(wp.word)

    def textrank(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = _USUAL_TAGS,
        withFlag: bool = False,
    ) -> list[Any]:
        # A copy, so that threads with different tags do not disturb each other.
        own = object.__new__(type(self))
        vars(own).update(vars(self), pos_filt=frozenset(allowPOS))
        nodes = [
            (pair if withFlag else pair.word) if own.pairfilter(pair) else None
            for pair in self.tokenizer.cut(sentence)
        ]
        links: dict[Any, Counter[Any]] = defaultdict(Counter)
        for at, node in enumerate(nodes):
            for other in filter(None, nodes[at + 1 : at + self.span]) if node else ():
                links[node][other] += 1
                links[other][node] += 1
        return best(_rank(links), topK, withWeight)

    extract_tags = textrank


def _rank(links: Mapping[Any, Counter[Any]]) -> dict[Any, float]:
    """On jieba's scale: the best has 1."""
    ranks = dict.fromkeys(links, 1 / max(len(links), 1))
    totals = {node: others.total() for node, others in links.items()}
    for node in sorted(links) * _N_SWEEPS:
        inflow = sum(n / totals[other] * ranks[other] for other, n in links[node].items())
        ranks[node] = 1 - _DAMPING + _DAMPING * inflow
    floor, top = min(ranks.values(), default=0) / 10, max(ranks.values(), default=1)
    return {node: (rank - floor) / (top - floor) for node, rank in ranks.items()}
