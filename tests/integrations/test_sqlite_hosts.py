"""The extension in real programs, with the manual's examples, and the upgrade of a stored table."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import apsw
import pytest

import cijie
from cijie.integrations.sqlite import loadable_path, query, register, upgrade

ROOT = Path(__file__).resolve().parents[2]
SHOWN = "這個<mark>軟件</mark>很好用&lt;3"
NODE = ROOT / "build/node"
"""Where .ci/run installs better-sqlite3, and a Node that is new enough for it."""


def example(language):
    manual = (ROOT / "docs/sqlite.md").read_text("utf-8")
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", manual, re.M | re.S))


def run(command, program, folder, **environment):
    suffix = {"darwin": "dylib", "win32": "dll"}.get(sys.platform, "so")
    shutil.copy(loadable_path(), folder / f"cijie-sqlite.{suffix}")
    return subprocess.check_output(
        command, input=program, cwd=folder, env=os.environ | environment, encoding="utf-8"
    ).splitlines()


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="needs the sqlite3 shell")
def test_the_shell(tmp_path):
    more = """
        CREATE VIRTUAL TABLE more USING fts5(body, tokenize='cijie2 pinyin');
        INSERT INTO more VALUES ('猫和熊猫，重庆，well-known，上海。洋房');
        SELECT cijie_highlight(more, 0, '[', ']')
            FROM more(cijie_query('猫 熊猫 cq well kno', 'prefix', 'pinyin')) ORDER BY rank;
        SELECT count(*) FROM more(cijie_query('海洋', 'all'));
        INSERT INTO more(more) VALUES ('integrity-check');
        CREATE VIRTUAL TABLE lean USING fts5(body, tokenize='cijie2', detail=none);
        INSERT INTO lean VALUES ('known');
        SELECT cijie_snippet(lean, 0) FROM lean(cijie_query('well-known')) ORDER BY rank;"""
    marked = "[猫]和[熊猫]，[重庆]，[well]-[known]，上海。洋房"
    output = run(["sqlite3", "-bail"], example("sql") + more, tmp_path)
    assert output == [SHOWN, marked, "0", "<mark>known</mark>"]


@pytest.mark.skipif(not (NODE / "node_modules").is_dir(), reason="needs better-sqlite3")
def test_better_sqlite3(tmp_path):
    node = shutil.which("node", path=NODE / "bin") or "node"
    assert run([node], example("js"), tmp_path, NODE_PATH=str(NODE / "node_modules")) == [SHOWN]


def test_the_standard_sqlite3_of_the_systems_python(tmp_path):
    python = shutil.which("python{}.{}".format(*sys.version_info), path="/usr/bin")
    check = [python, "-c", "import sqlite3; sqlite3.Connection.load_extension"]
    if not python or subprocess.run(check, capture_output=True).returncode:
        pytest.skip("needs a system Python of this version that loads extensions")
    program = example("python").replace("apsw", "sqlite3")
    program += """
from cijie.integrations.sqlite import upgrade
db.execute("CREATE VIRTUAL TABLE old USING fts5(body, tokenize='cijie')")
db.execute("INSERT INTO old VALUES ('帳號')")
db.commit()
upgrade(db, "old")
print(db.in_transaction, db.execute("SELECT * FROM old('账号')").fetchall())  # False [('帳號',)]
"""
    folders = [str(Path(cijie.__file__).parents[1]), *(p for p in sys.path if "-packages" in p)]
    output = run([python, "-Xutf8"], program, tmp_path, PYTHONPATH=os.pathsep.join(folders))
    assert output == re.findall(r"print\(.*\)\s+# (.*)", program)


def test_a_python_that_loads_no_extensions_names_the_extra():
    class Built(sqlite3.Connection):
        def __getattribute__(self, name):
            return super().__getattribute__(name.replace("load_extension", "absent"))

    with pytest.raises(ImportError, match=r"without extension loading.*'sqlite' extra.*install"):
        register(Built(":memory:"))


@pytest.mark.parametrize("is_allowed", [False, True])
def test_loading_stays_as_it_was(is_allowed):
    db = apsw.Connection(":memory:")
    db.enable_load_extension(is_allowed)
    register(db)
    assert db.config(apsw.SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, -1) == is_allowed


@pytest.mark.skipif(not Path("/usr/include/sqlite3ext.h").exists(), reason="needs SQLite's headers")
def test_our_declarations_are_sqlites():
    header = (ROOT / "bindings/sqlite/sqlite_api.h").read_text("utf-8")
    theirs = {"Sqlite": "sqlite3_api_routines", "RowApi": "Fts5ExtensionApi"}
    theirs |= {"TokenizerMethods": "fts5_tokenizer", "Fts": "fts5_api"}
    equal = [
        (f"offsetof({ours}, {field})", f"offsetof({theirs[ours]}, {field})")
        for name, body, alias in re.findall(r"struct (\w*) ?\{(.*?)\n\} ?(\w*);", header, re.S)
        if (ours := name or alias) in theirs
        # Debian 12's headers are older than xQueryToken, which the tests in APSW call.
        for field in set(re.findall(r"\(\*(\w+)\)\(", body)) - {"xQueryToken"}
    ]
    prefixes = {"SQL": "SQLITE", "FTS": "FTS5"}
    for prefix, name in re.findall(r"\b(SQL|FTS)(_\w+) =", header):
        equal.append((prefix + name, prefixes[prefix] + name))
    assert len(equal) > 40
    program = '#include <stddef.h>\n#include <sqlite3ext.h>\n#include "sqlite_api.h"\n'
    program += "".join(f'_Static_assert({a} == {b}, "{b}");\n' for a, b in equal)
    command = ["cc", "-DSQLITE_CORE", "-fsyntax-only", f"-I{ROOT}/bindings/sqlite", "-xc", "-"]
    subprocess.run(command, input=program, text=True, check=True)


def connect(path):
    db = apsw.Connection(str(path))
    register(db)
    return db


def find(db, table, text):
    return [
        row for (row,) in db.execute(f"SELECT rowid FROM {table}(?)", [query(text, match="all")])
    ]


def test_the_upgrade_of_a_released_table_loses_nothing(tmp_path):
    path = shutil.copyfile(ROOT / "tests/data/released/fbe0f96/notes.sqlite", tmp_path / "notes.db")
    db, other = connect(path), connect(path)
    db.execute("""
        INSERT INTO notes(rowid, body) VALUES (70, '帳號');
        INSERT INTO notes(notes, rank) VALUES ('rank', 'bm25(2.0)');
        CREATE VIEW seen AS SELECT rowid, body FROM notes""")
    kept = "SELECT * FROM seen; SELECT rowid, * FROM scripts; SELECT * FROM notes_config"
    before = db.execute(kept).fetchall()
    assert (find(other, "notes", "海洋"), find(other, "notes", "账号")) == ([4], [])
    for table in ("notes", "Scripts", "notes"):
        upgrade(db, table)
    assert db.execute(kept).fetchall() == before
    for each in (db, other, connect(path)):
        assert (find(each, "notes", "海洋"), find(each, "notes", "账号")) == ([], [5, 70])
        assert (find(each, "scripts", "軟件"), find(each, "scripts", "软件")) == ([2], [])
        assert each.execute("PRAGMA integrity_check; PRAGMA writable_schema").get == ["ok", 0]
    other.execute("DELETE FROM notes; INSERT INTO notes(notes) VALUES ('integrity-check')")


def test_an_upgrade_that_fails_changes_nothing():
    db = connect(":memory:")
    db.execute("""
        CREATE TABLE source(cijie); INSERT INTO source VALUES ('帳號'), (x'ff');
        CREATE VIRTUAL TABLE "my notes" USING fts5(cijie, TOKENIZE = "cijie", content=source);
        INSERT INTO "my notes"(rowid, cijie) VALUES (1, '帳號');
        CREATE VIRTUAL TABLE bare USING fts5(body, content='', tokenize='cijie')""")
    for table, message in {"bare": "keeps no text", "source": "no FTS5", "x": "no FTS5"}.items():
        with pytest.raises(cijie.CijieError, match=message):
            upgrade(db, table)
    with pytest.raises(apsw.MismatchError):
        upgrade(db, "my notes")
    assert (find(db, '"my notes"', "帳號"), find(db, '"my notes"', "账号")) == ([1], [])
    db.execute("DELETE FROM source WHERE rowid = 2")
    upgrade(db, "my notes")
    assert find(db, '"my notes"', "账号") == [1]
