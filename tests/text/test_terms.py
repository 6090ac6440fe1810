"""What a search can rely on, whatever the model decides."""

import hashlib
import pickle
import subprocess
import sys
from itertools import groupby

import pytest
from hypothesis import given
from reference.folds import FOLDS
from reference.terms import find_atoms
from samples import SENTENCE, texts

import cijie
from cijie import Segmenter, Term

segmenter = Segmenter()


def phrase(text, **options):
    located = segmenter.locate_terms(text, **options)
    return [next(terms).text for _, terms in groupby(located, lambda term: term.position)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("軟件，Ｐｙｔｈｏｎ３！", "软 件 python 3"),
        ("Café cafe\u0301 STRAẞE co\u00adop", "cafe cafe strasse coop"),
        ("C++、C#和c", "cpp csharp 和 c"),
        ("1,284.5元，1,2和3，456", "1284 5 元 1 2 和 3 456"),
        ("10²㎡ CO₂ Java™", "10 2 m2 co 2 java"),
        ("ｶﾞｽ ガス 한글", "カ ス カ ス 한 글"),
        ("！？…😀 \x00\ud800", ""),
    ],
)
def test_phrases_are_spelled_alike(text, expected):
    assert phrase(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("调用getHTTPServer", "gethttpserver get http server"),
        ("max_retry_count", "maxretrycount max retry count"),
        ("N95口罩", "n95 n 95"),
        ("Wi-Fi", "wifi wi fi"),
        ("Notepad++", "notepadpp notepad"),
        ("2021/06/18", "2021x06x18 2021 06 18"),
    ],
)
def test_codes_give_their_parts(text, expected):
    assert set(expected.split()) <= set(cijie.terms(text))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("增⻓部⻔⻛险居⺠⻑", "增长部门风险居民长"),
        ("用Post\u200bgre\u2060SQL", "用PostgreSQL"),
        ("帳號 帐号 身分證 甚麼 大砲 甦醒", "账号 账号 身份证 什么 大炮 苏醒"),
        ("连Wi-Fi密码，发e‑mail", "连wifi密码，发email"),
        ("well-known up-to-date", "well known up to date"),
    ],
)
def test_other_spellings_are_the_same_phrase(one, other):
    assert phrase(one) == phrase(other)


def test_a_plan_is_no_picture():
    assert {"计", "划", "计划"} <= set(Segmenter(words=["計畫"]).terms("計畫"))
    assert phrase("設計畫面") == phrase("设计画面")
    assert "划" not in cijie.terms("一幅畫")


def test_no_term_crosses_a_stop():
    assert "海洋" not in cijie.terms("他搬到了上海。洋房的租金很贵。")


def test_the_first_version_stays_as_stored_indexes_have_it():
    atoms = find_atoms("增⻓Wi-Fi a\u200bb帳份計畫", True, 1)
    assert [(a.text, *a.parts) for a in atoms] == [
        (text,) for text in ["增", "wi", "fi", "a", "b", "帐", "份", "计", "画"]
    ]
    classes, *folds = FOLDS[1]
    digest = hashlib.sha256(classes + ascii([sorted(each.items()) for each in folds]).encode())
    assert digest.hexdigest()[:16] == "8ec018052255bb13"


def test_a_decimal_is_not_a_whole_number():
    assert "15" not in cijie.terms("1.5")


def test_script_can_be_kept():
    assert phrase("軟件Ａ", fold_script=False) == ["軟", "件", "a"]
    assert "软" not in cijie.terms("軟件", fold_script=False)


def test_entries_and_the_words_inside_them():
    own = Segmenter(words=["向量数据库", "数据库"])
    assert {"向量数据库", "数据库", "向量", "库"} <= set(own.terms("评估向量数据库"))
    assert Term("数据库", 3, 6, 2) in own.locate_terms("《向量数据库》")


def test_a_question_word_gives_only_its_characters():
    own = Segmenter(words=["为什么", "哪怕"])
    assert own.terms("为什么") == ["为", "什", "么"]
    assert "哪怕" in own.terms("哪怕")


@given(texts)
def test_terms_are_short_plain_and_in_order(text):
    located = segmenter.locate_terms(text)
    assert [term.text for term in located] == cijie.terms(text)
    positions = [position for position, _ in groupby(term.position for term in located)]
    assert positions == list(range(len(positions)))
    for term in located:
        assert term.text[0].isalnum() or not term.text.isascii()
        assert term.text.split() == [term.text]
        assert phrase(text[term.start : term.end])[0][:1] == term.text[:1]


@given(texts, texts)
def test_a_phrase_is_found_in_any_context(before, after):
    assert " ".join(phrase(SENTENCE)) in " ".join(phrase(before + SENTENCE + after))


def test_a_long_run_is_cut_short():
    assert set(cijie.terms("a" * 100_000)) == {"a" * 64}


def test_only_text_has_terms():
    with pytest.raises(TypeError, match="expected a str, not bytes"):
        cijie.terms(b"abc")


def test_the_fingerprint_follows_all_that_decides_the_terms():
    own = Segmenter(words=["围炉", "煮茶"])
    others = [
        segmenter,
        Segmenter("fast"),
        Segmenter(criterion="pku"),
        Segmenter(words=["围炉"]),
        Segmenter(soft_words=["围炉"]),
        Segmenter(words=[("围", "炉")]),
        Segmenter(patterns=["围炉"]),
    ]
    found = [own.fingerprint(fold_script=False), *(s.fingerprint() for s in (own, *others))]
    assert len(set(found)) == len(found)
    assert pickle.loads(pickle.dumps(own)).fingerprint() == own.fingerprint()
    program = "import cijie; print(cijie.Segmenter(words=['煮茶', '围炉']).fingerprint())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [found[1]]
    own.remove_words(["围炉", "煮茶"])
    assert own.fingerprint() == segmenter.fingerprint()
