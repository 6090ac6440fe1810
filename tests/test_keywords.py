import pickle

import pytest
from hypothesis import given
from samples import ARTICLE, texts

import cijie
from cijie.models.bundled_models import BUNDLED
from cijie.models.keywords.choosing import choose, find_title
from cijie.models.keywords.loading import load_keyword_model
from cijie.models.keywords.weights import NO_OWN_WORDS


def phrases(*arguments, **options):
    return [keyword.text for keyword in cijie.keywords(*arguments, **options)]


@pytest.mark.parametrize("model", ["fast", "open"])
def test_keywords_are_phrases(model):
    assert {"卷积神经网络", "图像分类"} <= set(
        phrases(ARTICLE, 3, segmenter=cijie.Segmenter(model))
    )


@given(texts)
def test_keywords_are_distinct_pieces_of_the_text_in_order_of_weight(text):
    found = cijie.keywords(text, 4)
    assert len({keyword.text for keyword in found}) == len(found) <= 4
    assert all(keyword.text in text and 0 < keyword.weight <= 1 for keyword in found)
    assert sorted(found, key=lambda keyword: -keyword.weight) == found


def candidates(tagged):
    """Of words with their tags given, so that no model's judgement is tested."""
    text, tokens = "", []
    for word, _, tag in (piece.rpartition("/") for piece in tagged.split(" ")):
        if word:
            tokens.append(cijie.TaggedToken(word, len(text), len(text) + len(word), tag))
        text += word or " "
    ranker = load_keyword_model(BUNDLED / "open" / "keywords").ranker
    found = ranker.candidates(text, tokens, (0, 0), NO_OWN_WORDS)
    return {text[start:end] for start, end, *_ in found}


@pytest.mark.parametrize(
    "link",
    [
        "https://example.com/signup",
        "help@example.com",
        "josé@example.de",
        "www.example.de",
        "Example.COM",
        "example.io/docs",
        "ｗｗｗ．ｅｘａｍｐｌｅ．ｃｏｍ",
        "https://example.com/" + "a" * 40,
    ],
)
def test_links_are_in_no_keyword(link):
    assert phrases(f"邮件{link}邮件{link}") == ["邮件"]


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("ASP.NET/eng ，/x Node.js/eng", "ASP.NET|Node.js"),
        ("My/eng  phone/eng  doesn't/eng  work/eng  so/eng  I/eng  quit/eng", "phone|work|quit"),
        ("WHO/eng ，/x who/eng ，/x I/eng 型/n", "WHO|I型"),
        ("38562/m 人/n 报名/v ，/x 38562/m 人/n 报名/v", "报名"),
        ("两/m 盘/n 基围虾/n ，/x 两/m 盘/n 基围虾/n", "基围虾"),
        ("点/v 鲜榨/v ，/x 位于/v 龙阳路/ns", "鲜榨|位于|龙阳路"),
        ("云杉/n 修剪/v ，/x 云杉/n 修剪/v", "云杉|修剪|云杉修剪"),
        ("一/m 份/q 辣/a 云杉/n", "云杉|辣云杉"),
        ("机器/n 翻译/v", "机器|翻译|机器翻译"),
    ],
)
def test_counts_clauses_and_english_function_words_are_no_candidates(tagged, expected):
    assert candidates(tagged) == set(expected.split("|"))


def test_a_phrase_that_is_used_once_is_sliced_one_way():
    ranked = [(0, 4, 9), (2, 6, 8), (0, 2, 7), (4, 6, 6)]
    assert [keyword.text for keyword in choose("前台服务态度", ranked, 10)] == ["前台服务", "态度"]
    assert "前台" in [keyword.text for keyword in choose("前台服务态度，前台", ranked, 10)]


def test_stop_words_and_statistics_of_ones_own():
    assert not [phrase for phrase in phrases(ARTICLE, stop_words=["图像"]) if "图像" in phrase]
    text = "苹果，香蕉"
    assert phrases(text, 1, idf={"苹果": 0.1, "香蕉": 12}) == ["香蕉"]
    assert phrases(text, 1, idf={"苹果": 12, "香蕉": 0.1}) == ["苹果"]


@pytest.mark.parametrize("stop_word", ["神经网络", "神經網絡"])
def test_a_stop_word_that_is_cut_in_two_stays_out_of_longer_phrases(stop_word):
    segmenter = cijie.Segmenter(words=["卷积", "神经", "网络"])
    assert "卷积神经网络" in phrases(ARTICLE, segmenter=segmenter)
    found = phrases(ARTICLE, 5, segmenter=segmenter, stop_words=[stop_word])
    assert len(found) == 5
    assert not [phrase for phrase in found if "神经网络" in phrase]


def test_an_extractor_can_be_pickled():
    extractor = cijie.KeywordExtractor(stop_words=["图像"])
    assert pickle.loads(pickle.dumps(extractor)).extract(ARTICLE) == extractor.extract(ARTICLE)


def test_blank_lines_are_no_title():
    assert find_title("     \n天气很好。") == (0, 0)
    assert find_title("     \n 今天的天气\n很好。") == (7, 12)


def test_limits():
    with pytest.raises(cijie.CijieError, match="from 0 to 1,000"):
        cijie.keywords(ARTICLE, -1)
    with pytest.raises(cijie.CijieError, match="at most 5,000,000"):
        cijie.keywords("好" * 5_000_001)


@pytest.mark.parametrize("text", ["不新鲜", "不太干净", "不是很推荐", "沒那麼乾淨", "没有发货"])
def test_a_complaint_keeps_its_negation(text):
    assert [keyword.text for keyword in cijie.keywords(f"{text}。")] == [text]


def test_a_negation_is_a_word_of_its_own_at_every_use_and_may_be_stopped():
    assert cijie.keywords("不是神经网络。神经网络。")[0].text == "神经网络"
    assert cijie.keywords("不新鲜", stop_words=["不"]) == []
    assert "严重" in [keyword.text for keyword in cijie.keywords("淹没严重")]
