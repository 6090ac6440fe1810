from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie.corpus import Score, averages, score
from cijie.errors import CijieError


def test_a_worked_example():
    result = score(
        [["小猫", "在", "院子", "里"], ["快跑"]],
        [["小猫", "在院子里"], ["快跑"]],
        known_words={"小猫", "在", "里"},
    )
    assert result == Score(n_gold=5, n_predicted=3, n_correct=2, n_oov=2, n_oov_correct=1)
    assert (result.precision, result.recall, result.f1) == pytest.approx((200 / 3, 40, 50))
    assert (result.oov_rate, result.oov_recall, result.iv_recall) == pytest.approx(
        (40, 50, 100 / 3)
    )


def test_the_same_word_in_another_place_is_wrong():
    assert score([["哈", "哈哈"]], [["哈哈", "哈"]]).f1 == 0


@given(st.sets(st.integers(1, 11)), st.sets(st.integers(1, 11)))
def test_a_word_is_right_when_both_its_ends_are_cuts_with_none_between(gold_cuts, cuts):
    gold_spans, spans = (list(pairwise(sorted({0, 12} | inner))) for inner in (gold_cuts, cuts))
    gold, words = (["哈" * (end - start) for start, end in side] for side in (gold_spans, spans))
    n_correct = sum(
        {cut for cut in cuts | {0, 12} if start <= cut <= end} == {start, end}
        for start, end in gold_spans
    )
    assert score(iter([gold]), iter([words])) == Score(len(gold), len(words), n_correct)


@given(st.sets(st.integers(1, 11)), st.sets(st.integers(1, 11)))
def test_a_crossing_word_overlaps_a_gold_word_and_neither_holds_the_other(gold_cuts, cuts):
    gold_spans, spans = (list(pairwise(sorted({0, 12} | inner))) for inner in (gold_cuts, cuts))
    gold, words = (["哈" * (end - start) for start, end in side] for side in (gold_spans, spans))
    expected = sum(
        any(a < start < b < end or start < a < end < b for a, b in gold_spans)
        for start, end in spans
    )
    result = score([gold], [words])
    assert result.n_crossing == expected
    assert result.crossing_rate == pytest.approx(1000 * expected / len(gold))


@pytest.mark.parametrize(
    ("listed", "written"),
    [("２０年", "20年"), ("20年", "２０年"), ("３.５", "3.5"), ("３.５", "３．５")],
)
def test_another_width_does_not_make_a_word_unknown(listed, written):
    assert score([[written]], [[written]], {listed}).n_oov == 0
    assert score([[written]], [[written]], {listed}, fold_width=False).n_oov == 1


def test_undefined_measures_are_none():
    assert score([], []).f1 is None
    without_list = score([["词"]], [["词"]])
    assert (without_list.oov_rate, without_list.oov_recall, without_list.iv_recall) == (None,) * 3
    assert score([["词"]], [["词"]], {"词"}).oov_recall is None
    assert score([["词"]], [["词"]], set()).iv_recall is None


@pytest.mark.parametrize(
    ("predicted", "message"),
    [([], "predicted text ends"), ([["词"]] * 2, "gold text ends"), ([["字"]], "do not spell")],
)
def test_different_texts_are_not_scored(predicted, message):
    with pytest.raises(CijieError, match=message):
        score([["词"]], predicted)


def test_an_average_needs_all_its_members():
    values = {"as": 1, "cityu": 2, "msr": 3, "pku": 4, "ctb6": 5, "other": 99}
    assert averages({"as": 1}) == {}
    assert averages(values) == {"Avg.4": 2.5}
    values |= {"sxu": 6, "cnc": 7, "ud": 8, "zx": 9}
    assert averages(values) == {"Avg.4": 2.5, "Avg.6": 3.5, "Avg.9": 5}
