"""The units that models see, as the core finds them, in arrays for training and for BERT."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cijie.native import _core
from cijie.text.gaps import JOIN, MAX_SCORE

# The symbols of runs, which core/src/constants.h explains.
SPACE, LETTERS, ONE_LETTER, DIGITS, FOUR_DIGITS = map(
    chr, (_core.SPACE, _core.LETTERS, _core.ONE_LETTER, _core.DIGITS, _core.FOUR_DIGITS)
)


@dataclass(frozen=True)
class Units:
    symbols: NDArray[np.uint32]
    """One code point for each unit."""
    offsets: NDArray[np.int64]
    """Where each unit starts in the text, and then the text's length."""
    forced: NDArray[np.int16]
    """For each of those offsets: CUT, JOIN, or 0 where the model decides."""
    signs: NDArray[np.int64]
    """The units such as the colon of 3:2 and the dot of 马克·吐温, whose two gaps go together."""

    def to_gaps(self, inner_scores: NDArray[np.integer]) -> bytearray:
        """Lay a model's scores for the gaps between units out by character, under the rules."""
        scores = np.zeros_like(self.forced)
        scores[1:-1] = inner_scores.clip(-MAX_SCORE, MAX_SCORE)
        mean = (scores[self.signs].astype(np.int32) + scores[self.signs + 1]) >> 1
        scores[self.signs] = scores[self.signs + 1] = mean
        gaps = np.full(self.offsets[-1] + 1, JOIN, np.int16)
        gaps[self.offsets] = np.where(self.forced, self.forced, scores)
        return bytearray(gaps.tobytes())


def find_units(text: str) -> Units:
    *found, gaps = _core.find_units(text)
    symbols, starts, signs = (np.frombuffer(part, np.uint32) for part in found)
    offsets = starts.astype(np.int64)
    forced = np.frombuffer(gaps, np.int16)[offsets]
    return Units(symbols.copy(), offsets, forced, np.searchsorted(offsets, signs))
