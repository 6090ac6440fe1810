"""What a pre-trained encoder knows of each character, lent to the window net's two large tables.

Characters that BERT finds alike, such as surnames, then share what any one of them teaches. The
prior is added into the tables at export, so a model is no larger or slower for it.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from cijie.errors import CijieError
from cijie.models.store import is_model
from cijie.models.window.lookup import Ids, Indices, Table, bigram_keys, id_table
from cijie.models.window.weights import BIGRAM_WIDTH, UNKNOWN_ID
from cijie.training.recipe import Bert, Recipe

_N_FEATURES = 256
_PAIR_RANK = 32


class Embeddings(NamedTuple):
    rows: Tensor
    row_of: Ids
    """For each code point."""


def load_embeddings(recipe: Recipe) -> Embeddings:
    # Imported here because transformers takes seconds to load.
    from cijie.training.bert.encoder import load_encoder

    setting = f"{recipe.architecture}.character_prior"
    settings = Bert(encoder=recipe.flat()[setting], n_layers=1, max_units=8)
    try:
        if is_model(settings.encoder):
            raise CijieError(f"{settings.encoder} is a cijie model, not a Hugging Face encoder")
        encoder, vocabulary = load_encoder(settings, recipe.data.fold_script)
    except CijieError as error:
        advice = f'add --set {setting}="" to train without a prior'
        raise CijieError(f"{setting}: {error}\nName another, or {advice}") from None
    return Embeddings(encoder.embeddings.word_embeddings.weight.detach(), id_table(vocabulary))


def character_features(
    embeddings: Embeddings, vocabulary: NDArray[np.uint32], n_ids: int
) -> Tensor:
    """For each id, the main components of its embedding, or zeros if the encoder has none."""
    tokens = np.full(n_ids, UNKNOWN_ID)
    tokens[vocabulary[:, 1]] = embeddings.row_of[vocabulary[:, 0]]
    is_known = tokens != UNKNOWN_ID
    if not is_known.any():
        return torch.zeros(n_ids, 1)
    known = functional.normalize(embeddings.rows[tokens[is_known]])
    known -= known.mean(0)
    components = known @ torch.linalg.svd(known, full_matrices=False).Vh[:_N_FEATURES].T
    features = torch.zeros(n_ids, components.shape[1])
    features[is_known] = components / components.norm(dim=1).mean().clamp(min=1e-6)
    return features


def bigram_ids(bigrams: Table, ids: Ids) -> Indices:
    """[slot, side]: the two ids of each bigram. The table itself keeps only their hash."""
    slots, found = bigrams.find(bigram_keys(ids))
    pairs = np.zeros((len(bigrams.records), 2), np.int64)
    pairs[slots[found]] = np.column_stack([ids[:-1], ids[1:]])[found]
    return pairs


class CharacterPrior(nn.Module):
    features: Tensor
    pairs: Tensor

    def __init__(self, features: Tensor, pairs: Indices, n_taps: int, width: int) -> None:
        super().__init__()
        # Checkpoints hold the features, since another machine may give a component the other sign.
        self.register_buffer("features", features)
        self.register_buffer("pairs", torch.from_numpy(pairs), persistent=False)
        n_features = features.shape[1]
        self.to_taps = nn.Parameter(0.1 * torch.randn(n_features, n_taps, width))
        self.to_sides = nn.Parameter(torch.randn(2, n_features, _PAIR_RANK))
        self.to_bigrams = nn.Parameter(torch.zeros(_PAIR_RANK, BIGRAM_WIDTH))

    def characters(self, own: Tensor, ids: Tensor) -> Tensor:
        # A character's own part moves more slowly, so that the shared part learns first.
        return 0.5 * own + (self.features[ids] @ self.to_taps.flatten(1)).view_as(own)

    def bigrams(self, own: Tensor, slots: Tensor) -> Tensor:
        sides = self.features[self.pairs[slots].T] @ self.to_sides
        return own + 0.3 * (sides[0] * sides[1]) @ self.to_bigrams
