import shutil
import tomllib
from itertools import chain

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from samples import CHARACTERS, sentences, tiny_paper, train

import cijie
from cijie.corpus import score
from cijie.models.bert.scorer import BertScorer
from cijie.models.bert.weights import CLS_ID, SEP_ID, read_bert_weights
from cijie.models.store import read_model, write_model
from cijie.training.bert import examples as bert_examples
from cijie.training.bert.architecture import BertArchitecture
from cijie.training.bert.encoder import load_encoder
from cijie.training.bert.scoring import scorer_on
from cijie.training.bert.task import BertTask
from cijie.training.data import read_data
from cijie.training.recipe import load_recipe
from cijie.training.sources import Sources
from cijie.training.stream import make_stream


def make_task(corpora, encoder, *overrides):
    recipe = load_recipe("paper", [*tiny_paper(encoder), *overrides])
    return BertTask(recipe, read_data(recipe, Sources(corpora, recipe)))


def test_the_paper_recipe_is_section_4_2(own_corpora, tmp_path, capsys):
    train(own_corpora, tmp_path / "out", "paper", dry_run=True)
    shown = tomllib.loads(capsys.readouterr().out.split("\n\n|")[0])
    expected = {
        "bert": {
            "n_layers": 12,
            "helper": "",
            "freeze_embeddings": False,
            "units_per_criterion": 0,
        },
        "optimizer": {
            "rate": 2e-5,
            "betas": [0.9, 0.999],
            "warmup_share": 0.1,
            "epochs": 5,
            "batch_size": 16,
            "accumulation_steps": 2,
        },
        "objective": {"alpha": 0.3, "tau": 0.1, "label_smoothing": 0.1, "second_pass_share": 1},
        "data": {"fold_script": False, "word_lists": ""},
        "export": {"decoding": "argmax"},
    }
    assert {s: {key: shown[s][key] for key in keys} for s, keys in expected.items()} == expected
    assert not (tmp_path / "out").exists()


def test_it_learns_both_criteria(tiny_bert):
    for criterion in ("coarse", "fine"):
        gold = sentences(criterion, 30, seed=9)
        cut = cijie.Segmenter(tiny_bert, criterion).cut_batch(map("".join, gold))
        assert score(gold, cut).f1 > 95


def test_the_two_passes_differ_by_dropout_alone(own_corpora, tiny_encoder):
    task = make_task(own_corpora, tiny_encoder)
    batch, _ = task.batch(task.batches[0], None)
    first, second = task.model.train().two_passes(batch)
    assert second.shape == first[:, 0].shape
    assert (first[:, 0] - second).abs().amax(dim=1).min() > 0.01
    first, second = task.model.eval().two_passes(batch)
    assert torch.allclose(first[:, 0], second, atol=1e-5)


def test_the_input_is_cls_criterion_text_sep(own_corpora, tiny_encoder):
    task = make_task(own_corpora, tiny_encoder)
    net, seen = task.model, {}
    net.encoder.register_forward_pre_hook(
        lambda _, __, kwargs: seen.update(kwargs), with_kwargs=True
    )
    batch, _ = task.batch(task.batches[0][:1], None)
    net.encode(batch)
    table = net.encoder.get_input_embeddings().weight
    rows = [
        table[CLS_ID],
        net.criterion_tokens[batch.criteria[0]],
        *table[batch.ids[0, :-1]],
        table[SEP_ID],
    ]
    assert torch.equal(seen["inputs_embeds"][0], torch.stack(rows))


@pytest.mark.parametrize(("bits", "tolerance"), [(32, 1e-4), (8, 0.15), (4, 0.6)])
@pytest.mark.parametrize("has_helper", [False, True])
def test_onnx_runtime_agrees_with_pytorch(
    own_corpora, tiny_bert, tiny_window, tmp_path, bits, tolerance, has_helper
):
    """Starting from a stored model also shows that training can go on from one."""
    helper = tiny_window if has_helper else "''"
    task = make_task(own_corpora, tiny_bert, f"export.weight_bits={bits}", f"bert.helper={helper}")
    net = task.model.eval()
    if has_helper:
        torch.manual_seed(0)
        torch.nn.init.normal_(net.word_rows, std=0.02)
        torch.nn.init.normal_(net.criterion_rows, std=0.02)
    exported = task.export(hide_dev_words=False)
    write_model(tmp_path, read_model(tiny_bert).config | exported.settings, exported.arrays)
    scorer = BertScorer(read_model(tmp_path))

    stream = make_stream(sentences("coarse", 200))
    start, end = bert_examples.whole_lines(stream, 24)[0]
    batch, _ = task.batch(np.array([[start, end, 0]]), None)
    symbols = stream.symbols[None, start:end]
    if has_helper:
        # Training sees held-out counts, so give it the features that the stored lexicon gives.
        batch = batch._replace(word_features=torch.tensor(scorer._word_features(symbols, 0)))
    expected = net.decoder(net.encode(batch)[:, 2:-1]).detach().numpy()
    assert expected.std() > 1
    assert np.abs(scorer.tag_logits(symbols, 0) - expected).max() < tolerance


@pytest.mark.parametrize("has_helper", [False, True])
def test_the_training_device_scores_as_the_exported_model(
    own_corpora, tiny_bert, tiny_window, tmp_path, monkeypatch, has_helper
):
    helper = tiny_window if has_helper else "''"
    recipe = load_recipe("paper", [*tiny_paper(tiny_bert), f"bert.helper={helper}"])
    architecture = BertArchitecture(recipe, Sources(own_corpora, recipe))
    architecture.read()
    exported = architecture.task(tmp_path).export(hide_dev_words=False)
    write_model(tmp_path, read_model(tiny_bert).config | exported.settings, exported.arrays)
    stored, cpu = read_model(tmp_path), torch.device("cpu")
    texts = ["".join(chain(*sentences("fine", 9))), "猫小书看，在去3.5个 a@b.org 河", "", "园"]
    scorers = scorer_on(cpu, stored), BertScorer(stored)
    ours, theirs = (np.frombuffer(b"".join(s.score_batch(texts, 1)), np.int16) for s in scorers)
    assert len(set(theirs)) > 10
    assert np.abs(ours.astype(int) - theirs).max() <= 1
    expected = architecture.score(tmp_path, "test", cpu)
    monkeypatch.setattr(architecture, "scorer", lambda *_: scorers[0])
    assert architecture.score(tmp_path, "test", cpu) == expected


def test_rescoring_exports_the_same_weights_with_other_settings(own_corpora, tiny_bert, tmp_path):
    def rescore(start, name, *overrides):
        settings = *tiny_paper(start), "export.weight_bits=4", *overrides
        return train(own_corpora, tmp_path / name, "paper", *settings, rescore=True)

    first = rescore(tiny_bert, "first")
    second = rescore(first, "second", "export.decoding=marginal")
    before, after = (read_model(folder).config for folder in (first, second))
    assert before["weights_crc32"] == after["weights_crc32"]
    assert (before["bert"]["decoding"], after["bert"]["decoding"]) == ("argmax", "marginal")
    assert "Test F1" in (second / "README.md").read_text("utf-8")
    with pytest.raises(cijie.CijieError, match="would overwrite"):
        train(own_corpora, tiny_bert, "paper", *tiny_paper(first), rescore=True)
    with pytest.raises(cijie.CijieError, match="--rescore needs"):
        train(own_corpora, tmp_path / "third", "window", rescore=True)


def test_rescoring_keeps_the_models_own_helper(own_corpora, tiny_helped_bert, tmp_path):
    settings = *tiny_paper(tiny_helped_bert), "export.weight_bits=4"
    again = train(own_corpora, tmp_path / "again", "paper", *settings, rescore=True)
    before, after = (read_model(folder).config for folder in (tiny_helped_bert, again))
    assert before["weights_crc32"] == after["weights_crc32"]
    assert "This run trained nothing" in (again / "README.md").read_text("utf-8")


def test_an_epoch_draws_each_corpus_by_its_own_quota(own_corpora, tiny_encoder):
    quotas = "bert.units_per_criterion=300", "bert.units_of.fine=900"
    once = "optimizer.epochs=1", "optimizer.min_steps=1"
    starts, ends, criteria = np.concatenate(
        make_task(own_corpora, tiny_encoder, *quotas, *once).batches
    ).T
    assert np.bincount(criteria, ends - starts) == pytest.approx([300, 900], abs=24)


def test_a_quota_for_no_corpus_is_pointed_out(own_corpora, tmp_path, capsys):
    train(own_corpora, tmp_path / "out", "paper", "bert.units_of.fnie=900", dry_run=True)
    assert "bert.units_of: no corpus is named fnie." in capsys.readouterr().out


def test_long_lines_are_split_at_punctuation_and_never_dropped():
    stream = make_stream([["我们", "散步", "，"] * 7, ["小猫"] * 9])
    spans = sorted(bert_examples.whole_lines(stream, 12).tolist())
    pieces = ["".join(map(chr, stream.symbols[start:end])) for start, end in spans]
    assert pieces == ["我们散步，" * 2] * 3 + ["我们散步，", "小猫" * 6, "小猫" * 3]


def test_marks_that_the_vocabulary_lacks_get_stand_ins(tiny_bert):
    ids = dict(read_model(tiny_bert).tensors["bert.vocabulary"].numpy().tolist())
    assert ids[ord("“")] == ids[ord("「")] != ids[ord(CHARACTERS[0])]


@pytest.mark.parametrize("loss", ["mse", "cosine", "arccse", "none"])
def test_each_sentence_loss_reaches_the_total(own_corpora, tiny_encoder, loss):
    def total(name):
        torch.manual_seed(0)
        task = make_task(own_corpora, tiny_encoder, f"objective.sentence_loss={name}")
        return task.model.train()(*task.batch(task.batches[0], None)).item()

    assert 0 < total(loss) != total("contrastive")


@pytest.mark.parametrize("fault", ["renamed", "cut off", "no vocabulary", "other size"])
def test_a_broken_encoder_is_refused(own_corpora, tiny_encoder, tmp_path, fault):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    weights, config = folder / "model.safetensors", folder / "config.json"
    if fault == "renamed":
        save_file(
            {f"module.{k}": v for k, v in load_file(tiny_encoder / weights.name).items()}, weights
        )
    elif fault == "cut off":
        weights.write_bytes(weights.read_bytes()[:-9])
    elif fault == "other size":
        config.write_text(config.read_text().replace("128", "256"))
    else:
        for path in set(folder.iterdir()) - {weights, config}:
            path.unlink()
    with pytest.raises(cijie.CijieError, match="the encoder"):
        make_task(own_corpora, folder)


def test_a_short_run_on_rounded_weights_is_stored_as_trained(own_corpora, tiny_encoder, tmp_path):
    settings = [*tiny_paper(tiny_encoder), "export.weight_bits=4", "optimizer.max_steps=3"]
    start = train(own_corpora, tmp_path / "start", "paper", *settings)
    assert " of 3, the best" in (start / "README.md").read_text("utf-8")
    name = "encoder.encoder.layer.0.output.dense"
    before = read_bert_weights(read_model(start)).matrices[f"{name}.weight"]
    task = make_task(own_corpora, start, "export.weight_bits=4")
    layer = task.model.get_submodule(name)
    assert np.array_equal(layer.weight.detach(), before.rows())

    # Adam's first step moves each weight by the rate: here, about a tenth of a code.
    optimizer = torch.optim.Adam(task.model.parameters(), float(np.abs(before.scales).mean()) / 10)
    task.model(*task.batch(task.batches[0], None)).backward()
    optimizer.step()
    exported = task.export(hide_dev_words=False)
    write_model(tmp_path, read_model(start).config | exported.settings, exported.arrays)
    after = read_bert_weights(read_model(tmp_path)).matrices[f"{name}.weight"].rows()
    assert np.array_equal(layer.weight.detach(), after)
    assert 0.05 < (after != before.rows()).mean() < 0.15


def test_of_tokens_that_fold_alike_the_first_is_used(tiny_encoder, tmp_path):
    folder = shutil.copytree(
        tiny_encoder, tmp_path / "encoder", ignore=lambda *_: ["tokenizer.json"]
    )
    tokens = (folder / "vocab.txt").read_text("utf-8").split("\n")
    (folder / "vocab.txt").write_text("\n".join([*tokens[:-4], *"﹁﹂｢｣"]), "utf-8")
    settings = load_recipe("paper", tiny_paper(folder)).bert
    for _ in range(5):
        ids = dict(load_encoder(settings, fold_script=True)[1].tolist())
        assert [ids[ord(mark)] - ids[ord("0")] for mark in "“”｢｣"] == [1, 2, 1, 2]
