import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from samples import SENTENCE, texts

import cijie
from cijie.corpus import read_tagged_sentences


def tags_of(tokens):
    return {token.text: token.tag for token in tokens}


@pytest.mark.parametrize("model", ["fast", "open"])
@pytest.mark.parametrize("text", ["上海的天气很好。", "上海的天氣很好。"])
def test_both_tag_sets_in_both_scripts(model, text):
    segmenter = cijie.Segmenter(model)
    assert [token.tag for token in segmenter.tag(text)] == ["ns", "u", "n", "d", "a", "x"]
    universal = [token.tag for token in segmenter.tag(text, "UPOS")]
    assert universal == ["PROPN", "PART", "NOUN", "ADV", "ADJ", "PUNCT"]


@pytest.mark.xfail(strict=False, reason="a measure of the models' judgement")
@pytest.mark.parametrize("model", ["fast", "open"])
@pytest.mark.parametrize("text", ["他们喜欢上海的天气。", "他們喜歡上海的天氣。"])
def test_a_place_whose_first_character_could_end_the_verb(model, text):
    segmenter = cijie.Segmenter(model)
    assert [token.tag for token in segmenter.tag(text)] == ["r", "v", "ns", "u", "n", "x"]
    universal = [token.tag for token in segmenter.tag(text, "UPOS")]
    assert universal == ["PRON", "VERB", "PROPN", "PART", "NOUN", "PUNCT"]


@given(texts)
def test_tagging_never_changes_a_cut(text):
    tagged = [(token.text, token.start, token.end) for token in cijie.tag(text)]
    assert tagged == [(t.text, t.start, t.end) for t in cijie.Segmenter().tokenize(text)]


def test_a_name_is_a_name_whole_or_in_parts():
    text = "记者王小明用Python写稿"
    assert tags_of(cijie.tag(text, "ctb6")).items() >= {("王小明", "nr"), ("Python", "eng")}
    assert tags_of(cijie.tag(text, "pku")).items() >= {("王", "nr"), ("小明", "nr")}


def test_an_entrys_own_tag_wins_and_is_kept(tmp_path):
    (tmp_path / "words.txt").write_text("学习中文 3 nz\n他们 3 mine\n", "utf-8")
    segmenter = pickle.loads(pickle.dumps(cijie.Segmenter(words=tmp_path / "words.txt")))
    assert tags_of(segmenter.tag(SENTENCE)).items() >= {("学习中文", "nz"), ("他们", "mine")}
    # Universal POS is a closed set.
    universal = tags_of(segmenter.tag(SENTENCE, "upos"))
    assert (universal["学习中文"], universal["他们"]) == ("PROPN", "PRON")
    assert segmenter.tag_words(["他们", "学习中文"]) == ["mine", "nz"]


def test_bad_arguments_are_named(tmp_path):
    with pytest.raises(cijie.CijieError, match="choose from pku, upos"):
        cijie.tag("好", tagset="penn")
    with pytest.raises(cijie.CijieError, match="word 2 is empty"):
        cijie.Segmenter().tag_words(["好", ""])
    with pytest.raises(cijie.ModelError, match="no tagger model"):
        cijie.Segmenter(tagger=tmp_path)


def test_cutting_loads_no_analyser():
    program = "import sys, cijie; cijie.cut('你好'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "cijie.segmenter" in modules
    assert not [m for m in modules if any(p in m for p in ("tagger", "analysis", "numpy", "torch"))]


def test_accuracy_on_a_treebank(shared_corpora):
    gold = read_tagged_sentences(shared_corpora / "tagged/ud_gsd/dev.conllu.gz")
    segmenter = cijie.Segmenter("fast")
    verdicts = [
        tag == label.partition("/")[0]
        for words, labels in gold
        for tag, label in zip(segmenter.tag_words(words, "upos"), labels, strict=True)
    ]
    assert sum(verdicts) / len(verdicts) > 0.91
