"""How well each kind of term ranks under BM25, what it costs an index, and how quickly it is made.

The terms were designed on the queries with even numbers: `--queries odd` gives those held out.
"""

import gzip
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import bm25s
import jieba
import numpy as np
import opencc
import rjieba
from common import best_seconds, line_by_line, parser, print_table
from scipy import stats

import cijie

Analyzer = Callable[[str], list[str]]
Ranker = Callable[[str], Sequence[int]]

DEPTH = 10
_RUN = re.compile(r"([\u3400-\u9fff\U00020000-\U000323af]+)|([^\W_\u3400-\u9fff]+)")


class Collection(NamedTuple):
    documents: list[str]
    queries: list[dict]


def read_collections(folder: Path, queries: slice) -> dict[str, Collection]:
    found = {}
    for path in sorted(folder.glob("*.json.gz")):
        data = json.loads(gzip.decompress(path.read_bytes()))
        found[path.name.split(".")[0]] = Collection(data["documents"], data["queries"][queries])
    return found


def plain(cut: Callable[[str], Iterable[str]]) -> Analyzer:
    """Another tool's tokens in NFKC and lower case, without punctuation."""
    return lambda text: [
        token
        for token in cut(unicodedata.normalize("NFKC", text).lower())
        if any(map(str.isalnum, token))
    ]


def characters(text: str) -> list[str]:
    return [token for han, other in _RUN.findall(text) for token in (han or [other])]


def bigrams(text: str) -> list[str]:
    return [a + b for han, _ in _RUN.findall(text) for a, b in pairwise(han)]


def bm25_ranker(documents: list[list[str]], analyze: Analyzer) -> Ranker:
    index = bm25s.BM25()
    index.index(documents, show_progress=False)

    def rank(query: str) -> Sequence[int]:
        scores = index.get_scores_from_ids(index.get_tokens_ids(analyze(query)))
        found = np.flatnonzero(scores >= max(np.partition(scores, -DEPTH)[-DEPTH], 1e-9))
        # A tie goes to the earlier document.
        return found[np.argsort(-scores[found], kind="stable")].tolist()

    return rank


def ndcg(rank: Ranker, queries: list[dict], rewrite: Callable[[str], str] = str) -> np.ndarray:
    """Each query's nDCG@10, in percent."""
    gains = 1 / np.log2(np.arange(DEPTH) + 2)
    return 100 * np.array([
        sum(g for g, n in zip(gains, rank(rewrite(q["text"])), strict=False) if n in q["relevant"])
        / gains[: len(q["relevant"])].sum()
        for q in queries
    ])  # fmt: skip


def paired(differences: Sequence[np.ndarray]) -> str:
    """The mean of the sets' mean differences, and its 95% interval over their queries."""
    error = np.hypot.reduce([stats.sem(each) for each in differences]) / len(differences)
    return f"{fmean(map(np.mean, differences)):+.2f} ± {stats.norm.ppf(0.975) * error:.2f}"


def measure_ranking(collections: dict[str, Collection], analyzers: dict[str, Analyzer]) -> None:
    """The last analyzer is compared with the others, and the first is the measure of postings."""
    scores, postings, converted = {}, {}, {}
    for name, analyze in analyzers.items():
        scores[name], postings[name] = [], 0
        for title, (documents, queries) in collections.items():
            analyzed = list(map(analyze, documents))
            postings[name] += sum(len(set(terms)) for terms in analyzed)
            rank = bm25_ranker(analyzed, analyze)
            scores[name].append(ndcg(rank, queries))
            if title == "drcd":
                converted[name] = ndcg(rank, queries, opencc.OpenCC("t2s").convert).mean()
    first, *_, last = analyzers
    means = {name: list(map(np.mean, each)) for name, each in scores.items()}
    print_table(
        ["Terms", *collections, "Mean", "drcd, Simplified queries", "Postings"],
        (
            [name, *each, fmean(each), converted.get(name, ""), postings[name] / postings[first]]
            for name, each in means.items()
        ),
    )
    ours = scores.pop(last)
    leads = {name: list(map(np.subtract, ours, each)) for name, each in scores.items()}
    print_table(
        [f"Lead of {last} over", *collections, "Mean"],
        ([name, *(paired([d]) for d in each), paired(each)] for name, each in leads.items()),
    )


def measure_speed(collections: dict[str, Collection], segmenter: cijie.Segmenter) -> None:
    works = {"rjieba": rjieba.cut_for_search, "`terms`": segmenter.terms}
    works["`locate_terms`"] = segmenter.locate_terms
    seconds = [
        best_seconds({name: line_by_line(work, documents) for name, work in works.items()}, 3)
        for documents, _ in collections.values()
    ]
    print_table(
        ["Speed against `rjieba.cut_for_search`", *collections],
        ([name, *(f"{s['rjieba'] / s[name]:.2f} ×" for s in seconds)] for name in list(works)[1:]),
    )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model", help="a bundled model or a folder")
    options.add_argument("--queries", choices=("all", "even", "odd"), default="all")
    options.add_argument("--only", choices=("ranking", "speed"))
    arguments = options.parse_args()
    part = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}
    collections = read_collections(arguments.corpora / "retrieval", part[arguments.queries])
    segmenter = cijie.Segmenter(arguments.model)
    analyzers = {
        "Characters and bigrams": plain(lambda text: characters(text) + bigrams(text)),
        "jieba `cut`": plain(jieba.cut),
        "jieba `cut_for_search`": plain(jieba.cut_for_search),
        "The same, and characters": plain(lambda t: jieba.lcut_for_search(t) + characters(t)),
        "cijie `cut_for_search`": plain(segmenter.cut_for_search),
        "cijie `terms`": segmenter.terms,
    }
    if arguments.only != "speed":
        measure_ranking(collections, analyzers)
    if arguments.only != "ranking":
        measure_speed(collections, segmenter)


if __name__ == "__main__":
    main()
