"""The core's rules, dictionaries, tokens and search mode against their reference."""

import random
import sys
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from reference import dictionary
from samples import SENTENCE, texts
from twins import SIGNS, cutters, texts_with_dictionaries, tricky_texts

from cijie.models.loading import load_model
from cijie.native import _core
from cijie.text.dictionary import FIRM, HARD, SOFT, TaggedWord, clean_entries, fingerprint

OUTSIDE = SimpleNamespace(score_batch=load_model("fast").scorer.score_batch)
"""The same net, which the core takes for a model that it must ask, as it does BERT."""


def assert_alike(core, reference, text):
    assert list(memoryview(core.gaps(text)).cast("h")) == list(
        memoryview(reference.gaps(text)).cast("h")
    )
    assert core.entry_tags(text) == reference.entry_tags(text)
    for search in (False, True):
        assert core.tokens(text, search, False) == reference.tokens(text, search, False)


@settings(max_examples=3 * settings.default.max_examples)
@given(texts | tricky_texts)
@example("cafe\u0301://menu")
def test_rules(text):
    assert_alike(*cutters(), text)


@pytest.mark.parametrize(
    "shape",
    [
        *[
            "中?中",
            "中?net中",
            "中 ?ab",
            "中ab?中",
            "中c?中",
            "中ab??中",
            "中a?b中",
            "中5?中",
            "③?中",
        ],
        *["é?é", "??a??", "2021?06?18", "a?b.cn?c", "a???b", "a://b?c://d", "中ab\u0301?中"],
    ],
)
def test_each_sign_alone(shape):
    """The core skips most rules in a text without their signs, which a second sign would hide."""
    core, reference = cutters()
    for text in (shape.replace("?", sign) for sign in SIGNS):
        assert core.gaps(text) == reference.gaps(text), text


@settings(max_examples=3 * settings.default.max_examples)
@given(
    texts_with_dictionaries(),
    st.sampled_from([(), (2, 3, 7)]),
    st.sampled_from([(), ("[京c].", r"\d+ ?")]),
    st.sampled_from([None, OUTSIDE]),
)
def test_dictionaries_patterns_and_search(case, finer, patterns, scorer):
    text, dictionaries = case
    assert_alike(*cutters(dictionaries, finer=finer, patterns=patterns, scorer=scorer), text)


@given(st.lists(texts, max_size=3), st.sampled_from([" ", "", "／", "😀", "||"]), st.booleans())
def test_batches_and_their_results(batch, separator, search):
    core, reference = cutters()
    assert core.words_batch(batch) == reference.words_batch(batch)
    assert core.joined(batch, search, separator) == reference.joined(batch, search, separator)
    confidences = [
        [token.confidence for tokens in cutter.tokens_batch(batch, True) for token in tokens]
        for cutter in (core, reference)
    ]
    assert confidences[0] == pytest.approx(confidences[1], abs=1e-12)


@pytest.mark.parametrize("strength", [HARD, FIRM, SOFT])
def test_long_texts_and_long_entries(strength):
    choose = random.Random(strength)
    text = "".join(choose.choices([SENTENCE, "中华人民共和国", "哈" * 40, "3:2", "北京"], k=250))
    sizes = [2, 3, 4, 5, 9] * 30 + [255, 300, 1000]
    entries = [text[at : at + size] for size in sizes for at in [choose.randrange(len(text))]]
    assert_alike(*cutters([(strength, entries), (SOFT, ["哈" * n for n in range(1, 30)])]), text)


words = st.text("a长⻓𠮷\uffff", min_size=1, max_size=3)
entries = words | st.tuples(words, words) | st.builds(TaggedWord, words, words)


@given(st.lists(st.tuples(st.sampled_from(["add", "add", "remove"]), st.lists(entries))))
def test_any_changes_leave_the_same_entries(changes):
    kept = []
    for make in (_core.Dictionary, dictionary.Dictionary):
        held = make()
        for change, changed in changes:
            getattr(held, change)(make(clean_entries(changed)))
        tagged = {(entry, getattr(entry, "tag", None)) for entry in held.entries()}
        kept.append((len(held), tagged, fingerprint(held.entries())))
    assert kept[0] == kept[1]


def test_replaced_and_removed_entries_give_their_room_back():
    held, words, sizes = _core.Dictionary(), [f"词{n}" for n in range(100)], []
    for turn in range(2000):
        held.add(_core.Dictionary([*words, f"新{turn:04}"]))
        held.remove(_core.Dictionary([f"新{turn:04}"]))
        sizes.append(sys.getsizeof(held))
    assert max(sizes) == max(sizes[:10])
    assert sorted(held.entries()) == sorted(words)


def test_a_model_that_answers_wrongly_is_refused():
    core, _ = cutters(scorer=SimpleNamespace(score_batch=lambda *_: [bytearray(2)]))
    with pytest.raises(ValueError, match="do not fit"):
        core.words("你好", False)
