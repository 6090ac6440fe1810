"""Runs each recipe of docs/retrieval.md as it is printed. The extra `test-retrieval` installs the
frameworks, and PostgreSQL's `initdb` must be on the PATH or where Debian puts it."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import samples

import cijie

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "retrieval.md").read_text("utf-8")
DOCUMENTS = [
    *samples.DOCUMENTS,
    "猫 'a' & \"b\" <i>3.14</i>",
]
BEST = {"在北京大学": 0, "数据 资料库": 2, "c++": 2, "user": 3, "n95": 3, "天氣怎麼樣": 4}
BEST |= {"猫": 5, "3.14": 5, "天气 AND NOT (不错:* | !'\"^": 4}


def code(heading):
    return re.search(rf"(?ms)^#+ {heading}\n.*?^```python\n(.*?)^```", PAGE)[1]


@pytest.fixture
def postgres(monkeypatch):
    """A server of the test's own, which listens only on a socket in its own folder."""
    pytest.importorskip("psycopg")
    places = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if os.name != "posix" or not (initdb := shutil.which("initdb", path=os.pathsep.join(places))):
        pytest.skip("needs PostgreSQL")
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, stdout=subprocess.DEVNULL, check=True)

        run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "-l", "log", "-o", f"-h '' -k {folder} -F", "start")
        try:
            for name, value in {
                "PGHOST": folder,
                "PGUSER": "test",
                "PGDATABASE": "postgres",
            }.items():
                monkeypatch.setenv(name, value)
            yield
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture
def run(capsys):
    def run_recipe(heading, texts=None):
        """Return the recipe's names. Over its own texts, it must print what the page says."""
        names, recipe = {}, code(heading)
        exec(code("Retrieval"), names)
        names["texts"] = texts or names["texts"]
        exec(recipe, names)
        printed = capsys.readouterr().out.splitlines()
        assert texts or printed == re.findall(r"print\(.*\)\s+# (.*)", recipe)
        return names

    return run_recipe


def assert_finds(search):
    assert {text: search(text)[0] for text in BEST} == {t: DOCUMENTS[n] for t, n in BEST.items()}


def assert_finds_only_matches(search):
    assert_finds(search)
    assert search("鲸") == search("？") == search("") == []


@pytest.mark.parametrize("heading", ["bm25s", "tantivy"])
def test_a_library(run, heading):
    run(heading)
    assert_finds_only_matches(run(heading, DOCUMENTS)["search"])


def test_tantivy_drops_repeats_and_keeps_boosts(run):
    index = run("tantivy")["index"]

    def score(query):
        return index.searcher().search(index.parse_query(query, ["terms"])).hits[0][0]

    assert score("软 软") == score("软") == pytest.approx(score("软^2") / 2)


@pytest.mark.filterwarnings("ignore:`langchain-community` is being sunset")
def test_langchain(run):
    pytest.importorskip("rank_bm25")
    pytest.importorskip("langchain_community")
    from langchain_core.runnables import RunnableLambda

    run("LangChain")
    retriever = run("LangChain", DOCUMENTS)["retriever"]
    assert_finds(lambda text: [document.page_content for document in retriever.invoke(text)])
    assert_finds_only_matches(RunnableLambda(run("bm25s", DOCUMENTS)["search"]).invoke)


def test_llama_index(run):
    pytest.importorskip("llama_index.core")
    run("LlamaIndex")
    retriever = run("LlamaIndex", DOCUMENTS)["retriever"]
    assert_finds_only_matches(lambda text: [hit.text for hit in retriever.retrieve(text)])


@pytest.mark.usefixtures("postgres")
def test_postgresql(run):
    with run("PostgreSQL")["db"] as db:
        db.execute("DROP TABLE notes")
    names = run("PostgreSQL", DOCUMENTS)
    with names["db"] as db:
        assert_finds_only_matches(names["search"])
        # Its parser must leave each term whole.
        for body, terms in db.execute("SELECT body, tsvector_to_array(terms) FROM notes"):
            assert set(terms) == set(cijie.terms(body))
