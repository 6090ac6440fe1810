"""Corpora as arrays: lines laid end to end, one entry a unit, with spaces between lines."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cijie.models.window.weights import MAX_LAYERS, MAX_WORD_UNITS
from cijie.text.units import SPACE, find_units
from cijie.training.data import Sentences

PADDING = MAX_LAYERS + MAX_WORD_UNITS


@dataclass(frozen=True)
class Stream:
    text: str
    symbols: NDArray[np.uint32]
    offsets: NDArray[np.int64]
    """Where each unit starts in `text`."""
    cuts: NDArray[np.bool_]
    """Whether a word starts at each unit."""
    is_open: NDArray[np.bool_]
    """Whether the gap before each unit is the model's to decide, and not a rule's."""

    def __len__(self) -> int:
        return len(self.symbols)


def make_stream(sentences: Sentences, bare_line_share: float = 0) -> Stream:
    # The data's shape is no part of a run's randomness: every seed sees the same stream.
    random = np.random.default_rng(0)
    words = [SPACE]
    for sentence, bare in zip(sentences, random.random(len(sentences)), strict=True):
        # Titles and queries end without punctuation, and corpus lines hardly ever do.
        drops_last = bare < bare_line_share and _is_punctuation(sentence[-1])
        words += sentence[:-1] if drops_last else sentence
        words.append(SPACE)
    return _join(words, random)


def stream_of_words(words: Sequence[str]) -> Stream:
    """Each word on a line of its own."""
    spaced = [SPACE] * (2 * len(words) + 1)
    spaced[1::2] = words
    return _join(spaced, np.random.default_rng(0))


def stream_of_lines(sentences: Sentences) -> Stream:
    """Each line as a model meets it alone: out of the reach of the others."""
    words = [SPACE]
    for sentence in sentences:
        words += [*as_typed(sentence), SPACE]
    return _join(words, None)


def as_typed(sentence: list[str]) -> list[str]:
    """With a space between words that would else run together, as in New York and iPhone 15."""
    words = sentence[:1]
    for first, second in pairwise(sentence):
        edge = first[-1] + second[0]
        is_spaced = (edge.isascii() and edge.isalnum()) or len(find_units(edge).symbols) == 1
        words += [SPACE, second] if is_spaced else [second]
    return words


def _join(words: list[str], random: np.random.Generator | None) -> Stream:
    text = "".join(words)
    starts_word = np.zeros(len(text) + 1, bool)
    starts_word[0] = starts_word[np.cumsum([len(word) for word in words])] = True

    units = find_units(text)
    # A model meets one space inside a text, and a run of them past its ends: show it both.
    is_space = units.symbols == ord(SPACE)
    if random:
        repeats = np.where(is_space & (random.random(len(is_space)) < 0.5), 3, 1)
    else:
        repeats = np.where(is_space, PADDING, 1)
    repeats[[0, -1]] = PADDING
    take = np.repeat(np.arange(len(repeats)), repeats)
    offsets = units.offsets[take]
    return Stream(text, units.symbols[take], offsets, starts_word[offsets], units.forced[take] == 0)


def _is_punctuation(word: str) -> bool:
    return unicodedata.category(word[0]) == "Po"


def bounds(streams: Sequence[Stream]) -> NDArray[np.int64]:
    """Where each stream starts when they are laid end to end, and then where the last ends."""
    return np.cumsum([0, *map(len, streams)])
