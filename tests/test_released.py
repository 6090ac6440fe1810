"""What release bc28a63 stored still opens. data/released/write.py says how each file was made."""

import json
import pickle
import shutil
import tarfile
from pathlib import Path

import pytest
from samples import train

import cijie

FILES = Path(__file__).with_name("data") / "released"
EXPECTED = json.loads((FILES / "expected.json").read_bytes())
ENTRIES = {"围炉煮茶", "vector search", ("中", "将")}


def assert_cuts_as_it_did(segmenter, name, n_texts, tolerance=2e-5):
    """The tolerance allows for the cut before 。, which a rule now makes certain."""
    for expected in EXPECTED[name][:n_texts]:
        words, confidences = zip(*expected, strict=True)
        tokens = segmenter.tokenize("".join(words), confidence=True)
        assert tuple(token.text for token in tokens) == words
        assert [token.confidence for token in tokens] == pytest.approx(confidences, abs=tolerance)


# The third text has marks that a rule now cuts off, so only its dictionary's cut is compared.
def test_a_window_model():
    assert_cuts_as_it_did(cijie.Segmenter(FILES / "window", "fine"), "window", 2)


def test_a_bert_model_with_the_extra():
    assert_cuts_as_it_did(cijie.Segmenter(FILES / "bert", "fine"), "bert", 2, tolerance=0.02)


def test_a_dictionary_file():
    with pytest.warns(UserWarning, match="line 4: .* frequency 0"):
        assert set(cijie.read_dictionary(FILES / "words.txt")) == ENTRIES


def test_a_pickle():
    segmenter, token = pickle.loads((FILES / "objects.pickle").read_bytes())
    assert token == cijie.Token("词", 3, 4, 0.5)
    assert (segmenter.info.name, segmenter.criterion) == ("fast", "pku")
    state = segmenter.__getstate__()
    assert [set(entries) for entries in state["hard"]] == [{"在河"}, ENTRIES]
    assert [set(entries) for entries in state["soft"]] == [set(), {"好天气", "找朋友"}]
    assert segmenter.cut("在河中将#好天气#") == ["在河", "中", "将", "#好天气#"]


def test_a_saved_spacy_tokenizer_with_the_extra():
    import spacy

    from cijie.integrations.spacy import Tokenizer

    tokenizer = Tokenizer(spacy.blank("xx").vocab).from_disk(FILES / "spacy-tokenizer")
    assert_cuts_as_it_did(tokenizer.segmenter, "spacy", 3)


def test_a_recipe_and_its_checkpoint_with_the_extra(own_corpora, tmp_path, capsys):
    with tarfile.open(FILES / "stopped.tar.xz") as archive:
        checkpoint = archive.extractfile("./training/checkpoint.safetensors").read()
    (tmp_path / "training").mkdir()
    (tmp_path / "training" / "checkpoint.safetensors").write_bytes(checkpoint)
    train(own_corpora, tmp_path, str(FILES / "recipe.toml"), "checkpoint_seconds=600")
    assert "Resuming at step 1" in capsys.readouterr().err
    assert_cuts_as_it_did(cijie.Segmenter(tmp_path, "fine"), "window", 2, tolerance=0.05)


def test_training_goes_on_from_a_model_with_the_extra(own_corpora, tmp_path):
    start = shutil.copytree(FILES / "window", tmp_path / "start")
    options = {"start": str(start), "criterion": "mine"}
    out = train(own_corpora / "coarse", tmp_path / "out", None, "optimizer.min_steps=2", **options)
    assert_cuts_as_it_did(cijie.Segmenter(out, "fine"), "window", 2)
