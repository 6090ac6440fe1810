"""A window net as BERT's helper: its lexicon, and where it is uncertain in the training text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cijie.errors import CijieError
from cijie.models.store import find_model, read_model
from cijie.models.window.lookup import id_table
from cijie.models.window.weights import WindowWeights, read_window_weights
from cijie.training.data import TrainingData
from cijie.training.lexicon.adapted import AdaptedLexicon
from cijie.training.lexicon.counted import Lexicon
from cijie.training.stream import Stream
from cijie.training.window.inputs import WindowInputs, stored_tables
from cijie.training.window.net import dequantize


class Helper:
    """`criteria` are the places, in the window net, of the criteria that BERT trains on."""

    def __init__(
        self,
        weights: WindowWeights,
        criteria: Sequence[int],
        lexicon: Lexicon | AdaptedLexicon,
        streams: Sequence[Stream],
    ) -> None:
        self._weights, self._criteria, self.lexicon = weights, criteria, lexicon
        ids = id_table(weights.vocabulary.numpy())[np.concatenate([s.symbols for s in streams])]
        bigrams, self._stored = stored_tables(weights)
        sizes = weights.layer_bias.shape[1], weights.characters.shape[2], weights.n_banks
        self._inputs = WindowInputs(ids, bigrams, lexicon, *sizes)

    def log_odds(self, start: int, end: int, criterion: int) -> NDArray[np.float32]:
        """Its scores for a stream as if it were new text: with the held-out lexicon."""
        return self._inputs.scores(dequantize(self._weights, self._criteria), start, end, criterion)

    def arrays(self, *, hide_dev_words: bool) -> dict[str, NDArray[Any]]:
        arrays = {name: tensor.numpy() for name, tensor in self._weights._asdict().items()}
        if hide_dev_words and isinstance(self.lexicon, Lexicon):
            arrays["lexicon_records"] = self.lexicon.hidden_in(self._stored).records
        return {f"window.{name}": array for name, array in arrays.items()}


def read_helper(model: str, data: TrainingData) -> WindowWeights:
    """The window net of `model`, if it can help on `data`."""
    stored = read_model(find_model(model))
    if "window.vocabulary" not in stored.tensors:
        raise CijieError(f"bert.helper: the model {model} holds no window net")
    if list(stored.config["criteria"]) != data.criteria:
        raise CijieError(
            f"bert.helper: {model} has the criteria {', '.join(stored.config['criteria'])}, "
            "which are not these corpora's. Train a helper on them with --recipe window, "
            "and name its folder with --set bert.helper=FOLDER"
        )
    return read_window_weights(stored)
