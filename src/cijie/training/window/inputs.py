"""What the window net reads: ids, bigrams and known words, cut into rows."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from cijie.models.window.lookup import Ids, Indices, Table, bigram_keys
from cijie.models.window.weights import (
    BANK_ROWS,
    MAX_WORD_UNITS,
    SPACE_ID,
    UNKNOWN_ID,
    WindowWeights,
)
from cijie.text.units import SPACE
from cijie.training.data import TrainingData
from cijie.training.folding import fold_table, vocabulary_pairs
from cijie.training.lexicon.counted import WordSource
from cijie.training.lexicon.perfect_hash import build_table
from cijie.training.recipe import Window
from cijie.training.stream import Stream
from cijie.training.window.net import FloatWeights, Rows, score_rows

ROW_GAPS = 64
MAX_IDS = 1 << 16
_UNKNOWN_SHARE = 0.001
_SCORED_ROWS = 128


def choose_vocabulary(
    data: TrainingData, streams: Sequence[Stream], fold_script: bool
) -> NDArray[np.uint32]:
    """Characters met at least twice, the commonest first so that their rows share the cache."""
    listed = [ord(c) for words in data.word_lists.values() for c in "".join(words) if c > "\x7f"]
    sample = data.lists.sample_symbols()
    symbols = np.concatenate(
        [np.array(listed, np.uint32), sample[sample > 0x2E80], *(s.symbols for s in streams)]
    )
    counts = np.bincount(fold_table(fold_script)[symbols])
    counts[ord(SPACE)] = 0
    common = np.argsort(-counts, kind="stable")[: min((counts >= 2).sum(), MAX_IDS - 2)]
    ids = {int(point): index for index, point in enumerate(common, UNKNOWN_ID + 1)}
    return vocabulary_pairs({ord(SPACE): SPACE_ID, **ids}, fold_script)


def choose_bigrams(ids: Ids, limit: int) -> Table:
    keys, counts = np.unique(bigram_keys(ids), return_counts=True)
    return build_table(keys[np.argsort(-counts, kind="stable")[: min((counts >= 2).sum(), limit)]])


def stored_tables(weights: WindowWeights) -> tuple[Table, Table]:
    """The bigrams and the lexicon."""
    return (
        Table(weights.bigram_pilots.numpy(), weights.bigram_records.numpy()),
        Table(weights.lexicon_pilots.numpy(), weights.lexicon_records.numpy()),
    )


class WindowInputs:
    def __init__(
        self,
        ids: Ids,
        bigrams: Table,
        lexicon: WordSource,
        n_layers: int,
        n_taps: int,
        n_banks: int,
        learns_bigrams: bool = True,
    ) -> None:
        self._ids, self._lexicon = ids, lexicon
        self._margin, self._n_taps, self._n_word_rows = n_layers, n_taps, n_banks * BANK_ROWS
        slots, found = bigrams.find(bigram_keys(np.pad(ids, (1, 0))))
        self._bigrams, self._has_bigram = slots.astype(np.int32), found
        # A rare bigram is dropped more often, as its row could learn its few lines by heart.
        counts = np.bincount(slots[found], minlength=len(bigrams.records))
        self._rarities = 2 / (2 + counts) * learns_bigrams

    def hide_bigrams(self, gaps: Indices) -> None:
        self._has_bigram[gaps] = False

    @torch.no_grad()
    def scores(
        self, weights: FloatWeights, start: int, end: int, criterion: int
    ) -> NDArray[np.float32]:
        """The log-odds of a cut at each gap of a span."""
        starts = np.arange(start, end, ROW_GAPS)
        scores = [
            score_rows(weights, self.rows(some, np.full(len(some), criterion))).flatten()
            for some in np.split(starts, range(_SCORED_ROWS, len(starts), _SCORED_ROWS))
        ]
        return torch.cat(scores).numpy()[: end - start]

    def rows(
        self,
        starts: Indices,
        criteria: Indices,
        noise: tuple[np.random.Generator, Window] | None = None,
    ) -> Rows:
        """The inputs for scoring ROW_GAPS gaps from each start, with dropout if `noise`."""
        first, n_gaps = starts - self._margin, ROW_GAPS + 2 * self._margin
        reach = self._n_taps // 2
        ids = self._ids.take(first[:, None] + np.arange(-reach, n_gaps + reach - 1), mode="clip")
        gaps = first[:, None] + np.arange(n_gaps)
        bigrams = self._bigrams.take(gaps, mode="clip")
        has_bigram = self._has_bigram.take(gaps, mode="clip")
        row, words = self._lexicon.matches(first - MAX_WORD_UNITS, first + n_gaps, criteria)
        if noise:
            random, settings = noise
            ids[random.random(ids.shape) < _UNKNOWN_SHARE] = UNKNOWN_ID
            drop_share = np.maximum(settings.bigram_dropout, self._rarities[bigrams])
            has_bigram &= random.random(gaps.shape) >= drop_share

        word_gaps, word_rows = words.gap_rows()
        word_gaps -= MAX_WORD_UNITS
        row, is_kept = np.repeat(row, words.lengths + 1), (word_gaps >= 0) & (word_gaps < n_gaps)
        taps = np.lib.stride_tricks.sliding_window_view(ids, self._n_taps, axis=1)
        return Rows(
            criteria=torch.tensor(criteria),
            characters=torch.from_numpy(taps.astype(np.int64)),
            bigrams=torch.from_numpy(bigrams.astype(np.int64)),
            has_bigram=torch.from_numpy(has_bigram),
            word_gaps=torch.from_numpy((row * n_gaps + word_gaps)[is_kept]),
            word_rows=torch.from_numpy((criteria[row] * self._n_word_rows + word_rows)[is_kept]),
        )
