import pytest
from samples import SENTENCE, sentences, train, write_sentences

import cijie
from cijie.corpus import score
from cijie.training.calibration import fit_calibration

QUICK = ["optimizer.min_steps=30", "optimizer.batch_size=16", "optimizer.evaluations=1"]
OTHER_TEXT = f"{SENTENCE}王小明去人民公园找朋友，约有68%的邻居也去了。"


def f1(model, criterion, gold):
    return score(gold, cijie.Segmenter(model, criterion).cut_batch(map("".join, gold))).f1


@pytest.mark.parametrize("name", ["mine", "ud"])
def test_one_file_teaches_one_criterion_and_leaves_the_others(tmp_path, name):
    file, start = write_sentences(tmp_path / "Mine.txt", sentences("coarse", 100)), "fast"
    options = {"start": start, "criterion": None if name == "mine" else name}
    model = train(file, tmp_path / "out", "adapt", *QUICK, **options)
    gold = sentences("coarse", 30, seed=9)
    assert f1(model, name, gold) > 95 > max(f1(start, c, gold) for c in ("msr", "ud"))
    adapted, before = cijie.Segmenter(model), cijie.Segmenter(start)
    assert adapted.criterion == name
    assert "research only" in adapted.info.terms
    after = adapted.compare(OTHER_TEXT, confidence=True)
    for criterion, tokens in before.compare(OTHER_TEXT, confidence=True).items():
        assert (after[criterion] == tokens) == (criterion != name)


def test_an_adapted_model_adapts_again_and_learns_new_characters(tiny_window, tmp_path):
    first = [["𠀀𠀁", "𠀂", "𠀃𠀄𠀅"], ["𠀂", "𠀀𠀁", "𠀂"]] * 20
    second = sentences("fine", 50)
    once = train(
        write_sentences(tmp_path / "a.txt", first),
        tmp_path / "a",
        "adapt",
        *QUICK,
        start=str(tiny_window),
    )
    twice = train(
        write_sentences(tmp_path / "b.txt", second),
        tmp_path / "b",
        "adapt",
        *QUICK,
        start=str(once),
    )
    assert cijie.Segmenter(twice).criteria == ("coarse", "fine", "a", "b")
    assert f1(twice, "a", first) == f1(twice, "b", second) == 100


def test_a_bert_model_adapts_its_helper_first(tiny_helped_bert, tmp_path):
    gold = [["".join(line[:2]), *line[2:]] for line in sentences("coarse", 60)]
    file = write_sentences(tmp_path / "mine.txt", gold)
    start = str(tiny_helped_bert)
    model = train(file, tmp_path / "out", "adapt-bert", "optimizer.min_steps=2", start=start)
    assert f1(model, "mine", gold) > 90 > f1(start, "coarse", gold)
    before, after = (cijie.Segmenter(folder, "fine") for folder in (start, model))
    assert after.tokenize(SENTENCE, confidence=True) == before.tokenize(SENTENCE, confidence=True)


def test_a_model_without_a_helper_adapts(tiny_bert, tmp_path):
    gold = sentences("fine", 50)
    file = write_sentences(tmp_path / "mine.txt", gold)
    model = train(
        file,
        tmp_path / "out",
        None,
        "start.like=coarse",
        "optimizer.rate=0.01",
        start=str(tiny_bert),
    )
    assert f1(model, "mine", gold) > f1(tiny_bert, "coarse", gold) + 10


def test_calibration_lowers_confidence_that_is_not_earned(tiny_window):
    segmenter = cijie.Segmenter(tiny_window, "fine")
    fine, coarse = sentences("fine", 50), sentences("coarse", 50)
    tokens = segmenter.tokenize_batch(map("".join, fine), confidence=True)
    earned, unearned = fit_calibration(fine, tokens), fit_calibration(coarse, tokens)
    # The log-odds that a margin of 5 stands for.
    assert 5 * unearned[0] + unearned[1] < 1 < 4 < 5 * earned[0] + earned[1]
