"""Each contract runs against the real jieba too."""

import importlib
import inspect
import io
from types import GeneratorType

import jieba
import pytest
from samples import SENTENCE

import cijie
import cijie.jieba

TEXT = f"  {SENTENCE}\r\nhello  world\t\u3000好 "
NAMES = "cut lcut cut_for_search lcut_for_search tokenize load_userdict add_word del_word"
NAMES += " suggest_freq initialize setLogLevel enable_parallel disable_parallel Tokenizer"


@pytest.fixture(params=[jieba, cijie.jieba], ids=["jieba", "cijie"])
def tokenizer(request):
    return request.param.Tokenizer()


@pytest.mark.parametrize("name", NAMES.split())
def test_signatures(name):
    def parameters(module):
        found = inspect.signature(getattr(module, name)).parameters.values()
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


@pytest.mark.parametrize("name", ["posseg", "analyse"])
def test_what_is_not_offered_says_so(name):
    with pytest.raises(ImportError, match=f"keep using jieba.{name}"):
        importlib.import_module(f"cijie.jieba.{name}")
    with pytest.raises(AttributeError, match="offers no"):
        getattr(cijie.jieba, name)
