"""Which pieces of a corpus BERT trains on."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from cijie.text.passages import Spans, in_marked_clause, runs, starts_clause
from cijie.text.units import SPACE
from cijie.training.stream import Stream

_HARD_LOG_ODDS = 4
_EASY_WEIGHT = 0.02


def whole_lines(stream: Stream, max_units: int) -> Spans:
    return split_long(stream, runs(stream.symbols != ord(SPACE)), max_units)


def by_difficulty(
    stream: Stream, log_odds: NDArray[np.float32], max_units: int
) -> tuple[Spans, NDArray[np.float64]]:
    """Runs of clauses that a helper finds hard and runs that it finds easy, with their weights."""
    towards_gold = np.where(stream.is_open, np.where(stream.cuts, log_odds, -log_odds), np.inf)
    clauses = starts_clause(stream.symbols, stream.is_open)
    is_hard = in_marked_clause(clauses, towards_gold < _HARD_LOG_ODDS)
    is_text = stream.symbols != ord(SPACE)
    spans = np.concatenate([runs(is_hard & is_text), runs(~is_hard & is_text)])
    spans = split_long(stream, spans, max_units)
    # A sure mistake is often the corpus's own slip, so it counts no more than a toss-up.
    uncertainty = np.cumsum(np.pad(1 - np.tanh(towards_gold.clip(0) / 2), (1, 0)), dtype=np.float64)
    per_unit = (uncertainty[spans[:, 1]] - uncertainty[spans[:, 0]]) / (spans[:, 1] - spans[:, 0])
    return spans, _EASY_WEIGHT + np.minimum(20 * per_unit, 1)


def split_long(stream: Stream, spans: Spans, max_units: int) -> Spans:
    """Split spans that the encoder has no room for: after punctuation, or else between words."""
    is_long = spans[:, 1] - spans[:, 0] > max_units
    pieces = []
    for start, end in spans[is_long].tolist():
        while end - start > max_units:
            cuts = [at for at in range(start + max_units, start, -1) if stream.cuts[at]]
            after_marks = (at for at in cuts if _ends_phrase(chr(stream.symbols[at - 1])))
            split = next(after_marks, cuts[0] if cuts else start + max_units)
            pieces.append((start, split))
            start = split
        pieces.append((start, end))
    return np.concatenate([spans[~is_long], np.array(pieces, np.int64).reshape(-1, 2)])


def _ends_phrase(symbol: str) -> bool:
    return unicodedata.category(symbol) in ("Po", "Pe", "Pf")


def draw(
    spans: Spans, weights: NDArray[np.float64], n_units: int, random: np.random.Generator
) -> Spans:
    """A weighted draw, without repeats, of spans that hold about `n_units` units."""
    drawn: Spans = spans[np.argsort(random.exponential(size=len(spans)) / weights)]
    return drawn[: np.searchsorted(np.cumsum(drawn[:, 1] - drawn[:, 0]), n_units) + 1]
