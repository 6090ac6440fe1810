import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import STORY, texts

import cijie
from cijie.analysis.discovery import blocks
from cijie.corpus import find_corpora, score


@pytest.mark.parametrize("model", ["fast", "open"])
def test_a_name_is_found_and_then_kept_whole(model):
    segmenter = cijie.Segmenter(model)
    assert not all("岚知遥" in words for words in segmenter.cut_batch(STORY))
    found = cijie.discover(iter(STORY), segmenter)
    assert next(iter(found.items())) == ("岚知遥", len(STORY))
    assert all("岚知遥" in words for words in segmenter.variant(words=found).cut_batch(STORY))


@pytest.mark.xfail(strict=False, reason="a model that is sure of 小舟 may never propose the name")
@pytest.mark.parametrize("model", ["fast", "open"])
def test_a_name_that_holds_a_known_word_is_found(model):
    story = [line.replace("岚知遥", "岚小舟") for line in STORY]
    assert next(iter(cijie.discover(story, cijie.Segmenter(model)).items())) == ("岚小舟", 12)


def test_what_is_listed_or_too_rare_is_left_out():
    assert "岚知遥" not in cijie.discover(STORY, cijie.Segmenter(words=["岚知遥"]))
    assert "岚知遥" not in cijie.discover(STORY, min_count=len(STORY) + 1)


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    expected = cijie.discover(STORY * 3)
    monkeypatch.setattr(blocks, "_BLOCK_CHARACTERS", 40)
    assert cijie.discover(STORY * 3) == expected


@settings(max_examples=15)
@given(st.lists(texts | st.sampled_from(STORY), max_size=12))
def test_counts_are_those_of_the_text(lines):
    for word, count in cijie.discover(lines, min_count=1).items():
        assert count == sum(line.startswith(word, at) for line in lines for at in range(len(line)))


def test_bad_arguments():
    with pytest.raises(TypeError, match="put it in a list"):
        cijie.discover(STORY[0])
    with pytest.raises(TypeError, match="expected a Segmenter, not int"):
        cijie.discover(STORY, 3)
    with pytest.raises(cijie.CijieError, match="1 or more"):
        cijie.discover(STORY, min_count=0)


def test_it_helps_on_a_novel_that_the_model_never_saw(shared_corpora):
    gold = find_corpora(shared_corpora / "paper")["zx"].read("dev")
    lines, before = ["".join(words) for words in gold], cijie.Segmenter("open")
    after = before.variant(words=cijie.discover(lines, before))
    assert score(gold, after.cut_batch(lines)).f1 > score(gold, before.cut_batch(lines)).f1 + 0.4
