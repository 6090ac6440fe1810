"""`cijie train FILE --from MODEL` on a few corrected lines."""

import random

from samples import STORY, sentences, train, write_sentences

import cijie
from cijie.corpus import find_corpora, score

# Cut as no standard would, so that each needs mending whatever the weights are.
ODD = [["邻", "居在厨", "房", "看书", "。"], ["鼯鼱", "鼩鼹", "鼢", "来", "了"]]


def mend(tmp_path, lines, start, **options):
    file = write_sentences(tmp_path / "fix.txt", lines)
    return cijie.Segmenter(train(file, tmp_path / "out", None, start=str(start), **options))


def test_lines_come_out_as_given_and_other_text_as_before(tmp_path, capsys):
    before = cijie.Segmenter("open")
    after = mend(tmp_path, [*ODD, ["New", "York", "卖", "iPhone", "15"]], "open")
    assert "It learned 3 of 3 lines.\n" in capsys.readouterr().out
    assert after.cut_batch(map("".join, ODD)) == ODD
    assert "居在厨" in after.cut("昨天那位邻居在厨房看书吗？")
    assert "鼩鼹" in after.cut("我们看见鼯鼱鼩鼹鼢走过去。")
    text = "".join(STORY[:4])
    assert after.tokenize(text, confidence=True) == before.tokenize(text, confidence=True)


def test_one_line_mends_the_criterion_that_is_named(tmp_path):
    after = mend(tmp_path, ODD[:1], "open", criterion="ud")
    assert (after.criteria, after.criterion) == (cijie.Segmenter("open").criteria, "ud")
    assert after.cut("".join(ODD[0])) == ODD[0]


def test_a_bert_model_is_mended_through_its_helper(tmp_path):
    after = mend(tmp_path, ODD[:1], "accurate")
    assert after.info.architecture == "bert"
    assert after.cut("".join(ODD[0])) == ODD[0]


def test_lines_that_need_no_mending_change_nothing(tiny_window, tmp_path):
    before, texts = cijie.Segmenter(tiny_window), list(map("".join, sentences("fine", 20)))
    after = mend(tmp_path, before.cut_batch(texts[:3]), tiny_window)
    assert after.cut_batch(texts) == before.cut_batch(texts)


def test_lines_that_cannot_be_learned_are_shown(tiny_window, tmp_path, capsys):
    mend(tmp_path, [["老师", "看书"], ["老", "师看书"], ["买", "3", ".5", "个"]], tiny_window)
    summary = capsys.readouterr().out.partition("Wrote")[2]
    assert "of 3 lines. The rest go against" in summary
    assert "3.5" in summary


def test_a_hundred_real_lines_cost_other_text_nothing(shared_corpora, tmp_path, capsys):
    gold, before = (
        find_corpora(shared_corpora / "paper")["ctb6"].read("dev"),
        cijie.Segmenter("fast"),
    )
    random.Random(0).shuffle(gold)
    pool, other = gold[::2], gold[1::2]
    wrong = [line for line in pool if before.cut("".join(line)) != line and line[0].isalpha()]
    after = mend(tmp_path, wrong[:100], "fast")
    assert sum(after.cut("".join(line)) == line for line in wrong[:100]) >= 97
    old, new = (score(other, s.cut_batch(map("".join, other))).f1 for s in (before, after))
    assert new > old - 0.1
