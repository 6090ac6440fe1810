"""A user's own tagger and keyword model."""

import json

import pytest
from samples import sentences, train, write_sentences

import cijie

TAGS = {"在": "link", "去": "link", "路过": "link", "。": "end", "！": "end", "，": "end"}


def test_a_tagger_learns_a_corpuss_own_tags(tmp_path):
    for seed, split in enumerate(("train", "dev")):
        rows = sentences("coarse", 100, seed)
        tagged = [[f"{word}/{TAGS.get(word, 'thing')}" for word in row] for row in rows]
        write_sentences(tmp_path / "mine" / f"{split}.txt", tagged)
    quick = "data.fold_script=false", "optimizer.min_steps=150", "optimizer.evaluations=1"
    out = train(tmp_path / "mine", tmp_path / "out", "tagger", *quick)
    segmenter = cijie.Segmenter(tagger=out)
    assert segmenter.tagsets == ("mine",)
    assert [token.tag for token in segmenter.tag("老师去厨房！")] == [
        "thing",
        "link",
        "thing",
        "end",
    ]
    assert "100.00" in (out / "README.md").read_text("utf-8")


def test_a_keyword_model_learns_what_its_labels_favour(tmp_path):
    things = ["厨房", "医院", "公园", "苹果", "小猫", "邻居", "朋友", "老师"]
    pairs = [(first, last) for first in things for last in things if first != last]
    # Against the rule of thumb, the later word is the keyword.
    records = [{"text": f"{first}，{last}。", "keywords": [last]} for first, last in pairs]
    (tmp_path / "labelled.jsonl").write_text("\n".join(map(json.dumps, records)))
    (tmp_path / "raw.txt").write_text("\n".join(record["text"] for record in records), "utf-8")
    recipe = tmp_path / "own.toml"
    recipe.write_text(
        'architecture = "keywords"\n[data]\nraw_text = ["raw.txt"]\nfold_script = false'
    )

    def best(name, *overrides):
        out = train(tmp_path, tmp_path / name, str(recipe), *overrides)
        return cijie.KeywordExtractor(model=out).extract("铅笔，尺子。", 1)[0].text

    assert best("unlabelled") == "铅笔"
    assert best("labelled", "keywords.documents=labelled.jsonl") == "尺子"


@pytest.mark.parametrize(
    ("architecture", "needed"),
    [
        ("window", 'lists.field=["absent"]'),
        ("tagger", "tagger.word_list=absent"),
        ("keywords", "keywords.documents=absent"),
    ],
)
def test_a_dry_run_treats_missing_files_alike(tmp_path, capsys, architecture, needed):
    write_sentences(tmp_path / "train.txt", [["老师/n", "看书/v"]] * 3)
    recipe = tmp_path / "own.toml"
    recipe.write_text(
        f'architecture = "{architecture}"\n[data]\nraw_text = ["train.txt", "gone"]\n'
        '[lists]\nfield = ["words.txt"]'
    )
    write_sentences(tmp_path / "words.txt", [["老师"]])
    train(tmp_path, None, str(recipe), dry_run=True)
    assert "data.raw_text = 'gone' was not found" in capsys.readouterr().out
    with pytest.raises(cijie.CijieError, match="absent: no such file"):
        train(tmp_path, None, str(recipe), needed, dry_run=True)


def test_an_unknown_recipe_lists_those_of_every_architecture(tmp_path):
    with pytest.raises(cijie.CijieError, match=r"keywords-open.* paper.* tagger.* window"):
        train(tmp_path, None, "taggr", dry_run=True)
