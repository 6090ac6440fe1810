"""A BERT model's stored settings and tensors. The encoder's keep Hugging Face's names."""

import math
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from cijie.models.bert.quantization import BLOCK, Matrix
from cijie.models.store import StoredModel, Tensor, damaged
from cijie.models.window.weights import (
    N_LENGTHS,
    N_ROLES,
    N_STANDINGS,
    read_window_weights,
)

PADDING_ID, CLS_ID, SEP_ID = 0, 2, 3
"""Id 1 is the unknown character, as in the window net."""
N_SPECIAL_TOKENS = 3
"""[CLS] and the criterion's token come before the text, and [SEP] after it."""
TAGS = "BMES"
BY_CRITERION = ("criterion_tokens", "criterion_rows", "classifier.weight", "classifier.bias")
CHARACTERS = "encoder.embeddings.word_embeddings.weight"
POSITIONS = "encoder.embeddings.position_embeddings.weight"
TOKEN_TYPES = "encoder.embeddings.token_type_embeddings.weight"
EMBEDDING_NORM = "encoder.embeddings.LayerNorm"


@dataclass(frozen=True)
class BertSettings:
    n_layers: int
    n_heads: int
    width: int
    inner_width: int
    norm_epsilon: float
    max_units: int
    weight_bits: int
    decoding: str
    has_helper: bool
    helper_weight: float
    doubt_margin: float


@dataclass(frozen=True)
class BertWeights:
    settings: BertSettings
    vocabulary: NDArray[np.uint32]
    matrices: dict[str, Matrix]
    """The large tensors, which `weight_bits` applies to."""
    floats: dict[str, NDArray[np.float32]]


def n_word_features(n_banks: int) -> int:
    """One for each own or shared bucket, length and role."""
    return (1 + n_banks) * N_STANDINGS * N_LENGTHS * N_ROLES


def layer_name(index: int) -> str:
    return f"encoder.encoder.layer.{index}"


def linear_shapes(settings: BertSettings) -> dict[str, tuple[int, int]]:
    width, inner = settings.width, settings.inner_width
    shapes = {f"attention.self.{part}": (width, width) for part in ("query", "key", "value")}
    shapes["attention.output.dense"] = (width, width)
    shapes |= {"intermediate.dense": (inner, width), "output.dense": (width, inner)}
    return {
        f"{layer_name(index)}.{name}": shape
        for index in range(settings.n_layers)
        for name, shape in shapes.items()
    }


def read_bert_weights(stored: StoredModel) -> BertWeights:
    settings, n_criteria = _read_settings(stored), len(stored.config["criteria"])
    width, linears = settings.width, linear_shapes(settings)
    n_tags = len(stored.config.get("unit_tags", TAGS))

    def matrix(name: str, n_rows: int | None, n_columns: int) -> Matrix:
        if settings.weight_bits == 32:
            return Matrix(_tensor(stored, f"bert.{name}", "F32", n_rows, n_columns).numpy())
        n_bytes = BLOCK * settings.weight_bits // 8
        codes = _tensor(stored, f"bert.{name}", "U8", n_rows, n_columns // BLOCK, n_bytes)
        scales = _tensor(stored, f"bert.{name}.scales", "F16", *codes.shape[:2])
        return Matrix(codes.numpy(), scales.numpy())

    matrices = {f"{name}.weight": matrix(f"{name}.weight", *size) for name, size in linears.items()}
    matrices[CHARACTERS] = matrix(CHARACTERS, None, width)
    norms = [EMBEDDING_NORM] + [
        f"{layer_name(index)}.{part}output.LayerNorm"
        for index in range(settings.n_layers)
        for part in ("attention.", "")
    ]
    shapes: dict[str, tuple[int, ...]] = {
        **{f"{name}.bias": shape[:1] for name, shape in linears.items()},
        **{f"{name}.{part}": (width,) for name in norms for part in ("weight", "bias")},
        POSITIONS: (settings.max_units + N_SPECIAL_TOKENS, width),
        TOKEN_TYPES: (1, width),
        "criterion_tokens": (n_criteria, width),
        "decoder.weight": (n_tags, width),
        "decoder.bias": (n_tags,),
        "classifier.weight": (n_criteria, width),
        "classifier.bias": (n_criteria,),
    }
    if settings.has_helper:
        n_features = n_word_features(read_window_weights(stored).n_banks)
        shapes |= {"word_rows": (n_features, width), "criterion_rows": (n_criteria, width)}
    floats = {
        name: _tensor(stored, f"bert.{name}", "F32", *s).numpy() for name, s in shapes.items()
    }
    vocabulary = _tensor(stored, "bert.vocabulary", "U32", None, 2).numpy()
    n_ids = len(matrices[CHARACTERS].values)
    if (
        not len(vocabulary)
        or not SEP_ID < n_ids <= 1 << 16
        or (vocabulary >= (0x110000, n_ids)).any()
    ):
        raise damaged(stored.folder, "the vocabulary is out of range")
    return BertWeights(settings, vocabulary, matrices, floats)


def _tensor(stored: StoredModel, name: str, dtype: str, *shape: int | None) -> Tensor:
    """The named tensor, checked against a type and a shape in which None is any size."""
    tensor = stored.tensors.get(name)
    if (
        tensor is None
        or (tensor.dtype, len(tensor.shape)) != (dtype, len(shape))
        or any(wanted not in (None, size) for wanted, size in zip(shape, tensor.shape, strict=True))
    ):
        raise damaged(stored.folder, f"the tensor {name} is missing or has the wrong type or shape")
    return tensor


def _read_settings(stored: StoredModel) -> BertSettings:
    values = stored.config.get("bert")
    for field in fields(BertSettings):
        value = values.get(field.name) if isinstance(values, dict) else None
        is_number = field.type in (int, float) and isinstance(value, int | float)
        fits = type(value) is field.type or (field.type is float and is_number)
        if not fits or (isinstance(value, int | float) and not 0 <= value < math.inf):
            raise damaged(stored.folder, f"its config has no valid bert.{field.name}")
    settings = BertSettings(**{f.name: stored.config["bert"][f.name] for f in fields(BertSettings)})
    block = 1 if settings.weight_bits == 32 else BLOCK
    if (
        not 1 <= settings.n_layers <= 96
        or min(settings.n_heads, settings.width, settings.inner_width) < 1
        or settings.width % settings.n_heads
        or settings.width % block
        or settings.inner_width % block
        or settings.max_units < 8
        or settings.weight_bits not in (4, 8, 32)
        or settings.decoding not in ("argmax", "marginal")
    ):
        raise damaged(stored.folder, "its BERT settings are out of range")
    return settings
