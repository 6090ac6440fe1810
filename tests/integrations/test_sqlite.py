"""What the SQLite extension indexes, finds and marks. test_sqlite_hosts.py loads it elsewhere."""

import hashlib
import html
import json
import re
from pathlib import Path

import apsw
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference.folds import FOLDS
from reference.terms import QUESTION_WORDS, find_atoms, joined
from samples import BEST, DOCUMENTS, texts

import cijie
from cijie.integrations.sqlite import query, register

ROOT = Path(__file__).resolve().parents[2]
MATCHES = ["any", "all", "phrase"]
CASES = (ROOT / "tests/data/search-cases.jsonl").read_text("utf-8").splitlines()

_TRICKY = [*"計畫划海洋。 -\n\u200b⻓\"'~=^*3", "Wi", "Fi", "getUser", "C++", "OR", "xian"]
# SQLite takes no lone surrogates.
rows = texts.map(lambda text: text.encode(errors="ignore").decode()) | st.lists(
    st.sampled_from(_TRICKY), max_size=12
).map("".join)


def fts5(documents, tokenizer="cijie2", options=""):
    db = apsw.Connection(":memory:")
    register(db)
    db.execute(f"CREATE VIRTUAL TABLE notes USING fts5(body, tokenize='{tokenizer}'{options})")
    db.executemany("INSERT INTO notes(rowid, body) VALUES (?, ?)", enumerate(documents))
    return db


def in_python(db, text, match, *options):
    return query(text, match=match, **dict.fromkeys(options, True))


def in_sql(db, text, *options):
    return db.execute("SELECT cijie_query(?, ?)", [text, " ".join(options)]).get


@pytest.fixture(scope="module", params=[in_python, in_sql])
def search(request):
    def run(db, text, match="any", *options, show="cijie_highlight(notes, 0, '[', ']')"):
        select = f"SELECT rowid, {show} FROM notes(?) ORDER BY rank"
        return dict(db.execute(select, [request.param(db, text, match, *options)]))

    return run


def tokens(db):
    db.execute("CREATE VIRTUAL TABLE held USING fts5vocab(notes, instance)")
    return set(db.execute("SELECT offset, term FROM held"))


def test_ranking_matching_and_deleting(search):
    db = fts5(DOCUMENTS)
    assert {text: next(iter(search(db, text))) for text in BEST} == BEST
    assert search(db, "北京大学", "phrase") == {0: "😀他们在[北京大学]学习中文。"}
    assert search(db, "软体") == {2: DOCUMENTS[2].replace("軟體", "[軟體]")}
    assert not search(fts5(DOCUMENTS, "cijie2 keep_script"), "软体")
    assert not search(fts5(["軟"], "cijie2 keep_script"), "軟 软", "all")
    db.execute("DELETE FROM notes WHERE rowid = 0")
    db.execute("INSERT INTO notes(notes) VALUES ('integrity-check')")
    assert not search(db, "北京大学", "phrase")


@pytest.mark.parametrize("case", [*map(json.loads, CASES)], ids=lambda case: case["query"])
def test_reported_cases(search, case):
    options = {case["kind"]} & {"pinyin", "prefix"}
    db = fts5([case["document"]], "cijie2 pinyin" if "pinyin" in options else "cijie2")
    assert bool(search(db, case["query"], "all", *options)) == case["matches"]


@pytest.mark.parametrize(
    ("text", "options", "marked"),
    [
        ("user", "any", "用[getUser]2上网"),
        ("wellknown", "any", "a [well-known] well"),
        ("well-known", "any", "[wellknown]"),
        ("北京 大学", "all", "我在[北京]。\n[大学]很多"),
        ("北京大学", "phrase", "我在[北京，大学]很多"),
        ("北京 大学", "phrase", "我在[北京大学]"),
        ("北京", "any", "[北京]和东京"),
        ("北京", "any", "东[京]"),
        ("猫 熊猫", "any", "[猫]和[熊猫]"),
        ("熊猫 猫", "all", "[猫]和[熊猫]"),
        ("海洋", "all", "看，[海洋]"),
        ("海洋", "all", "上海 洋房"),
        ("N95", "all", "[N 95]、[N-95]、N；95"),
        ("wifi密码", "phrase", "[Wi-Fi密码]"),
        ("Wi-Fi密码", "phrase", "[wifi 密码]"),
        ("计划", "all", "[計畫]"),
        ("計畫書", "all", "[计划书]"),
        ("計畫書", "phrase", "[计划书]"),
        ("画面", "all", "設計[畫面]"),
        ("postgres", "all", "PostgreSQL"),
        ("postgres", "any prefix", "用，[PostgreSQL]"),
        ("安装 postgres", "phrase prefix", "[安装PostgreSQL]"),
        ("kuber 集群", "all prefix", "[Kubernetes]的[集群]"),
        ("post kuber", "all prefix", "PostgreSQL Kubernetes"),
        ("1月", "phrase prefix", "12月"),
        ("yinhang", "any pinyin", "，[银行]"),
        ("yinhang", "any", "银行"),
        ("银行", "any pinyin", "引航"),
        ("bx", "all pinyin", "[报销]"),
        ("zhg", "all pinyin", "[中国]和祖国"),
        ("xian", "all pinyin", "[先]去[西安]，下年"),
        ("xi'an", "phrase pinyin", "先去[西安]"),
        ("beijingdx", "all pinyin", "[北京大学]"),
        ("重qing shi", "phrase pinyin", "[重庆市]"),
        ("Chóngqìng", "all pinyin", "[重慶]"),
        ("chongqi", "all pinyin", "重庆"),
        ("chongqi", "all pinyin prefix", "[重庆]"),
        ("dang", "all pinyin prefix", "[蛋糕]"),
        ("lvse luse", "all pinyin", "[绿色]"),
        ("zhuming tiaozheng zengzhang", "all pinyin", "[著名]，[調整]，[增⻓]"),
        ("haiyang", "all pinyin", "上海。洋房"),
        ("china", "all pinyin", "[China]"),
    ],
)
def test_what_is_found_and_marked(search, text, options, marked):
    document = re.sub(r"[][]", "", marked)
    expected = {} if marked == document else {0: marked}
    assert search(fts5([document], "cijie2 pinyin"), text, *options.split()) == expected


def test_all_without_a_model_takes_words_in_any_order():
    db = fts5(["优化数据库", "优化数据，库存"])
    assert db.execute("SELECT rowid FROM notes(cijie_query('数据库优化', 'all'))").get == 0


def test_a_question_word_makes_no_pair_without_a_model():
    db = fts5([])
    for word in QUESTION_WORDS.split():
        assert re.findall(r'"(\w\w+)"', in_sql(db, f"天气{word}变化")) == ["天气", "变化"]


def test_a_query_has_the_words_of_its_segmenter():
    whole, apart = (cijie.Segmenter(words=words) for words in (["甲乙丙丁"], ["甲乙", "丙丁"]))
    assert query("甲乙丙丁", whole, match="all") == '"甲乙丙丁"'
    assert query("甲乙丙丁", apart, match="all") == '"甲乙" "丙丁"'


def test_a_stemmer_can_wrap_the_tokenizer(search):
    assert search(fts5(["快，runs"], "porter cijie2"), "running") == {0: "快，[runs]"}


def test_tokens_that_overlap_are_written_once():
    select = "SELECT cijie_highlight(notes, 0, '[', ']') FROM notes('abc OR cde')"
    assert fts5(["abcdef"], "trigram").execute(select).get == "[abc][de]f"


@given(rows, st.sampled_from(["cijie", "cijie2", "cijie2 pinyin"]), st.data())
def test_a_text_finds_itself(search, text, tokenizer, data):
    match = data.draw(st.sampled_from(MATCHES))
    options = data.draw(st.sets(st.sampled_from(["prefix", "pinyin"])))
    db = fts5([text], tokenizer)
    found = search(db, text, match, *options, show="cijie_snippet(notes, 0, 1000)")
    assert bool(found) == any(find_atoms(text, True, 1 if tokenizer == "cijie" else 2))
    assert all(html.unescape(re.sub("</?mark>", "", shown)) == text for shown in found.values())
    db.execute("INSERT INTO notes(notes) VALUES ('integrity-check')")


def expected_tokens(text, fold_script, version):
    atoms = list(find_atoms(text, fold_script, version))
    for at, atom in enumerate(atoms):
        gap = text[atoms[at - 1].end : atom.start] if at and not atom.is_coupled else ""
        is_break = gap.strip(" ") or (gap and atom.kind == atoms[at - 1].kind == "h")
        terms = [atom.text, *(part[0] for part in atom.parts)]
        terms += [joined([atom, after]) for after in atoms[at + 1 : at + 2] if after.is_coupled]
        yield from ((at, "^" * bool(is_break and version > 1) + term[:64]) for term in terms)


@given(rows, st.booleans(), st.sampled_from([1, 2]), st.sampled_from([1, 1, 1, 1, 150]))
def test_a_table_holds_the_atoms_of_its_version(text, fold_script, version, n_copies):
    """A long row is cut in stretches, which must not show."""
    tokenizer = ("cijie" if version == 1 else "cijie2") + " keep_script" * (not fold_script)
    text *= n_copies
    assert tokens(fts5([text], tokenizer)) == set(expected_tokens(text, fold_script, version))


def test_stored_tables_depend_on_these_folds():
    classes, *folds = FOLDS[2]
    digest = hashlib.sha256(classes + ascii([sorted(each.items()) for each in folds]).encode())
    assert digest.hexdigest()[:16] == "02776a61349e8363"


def test_stored_tables_depend_on_these_readings():
    held = tokens(fts5(["a，重"], "cijie2 pinyin"))
    assert held == {(0, "a")} | {
        (1, f"^{t}") for t in ["重", "=zhong", "=zh", "=z", "=chong", "=ch", "=c"]
    }
    table = (ROOT / "bindings/sqlite/readings.h").read_text("utf-8").partition("*/")[2]
    assert hashlib.sha256(table.encode()).hexdigest()[:16] == "9eea55b8dca9b0f4"


def test_a_snippet_is_the_best_stretch_in_html(search):
    db = fts5(["天" + "啊" * 50 + "<i>'今'天天气&\"不\"错" + "啊" * 50])
    expected = "…今&#39;天<mark>天气</mark>&amp;&quot;不&quot;错…"
    assert search(db, "天气", show="cijie_snippet(notes, 0, 6)") == {0: expected}
    assert search(db, "天气", show="cijie_snippet(notes, 0, 1)") == {0: "…<mark>天</mark>…"}
    assert search(db, "天气", show="cijie_snippet(notes, 0)")[0].count("啊") == 33
    assert "&lt;i&gt;" in search(db, "天气", show="cijie_snippet(notes, 0)")[0]


def test_columns_that_are_null_or_do_not_match():
    db = fts5([], options=", title, more")
    db.execute("INSERT INTO notes VALUES (NULL, '别的', '“天气”')")
    shown = ", ".join(f"cijie_snippet(notes, {column})" for column in (0, 1, -1))
    select = f"SELECT cijie_highlight(notes, 0, '[', ']'), {shown} FROM notes('天气')"
    assert db.execute(select).get == (None, None, "别的", "“<mark>天气</mark>”")
    select = "SELECT cijie_highlight(notes, 2, '>', NULL) FROM notes('天')"
    assert db.execute(select).get == "“>天气”"


def test_there_is_nothing_to_mark_without_the_text_that_was_indexed(search):
    assert search(fts5(["天气"], options=", content=''"), "天气") == {0: None}
    db = fts5(["今天天气"], options=", content=source")
    db.execute("CREATE TABLE source(body); INSERT INTO source(rowid, body) VALUES (0, '改')")
    assert search(db, "天气") == {0: "改"}


@pytest.mark.parametrize("text", ['"', "天气 NOT 不错", "body:天气*", "NEAR(天气", "=天\0气^", ""])
def test_a_query_never_becomes_syntax(search, text):
    assert list(search(fts5(DOCUMENTS), text)) == ([4] if "天" in text else [])


@pytest.mark.parametrize("make", [in_python, in_sql])
def test_the_longest_queries_stay_small(make):
    """FTS5's time follows these counts. benchmarks/sqlite.py measures it."""
    db, varied = fts5([]), "".join(map(chr, range(0x4E00, 0x4E00 + 1000)))
    assert make(db, "的 " * 500, "any").count("的") == 4
    assert make(db, "的 " * 500, "all") == '"的"'
    assert make(db, "的" * 1000, "phrase").count("的") == 264
    assert make(db, varied, "phrase") == f'"~{varied}"'
    assert make(db, varied, "all").count(" OR ") <= 64
    kept = re.findall(r'"(\w+)"', make(db, varied, "any"))
    assert len(kept) == 128
    assert max(kept) > varied[-50]
    assert make(db, " ".join(varied[:500]), "any").count(" OR ") == 55


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("SELECT cijie_query()", "takes a text"),
        ("SELECT cijie_query('天', 'every')", "any, all, phrase, prefix or pinyin"),
        (f"SELECT cijie_query('{'𠮷' * 1001}')", "at most 1,000 characters"),
        ("SELECT cijie_query(x'ccecc6f8')", "UTF-8"),
        ("INSERT INTO notes VALUES (CAST(x'ccecc6f8' AS TEXT))", "datatype mismatch"),
        ("SELECT cijie_highlight(notes, 0) FROM notes('天')", "marks before and after"),
        ("SELECT cijie_highlight(notes, 1, '', '') FROM notes('天')", "by number from 0"),
        ("SELECT cijie_snippet(notes, 'body') FROM notes('天')", "by number from 0"),
        ("SELECT cijie_snippet(notes, 0, 0) FROM notes('天')", "length of 1 or more"),
        ("SELECT cijie_snippet(notes, 0.5) FROM notes('天')", "by number from 0"),
        ("SELECT cijie_snippet(notes, 4294967296) FROM notes('天')", "by number from 0"),
        ("CREATE VIRTUAL TABLE t USING fts5(a, tokenize='cijie2 pinyn')", "tokenizer constructor"),
        ("CREATE VIRTUAL TABLE t USING fts5(a, tokenize='cijie pinyin')", "tokenizer constructor"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_sql_is_refused(statement, message):
    with pytest.raises(apsw.Error, match=message):
        fts5(["天"]).execute(statement).fetchall()


@pytest.mark.parametrize("length", [3.0, 1e9, 3_000_000_000, 2**32 + 1])
def test_any_whole_number_is_a_column_or_a_length(length):
    """better-sqlite3 binds every number as a float."""
    select = "SELECT cijie_snippet(notes, ?1, ?2), cijie_highlight(notes, ?1, '[', ']')"
    found = fts5(["好天气"]).execute(f"{select} FROM notes('天')", [0.0, length]).get
    assert found == ("好<mark>天</mark>气", "好[天]气")


def test_odd_arguments():
    assert fts5(["天"]).execute("SELECT count(*) FROM notes(cijie_query(NULL))").get == 0
    assert query("天\ud800气", match="all") == '"天" "气"'
    with pytest.raises(TypeError, match="match= is a keyword"):
        query("天气", "phrase")
    with pytest.raises(cijie.CijieError, match="at most 1,000"):
        query("天" * 1001)
    with pytest.raises(TypeError, match="not str"):
        register("notes.db")
