"""Multi-criteria Chinese word segmentation.

The names in `__all__` are the public interface, with `cijie.jieba` and the modules
`spark` and `spacy` of `cijie.integrations`. Other submodules are internal.
"""

import functools

from cijie.dictionaries.reading import read_dictionary
from cijie.errors import CijieError, ModelError
from cijie.models.bundled_models import bundled_models
from cijie.models.loading import ModelInfo
from cijie.segmenter import Segmenter
from cijie.text.tokens import Term, Token

__all__ = [
    "CijieError",
    "ModelError",
    "ModelInfo",
    "Segmenter",
    "Term",
    "Token",
    "bundled_models",
    "cut",
    "read_dictionary",
    "terms",
]
__version__ = "0.1.0"

_segmenter = functools.lru_cache(maxsize=32)(Segmenter)


def cut(text: str, criterion: str | None = None) -> list[str]:
    """The words of `text` by the default model, under `criterion` or else the model's default."""
    return _segmenter(None, criterion).cut(text)


def terms(text: str, criterion: str | None = None, *, fold_script: bool = True) -> list[str]:
    """The strings to index `text` by, or to search for it by: see `Segmenter.terms`."""
    return _segmenter(None, criterion).terms(text, fold_script=fold_script)
