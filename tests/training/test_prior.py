"""An encoder's embeddings, lent to the window net while it trains."""

import numpy as np
import pytest
import torch
from accelerate.state import AcceleratorState
from samples import TINY_WINDOW, sentences, train

import cijie
from cijie.corpus import score
from cijie.models.store import read_config, read_model
from cijie.models.window.lookup import bigram_keys
from cijie.training.data import read_data
from cijie.training.loop import make_accelerator, run_loop
from cijie.training.recipe import load_recipe
from cijie.training.sources import Sources
from cijie.training.window.inputs import choose_bigrams
from cijie.training.window.net import cut_loss
from cijie.training.window.prior import bigram_ids, character_features, load_embeddings
from cijie.training.window.task import WindowTask


def make_task(corpora, work, *overrides):
    recipe = load_recipe("window", [*TINY_WINDOW, *overrides])
    data = read_data(recipe, Sources(corpora, recipe))
    return WindowTask(recipe, data, work), recipe


def test_the_prior_is_stored_in_the_usual_tables(own_corpora, tiny_encoder, tiny_window, tmp_path):
    prior = f"window.character_prior={tiny_encoder}"
    model = train(own_corpora, tmp_path, "window", *TINY_WINDOW, prior)
    gold = sentences("fine", 30, seed=9)
    assert score(gold, cijie.Segmenter(model, "fine").cut_batch(map("".join, gold))).f1 > 98
    with_prior, without = (
        {name: tensor.shape for name, tensor in read_model(folder).tensors.items()}
        for folder in (model, tiny_window)
    )
    assert with_prior == without
    assert tiny_encoder.name in read_config(model)["inputs"]


def test_a_batch_sees_the_tables_that_are_exported(own_corpora, tiny_encoder, tmp_path):
    task, _ = make_task(own_corpora, tmp_path, f"window.character_prior={tiny_encoder}")
    for parameter in task.model.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    batch = task.batch(task.batches[0], np.random.default_rng(0))
    exported = cut_loss(task.model.float_weights(), *batch)
    assert task.model(*batch).item() == pytest.approx(exported.item(), rel=1e-4)


def test_only_characters_that_the_encoder_has_get_features(tiny_encoder):
    embeddings = load_embeddings(load_recipe("window", [f"window.character_prior={tiny_encoder}"]))
    # 師 is the Traditional 师, and the encoder has no 鼹.
    vocabulary = np.array([(ord("老"), 2), (ord("師"), 3), (ord("鼹"), 4)], np.uint32)
    features = character_features(embeddings, vocabulary, 5)
    assert features.any(dim=1).tolist() == [False, False, True, True, False]
    assert not character_features(embeddings, vocabulary[2:], 5).any()


def test_each_bigram_gets_its_own_two_characters():
    ids = np.random.default_rng(0).integers(2, 9, 500).astype(np.uint16)
    table = choose_bigrams(ids, 30)
    slots, found = table.find(bigram_keys(ids))
    pairs = bigram_ids(table, ids)[slots[found]]
    assert pairs.tolist() == [ids[at : at + 2].tolist() for at in np.flatnonzero(found)]


def test_a_checkpoint_older_than_the_setting_refuses_a_prior(own_corpora, tiny_encoder, tmp_path):
    def run(*overrides):
        task, recipe = make_task(own_corpora, tmp_path, "optimizer.max_steps=1", *overrides)
        AcceleratorState._reset_state(reset_partial_state=True)
        run_loop(task, recipe, make_accelerator(recipe), tmp_path / "saved", {}, lambda: {"a": 1})

    run()
    with pytest.raises(cijie.CijieError, match="differs in its prior"):
        run(f"window.character_prior={tiny_encoder}")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("window.character_prior=./absent", "window.character_prior: .*absent: no such folder"),
        ("window.character_prior=accurate", "window.character_prior: accurate is a cijie model"),
        ('teacher.whole_names=["fine"]', "needs a tagger's folder"),
    ],
)
def test_a_wrong_setting_is_refused_before_the_teacher_works(
    own_corpora, tiny_window, tmp_path, setting, message
):
    (tmp_path / "raw.txt").write_text("老师在北京大学看书。\n", "utf-8")
    teacher = f"teacher.model={tiny_window}", f"data.raw_text=['{tmp_path / 'raw.txt'}']"
    with pytest.raises(cijie.CijieError, match=message):
        make_task(own_corpora, tmp_path, *teacher, setting)
    assert not (tmp_path / "answers").exists()
    make_task(own_corpora, tmp_path, *teacher)
    assert (tmp_path / "answers").exists()


def test_adapting_refuses_a_prior():
    with pytest.raises(cijie.CijieError, match="only for a new model"):
        load_recipe("adapt", ["window.character_prior=any"], start="fast")
