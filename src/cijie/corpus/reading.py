"""Read a segmented file, in any of the known formats, as lists of words and their tags."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from cijie.corpus.bmes import read_bmes
from cijie.corpus.conllu import read_conllu
from cijie.corpus.detection import TAG_SEPARATORS, detect_format
from cijie.corpus.lines import LineError, TaggedSentence
from cijie.corpus.tagged import read_tagged
from cijie.errors import CijieError, option
from cijie.files import read_lines

_READERS: dict[str, Callable[[Sequence[str]], Iterable[TaggedSentence]]] = {
    "plain": lambda lines: (TaggedSentence(line.split(), []) for line in lines),
    **{name: partial(read_tagged, separator=mark) for name, mark in TAG_SEPARATORS.items()},
    "conllu": read_conllu,
    "bmes": read_bmes,
}


def read_sentences(
    path: str | Path, *, encoding: str = "utf-8", format: str = "auto"
) -> list[list[str]]:
    """Return the words of each sentence. No sentence is empty, and no word holds whitespace.

    `format` is auto, plain, slash (word/TAG), underscore (word_TAG), conllu or bmes.
    """
    # Sharing one string for each word saves most of a large corpus's memory.
    return [list(map(sys.intern, words)) for words, _ in _read(Path(path), encoding, format)]


def read_tagged_sentences(
    path: Path, *, encoding: str = "utf-8", format: str = "auto"
) -> list[TaggedSentence]:
    sentences = [
        TaggedSentence(list(map(sys.intern, words)), list(map(sys.intern, tags)))
        for words, tags in _read(path, encoding, format)
    ]
    if not any(any(sentence.tags) for sentence in sentences):
        raise CijieError(f"{path}: no tags; a tagger learns from word/TAG, word_TAG or CoNLL-U")
    return sentences


def _read(path: Path, encoding: str, format: str) -> Iterator[TaggedSentence]:
    format = format.lower()
    choices = ", ".join(_READERS)
    if format != "auto" and format not in _READERS:
        raise CijieError(f"unknown corpus format {format!r}; choose from auto, {choices}")
    # Files joined with `cat` keep their BOMs at the start of inner lines.
    lines = [line.lstrip("\ufeff") for line in read_lines(path, encoding)]
    try:
        reader = _READERS[detect_format(lines) if format == "auto" else format]
        yield from (sentence for sentence in reader(lines) if sentence.words)
    except LineError as error:
        raise CijieError(
            f"{path}, {error}; mend the file, or name its format, as in "
            f"{option('format', 'plain')} (one of {choices})"
        ) from None
