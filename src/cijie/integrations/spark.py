"""Spark column functions. Executors need cijie installed, but not the user's model or words."""

import functools
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

from cijie import KeywordExtractor, Segmenter
from cijie.analysis.word_files import Idf, StopWords, as_idf, as_stop_words
from cijie.extras import require
from cijie.integrations._parcel import pack, unpack

require("spark", "pyspark", "pandas", "pyarrow")

import pandas as pd
from pyspark.sql import Column
from pyspark.sql.pandas.functions import pandas_udf

__all__ = ["cut", "keywords", "tag", "terms"]


def cut(column: Column | str, segmenter: Segmenter | None = None) -> Column:
    """The words of a string column, as `array<string>`. A null stays null."""
    return _apply(Segmenter.cut_batch, column, segmenter, "cijie_cut")


def terms(
    column: Column | str, segmenter: Segmenter | None = None, *, fold_script: bool = True
) -> Column:
    """The search terms of a string column, as `array<string>`. A null stays null."""

    def find(own: Segmenter, texts: list[str]) -> list[list[str]]:
        return [own.terms(text, fold_script=fold_script) for text in texts]

    return _apply(find, column, segmenter, "cijie_terms")


def tag(
    column: Column | str, segmenter: Segmenter | None = None, *, tagset: str | None = None
) -> Column:
    """The words of a string column, as structs of `text`, `start`, `end` and `tag`."""
    (segmenter or Segmenter()).tag("", tagset)  # A bad tag set fails here, not on an executor.

    def find(own: Segmenter, texts: list[str]) -> list[list[Any]]:
        return [
            [{"text": t.text, "start": t.start, "end": t.end, "tag": t.tag} for t in tokens]
            for tokens in own.tag_batch(texts, tagset)
        ]

    item = "struct<text:string,start:int,end:int,tag:string>"
    return _apply(find, column, segmenter, "cijie_tag", item)


def keywords(
    column: Column | str,
    segmenter: Segmenter | None = None,
    *,
    n: int = 10,
    stop_words: StopWords = (),
    idf: Idf | None = None,
) -> Column:
    """The keywords of a string column, as structs of `text` and `weight`."""
    # Files are read here, since the executors may not have them.
    own_stop_words, own_idf = as_stop_words(stop_words), as_idf({} if idf is None else idf)
    KeywordExtractor(segmenter).extract("", n)

    def find(own: Segmenter, texts: list[str]) -> list[list[Any]]:
        extractor = KeywordExtractor(own, stop_words=own_stop_words, idf=own_idf)
        return [[found._asdict() for found in extractor.extract(text, n)] for text in texts]

    return _apply(find, column, segmenter, "cijie_keywords", "struct<text:string,weight:double>")


def _apply(
    work: Callable[[Segmenter, list[str]], list[list[Any]]],
    column: Column | str,
    segmenter: Segmenter | None,
    name: str,
    item_type: str = "string",
) -> Column:
    parcel = pack(segmenter or Segmenter())

    def run(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        own, _ = _load_once(parcel)
        for texts in batches:
            present = texts.notna()
            words = iter(work(own, texts[present].tolist()))
            yield pd.Series([next(words) if has else None for has in present], dtype=object)

    run.__name__ = name  # It names the column.
    # PySpark's stubs lack the form that takes its kind from type hints.
    result: Column = pandas_udf(run, f"array<{item_type}>")(column)  # type: ignore[call-overload]
    return result


@functools.lru_cache(maxsize=4)
def _load_once(parcel: bytes) -> tuple[Segmenter, object]:
    """Spark reuses a worker process for many tasks, and this cache lives as long."""
    # The folder stays too, since a tagger is read from it only when first used.
    folder = tempfile.TemporaryDirectory()
    return unpack(parcel, folder.name), folder
