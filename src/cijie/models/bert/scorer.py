"""Gap scores from a BERT model on ONNX Runtime.

A model may have a window net as its helper. BERT then reads the helper's lexicon, is asked only
about the clauses where the helper is uncertain, and the two scores are added.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cijie import engine
from cijie.cancelling import stop_if_cancelled
from cijie.models.bert.graph import make_session
from cijie.models.bert.inputs import gap_log_odds, word_features
from cijie.models.bert.weights import (
    CHARACTERS,
    CLS_ID,
    N_SPECIAL_TOKENS,
    POSITIONS,
    SEP_ID,
    TOKEN_TYPES,
    BertWeights,
    read_bert_weights,
)
from cijie.models.store import StoredModel
from cijie.models.window.lookup import Matches, Table, id_table, match_words
from cijie.models.window.weights import read_window_weights
from cijie.text.gaps import MAX_SCORE, SCORE_SCALE
from cijie.text.passages import in_marked_clause, runs, starts_clause, windows
from cijie.text.units import SPACE, Units, find_units

# Larger batches are no quicker, and work can be cancelled only between two.
_BATCH_TOKENS = 256


class Encoder(Protocol):
    def run(self, *, embeddings: NDArray[np.float32]) -> NDArray[np.float32]:
        """BMES logits, from the summed embeddings of [window, token]."""


@dataclass(frozen=True)
class _Line:
    units: Units
    scores: NDArray[np.int16]
    """For the gap before each unit."""


class _Window(NamedTuple):
    line: _Line
    start: int
    end: int
    answered: slice


class BertScorer:
    def __init__(
        self,
        stored: StoredModel,
        make_session: Callable[[BertWeights], Encoder] = make_session,
        batch_tokens: int = _BATCH_TOKENS,
    ) -> None:
        weights = read_bert_weights(stored)
        self._settings, self._floats = weights.settings, weights.floats
        self._characters = weights.matrices[CHARACTERS]
        self._ids = id_table(weights.vocabulary)
        self._session, self._batch_tokens = make_session(weights), batch_tokens
        if self._settings.has_helper:
            helper = read_window_weights(stored)
            self._helper = engine.window_net(stored)
            self._helper_ids = id_table(helper.vocabulary.numpy())
            self._lexicon = Table(helper.lexicon_pilots.numpy(), helper.lexicon_records.numpy())

    def score(self, text: str, criterion: int) -> bytearray:
        return self.score_batch([text], criterion)[0]

    def score_batch(self, texts: Sequence[str], criterion: int) -> list[bytearray]:
        lines = [self._first_opinion(text, criterion) for text in texts]
        # Windows of exactly one length run together: nothing is padded, so none can sway another.
        by_length = defaultdict(list)
        for line in lines:
            stop_if_cancelled()
            for window in self._windows(line):
                by_length[window.end - window.start].append(window)
        for length, group in by_length.items():
            size = max(self._batch_tokens // (length + N_SPECIAL_TOKENS), 1)
            for first in range(0, len(group), size):
                stop_if_cancelled()
                self._answer(group[first : first + size], criterion)
        return [line.units.to_gaps(line.scores[1:]) for line in lines]

    def tag_logits(self, symbols: NDArray[np.uint32], criterion: int) -> NDArray[np.float32]:
        """[window, unit, BMES] for [window, unit] symbols, read as in equation 1."""
        n_windows, n_units = symbols.shape
        ids = np.full((n_windows, n_units + N_SPECIAL_TOKENS), CLS_ID)
        ids[:, 2:-1], ids[:, -1] = self._ids[symbols], SEP_ID
        embeddings = self._characters.rows(ids)
        embeddings[:, 1] = self._floats["criterion_tokens"][criterion]
        if self._settings.has_helper:
            # One product a window, so that its sums do not depend on the batch's shape.
            features = self._word_features(symbols, criterion)
            embeddings[:, 2:-1] += features @ self._floats["word_rows"]
            embeddings[:, 2:-1] += self._floats["criterion_rows"][criterion]
        embeddings += self._floats[POSITIONS][: ids.shape[1]] + self._floats[TOKEN_TYPES]
        return self._session.run(embeddings=embeddings)[:, 2:-1]

    def _word_features(self, symbols: NDArray[np.uint32], criterion: int) -> NDArray[np.float32]:
        n_windows, n_units = symbols.shape
        words = match_words(self._lexicon, self._helper_ids[symbols.ravel()], criterion)
        window, starts = np.divmod(words.starts, n_units)
        sizes, n_features = np.full(n_windows, n_units), len(self._floats["word_rows"])
        return word_features(window, Matches(starts, *words[1:]), sizes, n_features)

    def _first_opinion(self, text: str, criterion: int) -> _Line:
        stop_if_cancelled()
        units = find_units(text)
        if not self._settings.has_helper:
            return _Line(units, np.zeros(len(units.symbols), np.int16))
        gaps = np.frombuffer(self._helper.score(text, criterion), np.int16)
        return _Line(units, gaps[units.offsets[:-1]])

    def _windows(self, line: _Line) -> list[_Window]:
        symbols, is_open = line.units.symbols, line.units.forced[:-1] == 0
        if not is_open.any():
            return []
        is_read = symbols != ord(SPACE)
        if self._settings.has_helper:
            margin = self._settings.doubt_margin * SCORE_SCALE
            is_uncertain = is_open & (np.abs(line.scores) < margin)
            is_read &= in_marked_clause(starts_clause(symbols, is_open), is_uncertain)
        found = []
        for start, end in runs(is_read).tolist():
            tiles = [*windows(start, end, self._settings.max_units), (end, end, end)]
            found += [_Window(line, a[0], a[1], slice(a[2], b[2])) for a, b in pairwise(tiles)]
        return found

    def _answer(self, batch: list[_Window], criterion: int) -> None:
        symbols = np.stack([line.units.symbols[start:end] for line, start, end, _ in batch])
        log_odds = gap_log_odds(self.tag_logits(symbols, criterion), self._settings.decoding)
        for (line, start, _, answered), row in zip(batch, log_odds, strict=True):
            own = row[answered.start - start - 1 : answered.stop - start - 1] * SCORE_SCALE
            total = own + float(self._settings.helper_weight) * line.scores[answered]
            # Rounding up keeps every positive score a cut.
            line.scores[answered] = np.ceil(np.nan_to_num(total)).clip(-MAX_SCORE, MAX_SCORE)
