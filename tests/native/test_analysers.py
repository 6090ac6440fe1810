"""The core's tagger and keyword ranker are their references'."""

import functools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import ARTICLE, texts
from twins import cutters, texts_with_dictionaries

import cijie
from cijie import engine
from cijie.models.bundled_models import BUNDLED
from cijie.models.keywords.classes import CLASS_OF_TAG
from cijie.models.keywords.loading import load_keyword_model
from cijie.models.keywords.reference import ReferenceRanker
from cijie.models.keywords.weights import read_keyword_weights
from cijie.models.store import read_model
from cijie.models.tagger.reference import ReferenceTagger
from cijie.models.tagger.weights import read_tagger_weights

WORDS = cijie.cut(ARTICLE)
articles = st.lists(
    st.sampled_from([*WORDS, " ", "\n", "deep", "Net", "3", "增⻓"]) | texts, max_size=40
)


@functools.cache
def taggers(model):
    """The reference, the core on each path, and the names of each set's tags."""
    weights, tags = read_tagger_weights(read_model(BUNDLED / model / "tagger"))
    compiled = [engine.tagger_net(weights, path) for path in engine.INSTRUCTIONS]
    return ReferenceTagger(weights), compiled, list(tags.values())


@pytest.mark.parametrize("model", ["fast", "open"])
@given(articles, st.integers(0, 1))
def test_every_path_tags_words_alike(model, words, tagset):
    reference, compiled, _ = taggers(model)
    words = list(filter(None, words))
    expected = reference.tag_words(words, tagset)
    assert {tagger.tag_words(words, tagset) for tagger in compiled} == {expected}


@given(texts_with_dictionaries())
def test_texts_with_tagged_entries(case):
    text, dictionaries = case
    reference, (*_, compiled), names = taggers("fast")
    core_cutter, reference_cutter = cutters(dictionaries)
    batch = [text, f"{text}\n{ARTICLE}"], 0, names[0], str.upper
    assert compiled.tag_texts(core_cutter, *batch) == reference.tag_texts(reference_cutter, *batch)


@functools.cache
def rankers():
    folder = BUNDLED / "fast" / "keywords"
    reference = ReferenceRanker(read_keyword_weights(read_model(folder)), CLASS_OF_TAG)
    return reference, load_keyword_model(folder)


@given(articles.map("".join), st.lists(st.sampled_from(WORDS), max_size=3), st.integers(0, 30))
def test_rankers_agree(text, stop_words, n):
    reference, model = rankers()
    arguments = text, cijie.tag(text), (0, n), model.own_words({"图像": 1.5}, stop_words), n
    assert model.ranker.rank(*arguments) == reference.rank(*arguments)
    assert model.ranker.rarities(cijie.cut(text)) == reference.rarities(cijie.cut(text))
