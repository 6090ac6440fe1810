"""Each contract runs against the real jieba too."""

import inspect
import io
import operator
import subprocess
import sys
from itertools import accumulate
from types import GeneratorType

import jieba
import jieba.analyse
import jieba.posseg
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ARTICLE, SENTENCE

import cijie
import cijie.jieba

TEXT = f"  {SENTENCE}\r\nhello  world\t\u3000好 "
NAMES = "cut lcut cut_for_search lcut_for_search tokenize load_userdict add_word del_word"
NAMES += " suggest_freq initialize setLogLevel enable_parallel disable_parallel Tokenizer"
NAMES += " enable_paddle posseg.cut posseg.pair posseg.POSTokenizer analyse.extract_tags"
NAMES += " get_FREQ strdecode"
NAMES += " analyse.textrank analyse.TFIDF analyse.set_stop_words analyse.set_idf_path"


@pytest.fixture(params=[jieba, cijie.jieba], ids=["jieba", "cijie"])
def tokenizer(request):
    return request.param.Tokenizer()


@pytest.mark.parametrize("name", NAMES.split())
def test_signatures(name):
    def parameters(module):
        found = inspect.signature(operator.attrgetter(name)(module)).parameters.values()
        return [(p.name, p.kind, p.default) for p in found]

    assert parameters(cijie.jieba) == parameters(jieba)


def test_tokens_add_up_to_the_text(tokenizer):
    for call in (tokenizer.cut, tokenizer.cut_for_search, tokenizer.tokenize):
        assert isinstance(call(TEXT), GeneratorType)
    words = tokenizer.lcut(TEXT)
    assert "".join(words) == TEXT
    assert [word for word in words if word.isspace()] == [*"  ", "\r\n", *"  \t\u3000 "]
    assert tokenizer.lcut(TEXT.encode(), HMM=True) == words
    assert [TEXT[start:end] for _, start, end in tokenizer.tokenize(TEXT)] == words
    assert tokenizer.lcut("") == []
    with pytest.raises(ValueError, match=r"unicode|str"):
        list(tokenizer.tokenize(b"bytes"))


def test_initialization_can_be_checked(tokenizer):
    assert not tokenizer.initialized
    tokenizer.check_initialized()
    assert tokenizer.initialized


def test_search_and_full_modes(tokenizer):
    tokenizer.add_word("北京大学")
    assert tokenizer.lcut_for_search("在 北京大学") == ["在", " ", "北京", "大学", "北京大学"]
    assert list(tokenizer.tokenize("在北京大学", mode="search"))[1:3] == [
        ("北京", 1, 3),
        ("大学", 3, 5),
    ]
    assert tokenizer.lcut("在北京大学", cut_all=True) == ["在", "北京", "北京大学", "大学"]


def test_words_are_added_deleted_and_tuned(tokenizer, tmp_path):
    (tmp_path / "words.txt").write_text("\ufeff围炉煮茶 100 n\n中文 0\n", "utf-8")
    tokenizer.load_userdict(str(tmp_path / "words.txt"))
    tokenizer.load_userdict(io.BytesIO("晚安电台 100\n".encode()))
    assert tokenizer.lcut("围炉煮茶，晚安电台，中文") == [
        "围炉煮茶",
        "，",
        "晚安电台",
        "，",
        "中",
        "文",
    ]
    tokenizer.del_word("围炉煮茶")
    assert "围炉煮茶" not in tokenizer.lcut("围炉煮茶") + tokenizer.lcut_for_search("围炉煮茶")
    assert isinstance(tokenizer.suggest_freq("慢慢书房", tune=True), int)
    assert tokenizer.lcut("慢慢书房") == ["慢慢书房"]
    tokenizer.suggest_freq(("我", "们"), tune=True)
    assert tokenizer.lcut("我们", HMM=False) == ["我", "们"]
    assert "晚安电台" not in type(tokenizer)().lcut("晚安电台")


def test_another_model_keeps_the_words():
    tokenizer = cijie.jieba.Tokenizer()
    tokenizer.add_word("学习中文")
    tokenizer.use("accurate", "pku")
    assert tokenizer.lcut(SENTENCE) == ["他们", "在", "北京大学", "学习中文", "。"]


def test_use_keeps_what_is_not_named():
    tokenizer = cijie.jieba.Tokenizer()

    def choice():
        return tokenizer._segmenter.info.name, tokenizer._segmenter.criterion

    tokenizer.use(model="fast")
    tokenizer.use(criterion="pku")
    tokenizer.use()
    assert choice() == ("fast", "pku")
    tokenizer.use(model="accurate")
    assert choice() == ("accurate", "pku")
    with pytest.raises(cijie.CijieError, match="unknown criterion 'pku'"):
        tokenizer.use(model="open")
    assert choice() == ("accurate", "pku")


@pytest.mark.parametrize("module", [jieba, cijie.jieba], ids=["jieba", "cijie"])
def test_frequencies_and_decoding(module, monkeypatch):
    tokenizer = module.Tokenizer()
    monkeypatch.setattr(module, "dt", tokenizer)
    get = getattr(tokenizer, "get_FREQ", module.get_FREQ)
    tokenizer.add_word("围炉煮茶", 7)
    tokenizer.load_userdict(io.StringIO("晚安电台 100\n中文 0\n"))
    assert [get(word) for word in ("围炉煮茶", "晚安电台", "中文", "我在看")] == [7, 100, 0, None]
    assert get("我们") > 0
    assert get("我在看", -1) == -1
    assert module.strdecode("词".encode()) == module.strdecode("词") == "词"


@pytest.mark.parametrize("module", [jieba, cijie.jieba], ids=["jieba", "cijie"])
class TestTagsAndKeywords:
    def test_pairs(self, module):
        tagger = module.posseg.POSTokenizer(module.Tokenizer())
        tagger.add_word("围炉煮茶", tag="nz")
        pairs = tagger.lcut("我们的 围炉煮茶。")
        assert list(map(str, pairs)) == ["我们/r", "的/uj", " /x", "围炉煮茶/nz", "。/x"]
        assert pairs[0] == module.posseg.pair("我们", "r")
        assert (*pairs[0],) == (pairs[0].word, pairs[0].flag)

    def test_a_name_of_several_words_is_one_pair(self, module):
        text = "他从北京大学毕业后，进入中国人民银行工作。"
        assert module.posseg.pair("北京大学", "nt") in module.posseg.lcut(text)
        found = module.analyse.extract_tags(text, allowPOS=("nt",))
        assert sorted(found) == ["中国人民银行", "北京大学"]

    def test_common_words_in_a_dictionary_break_no_name(self, module):
        tokenizer = module.Tokenizer()
        tokenizer.add_word("人民")
        tokenizer.add_word("北京", tag="ns")
        pairs = module.posseg.POSTokenizer(tokenizer).cut(
            "他从北京大学毕业后，进入中国人民银行工作。"
        )
        assert [word for word, tag in pairs if tag == "nt"] == ["北京大学", "中国人民银行"]

    def test_tf_idf_with_ones_own_files(self, module, tmp_path):
        (tmp_path / "idf.txt").write_text("苹果 2\n香蕉 9\n天气 3", "utf-8")
        (tmp_path / "stop.txt").write_text("天气\n", "utf-8")
        extractor = module.analyse.TFIDF(str(tmp_path / "idf.txt"))
        extractor.set_stop_words(str(tmp_path / "stop.txt"))
        text = "苹果，苹果，香蕉，天气，喜欢，的"
        weights = [("香蕉", 9 / 4), ("苹果", 2 * 2 / 4), ("喜欢", 3 / 4)]
        assert extractor.extract_tags(text, withWeight=True) == weights
        verbs = extractor.extract_tags(text, allowPOS=["v"], withFlag=True)
        assert verbs == [module.posseg.pair("喜欢", "v")]

    def test_the_default_rankers(self, module):
        assert "卷积" in module.analyse.extract_tags(ARTICLE, topK=4)
        ranked = module.analyse.textrank("苹果和香蕉。天气，苹果，老师。", withWeight=True)
        assert ranked[0] == ("苹果", 1.0)


@pytest.mark.parametrize(
    ("call", "arguments", "word"),
    [
        ("add_word", ("人民银行", None, "bank"), "人民银行"),
        ("del_word", ("中国人民银行",), "银行"),
        ("suggest_freq", (("中国", "人民银行"), True), "中国"),
    ],
)
def test_a_users_words_outrank_a_whole_name(call, arguments, word):
    tagger = cijie.jieba.posseg.POSTokenizer()
    text = "他进入中国人民银行工作。"
    assert "中国人民银行" in [pair.word for pair in tagger.cut(text)]
    getattr(tagger, call)(*arguments)
    words = [pair.word for pair in tagger.cut(text)]
    assert word in words
    assert words == tagger.tokenizer.lcut(text)


@given(st.lists(st.sampled_from(["北京", "大学", "王", "小明", "·", "在", " ", "\n", "人"])))
def test_pairs_are_runs_of_the_words_of_cut(pieces):
    text = "".join(pieces)
    words = [pair.word for pair in cijie.jieba.posseg.cut(text)]
    assert "".join(words) == text
    assert {*accumulate(map(len, words))} <= {*accumulate(map(len, cijie.jieba.cut(text)))}
    assert all(word.isspace() or word.split() == [word] for word in words)


def test_added_words_spare_their_neighbours():
    tokenizer = cijie.jieba.Tokenizer()
    tokenizer.suggest_freq("台中", True)
    tokenizer.load_userdict(io.StringIO("的\n中\n人\n"))
    assert tokenizer.lcut("她站在舞台中央")[-2:] == ["舞台", "中央"]
    assert "台中" in tokenizer.lcut("他住在台中市区")
    assert tokenizer.lcut("中国人民的目的") == ["中国", "人民", "的", "目的"]


def test_an_open_dictionary_in_another_encoding_is_named(tmp_path):
    (tmp_path / "words.txt").write_text("abc\n围炉煮茶\n", "gbk")
    # jieba raises a ValueError too.
    refusal = pytest.raises(ValueError, match=r"words\.txt, line 2: not valid UTF-8")
    with (tmp_path / "words.txt").open("rb") as file, refusal:
        cijie.jieba.Tokenizer().load_userdict(file)


def test_a_word_is_the_same_with_its_lines_end():
    tokenizer = cijie.jieba.Tokenizer()
    tokenizer.del_word("我们\n")
    assert tokenizer.lcut("我们") == ["我", "们"]
    tokenizer.add_word("我们\r\n")
    assert tokenizer.lcut("我们") == ["我们"]


def test_a_relative_dictionary_survives_a_change_of_directory(tmp_path, monkeypatch):
    (tmp_path / "words.txt").write_text("北京大学 9\n", "utf-8")
    monkeypatch.chdir(tmp_path)
    tokenizer = cijie.jieba.Tokenizer("words.txt")
    monkeypatch.chdir(tmp_path.parent)
    assert "".join(tokenizer.cut(SENTENCE)) == SENTENCE


def test_install_makes_import_jieba_ours():
    program = """
import sys, cijie.jieba
assert "jieba" not in sys.modules
cijie.jieba.install()
import jieba.posseg
from jieba.analyse import ChineseAnalyzer, textrank
assert jieba is cijie.jieba and jieba.posseg.dt.tokenizer is jieba.dt and callable(textrank)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    with pytest.raises(cijie.CijieError, match="already imported"):
        cijie.jieba.install()
