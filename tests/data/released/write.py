"""Writes this folder's files. Run it from an empty folder, with release bc28a63 and its tests/ on
PYTHONPATH. The files stand for what users stored then, so a later release never rewrites them."""

import json
import pickle
import shutil
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import spacy
import torch
from samples import CHARACTERS, SENTENCE, train, write_corpora
from transformers import BertConfig, BertModel, BertTokenizer

import cijie
from cijie.integrations.spacy import Tokenizer
from cijie.training import loop

RECIPE = """\
version = 1
architecture = "window"
checkpoint_seconds = 0
[window]
width = 16
n_layers = 1
n_bigrams = 200
[optimizer]
rate = 0.02
batch_size = 16
min_steps = 120
evaluations = 2
"""
DICTIONARY = (
    "\ufeff# 自己的词\r\n围炉煮茶 5 n\r\nvector search 3 eng\r\n旧词 0\r\n中将 => 中 将\r\n"
)
TEXTS = [SENTENCE, "李小红路过中心医院找朋友！", "老师在河边买3个苹果，中将围炉煮茶#好天气#"]


def tiny_encoder():
    folder = Path("encoder")
    folder.mkdir()
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "0", *CHARACTERS]
    (folder / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "max_position_embeddings": 32}
    config = BertConfig(vocab_size=len(tokens), num_hidden_layers=1, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


def stop_at_first_checkpoint(*arguments, save=loop.save_checkpoint):
    save(*arguments)
    raise KeyboardInterrupt


def results(segmenter):
    tokens = segmenter.tokenize_batch(TEXTS, confidence=True)
    return [[[t.text, round(t.confidence, 6)] for t in each] for each in tokens]


def main():
    out, corpora = Path(__file__).parent, write_corpora(Path("corpora"))
    Path("recipe.toml").write_text(RECIPE, "utf-8")
    Path("words.txt").write_bytes(DICTIONARY.encode())
    train(corpora, Path("window"), "recipe.toml")
    with (
        patch.object(loop, "save_checkpoint", stop_at_first_checkpoint),
        suppress(KeyboardInterrupt),
    ):
        train(corpora, Path("stopped"), "recipe.toml")
    bert = ["bert.n_layers=1", "bert.max_units=24", "optimizer.epochs=8", "optimizer.rate=4e-3"]
    train(corpora, Path("bert"), "paper", f"bert.encoder={tiny_encoder()}", *bert)

    words = cijie.read_dictionary("words.txt")
    own = {"words": words, "soft_words": ["好天气", "找朋友"], "patterns": ["#.+#"]}
    bundled = cijie.Segmenter("fast", "pku", **own).variant(words=["在河"])
    tokenizer = Tokenizer(spacy.blank("xx").vocab, model="window", criterion="fine", **own)
    expected = {
        "words": words,
        "window": results(cijie.Segmenter("window", "fine")),
        "bert": results(cijie.Segmenter("bert", "fine")),
        "spacy": results(tokenizer.segmenter),
    }
    (out / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", "utf-8")
    (out / "objects.pickle").write_bytes(pickle.dumps([bundled, cijie.Token("词", 3, 4, 0.5)]))
    (out / "spacy-tokenizer").write_bytes(tokenizer.to_bytes())
    for name in ("window", "bert"):
        shutil.copytree(name, out / name, ignore=shutil.ignore_patterns("training", "README.md"))
    shutil.make_archive(out / "stopped", "xztar", "stopped")
    for name in ("recipe.toml", "words.txt"):
        shutil.copy(name, out)


if __name__ == "__main__":
    main()
