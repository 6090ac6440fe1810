"""Training the entity model: the net that is stored is the one that was trained."""

import itertools
import random
import re

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from reference.recognizer import ReferenceRecognizer
from samples import STORED_ENTITIES, TINY_ENTITIES, train, write_dishes

import cijie
from cijie.corpus.entities import EntityLine, Span
from cijie.models.store import as_stored, read_config
from cijie.models.window.lookup import id_table
from cijie.models.window.weights import ACTIVATION_SCALE, WEIGHT_SCALE
from cijie.training.command import architecture_for
from cijie.training.data import WordList
from cijie.training.entities.addresses import part_addresses
from cijie.training.entities.crf import NO_TAG, path_loss
from cijie.training.entities.lexicon import build_lexicons, choose_vocabulary
from cijie.training.entities.lookup import code_points
from cijie.training.entities.variation import NO_TYPE, Variation
from cijie.training.recipe import Entities, load_recipe
from cijie.training.sources import Sources

LINES = [
    EntityLine(
        "王小明去了上海，见到李红。", [Span(0, 3, "PER"), Span(5, 7, "LOC"), Span(10, 12, "PER")]
    ),
    EntityLine("上海很大", [Span(0, 2, "LOC")]),
]


def named(folder, text):
    return [(e.text, e.type) for e in cijie.Segmenter(entities=folder).entities(text)]


def test_own_types_go_on_from_the_bundled_model(tmp_path):
    steps = "optimizer.min_steps=60", "optimizer.epochs=1", "optimizer.evaluations=1"
    out = train(write_dishes(tmp_path / "dishes"), tmp_path / "out", "entities", *steps)
    assert cijie.Segmenter(entities=out).entity_types == ("PER", "菜")
    # Neither this person nor this script is in the corpus.
    assert named(out, "張建國想吃紅燒肉。") == [("張建國", "PER"), ("紅燒肉", "菜")]
    assert "entities/cmner/train.jsonl.gz" in read_config(out)["inputs"]
    assert read_config(out)["terms"].startswith("CC BY-SA 4.0")


def test_from_an_entity_model_needs_no_recipe(tmp_path, capsys):
    train(write_dishes(tmp_path), None, None, start=str(STORED_ENTITIES), dry_run=True)
    assert 'architecture = "entities"' in capsys.readouterr().out


def test_a_new_model_reads_lists_and_makes_names_from_them(tmp_path):
    corpus = write_dishes(tmp_path / "dishes")
    (tmp_path / "menu.txt").write_text("麻婆豆腐\n小笼包\n", "utf-8")
    lists = "entities.lists=['../menu.txt']", "entities.names={'菜'=['../menu.txt']}"
    out = train(corpus, tmp_path / "out", "entities", *TINY_ENTITIES, *lists)
    assert named(out, "李小红想吃麻婆豆腐。") == [("李小红", "PER"), ("麻婆豆腐", "菜")]
    for setting, cause in [
        ("entities.names={LOC=['../menu.txt']}", "no training line has the type LOC"),
        ("entities.names={PER=['../menu.txt#nr']}", "menu.txt#nr has no words"),
    ]:
        with pytest.raises(cijie.CijieError, match=cause):
            train(corpus, None, "entities", setting, dry_run=True)


def test_the_integers_score_as_the_floats_do(tmp_path):
    still = [name for name in Entities.model_fields if name.endswith(("_share", "dropout"))]
    overrides = ["data.bare_line_share=0", *(f"entities.{name}=0" for name in still)]
    recipe = load_recipe("entities", overrides)
    architecture = architecture_for(recipe, Sources(write_dishes(tmp_path), recipe))
    architecture.read()
    task = architecture.task(tmp_path)
    batch = task.batch(np.array([0]), np.random.default_rng(0))
    with torch.no_grad():
        floats = task.model.eval().scores(batch)[batch.tags != NO_TAG, 2:].numpy()
    config = read_config(cijie.Segmenter().info.folder.with_name("entities"))
    stored = as_stored(config | architecture.config(), task.export(hide_dev_words=False).arrays)
    integers = ReferenceRecognizer(stored).scores(architecture._lines[0].text)
    assert floats.std() > 1
    rounded = integers.reshape(floats.shape) / (ACTIVATION_SCALE * WEIGHT_SCALE)
    assert rounded == pytest.approx(floats, abs=0.5)


@pytest.mark.parametrize("tags", [[4], [5, 6, 7], [1, 3, NO_TAG, 0, 8]])
def test_the_loss_weighs_a_path_against_all_that_make_whole_spans(tags):
    scores = 5 * torch.randn(len(tags), 8, generator=torch.Generator().manual_seed(0))
    rows = [[0, *row] for row in scores.tolist()]
    totals = {
        path: sum(row[tag] for row, tag in zip(rows, path, strict=True))
        for path in itertools.product(*([0] if tag == NO_TAG else range(9) for tag in tags))
        if re.fullmatch("([048]|12*3|56*7)*", "".join(map(str, path)))
    }
    expected = np.logaddexp.reduce([*totals.values()]) - totals[tuple(max(t, 0) for t in tags)]
    assert path_loss(scores, torch.tensor(tags)).item() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "places",
    ["江西省 景德镇市 珠山区 新村街道 莲社北路9号", "北京市植物园", "闹市口大街", "门头沟区"],
)
def test_an_address_is_parted_into_its_places(places):
    text = "在" + places.replace(" ", "")
    _, spans = part_addresses(EntityLine(text, [Span(1, len(text), "LOC")]))
    assert [text[start:end] for start, end, _ in spans] == places.split()


def test_rare_signs_share_an_id_that_is_not_the_unknown_one():
    id_of = id_table(choose_vocabulary(["好。" * 20, "★"], fold_script=False))
    star, emoji, stop, unknown = id_of[code_points("★😀。坏")]
    assert star == emoji
    assert len({star, stop, unknown}) == 3


def test_a_names_own_label_is_hidden_from_it_in_training():
    id_of = id_table(choose_vocabulary([line.text for line in LINES], fold_script=False))
    taught, stored = build_lexicons([], 0, None, LINES, ["PER", "LOC"], id_of, 0)
    for name, is_named_elsewhere in [("王小明", False), ("上海", True)]:
        (slot,) = stored.find(id_of[code_points(name)]).slots
        assert stored.classes[stored.records[slot, 1], 1]
        assert bool(taught.named[1, slot]) == is_named_elsewhere


@given(st.integers(0, 1000))
def test_every_varied_span_is_a_name_of_its_type(seed):
    names = {"PER": {"王小明", "李红", "赵云"}, "LOC": {"上海"}}
    surname, given_name, plain = (WordList([word], [1], [""]) for word in ("赵", "云", "饺子"))
    patterns = {"PER": [[surname, given_name]], NO_TYPE: [[plain]]}
    settings = Entities(swap_share=0.5, short_share=0.9, plain_word_share=0.5, marked_share=0.5)
    variation = Variation(LINES, patterns, cijie.Segmenter(), settings, 0.5)
    for text, spans in variation.vary(LINES[0], random.Random(seed)):
        assert all(text[start:end] in names[kind] for start, end, kind in spans)
        assert len(spans) == sum(text.count(name) for own in names.values() for name in own)
