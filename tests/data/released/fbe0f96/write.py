"""Writes this folder's files. Run it from an empty folder, with release fbe0f96 and its tests/ on
PYTHONPATH. The files stand for what users stored then, so a later release never rewrites them."""

import json
import pickle
import shutil
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import apsw
import spacy
from samples import SENTENCE, sentences, train, write_corpora, write_sentences
from whoosh import fields, index

import cijie
import cijie.jieba
from cijie.integrations import sqlite
from cijie.integrations.spacy import Tokenizer
from cijie.jieba.analyse import ChineseAnalyzer
from cijie.training import loop

OPTIMIZER = "[optimizer]\nrate = 0.02\nbatch_size = 16\nmin_steps = 120\nevaluations = 2\n"
RECIPES = {
    "window": """\
version = 1
architecture = "window"
[data]
fold_script = false
[lists]
field = ["listed.txt"]
[window]
width = 16
n_layers = 1
n_bigrams = 200
n_taps = 4
layers_per_criterion = true
word_dropout = 0.0
"""
    + OPTIMIZER,
    "tagger": """\
version = 1
architecture = "tagger"
checkpoint_seconds = 0
[data]
fold_script = false
[tagger]
width = 16
n_layers = 1
n_characters = 3000
word_dropout = 0.1
counterpart_weight = 0.3
"""
    + OPTIMIZER,
    "keywords": """\
version = 1
architecture = "keywords"
[data]
raw_text = ["raw.txt"]
fold_script = false
[lists]
general = ["listed.txt"]
[keywords]
segmenter = "window"
tagger = "tagger"
documents = "labelled.jsonl"
""",
}
LISTED = "操场 9 n\n书店 4 n\n北京 7 ns\n散步 3 v\n朋友 5 n\n人民公园 2 ns\n"
TAGS = dict.fromkeys(["去", "路过", "看书", "散步", "找", "学习", "买"], "v")
TAGS |= {"在": "p", "我们": "r", "3": "m", "个": "q", "北京": "ns", **dict.fromkeys("。！，", "w")}
TEXTS = [SENTENCE, "李小红路过中心医院找朋友！", "老师在操场买3个苹果，邻居去书店散步。"]
ROWS = [
    "他们在北京大学学习中文。",
    "這個軟件很好用",
    "我的iPhone手机连不上Wi-Fi，getUserName返回了N95",
    "上海。洋房的销量增⻓了3.5%，各部⻔用C++和Post\u200bgreSQL",
    "冬天流行围炉煮茶，帳號是josé@example.com",
]


def write_data(folder):
    """What the three recipes read."""
    write_corpora(folder / "corpora")
    for seed, split in enumerate(("train", "dev")):
        rows = [[f"{w}/{TAGS.get(w, 'n')}" for w in row] for row in sentences("fine", 100, seed)]
        write_sentences(folder / "tagged" / f"{split}.txt", rows)
    rows = sentences("coarse", 60)
    records = [json.dumps({"text": "".join(row), "keywords": [row[2]]}) for row in rows]
    (folder / "corpora" / "labelled.jsonl").write_bytes("\n".join(records).encode())
    (folder / "corpora" / "raw.txt").write_bytes("\n".join(map("".join, rows)).encode())
    (folder / "corpora" / "listed.txt").write_bytes(LISTED.encode())


def stop_at_first_checkpoint(*arguments, save=loop.save_checkpoint):
    save(*arguments)
    raise KeyboardInterrupt


def write_indexes(out):
    db = apsw.Connection(str(out / "notes.sqlite"))
    db.execute("PRAGMA page_size=512")
    sqlite.register(db)
    for table, tokenizer in {"notes": "cijie", "scripts": "cijie keep_script"}.items():
        db.execute(f"CREATE VIRTUAL TABLE {table} USING fts5(body, tokenize='{tokenizer}')")
        db.executemany(f"INSERT INTO {table} VALUES (?)", [[row] for row in ROWS])
    db.close()

    cijie.jieba.add_word("围炉煮茶")
    Path("whoosh").mkdir()
    body = fields.TEXT(stored=True, analyzer=ChineseAnalyzer())
    with index.create_in("whoosh", fields.Schema(body=body)).writer() as writer:
        for row in ROWS:
            writer.add_document(body=row)
    shutil.copytree("whoosh", out / "whoosh", ignore=shutil.ignore_patterns("*LOCK"))


def main():
    out = Path(__file__).parent
    write_data(Path())
    for name, recipe in RECIPES.items():
        (out / f"{name}.toml").write_text(recipe, "utf-8")
        train(Path("tagged" if name == "tagger" else "corpora"), Path(name), f"{out / name}.toml")
        shutil.copytree(name, out / name, ignore=shutil.ignore_patterns("training", "README.md"))
    with (
        patch.object(loop, "save_checkpoint", stop_at_first_checkpoint),
        suppress(KeyboardInterrupt),
    ):
        train(Path("tagged"), Path("stopped"), str(out / "tagger.toml"))
    shutil.make_archive(out / "stopped-tagger", "xztar", "stopped")

    own = {"words": {"围炉煮茶": "nz", ("中", "将"): None}, "soft_words": ["好天气"]}
    segmenter = cijie.Segmenter("window", "fine", tagger="tagger")
    extractor = cijie.KeywordExtractor(segmenter, model="keywords")
    tokens = segmenter.tokenize_batch(TEXTS, confidence=True)
    expected = {
        "rows": ROWS,
        "window": [[[t.text, round(t.confidence, 6)] for t in each] for each in tokens],
        "tagger": [[[t.text, t.tag] for t in segmenter.tag(text)] for text in TEXTS],
        "keywords": {text: extractor.extract(text, 3) for text in TEXTS},
    }
    (out / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", "utf-8")

    bundled = cijie.Segmenter("open", "ud", tagger="open", patterns=["#.+#"], **own)
    bundled.add_words(["找朋友"], firm=True)
    objects = [
        bundled.variant(words=["在河"]),
        cijie.KeywordExtractor(bundled, stop_words=["图像"], idf={"苹果": 0.1, "香蕉": 12}),
        cijie.TaggedToken("词", 3, 4, "n"),
        cijie.Term("词", 3, 4, 2),
        cijie.Keyword("词", 0.5),
    ]
    (out / "objects.pickle").write_bytes(pickle.dumps(objects))
    settings = {"model": "window", "criterion": "fine", "tagger": "tagger", **own}
    tokenizer = Tokenizer(spacy.blank("xx").vocab, tags=True, **settings)
    (out / "spacy-tokenizer").write_bytes(tokenizer.to_bytes())
    write_indexes(out)


if __name__ == "__main__":
    main()
