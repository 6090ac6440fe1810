import pickle

import pytest
from hypothesis import given
from samples import ARTICLE, texts

import cijie
from cijie.models.keywords.choosing import find_title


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


def test_stop_words_and_statistics_of_ones_own():
    assert not [phrase for phrase in phrases(ARTICLE, stop_words=["图像"]) if "图像" in phrase]
    text = "苹果，香蕉"
    assert phrases(text, 1, idf={"苹果": 0.1, "香蕉": 12}) == ["香蕉"]
    assert phrases(text, 1, idf={"苹果": 12, "香蕉": 0.1}) == ["苹果"]


@pytest.mark.parametrize("stop_word", ["神经网络", "神經網絡"])
def test_a_stop_word_that_is_cut_in_two_stays_out_of_longer_phrases(stop_word):
    segmenter = cijie.Segmenter(words=["卷积", "神经", "网络"])
    assert "卷积神经网络" in phrases(ARTICLE, segmenter=segmenter)
    found = phrases(ARTICLE, segmenter=segmenter, stop_words=[stop_word])
    assert len(found) == 10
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
