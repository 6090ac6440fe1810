"""Spark column functions. Executors need cijie installed, but not the user's model or words."""

import functools
import tempfile
from collections.abc import Callable, Iterator

from cijie import Segmenter
from cijie.extras import require
from cijie.integrations._parcel import pack, unpack

require("spark", "pyspark", "pandas", "pyarrow")

import pandas as pd
from pyspark.sql import Column
from pyspark.sql.pandas.functions import pandas_udf

__all__ = ["cut", "terms"]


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


def _apply(
    work: Callable[[Segmenter, list[str]], list[list[str]]],
    column: Column | str,
    segmenter: Segmenter | None,
    name: str,
) -> Column:
    parcel = pack(segmenter or Segmenter())

    def run(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        own = _load_once(parcel)
        for texts in batches:
            present = texts.notna()
            words = iter(work(own, texts[present].tolist()))
            yield pd.Series([next(words) if has else None for has in present], dtype=object)

    run.__name__ = name  # It names the column.
    # PySpark's stubs lack the form that takes its kind from type hints.
    result: Column = pandas_udf(run, "array<string>")(column)  # type: ignore[call-overload]
    return result


@functools.lru_cache(maxsize=4)
def _load_once(parcel: bytes) -> Segmenter:
    """Spark reuses a worker process for many tasks, and this cache lives as long."""
    with tempfile.TemporaryDirectory() as folder:
        return unpack(parcel, folder)
