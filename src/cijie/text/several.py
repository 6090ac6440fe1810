"""Checks for the calls that take several texts or words, such as a column of a table."""

import os
from collections.abc import Iterable, Iterator
from typing import Any


def check_several(given: object, what: str = "texts") -> None:
    """A str would give its characters, and a table its headings, with no error."""
    if isinstance(given, str):
        raise TypeError(f"expected several {what}, not one str: put it in a list")
    if hasattr(given, "columns"):
        raise TypeError(f'expected one column of the table, such as frame["{what[:-1]}"]')


def present_texts(texts: Iterable[str]) -> Iterator[str]:
    """Without a table's empty cells, or those that pandas took for numbers."""
    if isinstance(texts, os.PathLike):
        raise TypeError("expected several texts, not a path: give the open file")
    check_several(texts)
    for at, text in enumerate(texts):
        if isinstance(text, str):
            yield text
        elif not (isinstance(text, int | float) or _is_empty_cell(text)):
            raise not_a_text(texts, at, text)


def not_a_text(texts: Any, position: int, value: object) -> TypeError:
    # A pandas column has labels of its own.
    index = texts.index.tolist()[position] if hasattr(texts, "iloc") else position
    found = f"expected a str, not {type(value).__name__}, at index {index!r}"
    advice = ': fill the empty cells, as with column.fillna("")'
    return TypeError(found + advice * _is_empty_cell(value))


def _is_empty_cell(value: object) -> bool:
    return value is None or str(value) in ("nan", "<NA>")
