"""What a model's own lexicon says of some strings."""

import numpy as np

from cijie.analysis.discovery.blocks import MAX_WORD_CHARACTERS, Points
from cijie.models.store import read_model
from cijie.models.window.lookup import Table, id_table, match_words
from cijie.models.window.weights import N_STANDINGS, read_window_weights
from cijie.segmenter import Segmenter

# The least standings of a string that the criterion's training text has often, and has as a word.
_SETTLED, _WORD = 2, 3
_BATCH_STRINGS = 50_000
_FACTS = [
    "is_settled",  # The criterion has shown what it makes of this string.
    "is_shared",  # It is a word under another criterion.
    "is_listed",  # A general word list has it.
    "starts_with_word",
    "ends_with_word",
    "holds_word",
]


def look_up(segmenter: Segmenter, strings: Points) -> np.ndarray:
    """A record of those facts for each string."""
    facts = np.zeros(len(strings), [(name, bool) for name in _FACTS])
    stored = read_model(segmenter.info.folder)
    # A BERT model without a helper has no lexicon.
    if "window.vocabulary" not in stored.tensors:
        return facts
    weights = read_window_weights(stored)
    id_of = id_table(weights.vocabulary.numpy())
    lexicon = Table(weights.lexicon_pilots.numpy(), weights.lexicon_records.numpy())
    criterion = segmenter.criteria.index(segmenter.criterion)
    for first in range(0, len(strings), _BATCH_STRINGS):
        batch = np.pad(strings[first : first + _BATCH_STRINGS], [(0, 0), (0, 1)])
        found = match_words(lexicon, id_of[batch.ravel()], criterion)
        rows, starts = np.divmod(found.starts, MAX_WORD_CHARACTERS + 1)
        is_first = starts == 0
        is_last = starts + found.lengths == np.count_nonzero(batch, axis=1)[rows]
        is_whole, is_word = is_first & is_last, found.own >= _WORD
        cases = [
            is_whole & (found.own >= _SETTLED),
            is_whole & (found.shared > 0) & (found.shared < N_STANDINGS),
            is_whole & (found.shared >= N_STANDINGS),
            is_word & is_first,
            is_word & is_last,
            is_word,
        ]
        for name, holds in zip(_FACTS, cases, strict=True):
            facts[name][first + rows[holds]] = True
    return facts
