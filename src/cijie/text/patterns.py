"""The user's regular expressions, whose matches stay whole."""

import re
from collections.abc import Iterable

from cijie.errors import CijieError
from cijie.text.gaps import Span

Patterns = tuple[re.Pattern[str], ...]


def compile_patterns(patterns: Iterable[str | re.Pattern[str]]) -> Patterns:
    if isinstance(patterns, str | re.Pattern):
        raise TypeError("expected several patterns, not one: put it in a list")
    try:
        compiled = tuple(re.compile(pattern) for pattern in patterns)
    except (OverflowError, RecursionError) as error:
        raise CijieError(f"a pattern is not a regular expression: {error}") from None
    except re.error as error:
        raise CijieError(f"{error.pattern!r} is not a regular expression: {error}") from None
    if not all(isinstance(pattern.pattern, str) for pattern in compiled):
        raise TypeError("a pattern must be a str, not bytes")
    return compiled


def find_spans(patterns: Patterns, text: str) -> list[Span]:
    found = []
    for pattern in patterns:
        for match in pattern.finditer(text):
            if word := match.group().strip():
                start = text.index(word, match.start())
                found.append((start, start + len(word)))
    return sorted(found)
