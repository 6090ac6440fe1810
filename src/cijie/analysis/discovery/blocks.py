"""A corpus as blocks of scored characters, which wait on disk between two readings."""

from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cijie.segmenter import Segmenter
from cijie.text.gaps import SCORE_SCALE
from cijie.text.kinds import FAMILIES
from cijie.text.several import present_texts

MAX_WORD_CHARACTERS = 8
_BLOCK_CHARACTERS = 1 << 18
_PADDING = "\n" * MAX_WORD_CHARACTERS
_SUREST = 10
_IS_IDEOGRAPH = np.frombuffer(FAMILIES, np.uint8) == ord("H")

Points = NDArray[np.uint32]
Keys = NDArray[np.uint64]
Floats = NDArray[np.float32]
Indices = NDArray[np.intp]


class Block(NamedTuple):
    points: Points
    """The ideographs, and 0 for any other character. Zeros pad both ends."""
    gaps: NDArray[np.int16]

    @property
    def log_odds(self) -> Floats:
        """For a cut before each character. Past a point, more certainty says nothing."""
        return (self.gaps / np.float32(SCORE_SCALE)).clip(-_SUREST, _SUREST).astype(np.float32)


def lengthen(keys: Keys, points: Points) -> Keys:
    """The keys of strings that are one character longer. The empty string's is 0."""
    mixed: Keys = (keys + points) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ (mixed >> np.uint64(32))


def score_blocks(texts: Iterable[str], segmenter: Segmenter, spool: IO[bytes]) -> Iterator[Block]:
    """Score the texts, and leave each block in `spool` too."""
    for text in _joined(texts):
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        gaps = np.frombuffer(segmenter._cutter.gaps(text), np.int16)
        block = Block(points * _IS_IDEOGRAPH[points], gaps)
        for array in block:
            np.save(spool, array)
        yield block


def reread_blocks(spool: IO[bytes]) -> Iterator[Block]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield Block(np.load(spool), np.load(spool))


def _joined(texts: Iterable[str]) -> Iterator[str]:
    pieces, size = [], 0
    for text in present_texts(texts):
        for start in range(0, len(text), _BLOCK_CHARACTERS):
            pieces.append(text[start : start + _BLOCK_CHARACTERS])
            size += len(pieces[-1]) + 1
            if size >= _BLOCK_CHARACTERS:
                yield "\n".join(["", *pieces, _PADDING])
                pieces, size = [], 0
    yield "\n".join(["", *pieces, _PADDING])
