"""Real engines index, rank, match phrases and highlight."""

from unittest.mock import patch

import apsw
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import texts
from whoosh import fields, highlight, index, qparser
from whoosh.filedb.filestore import RamStorage

import cijie
import cijie.jieba
from cijie.integrations import sqlite
from cijie.jieba.analyse import ChineseAnalyzer

DOCUMENTS = [
    "😀他们在北京大学学习中文。",
    "北京有很多大学，东京的北边也有。",
    "這個軟體可以管理資料庫，也支援Ｃ＋＋。",
    "Testing getUserName on the N95 phones",
    "今天的天气不错",
]
BEST = {"北京大学": 0, "数据 资料库": 2, "c++": 2, "user": 3, "n95": 3, "天氣怎麼樣": 4}


def fts5(documents, tokenizer="cijie"):
    connection = apsw.Connection(":memory:")
    sqlite.register(connection)
    connection.execute(f"CREATE VIRTUAL TABLE notes USING fts5(body, tokenize='{tokenizer}')")
    connection.executemany("INSERT INTO notes(rowid, body) VALUES (?, ?)", enumerate(documents))
    return connection


def search(connection, text, match="any"):
    statement = "SELECT rowid, cijie_highlight(notes, 0, '[', ']') FROM notes(?) ORDER BY rank"
    return dict(connection.execute(statement, [sqlite.query(text, match=match)]))


def test_sqlite_ranks_matches_and_highlights():
    connection = fts5(DOCUMENTS)
    assert {text: next(iter(search(connection, text))) for text in BEST} == BEST
    assert search(connection, "北京大学", "phrase") == {0: "😀他们在[北京大学]学习中文。"}
    assert search(connection, "大学 北京", "all")[1] == "[北京]有很多[大学]，东京的北边也有。"
    assert search(connection, "软体") == {2: DOCUMENTS[2].replace("軟體", "[軟體]")}
    assert not search(fts5(DOCUMENTS, "cijie keep_script"), "软体")
    connection.execute("DELETE FROM notes WHERE rowid = 0")
    connection.execute("INSERT INTO notes(notes) VALUES ('integrity-check')")
    assert not search(connection, "北京大学", "phrase")


@pytest.mark.parametrize(
    ("text", "match", "marked"),
    [
        ("wifi", "any", "用[Wi-Fi]上网"),
        ("wi", "any", "用[Wi]-Fi上网"),
        ("user", "any", "用[getUser]2上网"),
        ("北京 大学", "all", "我在[北京]。\n[大学]很多"),
        ("北京 大学", "phrase", "我在[北京，大学]很多"),
    ],
)
def test_sqlite_marks_what_matched(text, match, marked):
    document = marked.replace("[", "").replace("]", "")
    assert search(fts5([document]), text, match) == {0: marked}


@pytest.mark.parametrize("match", ["any", "all", "phrase"])
def test_sqlite_keeps_the_tokens_that_its_tables_were_made_with(match):
    documents = ["增⻓", "Wi-Fi", "ab\u200bcd", "帳份"]
    connection = fts5(documents)
    connection.execute("CREATE VIRTUAL TABLE held USING fts5vocab(notes, row)")
    assert {term for (term,) in connection.execute("SELECT term FROM held")} == {
        *["增", "wi", "wifi", "fi", "ab", "cd", "帐", "份"]
    }
    assert [list(search(connection, text, match)) for text in documents] == [[0], [1], [2], [3]]


def test_sqlite_has_nothing_to_mark_without_content():
    connection = apsw.Connection(":memory:")
    sqlite.register(connection)
    connection.execute("CREATE VIRTUAL TABLE notes USING fts5(body, tokenize='cijie', content='')")
    connection.execute("INSERT INTO notes VALUES ('天气')")
    assert search(connection, "天气") == {1: ""}


def test_sqlite_writes_nothing_for_a_null_mark():
    statement = "SELECT cijie_highlight(notes, 0, '>', NULL) FROM notes('天')"
    assert fts5(["天气"]).execute(statement).get == ">天气"


@pytest.mark.parametrize("text", ['"', "天气 NOT 不错", "body:天气*", "NEAR(天气", "^天气 AND", ""])
def test_a_query_never_becomes_sqlites_syntax(text):
    assert list(search(fts5(DOCUMENTS), text)) == ([4] if "天气" in text else [])


def test_a_match_in_the_segmenters_place_is_named():
    with pytest.raises(TypeError, match="match= is a keyword"):
        sqlite.query("天气", "phrase")


# SQLite takes no lone surrogates.
@given(texts.map(lambda text: text.encode(errors="ignore").decode()), st.data())
def test_sqlite_finds_a_text_by_itself(text, data):
    match = data.draw(st.sampled_from(["any", "all", "phrase"]))
    assert bool(search(fts5([text]), text, match)) == bool(cijie.terms(text))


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
