"""What keeps dev figures honest, and what outside word lists add."""

import numpy as np
import pytest
from samples import TINY_WINDOW, sentences, tiny_paper, train, write_corpora, write_sentences

from cijie.errors import CijieError
from cijie.models.loading import load_model
from cijie.models.store import read_model
from cijie.models.window.lookup import Table, id_table, match_words
from cijie.models.window.weights import N_STANDINGS, read_window_weights
from cijie.text.gaps import SCORE_SCALE
from cijie.training.bert.task import BertTask
from cijie.training.data import read_data, read_list
from cijie.training.lexicon.counted import Lexicon
from cijie.training.recipe import load_recipe
from cijie.training.sources import Sources
from cijie.training.stream import make_stream, stream_of_words
from cijie.training.window.inputs import choose_vocabulary
from cijie.training.window.task import WindowTask
from cijie.training.window.uncertainty import Clauses

# Each is new, though the corpora have its characters.
RARE, IN_DEV, IN_NO_CORPUS = "猫书", "河房", "园果"


def buckets(arrays, word):
    """Its shared bucket and its bucket under `fine`, or None if the lexicon lacks it."""
    table = Table(*(np.asarray(arrays[f"window.lexicon_{part}"]) for part in ("pilots", "records")))
    ids = id_table(arrays["window.vocabulary"])[[ord(character) for character in f" {word} "]]
    found = match_words(table, ids, 1)
    for start, length, own, shared in zip(*found, strict=True):
        if (start, length) == (1, len(word)):
            return shared, own
    return None


def stored_arrays(model):
    weights = read_window_weights(read_model(model))
    return {f"window.{name}": tensor.numpy() for name, tensor in weights._asdict().items()}


def read(corpora, recipe):
    return read_data(recipe, Sources(corpora, recipe))


@pytest.mark.parametrize(("lines", "is_seen"), [([0], False), ([0, 1], False), ([0, 199], True)])
def test_a_line_never_sees_what_only_its_own_tenth_knows(tmp_path, lines, is_seen):
    rows = sentences("fine", 200)
    for line in lines:
        rows[line] = [RARE, *rows[line]]
    write_sentences(write_corpora(tmp_path) / "fine/train.txt", rows)
    data = read(tmp_path, load_recipe("window", TINY_WINDOW))
    streams = [make_stream(own) for own in data.train.values()]
    lexicon = Lexicon(data, streams, id_table(choose_vocabulary(data, streams, True)))
    start = len(streams[0]) + np.flatnonzero(streams[1].symbols == ord(RARE[0]))[:1]
    _, found = lexicon.matches(start, start + 1, np.array([1]))
    assert found.lengths.tolist() == ([2] if is_seen else [])


@pytest.fixture(scope="module")
def listed_corpora(tmp_path_factory):
    """The list of `fine` holds a word that only dev has, as the official lists do."""
    corpora = write_corpora(tmp_path_factory.mktemp("listed") / "corpora")
    write_sentences(corpora / "fine/dev.txt", [[IN_DEV, "。"], *sentences("fine", 9, 1)])
    write_sentences(corpora.parent / "sighan-words/fine.txt", [[IN_DEV], [IN_NO_CORPUS]])
    return corpora


@pytest.mark.parametrize("architecture", ["window", "bert"])
def test_dev_is_scored_without_the_listed_words_that_only_it_has(
    listed_corpora, tiny_encoder, tmp_path, architecture
):
    if architecture == "window":
        recipe = load_recipe("window")
        task = WindowTask(recipe, read(listed_corpora, recipe), tmp_path)
    else:
        helper = train(listed_corpora, tmp_path, "window", "optimizer.min_steps=1")
        lists = "data.word_lists=../sighan-words", "data.fold_script=true"
        recipe = load_recipe("paper", [*tiny_paper(tiny_encoder), *lists, f"bert.helper={helper}"])
        task = BertTask(recipe, read(listed_corpora, recipe))
    shipped, for_dev = (task.export(hide_dev_words=hide).arrays for hide in (False, True))
    assert buckets(shipped, IN_DEV)
    assert not buckets(for_dev, IN_DEV)
    assert buckets(shipped, IN_NO_CORPUS) == buckets(for_dev, IN_NO_CORPUS) is not None


def test_a_run_scores_dev_on_the_hidden_lexicon_and_ships_the_whole(
    listed_corpora, tmp_path, monkeypatch
):
    scored = []

    def load(folder):
        scored.append((folder == tmp_path, bool(buckets(stored_arrays(folder), IN_DEV))))
        return load_model(folder)

    monkeypatch.setattr("cijie.training.segmenters.load_model", load)
    train(listed_corpora, tmp_path, "window", "optimizer.min_steps=1")
    assert set(scored) == {(False, False), (True, True)}
    assert "were hidden" in (tmp_path / "README.md").read_text("utf-8")


def test_a_card_claims_no_hiding_after_adapting(listed_corpora, tiny_window, tmp_path):
    settings = "optimizer.min_steps=1", "data.word_lists=../sighan-words"
    train(listed_corpora, tmp_path, "adapt", f"start.model={tiny_window}", *settings)
    card = (tmp_path / "README.md").read_text("utf-8")
    assert "Adapted from" in card
    assert "were hidden" not in card


def test_a_card_claims_no_hiding_where_there_is_no_lexicon(listed_corpora, tiny_encoder, tmp_path):
    settings = *tiny_paper(tiny_encoder), "optimizer.epochs=0.1", "data.word_lists=../sighan-words"
    train(listed_corpora, tmp_path, "paper", *settings)
    assert "were hidden" not in (tmp_path / "README.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plain.txt", "园果\r\n老师\r\n"),
        ("jieba.txt", "\ufeff园果 3 n\n老师 90 n\n"),
        ("table.csv", "word,count\n园果,3\n老师,90\n"),
    ],
)
def test_a_general_list_is_read_as_a_dictionary_is(own_corpora, tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8", newline="")
    recipe = load_recipe("window", [f"lists.general=['{tmp_path / name}']"])
    task = WindowTask(recipe, read(own_corpora, recipe), tmp_path)
    arrays = task.export(hide_dev_words=False).arrays
    assert buckets(arrays, IN_NO_CORPUS)[0] >= N_STANDINGS > buckets(arrays, "老师")[0]


def test_pruning_keeps_the_words_in_use_and_all_of_a_field(own_corpora, tmp_path):
    general = ["园果", "猫书", "河房", "果园"]
    write_sentences(tmp_path / "general.txt", [[word] for word in general])
    write_sentences(tmp_path / "field.txt", [["书房"]])
    write_sentences(tmp_path / "raw.txt", [["我们在果园看书。"]] * 9)
    recipe = load_recipe(
        "window",
        [
            *(f"lists.{kind}=['{tmp_path / kind}.txt']" for kind in ("general", "field")),
            f"data.raw_text=['{tmp_path / 'raw.txt'}']",
            "lists.max_entries=1",
        ],
    )
    task = WindowTask(recipe, read(own_corpora, recipe), tmp_path)
    arrays = task.export(hide_dev_words=False).arrays
    assert [word for word in [*general, "书房"] if buckets(arrays, word)] == ["果园", "书房"]


def test_adapting_takes_a_field_list_and_refuses_a_general_one(tiny_window, tmp_path):
    own = write_sentences(tmp_path / "fine.txt", sentences("fine", 40))
    write_sentences(tmp_path / "terms.txt", [[IN_NO_CORPUS]])
    quick = "optimizer.min_steps=1", "optimizer.epochs=1", "optimizer.evaluations=1"
    start = str(tiny_window)
    model = train(own, tmp_path / "a", None, *quick, "lists.field=['terms.txt']", start=start)
    assert buckets(stored_arrays(model), IN_NO_CORPUS)[1] > 0
    assert not buckets(stored_arrays(tiny_window), IN_NO_CORPUS)
    with pytest.raises(CijieError, match=r"use lists\.field"):
        train(own, tmp_path / "b", None, "lists.general=['terms.txt']", start=start)


def test_the_teacher_is_asked_about_new_doubts_before_repeated_ones():
    lines = ["甲乙丙", "甲乙丙", "甲乙丙", "丁戊己", "子丑寅", "金木水"]
    log_odds = {"乙": 0, "戊": 0, "丑": 3}
    stream = stream_of_words(lines)
    scores = np.array([log_odds.get(chr(s), 9) * SCORE_SCALE for s in stream.symbols], np.int16)
    clauses = Clauses(stream)
    assert list(clauses.texts(clauses.uncertain(scores))) == [
        "甲乙丙",
        "丁戊己",
        "甲乙丙",
        "甲乙丙",
    ]
    assert list(clauses.texts(clauses.sure(scores))) == ["金木水"]


def test_advice_on_a_doubtful_list_names_no_option_that_a_recipe_lacks(tmp_path):
    path = tmp_path / "list.txt"
    path.write_text("北京\n上海\n广州\n深圳\n苹果 香蕉 橘子 葡萄\n", "utf-8")
    with pytest.warns(UserWarning, match="line 5") as caught:
        assert read_list(path, "utf-8", 100).words[:2] == ["北京", "上海"]
    assert "format" not in str(caught[0].message)
