"""The Spark column function beside a jieba UDF that also goes through Arrow, on two cores."""

import os
import sys

import pandas as pd
from common import best_seconds, parser, print_table, timing_lines
from pyspark.sql import SparkSession, functions

from cijie.integrations.spark import cut

COPIES = 40


def jieba_cut(texts: pd.Series) -> pd.Series:
    import jieba

    return texts.map(jieba.lcut)


def main() -> None:
    lines = timing_lines(parser(__doc__).parse_args())
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    spark = (
        SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
    )
    frame = spark.createDataFrame(pd.DataFrame({"text": lines})).crossJoin(spark.range(COPIES))
    frame = frame.repartition(4).cache()
    frame.count()
    columns = {
        "cijie": cut("text"),
        "jieba": functions.pandas_udf(jieba_cut, "array<string>")("text"),
    }
    sums = {name: functions.sum(functions.size(column)) for name, column in columns.items()}
    seconds = best_seconds({n: lambda s=s: frame.select(s).collect() for n, s in sums.items()}, 2)
    n_bytes = len("".join(lines).encode()) * COPIES
    print_table(
        ["", "MB/s", "× jieba", "Core-hours a terabyte"],
        (
            [
                name,
                n_bytes / time / 1e6,
                seconds["jieba"] / time,
                round(2 * time / 3600 * 1e12 / n_bytes),
            ]
            for name, time in seconds.items()
        ),
    )


if __name__ == "__main__":
    main()
