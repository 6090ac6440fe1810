"""No output replaces an input that it would lose."""

import os
import shlex
from pathlib import Path

import pytest

from cijie.cli import main

FILES = {
    "text.txt": "他们在学习中文。\n",
    "text.svg": "他们在学习中文。\n",
    "words.txt": "学习 5\n",
    "rows.csv": "id,text\n1,他们学习\n",
    "rows.jsonl": '{"text": "他们学习"}\n',
    "model/config.json": "{}",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("model")
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")
    os.link("words.txt", "link.txt")
    os.link("words.txt", "link.png")


@pytest.mark.parametrize(
    "command",
    [
        "cut text.txt --dict words.txt -o words.txt",
        "cut text.txt --dict text.txt --dict words.txt -o model/../words.txt",
        "cut text.txt --soft-dict link.txt -o words.txt",
        "cut --fingerprint --dict words.txt -o words.txt",
        "cut text.txt -m model -o model/config.json",
        "cut text.txt --tagger model -o model/config.json",
        "cut text.txt --terms -o text.txt",
        "cut rows.csv -o rows.csv",
        "cut rows.jsonl -o rows.jsonl",
        "count text.txt --stop-words words.txt -o words.txt",
        "count text.txt --dict words.txt -o words.txt",
        "count text.txt text.svg --plot model/../text.svg",
        "count words.txt --plot link.png",
        "count text.txt --stop-words words.txt --plot link.png",
        "count text.txt -o new.svg --plot new.svg",
        "entities text.txt --entity-model model -o model/config.json",
        "keywords text.txt --idf words.txt -o words.txt",
        "keywords text.txt --keyword-model model -o model/config.json",
        "keywords rows.csv --field text --stop-words words.txt -o words.txt",
        "discover text.txt -m model -o model/config.json",
    ],
)
def test_an_input_that_would_be_lost_is_kept(command, capsys):
    assert main(shlex.split(command)) == 1
    assert "the output would replace" in capsys.readouterr().err
    assert {name: Path(name).read_text("utf-8") for name in FILES} == FILES


def test_a_plot_spares_standard_input(fail):
    with open("text.svg", "rb") as stream:
        assert "give --plot another name" in fail("count", "--plot", "text.svg", stdin=stream)


def test_an_output_that_keeps_the_text_may_replace_it():
    assert main(shlex.split("cut text.txt --dict words.txt -o text.txt")) == 0
    assert Path("text.txt").read_text("utf-8").replace(" ", "") == FILES["text.txt"]
    assert main(shlex.split("cut rows.csv --field text --terms -o rows.csv")) == 0
    assert "1,他们学习," in Path("rows.csv").read_text("utf-8")
