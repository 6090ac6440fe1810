import copy
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from samples import SENTENCE, texts

import cijie

CRITERIA = ("as", "cityu", "cnc", "ctb6", "msr", "pku", "sxu", "ud", "zx")


@pytest.fixture(scope="module", params=["fast", "accurate"])
def model(request):
    return request.param


def test_the_readme_sentence(model):
    segmenter = cijie.Segmenter(model, "PKU")
    assert segmenter.cut(SENTENCE) == ["他们", "在", "北京大学", "学习", "中文", "。"]
    assert (segmenter.criterion, segmenter.criteria) == ("pku", CRITERIA)
    assert cijie.Segmenter(model).criterion == "ctb6"


def test_criteria_differ_as_info_says(model):
    def cut(criterion, text):
        return cijie.Segmenter(model, criterion).cut(text)

    assert cut("cityu", "約有68%的網友表示支持。")[2:4] == ["68", "%"]
    assert "68%" in cut("ctb6", "约有68%的网友表示支持。")
    assert cut("pku", "王小明说得对。")[:2] == ["王", "小明"]
    assert cut("ctb6", "王小明说得对。")[0] == "王小明"


@given(texts, st.sampled_from(CRITERIA))
def test_tokens_are_slices_with_only_whitespace_between(model, text, criterion):
    segmenter = cijie.Segmenter(model, criterion)
    tokens = segmenter.tokenize(text)
    assert [text[t.start : t.end] for t in tokens] == [t.text for t in tokens]
    assert [t.text for t in tokens] == segmenter.cut(text)
    assert "".join(t.text for t in tokens) == "".join(text.split())
    assert all(t.text for t in tokens)
    assert segmenter.cut_joined([text], "|") == ["|".join(segmenter.cut(text))]


@given(texts)
def test_no_cut_falls_inside_a_grapheme(text):
    edges = {at for t in cijie.Segmenter().tokenize(text) for at in (t.start, t.end)}
    for cluster in regex.finditer(r"\X", text):
        # A mark after whitespace cannot cling to it: whitespace is in no token.
        if not any(map(str.isspace, cluster.group())):
            assert not edges & set(range(cluster.start() + 1, cluster.end()))


@given(st.lists(texts, max_size=6))
def test_a_result_does_not_depend_on_its_batch(model, batch):
    segmenter = cijie.Segmenter(model)
    alone = [segmenter.tokenize(text, confidence=True) for text in batch]
    assert segmenter.tokenize_batch(iter(batch * 2), confidence=True) == alone * 2


def test_threads_share_a_segmenter(model):
    segmenter = cijie.Segmenter(model, words=["大学学习"])
    lines = [f"{SENTENCE * size}第{size}遍" for size in range(1, 400, 50)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(segmenter.cut, lines * 2)) == segmenter.cut_batch(lines) * 2


def test_of_two_threads_that_add_the_same_word_one_wins():
    class Yielding:
        """Lets the other thread in between a change's adding and its removing."""

        def __init__(self, dictionary):
            self.add, self._remove = dictionary.add, dictionary.remove

        def remove(self, entries):
            time.sleep(0.02)
            self._remove(entries)

    segmenter = cijie.Segmenter(words=["甲乙"])
    segmenter.add_words(["丙丁"], firm=True)
    own = segmenter._layers[0]
    segmenter._layers[0] = {strength: Yielding(each) for strength, each in own.items()}
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda firm: segmenter.add_words(["学学习"], firm=firm), [False, True]))
    assert sum("学学习" in each.entries() for each in own.values()) == 1


@pytest.mark.parametrize("strength", [{}, {"firm": True}, {"soft": True}])
def test_a_variants_entry_outranks_its_parents_hard_one(strength):
    parent = cijie.Segmenter(words=[("学", "习")])
    variant = parent.variant()
    variant.add_words({"学习": "nz"}, **strength)
    for each in (variant, pickle.loads(pickle.dumps(variant))):
        assert each.tag("，学习。")[1] == cijie.TaggedToken("学习", 1, 3, "nz")
    assert parent.cut("学习") == ["学", "习"]


@pytest.mark.parametrize("method", ["cut_batch", "cut_joined", "tokenize_batch", "tag_batch"])
def test_what_is_no_text_is_named_by_its_index(method):
    call = getattr(cijie.Segmenter(), method)
    with pytest.raises(TypeError, match=r"not int, at index 1500$"):
        call(iter(["好"] * 1500 + [7]))
    pd = pytest.importorskip("pandas")
    with pytest.raises(TypeError, match=r"at index 31: .*fillna"):
        call(pd.Series(["好", None], index=[8, 31]))
    with pytest.raises(TypeError, match="one column"):
        call(pd.DataFrame({"text": ["好"]}))


@pytest.mark.parametrize("clone", [copy.copy, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_copy_keeps_the_criterion_and_the_words(model, clone):
    options = {"words": ["在北", ("中", "文")], "soft_words": ["他们"], "patterns": ["学学."]}
    segmenter = cijie.Segmenter(model, "msr", **options)
    twin = clone(segmenter)
    assert (twin.criterion, twin.cut(SENTENCE)) == ("msr", segmenter.cut(SENTENCE))
    twin.remove_words(["在北"])
    assert "在北" in segmenter.cut(SENTENCE)


def test_long_text_is_not_truncated(model):
    text = "大家沿着河边慢慢散步然后回到村里吃饭" * 100
    words = cijie.Segmenter(model).cut(text)
    assert "".join(words) == text
    assert words.count("散步") == 100


def test_search_mode_adds_the_words_inside(model):
    segmenter = cijie.Segmenter(model, "pku", words=["向量数据库", "向量数据"])
    assert segmenter.cut_for_search(SENTENCE)[2:6] == ["北京大学", "北京", "大学", "学习"]
    assert {"向量数据库", "向量数据"} <= set(segmenter.cut_for_search("评估向量数据库"))
    assert segmenter.cut_for_search("https://example.com/a") == ["https://example.com/a"]


@given(texts)
def test_search_tokens_are_the_words_and_slices_of_them(text):
    segmenter = cijie.Segmenter(criterion="msr", words=["北京大", "大学"])
    words, found = segmenter.tokenize(text), segmenter.tokenize_for_search(text)
    assert set(words) <= set(found)
    assert len(set(found)) == len(found)
    for token in found:
        assert text[token.start : token.end] == token.text
        assert any(word.start <= token.start and token.end <= word.end for word in words)


def test_compare_gives_each_criterions_tokens(model):
    expected = {c: cijie.Segmenter(model, c, words=["中文。"]).tokenize(SENTENCE) for c in CRITERIA}
    assert cijie.Segmenter(model, words=["中文。"]).compare(SENTENCE) == expected


def test_confidence_is_lower_for_doubtful_words(model):
    segmenter = cijie.Segmenter(model, words=["围炉煮茶"])
    plain = segmenter.tokenize("我们已经知道了。", confidence=True)
    odd = segmenter.tokenize("魑罍餮杳氽旮佤嚟", confidence=True)
    assert 0 < min(t.confidence for t in odd) < 0.9 < min(t.confidence for t in plain) < 1
    assert segmenter.tokenize("围炉煮茶", confidence=True)[0].confidence == 1
    assert segmenter.tokenize("茶")[0].confidence is None


def test_mistakes_are_explained():
    with pytest.raises(cijie.CijieError, match=r"choose from ctb, ud$"):
        cijie.cut(SENTENCE, criterion="pk")
    with pytest.raises(cijie.ModelError, match="give open, fast, accurate or a folder"):
        cijie.Segmenter("quick")
    for call in (cijie.Segmenter().cut, cijie.Segmenter().cut_for_search):
        with pytest.raises(TypeError, match="expected a str, not bytes"):
            call(b"abc")
    for call in (cijie.Segmenter().cut_batch, cijie.Segmenter().add_words):
        with pytest.raises(TypeError, match="put it in a list"):
            call(SENTENCE)


def test_cutting_never_imports_torch(model):
    program = f"import cijie, sys; cijie.Segmenter({model!r}).cut('你好'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "torch" not in modules
    assert ("numpy" in modules) == (model == "accurate")
