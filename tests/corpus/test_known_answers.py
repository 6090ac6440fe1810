"""Published figures, reproduced on the real corpora where those are at hand."""

import pytest

from cijie.corpus import find_corpora, find_word_lists, read_sentences, read_words, score


@pytest.mark.parametrize(("name", "f1"), [("pku", 81.8), ("msr", 81.3)])
def test_jieba_gets_its_known_f1(shared_corpora, name, f1):
    jieba = pytest.importorskip("jieba")
    gold = find_corpora(shared_corpora / "paper")[name].read("test")
    assert round(score(gold, (jieba.lcut("".join(words)) for words in gold)).f1, 1) == f1


@pytest.mark.parametrize(
    ("name", "rate"), [("as", 4.33), ("cityu", 7.40), ("msr", 2.65), ("pku", 5.75)]
)
def test_the_official_oov_rates(shared_corpora, name, rate):
    gold = find_corpora(shared_corpora / "paper")[name].read("test")
    words = read_words(find_word_lists(shared_corpora / "sighan-words")[name])
    assert round(score(gold, gold, words, fold_width=False).oov_rate, 2) == rate


@pytest.mark.parametrize(("folder", "n_corpora"), [("paper", 9), ("extra", 2)])
def test_every_real_file_is_recognised_as_plain(shared_corpora, folder, n_corpora):
    corpora = find_corpora(shared_corpora / folder)
    paths = [path for corpus in corpora.values() for path in corpus.files.values()]
    assert len(paths) == 3 * n_corpora
    for path in paths:
        is_plain = read_sentences(path) == read_sentences(path, format="plain")
        assert is_plain, path
