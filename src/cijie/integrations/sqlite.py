"""Search with SQLite's FTS5, through APSW.

The index holds only what no model decides: a character, a run of letters or a number at each
position. A query's terms are looked up as phrases of those. FTS5 deletes a row by tokenizing it
again, so an index that depended on the model or the dictionary would be corrupted by their change.
"""

from collections.abc import Iterator
from typing import Any, Literal

from cijie import CijieError, Segmenter, _segmenter
from cijie.engine import find_atoms
from cijie.extras import require

require("sqlite", "apsw")

import apsw
import apsw.fts5

__all__ = ["query", "register"]

MAX_QUERY_CHARACTERS = 1000
_ATOMS_VERSION = 1
"""Tables that name the tokenizer `cijie` hold these atoms, so it can never take later ones."""


def register(connection: apsw.Connection) -> None:
    """Give a connection the tokenizer `cijie` and the function `cijie_highlight`.

    A table takes `tokenize='cijie'`, or `tokenize='cijie keep_script'` to tell scripts apart.
    """
    if not isinstance(connection, apsw.Connection):
        raise TypeError("expected an apsw.Connection: Python's sqlite3 cannot take a tokenizer")
    # APSW's stubs mistype its own decorator, and know only functions of any number of arguments.
    connection.register_fts5_tokenizer("cijie", _make_tokenizer)  # type: ignore[arg-type]
    connection.register_fts5_function("cijie_highlight", _highlight)  # type: ignore[arg-type]


def query(
    text: str,
    segmenter: Segmenter | None = None,
    *,
    match: Literal["any", "all", "phrase"] = "any",
) -> str:
    """What to bind to MATCH in order to search for `text`. Nothing in it becomes FTS5 syntax.

    Args:
        match: "any" finds the rows with any of its terms, which suits `ORDER BY rank`. "all" finds
            those with all of its words, and "phrase" those with the text itself.
    """
    if match not in ("any", "all", "phrase"):
        raise CijieError(f"unknown match {match!r}: choose from any, all, phrase")
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    if not isinstance(segmenter, Segmenter | None):
        raise TypeError(
            f"expected a Segmenter, not {type(segmenter).__name__}: match= is a keyword"
        )
    if len(text) > MAX_QUERY_CHARACTERS:
        raise CijieError(f"a query holds at most {MAX_QUERY_CHARACTERS:,} characters")
    segmenter = segmenter or _segmenter(None, None)
    # The table parts words at a zero-width space, as today's terms do not.
    text = text.replace("\u200b", " ")
    atoms = find_atoms(text, False, _ATOMS_VERSION)

    def phrase(start: int, end: int) -> str:
        # An atom holds no quote.
        return " ".join(text[a.start : a.end] for a in atoms if start <= a.start < end)

    if match == "phrase":
        phrases = [phrase(0, len(text))]
    elif match == "all":
        phrases = [phrase(token.start, token.end) for token in segmenter.tokenize(text)]
    else:
        # A part of an identifier, and Wi-Fi as wifi, are in the index as they are.
        phrases = [
            term.text
            if term.text.isascii() and term.text.isalpha()
            else phrase(term.start, term.end)
            for term in segmenter.locate_terms(text)
        ]
    operator = " OR " if match == "any" else " AND "
    return operator.join(f'"{each}"' for each in phrases if each) or '""'


@apsw.fts5.StringTokenizer
def _make_tokenizer(connection: apsw.Connection, arguments: list[str]) -> Any:
    if arguments not in ([], ["keep_script"]):
        raise CijieError(f"the tokenizer takes only keep_script, not {' '.join(arguments)}")

    def tokenize(text: str, reason: int, locale: str | None) -> Iterator[tuple[int | str, ...]]:
        is_query = reason & apsw.FTS5_TOKENIZE_QUERY
        for atom in find_atoms(text, not arguments, _ATOMS_VERSION):
            yield atom.start, atom.end, atom.text, *([] if is_query else atom.others)

    return tokenize


def _highlight(api: apsw.FTS5ExtensionApi, column: Any, before: Any, after: Any) -> str:
    """As FTS5's `highlight`, but where a word is found, its characters are not marked elsewhere."""
    found = {
        tokens: offsets
        for number, tokens in enumerate(api.phrases)
        if (offsets := api.phrase_column_offsets(number, column))
    }
    in_words = {(token,) for tokens in found if len(tokens) > 1 for token in tokens}
    data = api.column_text(column)
    atoms: Any = api.tokenize(data, None)
    matches = []
    for tokens in found.keys() - in_words:
        for first in found[tokens]:
            if (last := first + len(tokens) - 1) >= len(atoms):
                continue  # The table keeps no content, or its content has changed.
            # The wifi of Wi-Fi stands at the position of wi, and covers the next atom too.
            own, *others = atoms[last][2:]
            last += any(tokens[-1] == other and len(other) > len(own) for other in others)
            matches.append((atoms[first][0], atoms[last][1]))
    before, after = ("" if mark is None else mark for mark in (before, after))
    pieces, at = [], 0
    for start, end in _merged(matches):
        pieces += [data[at:start].decode(), f"{before}{data[start:end].decode()}{after}"]
        at = end
    return "".join(pieces) + data[at:].decode()


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """In order, with those that touch or overlap made one."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
