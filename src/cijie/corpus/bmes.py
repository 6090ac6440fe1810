"""Read characters tagged with their place in a word: Begin, Middle, End or Single."""

import re
from collections.abc import Iterator, Sequence

from cijie.corpus.lines import LineError, TaggedSentence, quote

# I is another name for M. A part of speech may follow, as in B-NN.
_TAG = r"([BMESIbmesi])(?:[-_][A-Za-z][-\w]*)?"
_ROW = re.compile(rf"\s*(?:(\S+)\s+(?:\S+\s+)??|(\S)\s*[,;|]\s*|(?<=\s)){_TAG}\s*")
_INLINE = re.compile(rf"(\S)[/_]{_TAG}")

_Tagged = tuple[int, str, str]  # line number, character, tag


def is_bmes_line(line: str) -> bool:
    """Tell whether the line is one character and its tag, or a sentence of 字/B pairs."""
    pairs = _parse(line)
    # The reader also takes longer units, such as <NUM>, but so 维生素 B would pass for a row.
    return pairs is not None and all(len(character) == 1 for character, _ in pairs)


def read_bmes(lines: Sequence[str]) -> Iterator[TaggedSentence]:
    """Yield each sentence's words. A blank line ends a sentence of rows."""
    sentences = list(_tagged_sentences(lines))
    # Where only B and I are used, a word has no closing tag.
    needs_end = any(tag in "ME" for sentence in sentences for _, _, tag in sentence)
    for sentence in sentences:
        words: list[str] = []
        previous = "S"
        for number, character, tag in sentence:
            is_open = previous in "BMI"
            starts_word = tag in "BS"
            if (is_open and needs_end) if starts_word else not is_open:
                place = f"follow {previous}" if words else "start a sentence"
                raise LineError(number, f"the tag {tag} cannot {place}")
            if starts_word:
                words.append(character)
            else:
                words[-1] += character
            previous = tag
        if needs_end and previous in "BMI":
            raise LineError(sentence[-1][0], f"a sentence cannot end on the tag {previous}")
        yield TaggedSentence(list(filter(None, words)), [])


def _tagged_sentences(lines: Sequence[str]) -> Iterator[list[_Tagged]]:
    sentence: list[_Tagged] = []
    for number, line in enumerate(lines, 1):
        # A spreadsheet saves an empty row as its separators.
        is_blank = line.strip() in ("", ",", ";")
        pairs = [] if is_blank else _parse(line)
        if pairs is None:
            raise LineError(number, f"{quote(line)} is not a character and a B, M, E or S tag")
        sentence += [(number, character, tag) for character, tag in pairs]
        if is_blank or _INLINE.match(line.lstrip()):
            yield sentence
            sentence = []
    yield sentence


def _parse(line: str) -> list[tuple[str, str]] | None:
    pairs = []
    for token in line.split():
        if not (inline := _INLINE.fullmatch(token)):
            break
        pairs.append((inline[1], inline[2].upper()))
    else:
        return pairs
    row = _ROW.fullmatch(line)
    if not row:
        return None
    # A tagged space leaves a tag without a character.
    return [(row[1] or row[2] or "", row[3].upper())]
