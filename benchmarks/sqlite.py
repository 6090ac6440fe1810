"""SQLite's extension: its ranking with and without a model, its indexing, and its slowest queries.

Times are the processor's, in memory and through APSW.
"""

import random
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

import apsw
import numpy as np
from common import best_seconds, parser, print_table
from search import DEPTH, Collection, ndcg, paired, read_collections

from cijie.integrations.sqlite import MAX_QUERY_CHARACTERS, query, register

N_ROWS = 4000


def index(documents: list[str], tokenizer: str = "cijie2") -> apsw.Connection:
    db = apsw.Connection(":memory:")
    register(db)
    db.execute(f"CREATE VIRTUAL TABLE notes USING fts5(body, tokenize='{tokenizer}')")
    with db:
        db.executemany("INSERT INTO notes(rowid, body) VALUES (?, ?)", enumerate(documents))
    return db


def rank(db: apsw.Connection, expression: str) -> list[int]:
    select = f"SELECT rowid FROM notes(?) ORDER BY rank LIMIT {DEPTH}"
    return [row for (row,) in db.execute(select, [expression])]


def sql_query(db: apsw.Connection, text: str, options: str = "any") -> str:
    return db.execute("SELECT cijie_query(?, ?)", [text, options]).get


def measure_ranking(collections: dict[str, Collection]) -> None:
    scores: dict[str, list[np.ndarray]] = {"`query`": [], "`cijie_query`": []}
    for documents, queries in collections.values():
        db = index(documents)
        scores["`query`"].append(ndcg(partial(rank, db), queries, query))
        scores["`cijie_query`"].append(ndcg(partial(rank, db), queries, partial(sql_query, db)))
    leads = list(map(np.subtract, scores["`cijie_query`"], scores["`query`"]))
    rows = [[name, *map(np.mean, s), np.mean([*map(np.mean, s)])] for name, s in scores.items()]
    rows.append(["Difference", *(paired([lead]) for lead in leads), paired(leads)])
    print_table(["nDCG@10", *collections, "Mean"], rows)


def measure_indexing(collections: dict[str, Collection]) -> None:
    tokenizers = ["cijie2", "cijie2 pinyin", "trigram"]
    rows = [[f"`{name}`"] for name in tokenizers]
    for documents, _ in collections.values():
        works = {name: partial(index, documents, name) for name in tokenizers}
        seconds = best_seconds(works, 3, time.process_time)
        size = "SELECT sum(length(block)) FROM notes_data"
        sizes = {name: work().execute(size).get for name, work in works.items()}
        for row, name in zip(rows, tokenizers, strict=True):
            speed = seconds["trigram"] / seconds[name]
            row.append(f"{speed:.1f} ×, {sizes[name] / sizes['trigram']:.2f} ×")
    print_table(["Indexing against `trigram`: speed, size", *collections], rows)


def measure_slowest(collections: dict[str, Collection]) -> None:
    """Queries of the greatest length, made of what most rows hold most often."""
    paragraphs = collections["cmrc"].documents + collections["drcd"].documents
    db = index(list(islice(cycle(paragraphs), N_ROWS)), "cijie2 pinyin")
    common = [c for c, _ in Counter(filter(str.isalpha, "".join(paragraphs))).most_common(56)]
    choose = partial(random.Random(0).choices, k=MAX_QUERY_CHARACTERS)
    texts = {
        "的的的…": ["的" * MAX_QUERY_CHARACTERS],
        "Running text": ["".join(paragraphs)],
        "The commonest ideographs": [
            between.join(choose(common[:n])) for n in (3, 8, 14, 28, 56) for between in ("", " ")
        ],
        "The commonest initials": ["".join(choose("zsyjdgx" + " " * n)) for n in (1, 3)],
    }

    def seconds(text: str, match: str) -> float:
        text = text[:MAX_QUERY_CHARACTERS]
        makers: dict[str, Callable[[], str]] = {
            "Python": partial(query, text, match=match, prefix=True, pinyin=True),
            "SQL": partial(sql_query, db, text, f"{match} prefix pinyin"),
        }
        works = {name: lambda make=make: rank(db, make()) for name, make in makers.items()}
        return max(best_seconds(works, 1, time.process_time).values())

    matches = ("any", "all", "phrase")
    print_table(
        [f"Seconds at worst on {N_ROWS:,} paragraphs", *matches],
        (
            [name, *(max(seconds(text, match) for text in each) for match in matches)]
            for name, each in texts.items()
        ),
    )


def main() -> None:
    parts = {"ranking": measure_ranking, "indexing": measure_indexing, "slowest": measure_slowest}
    options = parser(__doc__)
    options.add_argument("--every", type=int, default=1, help="rank only every nth query")
    options.add_argument("--only", choices=parts)
    arguments = options.parse_args()
    queries = slice(None, None, arguments.every)
    collections = read_collections(arguments.corpora / "retrieval", queries)
    for name, measure in parts.items():
        if arguments.only in (None, name):
            measure(collections)


if __name__ == "__main__":
    main()
