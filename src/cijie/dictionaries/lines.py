"""The lines of a file of words, numbered and within their limits."""

import re
from collections.abc import Iterable, Iterator

from cijie.errors import CijieError, option
from cijie.text.dictionary import MAX_ENTRIES

Line = tuple[int, str]
Block = tuple[int, list[str]]
"""Several lines, and the number of the first."""

NOTE = re.compile(r"#+ |// |```|sep=.$")
# Beside its entry, a glossary's row may hold a long definition.
_MAX_LINE_CHARACTERS = 100_000
_UNSEEN = "\ufeff\u200b\u200e\u2060"


def checked(batches: Iterable[list[str]], name: str) -> Iterator[Block]:
    first = 1
    for lines in batches:
        text = "".join(lines)
        if "\0" in text or len(text) > _MAX_LINE_CHARACTERS:
            for number, line in enumerate(lines, first):
                if "\0" in line:
                    advice = f"for UTF-16 without a BOM, say {option('encoding', 'utf-16-le')}"
                    raise CijieError(f"{name}, line {number}: a NUL; {advice}")
                if len(line) > _MAX_LINE_CHARACTERS:
                    cause = f"over {_MAX_LINE_CHARACTERS:,} characters; write one entry a line"
                    raise CijieError(f"{name}, line {number}: {cause}")
        if first + len(lines) > MAX_ENTRIES + 1:
            raise CijieError(f"{name}: over the limit of {MAX_ENTRIES:,} lines")
        # Joined files have a BOM at each seam, and text from a page has zero-width spaces.
        has_unseen = any(mark in text for mark in _UNSEEN)
        yield first, [line.strip(_UNSEEN) for line in lines] if has_unseen else lines
        first += len(lines)


def content(blocks: Iterable[Block]) -> Iterator[Line]:
    """Without blank lines and notes."""
    for first, lines in blocks:
        for number, line in enumerate(lines, first):
            if line.strip() and not NOTE.match(line):
                yield number, line
