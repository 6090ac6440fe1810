import shutil

import pytest
from samples import ARTICLE, NAMED, NAMES, OWN_NAMED, SENTENCE, STORED_ENTITIES

import cijie
from cijie.integrations.spark import cut, entities, keywords, tag, terms

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")


def test_executors_give_the_librarys_words(spark, tiny_window, tmp_path):
    texts = [SENTENCE, None, "", "小猫在 人民公园😀", None] * 5
    folder = shutil.copytree(tiny_window, tmp_path / "model")
    segmenters = [
        cijie.Segmenter(criterion="pku", words=["学习中文"], patterns=["猫在 ."]),
        cijie.Segmenter("accurate"),
        cijie.Segmenter(folder, "fine"),
    ]
    columns = [cut("text", segmenter).alias(f"c{i}") for i, segmenter in enumerate(segmenters)]
    # The executors cannot have read the model from here.
    shutil.rmtree(folder)
    frame = spark.createDataFrame([(text,) for text in texts], "text string").select(*columns)
    assert frame.dtypes[0][1] == "array<string>"
    assert [list(row) for row in frame.collect()] == [
        [None if text is None else segmenter.cut(text) for segmenter in segmenters]
        for text in texts
    ]


def test_terms(spark):
    frame = spark.createDataFrame([("軟件，ＡＩ",), (None,)], "text string")
    rows = frame.select(terms("text"), terms("text", fold_script=False), cut("text"))
    assert rows.columns == ["cijie_terms(text)", "cijie_terms(text)", "cijie_cut(text)"]
    assert [row[:2] for row in rows.collect()] == [
        (cijie.terms("軟件，ＡＩ"), cijie.terms("軟件，ＡＩ", fold_script=False)),
        (None, None),
    ]


def test_tags_and_keywords(spark):
    frame = spark.createDataFrame([(ARTICLE,), (None,)], "text string")
    found, empty = frame.select(tag("text", tagset="upos"), keywords("text", n=3)).collect()
    assert [cijie.TaggedToken(*row) for row in found[0]] == cijie.tag(ARTICLE, tagset="upos")
    assert (found[1], empty) == (cijie.keywords(ARTICLE, 3), (None, None))


def test_entities(spark, tmp_path):
    folder = shutil.copytree(STORED_ENTITIES, tmp_path / "entities")
    usual, own = cijie.Segmenter(words=NAMES), cijie.Segmenter(entities=folder)
    text = NAMED + OWN_NAMED
    people = [e for e in usual.entities(text) if e.type == "PER"]
    expected = [usual.entities(text), people, own.entities(text)]
    columns = entities("text", usual), entities("text", usual, types=["PER"]), entities("text", own)
    shutil.rmtree(folder)
    frame = spark.createDataFrame([(text,), (None,)], "text string")
    found, empty = frame.select(*columns).collect()
    assert [[cijie.Entity(*row) for row in rows] for rows in found] == expected
    assert empty == (None, None, None)


def test_a_worker_loads_once(spark):
    def count_loads(batches):
        from cijie.integrations.spark import _load_once

        for batch in batches:
            yield batch.assign(loads=_load_once.cache_info().misses)[["loads"]]

    frame = spark.createDataFrame([(None,)] * 8, "text string").repartition(8)
    words = frame.select(cut("text"))
    assert words.collect() == [(None,)] * 8
    words.collect()
    # At most the five Segmenters above, and this one.
    assert max(
        row.loads for row in frame.mapInPandas(count_loads, "loads long").collect()
    ) in range(1, 7)
