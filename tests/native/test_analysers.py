"""The core's tagger and keyword ranker are their references'."""

import functools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference.keywords import Features, ReferenceRanker
from reference.tagger import ReferenceTagger, convert_tag
from samples import ARTICLE, texts
from twins import cutters, texts_with_dictionaries

import cijie
from cijie import engine
from cijie.models.bundled_models import BUNDLED
from cijie.models.keywords.classes import CLASS_OF_TAG
from cijie.models.keywords.loading import load_keyword_model
from cijie.models.store import read_model
from cijie.models.tagger.tagsets import KNOWN_TAGS
from cijie.native import _core
from cijie.training.keywords.prior import FEATURES

WORDS = cijie.cut(ARTICLE)
LATIN = [
    "deep",
    "Net",
    "They ",
    "US",
    "I",
    "don’t",
    "a@b.cn",
    "www.a.de",
    "ａ.com",
    "a.io/b",
    "x" * 33,
]
articles = st.lists(
    st.sampled_from([*WORDS, *LATIN, " ", "\n", "3", "两", "人", "增⻓"]) | texts, max_size=40
)


@functools.cache
def taggers(model):
    """The reference, the core on each path, and the names of each set's tags."""
    stored = read_model(BUNDLED / model / "tagger")
    compiled = [_core.CompiledTagger(stored.core, path) for path in engine.INSTRUCTIONS]
    return ReferenceTagger(stored), compiled, list(map(tuple, stored.config["tags"].values()))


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


@pytest.mark.parametrize("tagset", ["pku", "upos", "own"])
def test_a_dictionarys_tag_stands_for_the_same(tagset):
    known = {tag.partition("/")[0] for tags in KNOWN_TAGS.values() for tag in tags}
    for tag in known | {"nx", "品牌", "n ng", "nouns"}:
        for spelled in (tag, tag.lower(), tag.upper(), tag.title()):
            assert _core.convert_tag(tagset, spelled) == convert_tag(tagset, spelled), spelled


@functools.cache
def rankers():
    folder = BUNDLED / "fast" / "keywords"
    reference = ReferenceRanker(read_model(folder), CLASS_OF_TAG)
    return reference, load_keyword_model(folder)


@given(articles.map("".join), st.lists(st.sampled_from(WORDS), max_size=3), st.integers(0, 30))
def test_rankers_agree(text, stop_words, n):
    reference, model = rankers()
    arguments = text, cijie.tag(text), (0, n), model.own_words({"图像": 1.5}, stop_words), n
    assert model.ranker.rank(*arguments) == reference.rank(*arguments)
    assert model.ranker.rarities(cijie.cut(text)) == reference.rarities(cijie.cut(text))
    assert model.ranker.candidates(*arguments[:-1]) == [
        (start, end, bytes(features), *rows)
        for start, end, features, *rows in reference.candidates(*arguments[:-1])
    ]


def test_training_names_the_features_in_their_order():
    assert Features._fields == FEATURES
