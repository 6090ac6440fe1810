"""A Spark column function. Executors need cijie installed, but not the user's model or words."""

import functools
import tempfile
from collections.abc import Iterator

from cijie import Segmenter
from cijie.extras import require
from cijie.integrations._parcel import pack, unpack

require("spark", "pyspark", "pandas", "pyarrow")

import pandas as pd
from pyspark.sql import Column
from pyspark.sql.pandas.functions import pandas_udf

__all__ = ["cut"]


def cut(column: Column | str, segmenter: Segmenter | None = None) -> Column:
    """The words of a string column, as `array<string>`. A null stays null."""
    parcel = pack(segmenter or Segmenter())

    def cijie_cut(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        own = _load_once(parcel)
        for texts in batches:
            present = texts.notna()
            words = iter(own.cut_batch(texts[present].tolist()))
            yield pd.Series([next(words) if has else None for has in present], dtype=object)

    # PySpark's stubs lack the form that takes its kind from type hints.
    result: Column = pandas_udf(cijie_cut, "array<string>")(column)  # type: ignore[call-overload]
    return result


@functools.lru_cache(maxsize=4)
def _load_once(parcel: bytes) -> Segmenter:
    """Spark reuses a worker process for many tasks, and this cache lives as long."""
    with tempfile.TemporaryDirectory() as folder:
        return unpack(parcel, folder)
