"""Real engines index, rank, match phrases and highlight."""

from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import BEST, DOCUMENTS, texts
from whoosh import fields, highlight, index, qparser
from whoosh.filedb.filestore import RamStorage

import cijie
import cijie.jieba
from cijie.jieba.analyse import ChineseAnalyzer


class Brackets(highlight.Formatter):
    def format_token(self, text, token, replace=False):
        return f"[{text[token.startchar : token.endchar]}]"


@pytest.fixture(scope="module")
def whoosh_search(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whoosh")
    body = fields.TEXT(stored=True, analyzer=ChineseAnalyzer())
    with index.create_in(folder, fields.Schema(body=body)).writer() as writer:
        for text in DOCUMENTS:
            writer.add_document(body=text)
    reopened = index.open_dir(folder)

    def run(text, group=qparser.AndGroup):
        with reopened.searcher() as searcher:
            hits = searcher.search(
                qparser.QueryParser("body", reopened.schema, group=group).parse(text)
            )
            hits.formatter, hits.fragmenter = Brackets(), highlight.WholeFragmenter()
            return {hit.docnum: hit.highlights("body") for hit in hits}

    return run


def test_whoosh_ranks_matches_and_highlights(whoosh_search):
    assert {text: next(iter(whoosh_search(text, qparser.OrGroup))) for text in BEST} == BEST
    assert whoosh_search("北京的大学")[1] == "[北京]有很多[大学]，东京的北边也有。"
    assert whoosh_search("资料库") == {2: DOCUMENTS[2].replace("資料庫", "[資料庫]")}
    assert whoosh_search("phone") == {3: DOCUMENTS[3].replace("phones", "[phones]")}
    assert whoosh_search('"在北京大学"') == {0: "😀他们[在北京大学]学习中文。"}
    assert whoosh_search('"京大" 他')[0] == "😀[他]们在北[京大]学学习中文。"
    assert list(whoosh_search('"on the N95"')) == [3]
    assert not whoosh_search('"大学北京"')


def whoosh_index(rows):
    schema = fields.Schema(body=fields.TEXT(analyzer=ChineseAnalyzer()))
    notes = RamStorage().create_index(schema)
    with notes.writer() as writer:
        for row in rows:
            writer.add_document(body=row)
    return notes


def whoosh_finds(notes, text):
    with notes.searcher() as searcher:
        return sorted(searcher.search(qparser.QueryParser("body", notes.schema).parse(text)).docs())


@pytest.mark.parametrize("criterion", ["ctb6", "msr", "ud"])
def test_whoosh_finds_its_rows_under_other_words_and_criteria(criterion, monkeypatch):
    rows = ["iPhone手机", "买3个T恤", "2024年的N95口罩", "卡拉OK和Wi-Fi密码", "什么是C++语言"]
    monkeypatch.setattr(cijie.jieba, "dt", cijie.jieba.Tokenizer())
    notes = whoosh_index(rows)
    cijie.jieba.dt.use("fast", criterion)
    assert [whoosh_finds(notes, row) for row in rows] == [[0], [1], [2], [3], [4]]
    for row in rows:
        cijie.jieba.dt.add_word(row)
    assert [whoosh_finds(notes, row) for row in rows] == [[0], [1], [2], [3], [4]]


@given(texts | st.text("词的什么aZ3-. ", max_size=9), st.sampled_from(["index", "query"]))
def test_whoosh_asks_only_for_terms_that_any_cut_indexes(text, whole_in):
    def terms(mode):
        tokenizer = cijie.jieba.Tokenizer()
        if mode == whole_in:
            tokenizer.add_word(text)
        with patch.object(cijie.jieba, "dt", tokenizer):
            return {token.text for token in ChineseAnalyzer()(text, mode=mode)}

    assert terms("query") <= terms("index")


def test_whoosh_takes_prefixes_and_wildcards_whole():
    notes = whoosh_index(DOCUMENTS)
    found = {"GETUS*": [3], "get*name": [3], "N9*": [3], "資?": [2], "天?不": [], "東*": [1]}
    assert {text: whoosh_finds(notes, text) for text in found} == found
