"""Read word/TAG and word_TAG text, People's Daily style included."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress

from cijie.corpus.lines import LineError, TaggedSentence, filled_lines, quote

# The tag follows the last separator, so 1/2/m is the word 1/2. People's Daily closes a compound
# name after a tag, as in 电台/n]nt or 电台/n]/nt.
_TAGGED = {
    "/": re.compile(
        r"(?P<word>.*?)/(?P<tag>-?[A-Za-z][A-Za-z0-9_+!$-]*)(?P<closers>(?:\]/?[A-Za-z]*)*)"
    ),
    "_": re.compile(
        r"(?P<word>.*?)_(?P<tag>-?[A-Za-z][A-Za-z0-9+!$-]*)(?P<closers>(?:\]_?[A-Za-z]*)*)"
    ),
}
_LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}(?:[/_]m)?", re.IGNORECASE)
_READING = re.compile(r"(?<=[\u3400-\u9fff])\{[a-z]+[1-5]\}")  # 地{de5}


def tokens_of(line: str) -> list[str]:
    """Split a line at whitespace, leaving out People's Daily's line id."""
    tokens = line.split()
    return tokens[1:] if tokens and _LINE_ID.fullmatch(tokens[0]) else tokens


def word_of(token: str, separator: str) -> str | None:
    """Return what stands before the token's tag, or None if it has no tag."""
    match = _TAGGED[separator].fullmatch(token)
    return match["word"] if match else None


def read_tagged(lines: Sequence[str], separator: str) -> Iterator[TaggedSentence]:
    """Yield each line's words. Every token must carry a tag."""
    pattern = _TAGGED[separator]
    for number, line in filled_lines(lines):
        words: list[str] = []
        tags: list[str] = []
        for token in tokens_of(_READING.sub("", line)):
            match = pattern.fullmatch(token)
            if not match:
                raise LineError(number, f"{quote(token)} has no {separator}TAG")
            words.append(match["word"])
            tags.append(match["tag"])
            for _ in range(match["closers"].count("]")):
                _drop_opening_bracket(words)
        # A tagged space leaves a tag without a word.
        yield TaggedSentence(list(filter(None, words)), list(compress(tags, words)))


def _drop_opening_bracket(words: list[str]) -> None:
    for index in reversed(range(len(words))):
        if words[index].startswith("[") and words[index] != "[":
            words[index] = words[index][1:]
            return
