import json
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import SENTENCE, texts

import cijie
from cijie.text.dictionary import TaggedWord

pieces = st.text("北京大学ab1 .\u0301\ud800😀", min_size=1, max_size=4)


def edges(tokens):
    return {at for token in tokens for at in (token.start, token.end)}


def expected_matches(text, entries):
    """Leftmost and longest by brute force, with the edge rule written out for this alphabet."""
    closed = (
        r"(?<=[ab1])(?=[ab1])|(?<=\S)(?=\u0301)|(?<=1)(?=\.1)|(?<=1\.)(?=1)",
        r"[ab]\u0301+(?=[ab1])|1\u0301+(?=[ab])",
        r"(?<![^ ])\.\u0301*(?=[ab])",
    )
    inside = {match.end() for pattern in closed for match in re.finditer(pattern, text)}
    at, found = 0, []
    while at < len(text):
        ends = [at + len(e) for e in entries if text.startswith(e, at)]
        end = max((end for end in ends if not {at, end} & inside), default=None)
        found += [(at, end)] if end else []
        at = end or at + 1
    return found


@given(entries=st.lists(pieces, max_size=8), parts=st.lists(pieces, max_size=6))
def test_the_leftmost_longest_entry_wins_and_nothing_else_changes(entries, parts):
    text = "".join(parts + entries[::-1] + parts)
    entries = [entry.strip() for entry in entries if entry.strip()]
    tokens = cijie.Segmenter(words=entries).tokenize(text)
    expected = edges(cijie.Segmenter().tokenize(text))
    for start, end in expected_matches(text, entries):
        expected = expected - set(range(start, end)) | {start, end}
    assert edges(tokens) == expected


@given(texts.map(str.strip).filter(bool))
def test_any_entry_is_one_token(entry):
    assert cijie.Segmenter(words=[entry]).cut(f"我 {entry} 们") == ["我", entry, "们"]


@pytest.mark.parametrize(
    ("entries", "text", "token"),
    [
        (["com", "example"], "见https://example.com吧", "https://example.com"),
        (["284"], "共 1,284.75 元", "1,284.75"),
        (["向量数据库A", "向量数", "据库"], "向量数据库AB", "据库"),
        (["rt相关", "相关业"], "startup和art相关业务", "相关业"),
    ],
)
def test_an_entry_with_a_bad_edge_gives_way(entries, text, token):
    assert token in cijie.Segmenter(words=entries).cut(text)


@given(st.lists(st.lists(pieces, max_size=3), min_size=3, max_size=3))
def test_overlapping_dictionaries_lose_no_text(lists):
    hard, soft, own = lists
    text = "".join(hard + soft + own)
    soft = [*soft, text, text[1:], text[:-1]]
    segmenter = cijie.Segmenter(words=hard, soft_words=soft).variant(words=own)
    words = segmenter.cut(text)
    assert "".join("".join(words).split()) == "".join(text.split())
    assert all(word == word.strip() for word in words)
    assert pickle.loads(pickle.dumps(segmenter)).cut(text) == words


def test_hard_words_outrank_soft_ones_and_a_variants_outrank_both():
    segmenter = cijie.Segmenter(words=["vector", "北京大学"], soft_words=["vector search"])
    assert segmenter.cut("vector search") == ["vector", "search"]
    assert segmenter.variant(words=[("北", "京")]).cut("北京大学")[:2] == ["北", "京"]


def test_a_forced_split_spares_a_grapheme():
    assert cijie.Segmenter(words=[("cafe", "\u0301")]).cut("cafe\u0301") == ["cafe\u0301"]


def test_words_come_and_go():
    segmenter = cijie.Segmenter(words=["甲乙", "丙丁", "戊己"])
    before = segmenter.cut(SENTENCE)
    segmenter.add_words(["学学习"])
    assert "学学习" in segmenter.cut(SENTENCE)
    segmenter.remove_words(["学学习", "absent"])
    assert segmenter.cut(SENTENCE) == before


def test_a_path_is_read_as_a_dictionary_file(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("学学习 3 n\n他们在 => 他 们在\n", "utf-8-sig")
    segmenter = cijie.Segmenter(words=path, soft_words=path)
    assert segmenter.cut(SENTENCE) == cijie.Segmenter(words=["学学习", ("他", "们在")]).cut(
        SENTENCE
    )
    assert segmenter.__getstate__()["soft"] == [[]]
    segmenter.remove_words(path)
    assert segmenter.cut(SENTENCE) == cijie.cut(SENTENCE)


def test_an_entry_forces_a_split():
    assert cijie.Segmenter(words=[("他", "们在")]).cut(SENTENCE)[:2] == ["他", "们在"]


def test_the_model_overrules_a_soft_entry_only_when_it_is_sure():
    text = "我们正在学习中文。"
    assert cijie.Segmenter(soft_words=["在学", "习中"]).cut(text) == cijie.cut(text)
    assert "在学" in cijie.Segmenter(words=["在学"]).cut(text)
    names = ["围炉煮茶", "魑罍餮杳", "氽旮佤嚟", "晚安电台", "慢慢书房"]
    text = "我们聊了" + "、".join(names) + "。"
    assert set(cijie.Segmenter(soft_words=names).cut(text)) & set(names) > set(
        cijie.cut(text)
    ) & set(names)


def test_a_firm_entry_wins_unless_an_end_lies_in_a_sure_word():
    segmenter = cijie.Segmenter()
    segmenter.add_words(["台中", "的", "中", "人", "正在学习"], firm=True)
    for text in ("她站在舞台中央。", "中国人民的目的"):
        assert segmenter.cut(text) == cijie.cut(text)
    assert "正在学习" in segmenter.cut("我们正在学习中文。")
    segmenter.add_words(["台中"])
    assert "台中" in segmenter.cut("她站在舞台中央。")
    with pytest.raises(cijie.CijieError, match="not both"):
        segmenter.add_words(["台中"], soft=True, firm=True)


def test_a_tag_stays_with_its_entry():
    segmenter = cijie.Segmenter(words=[TaggedWord(" 围炉 ", "v"), "煮茶"])
    segmenter.add_words([TaggedWord("。", "w")], firm=True)
    stored = object.__new__(cijie.Segmenter)
    stored.__setstate__(json.loads(json.dumps(segmenter.__getstate__())))
    for each in (segmenter, stored, segmenter.variant("ud")):
        assert each._cutter.entry_tags("围炉煮茶。") == ["v", None, "w"]
    segmenter.add_words(["围炉"])
    assert segmenter._cutter.entry_tags("围炉") == [None]


def test_a_cut_sees_all_of_a_change_or_none():
    segmenter, pair, text = cijie.Segmenter(), ["们在北", "习中"], SENTENCE * 200
    allowed = [cijie.cut(text), cijie.Segmenter(words=pair).cut(text)]
    with ThreadPoolExecutor(3) as pool:
        cuts = [pool.submit(segmenter.cut, text) for _ in range(30)]
        for count in range(2000):
            segmenter.add_words([*pair, f"词{count}"])
            segmenter.remove_words(pair)
    assert all(cut.result() in allowed for cut in cuts)


def test_patterns_are_protected():
    segmenter = cijie.Segmenter(
        patterns=[r"#.+?#", re.compile(r"\s*第.条\s*"), "x*"], words=["天气"]
    )
    words = segmenter.cut("看#今天 天气#和 第三条 规定")
    assert words == ["看", "#今天 天气#", "和", "第三条", "规定"]
    assert cijie.Segmenter(patterns=[r"\d"]).cut("1" * 200_000) == ["1" * 200_000]


def test_bad_entries_are_refused_whole():
    segmenter = cijie.Segmenter()
    with pytest.raises(TypeError, match="a dictionary entry is"):
        segmenter.add_words(["学学习", ("云计算", 5)])
    with pytest.raises(cijie.CijieError, match="over 1,000 characters"):
        segmenter.add_words(["长" * 1001])
    assert segmenter.cut(SENTENCE) == cijie.cut(SENTENCE)
    with pytest.raises(cijie.CijieError, match="not a regular expression"):
        cijie.Segmenter(patterns=["("])
