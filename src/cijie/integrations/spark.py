"""Spark column functions. Executors need cijie installed, but not the user's model or words."""

import functools
import tempfile
from collections.abc import Iterable, Iterator

from cijie import Segmenter
from cijie.dictionaries.reading import Idf, StopWords, as_idf, as_stop_words
from cijie.extras import require
from cijie.integrations._parcel import pack, unpack
from cijie.outputs import OUTPUTS, TEXT, Output, as_record
from cijie.text.several import check_several

require("spark", "pyspark", "pandas", "pyarrow")

import pandas as pd
from pyspark.sql import Column
from pyspark.sql.pandas.functions import pandas_udf

__all__ = ["cut", "entities", "keywords", "tag", "terms"]

_TYPES = {str: "string", int: "int", float: "double"}


def cut(column: Column | str, segmenter: Segmenter | None = None) -> Column:
    """The words of a string column, as `array<string>`. A null stays null."""
    return _apply(OUTPUTS["cut"], "cijie_cut", column, segmenter)


def terms(
    column: Column | str, segmenter: Segmenter | None = None, *, fold_script: bool = True
) -> Column:
    """The search terms of a string column, as `array<string>`. A null stays null."""
    return _apply(OUTPUTS["terms"], "cijie_terms", column, segmenter, fold_script=fold_script)


def tag(
    column: Column | str, segmenter: Segmenter | None = None, *, tagset: str | None = None
) -> Column:
    """The words of a string column, as structs of `text`, `start`, `end` and `tag`."""
    return _apply(OUTPUTS["tags"], "cijie_tag", column, segmenter, tagset=tagset)


def entities(
    column: Column | str, segmenter: Segmenter | None = None, *, types: Iterable[str] | None = None
) -> Column:
    """The entities of a string column, as structs of `text`, `start`, `end` and `type`."""
    check_several(types, "types")
    types = None if types is None else list(types)
    return _apply(OUTPUTS["entities"], "cijie_entities", column, segmenter, types=types)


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
    own = {"stop_words": as_stop_words(stop_words), "idf": as_idf({} if idf is None else idf)}
    return _apply(OUTPUTS["keywords"], "cijie_keywords", column, segmenter, n=n, **own)


def _apply(
    output: Output, name: str, column: Column | str, segmenter: Segmenter | None, **options: object
) -> Column:
    segmenter = segmenter or Segmenter()
    output.prepare(segmenter, **options)([""])  # A bad option fails here, not on an executor.
    parcel, fields = pack(segmenter), output.fields(**options)

    def run(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        work = output.prepare(_load_once(parcel)[0], **options)
        for texts in batches:
            present = texts.notna()
            results = iter(work(texts[present].tolist()))
            if fields != TEXT:
                results = ([as_record(item, fields) for item in items] for items in results)
            yield pd.Series([next(results) if has else None for has in present], dtype=object)

    run.__name__ = name  # It names the column.
    members = ",".join(f"{field}:{_TYPES[kind]}" for field, kind in fields.items())
    item = "string" if fields == TEXT else f"struct<{members}>"
    # PySpark's stubs lack the form that takes its kind from type hints.
    result: Column = pandas_udf(run, f"array<{item}>")(column)  # type: ignore[call-overload]
    return result


@functools.lru_cache(maxsize=4)
def _load_once(parcel: bytes) -> tuple[Segmenter, object]:
    """Spark reuses a worker process for many tasks, and this cache lives as long."""
    # The folder stays too, since a tagger is read from it only when first used.
    folder = tempfile.TemporaryDirectory()
    return unpack(parcel, folder.name), folder
