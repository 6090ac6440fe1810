"""Multi-criteria Chinese word segmentation.

The names in `__all__` are the public interface, with `cijie.jieba` and the modules
`spark` and `spacy` of `cijie.integrations`. Other submodules are internal.
"""

import functools

from cijie.dictionaries.reading import read_dictionary
from cijie.errors import CijieError, ModelError
from cijie.models.loading import ModelInfo
from cijie.segmenter import Segmenter
from cijie.text.tokens import Token

__all__ = ["CijieError", "ModelError", "ModelInfo", "Segmenter", "Token", "cut", "read_dictionary"]
__version__ = "0.1.0"

_segmenter = functools.lru_cache(maxsize=32)(Segmenter)


def cut(text: str, criterion: str | None = None) -> list[str]:
    """The words of `text` by the `fast` model, under `criterion` ("ctb6" unless given)."""
    return _segmenter("fast", criterion).cut(text)
