"""Tags, keywords and discovery at the command line."""

import json

import pytest
from samples import ARTICLE, SENTENCE, STORY

import cijie
from cijie.corpus import read_tagged_sentences


def test_tags_in_each_format(succeed, tmp_path):
    tokens, universal = cijie.tag(SENTENCE), cijie.tag(SENTENCE, tagset="upos")
    slashed = " ".join(f"{token.text}/{token.tag}" for token in tokens)
    assert succeed("cut", "--tags", "--jobs", 2, text=f"{SENTENCE}\n\n") == f"{slashed}\n\n"
    record = json.loads(succeed("cut", "--tagset", "UPOS", "--format", "jsonl", text=SENTENCE))
    assert record["tags"] == [token.tag for token in universal]
    succeed("cut", "--format", "conllu", "-o", "out.conllu", text=f"{SENTENCE}\n\n{SENTENCE}")
    sentences = read_tagged_sentences(tmp_path / "out.conllu")
    assert [list(words) for words, _ in sentences] == [cijie.cut(SENTENCE)] * 2
    assert [tag.partition("/")[0] for tag in sentences[0][1]] == record["tags"]


def test_keywords_of_files_lines_and_records(succeed, tmp_path):
    (tmp_path / "a.txt").write_bytes(ARTICLE.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "stop.txt").write_text("图像\n", "utf-8")
    expected = [keyword.text for keyword in cijie.keywords(ARTICLE, 3, stop_words=["图像"])]
    options = "keywords", "-n", 3, "--stop-words", "stop.txt"
    assert succeed(*options, "a.txt").split()[::2] == expected
    record = json.loads(succeed(*options, "--field", "body", text=json.dumps({"body": ARTICLE})))
    assert record == {"body": ARTICLE, "keywords": expected}
    assert succeed(*options, "--lines", text="。\n天气\n") == "\n天气\n"


def test_discovered_words_load_as_a_dictionary(succeed, tmp_path):
    succeed("discover", "-o", "words.txt", text="\n".join(STORY))
    assert cijie.read_dictionary(tmp_path / "words.txt") == list(cijie.discover(STORY))
    records = "\n".join(json.dumps({"text": line}) for line in [*STORY, None])
    assert succeed("discover", "--field", "text", text=records).startswith("岚知遥\t12\n")


@pytest.mark.parametrize(
    ("name", "encoding", "text", "added"),
    [
        ("cur.txt", "utf-8", "# 校对过\n围炉煮茶 5 nz\n中将 => 中 将", "{}\t{}"),
        ("cur.csv", "gbk", "编号,词语,词性,词频\n1,围炉煮茶,nz,5", ",{},,{}"),
        ("cur.csv", "utf-8", "\ufeff围炉煮茶,5,nz", "{},{}"),
    ],
)
def test_a_dictionary_that_is_also_the_output_grows(succeed, tmp_path, name, encoding, text, added):
    (tmp_path / name).write_bytes(text.encode(encoding))
    found = cijie.discover(STORY)
    expected = "\n".join([text, *(added.format(*pair) for pair in found.items()), ""])
    options = "--dict", name, "--dict-encoding", encoding, "-o", tmp_path / name
    succeed("discover", *options, text="\n".join(STORY))
    assert found
    assert (tmp_path / name).read_bytes().decode(encoding) == expected


def test_discovery_spoils_neither_its_text_nor_a_dictionary(fail, tmp_path):
    files = {"story.txt": "\n".join(STORY), "cur.txt": "围炉煮茶/nz"}
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert "replace this text" in fail("discover", "story.txt", "-o", "story.txt")
    assert "another file" in fail(
        "discover", "story.txt", "--soft-dict", "cur.txt", "-o", "cur.txt"
    )
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == files


def test_refusals(fail, tmp_path):
    assert "choose from pku, upos" in fail("cut", "--tagset", "penn")
    assert "--into needs --field" in fail("keywords", "--into", "found")
    assert "no record has" in fail("discover", "--field", "body", "-o", "out", text='{"a": "b"}')
    assert not list(tmp_path.iterdir())
