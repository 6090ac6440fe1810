"""Search with SQLite's FTS5. The work is done by the loadable extension of bindings/sqlite/."""

import ctypes
import functools
import re
from importlib.util import find_spec
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Literal

from cijie import CijieError, Segmenter, _segmenter
from cijie.extras import MissingExtraError, install_advice

if TYPE_CHECKING:
    import sqlite3

    import apsw

    Connection = sqlite3.Connection | apsw.Connection

__all__ = ["loadable_path", "query", "register", "upgrade"]

MAX_QUERY_CHARACTERS = 1000
_MATCHES = ("any", "all", "phrase")


def loadable_path() -> str:
    """The extension's file, which any SQLite can load. It needs no other file, and no Python."""
    spec = find_spec("cijie.native._sqlite")
    if spec is None or spec.origin is None:
        raise CijieError(f"cijie's SQLite extension is not built: {install_advice('')}")
    return spec.origin


def register(connection: "Connection") -> None:
    """Give a connection of `sqlite3` or APSW the tokenizer `cijie2` and the SQL functions."""
    if not hasattr(connection, "total_changes"):
        raise TypeError(f"expected a sqlite3 or apsw Connection, not {type(connection).__name__}")
    if not hasattr(connection, "load_extension"):
        raise MissingExtraError(
            "this Python's sqlite3 was built without extension loading, so connect with "
            f"apsw.Connection from the 'sqlite' extra; {install_advice('sqlite')}"
        )
    path = loadable_path()
    # Loading stays on or off as it was, and only a trial tells which that is.
    try:
        connection.load_extension(path)
    except Exception as error:
        if "not authorized" not in str(error):
            raise
        connection.enable_load_extension(True)
        try:
            connection.load_extension(path)
        finally:
            connection.enable_load_extension(False)


def query(
    text: str,
    segmenter: Segmenter | None = None,
    *,
    match: Literal["any", "all", "phrase"] = "any",
    prefix: bool = False,
    pinyin: bool = False,
) -> str:
    """What to bind to MATCH in order to search for `text`. Nothing in it becomes FTS5 syntax.

    Args:
        match: "any" finds the rows with any of its terms, which suits `ORDER BY rank`. "all" finds
            those with all of its words, and "phrase" those with the text itself.
        prefix: The last Latin word or number may be unfinished.
        pinyin: Letters may be pinyin or its initials, if the table has `tokenize='cijie2 pinyin'`.
    """
    if match not in _MATCHES:
        raise CijieError(f"unknown match {match!r}: choose from {', '.join(_MATCHES)}")
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    if not isinstance(segmenter, Segmenter | None):
        raise TypeError(
            f"expected a Segmenter, not {type(segmenter).__name__}: match= is a keyword"
        )
    if len(text) > MAX_QUERY_CHARACTERS:
        raise CijieError(f"a query holds at most {MAX_QUERY_CHARACTERS:,} characters")
    characters = [character.encode(errors="replace") for character in text]
    offsets = [0, *accumulate(map(len, characters))]
    edges: list[int] = []
    if match != "phrase":
        segmenter = segmenter or _segmenter(None, None)
        for found in segmenter.locate_terms(text) if match == "any" else segmenter.tokenize(text):
            edges += offsets[found.start], offsets[found.end]
    write = functools.partial(
        _library().cijie_write_query,
        b"".join(characters),
        ctypes.c_size_t(offsets[-1]),
        (ctypes.c_int * 3)(_MATCHES.index(match), bool(prefix), bool(pinyin)),
        (ctypes.c_uint32 * len(edges))(*edges),
        ctypes.c_size_t(len(edges) // 2),
    )
    # The first call measures the query, and the second writes it.
    size = ctypes.c_size_t(0)
    failed = write(None, ctypes.byref(size))
    out = ctypes.create_string_buffer(size.value)
    if failed or write(out, ctypes.byref(size)):
        raise MemoryError
    return out.raw.decode()


def upgrade(connection: "Connection", table: str) -> None:
    """Move a table from the tokenizer `cijie` to `cijie2`, and index its rows again.

    Only the tokenizer's name and the index change, in a transaction of their own.
    """
    register(connection)
    run: Any = connection.execute
    where = "WHERE type = 'table' AND name = ? COLLATE NOCASE"
    old = next(iter(run(f"SELECT sql FROM sqlite_master {where}", [table]).fetchall()), [""])[0]
    new, n_found = re.subn(r"(?i)(\btokenize\s*=[^,=]*?\bcijie)2?\b", r"\g<1>2", old)
    if not n_found:
        raise CijieError(f"there is no FTS5 table {table!r} with the tokenizer cijie")
    if new == old:
        return
    if re.search(r"""(?i)\bcontent\s*=\s*(''|"")""", old):
        raise CijieError(f"{table!r} keeps no text: make a new table and insert the rows again")
    name = '"' + table.replace('"', '""') + '"'
    run("BEGIN IMMEDIATE")
    try:
        # SQLite has no ALTER for this. Its manual gives these steps for a change of wording alone.
        version = run("PRAGMA schema_version").fetchall()[0][0]
        run("PRAGMA writable_schema = ON")
        run(f"UPDATE sqlite_master SET sql = ? {where}", [new, table])
        run(f"PRAGMA schema_version = {version + 1}")
        run("PRAGMA writable_schema = RESET")
        run(f"INSERT INTO {name}({name}) VALUES ('rebuild')")
        run("COMMIT")
    except BaseException:
        if connection.in_transaction:
            run("ROLLBACK")
        run("PRAGMA writable_schema = RESET")
        raise


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(loadable_path())
