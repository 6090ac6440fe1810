"""What releases bc28a63 and fbe0f96 stored still opens. The write.py beside each release's files
says how they were made."""

import json
import pickle
import runpy
import shutil
import tarfile
from pathlib import Path

import pytest
from samples import train

import cijie

FILES = Path(__file__).with_name("data") / "released"
EXPECTED = json.loads((FILES / "expected.json").read_bytes())
SECOND = FILES / "fbe0f96"
EXPECTED |= {f"2 {k}": v for k, v in json.loads((SECOND / "expected.json").read_bytes()).items()}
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
    out = train(
        own_corpora / "coarse", tmp_path / "out", "adapt", "optimizer.min_steps=2", **options
    )
    assert_cuts_as_it_did(cijie.Segmenter(out, "fine"), "window", 2)


def assert_tags_as_it_did(segmenter):
    for expected in EXPECTED["2 tagger"]:
        tokens = segmenter.tag("".join(word for word, _ in expected))
        assert [[token.text, token.tag] for token in tokens] == expected


def test_version_2_model_tagger_and_keyword_folders():
    segmenter = cijie.Segmenter(SECOND / "window", "fine", tagger=SECOND / "tagger")
    assert_cuts_as_it_did(segmenter, "2 window", 3)
    assert_tags_as_it_did(segmenter)
    extractor = cijie.KeywordExtractor(segmenter, model=SECOND / "keywords")
    for text, expected in EXPECTED["2 keywords"].items():
        assert extractor.extract(text, 3) == [(t, pytest.approx(weight)) for t, weight in expected]


def test_a_pickle_with_tags_firm_words_and_an_extractor():
    segmenter, extractor, *records = pickle.loads((SECOND / "objects.pickle").read_bytes())
    assert records[:2] == [cijie.TaggedToken("词", 3, 4, "n"), cijie.Term("词", 3, 4, 2)]
    assert records[2] == cijie.Keyword("词", 0.5)
    assert (segmenter.info.name, segmenter.criterion) == ("open", "ud")
    state = segmenter.__getstate__()
    assert (state["firm"], state["soft"]) == ([[], ["找朋友"]], [[], ["好天气"]])
    tokens = segmenter.tag("围炉煮茶在河中将#好天气#")
    assert [token.text for token in tokens] == ["围炉煮茶", "在河", "中", "将", "#好天气#"]
    assert tokens[0].tag == "nz"
    assert [keyword.text for keyword in extractor.extract("图像，苹果，香蕉")] == ["香蕉", "苹果"]


def test_a_saved_spacy_tokenizer_that_tags_with_the_extra():
    import spacy

    from cijie.integrations.spacy import Tokenizer

    tokenizer = Tokenizer(spacy.blank("xx").vocab, tags=True).from_disk(SECOND / "spacy-tokenizer")
    assert_cuts_as_it_did(tokenizer.segmenter, "2 window", 3)
    assert_tags_as_it_did(tokenizer.segmenter)
    assert [(token.text, token.tag_) for token in tokenizer("围炉煮茶")] == [("围炉煮茶", "nz")]


def test_three_recipes_and_a_taggers_checkpoint_with_the_extra(tmp_path, capsys):
    runpy.run_path(str(SECOND / "write.py"))["write_data"](tmp_path)
    train(tmp_path / "corpora", None, str(SECOND / "window.toml"), dry_run=True)
    assert "listed.txt (6)" in capsys.readouterr().out
    with tarfile.open(SECOND / "stopped-tagger.tar.xz") as archive:
        checkpoint = archive.extractfile("./training/checkpoint.safetensors").read()
    tagger = tmp_path / "tagger"
    (tagger / "training").mkdir(parents=True)
    (tagger / "training" / "checkpoint.safetensors").write_bytes(checkpoint)
    train(tmp_path / "tagged", tagger, str(SECOND / "tagger.toml"), "checkpoint_seconds=600")
    assert "Resuming at step 1" in capsys.readouterr().err
    segmenter = cijie.Segmenter(SECOND / "window", "fine", tagger=tagger)
    assert segmenter.tag_words(["我们", "在", "北京", "大学", "散步"]) == ["r", "p", "ns", "n", "v"]
    folders = f"keywords.segmenter={SECOND / 'window'}", f"keywords.tagger={tagger}"
    out = train(tmp_path / "corpora", tmp_path / "out", str(SECOND / "keywords.toml"), *folders)
    assert cijie.KeywordExtractor(segmenter, model=out).extract("我们在厨房。")[0].text == "厨房"


def test_a_sqlite_index_with_the_extra(tmp_path):
    import apsw

    from cijie.integrations.sqlite import query, register

    db = apsw.Connection(str(shutil.copyfile(SECOND / "notes.sqlite", tmp_path / "notes.sqlite")))
    register(db)

    def find(table, text):
        select = f"SELECT rowid FROM {table}(?) ORDER BY rowid"
        return [row for (row,) in db.execute(select, [query(text, match="phrase")])]

    texts = ["北京大学", "软件", "iphone手机", "洋房", "围炉煮茶"]
    assert [find("notes", text) for text in texts] == [[1], [2], [3], [4], [5]]
    assert (find("scripts", "軟件"), find("scripts", "软件")) == ([2], [])
    for table in ("notes", "scripts"):
        # The check, like a deletion, tokenizes each row again.
        db.execute(f"INSERT INTO {table}({table}) VALUES ('integrity-check')")
        db.execute(f"DELETE FROM {table}")
        db.execute(f"CREATE VIRTUAL TABLE temp.{table}_terms USING fts5vocab(main, {table}, row)")
        assert db.execute(f"SELECT term FROM {table}_terms").fetchall() == []


def test_a_whoosh_index_with_the_extra(tmp_path):
    from whoosh import index, qparser

    notes = index.open_dir(shutil.copytree(SECOND / "whoosh", tmp_path / "whoosh"))
    with notes.writer() as writer:
        writer.add_document(body="北京大学的帳號")
    found = {
        "北京大学": [0, 5],
        '"在北京大学"': [0],
        "软件": [1],
        "iPhone手机": [2],
        "wifi": [2],
        "user n95": [2],
        "c++ 洋房": [3],
        "围炉煮茶": [4],
        "帳號": [4, 5],
    }
    with notes.searcher() as searcher:
        parse = qparser.QueryParser("body", notes.schema).parse
        assert {text: sorted(searcher.search(parse(text)).docs()) for text in found} == found
        assert [fields["body"] for fields in searcher.documents()][:5] == EXPECTED["2 rows"]
