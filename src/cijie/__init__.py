"""Multi-criteria Chinese word segmentation.

The names in `__all__` are the public interface, with `cijie.jieba` and the modules
`spark`, `spacy` and `sqlite` of `cijie.integrations`. Other submodules are internal.
"""

import functools
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from cijie.dictionaries.reading import read_dictionary
from cijie.errors import CijieError, ModelError
from cijie.models.bundled_models import bundled_models
from cijie.models.loading import ModelInfo
from cijie.segmenter import Segmenter
from cijie.text.several import present_texts
from cijie.text.tokens import Entity, TaggedToken, Term, Token

if TYPE_CHECKING:
    from cijie.analysis.counting import ContentWords, EntityCount, WordCount
    from cijie.analysis.keywords import KeywordExtractor
    from cijie.dictionaries.reading import Idf, StopWords
    from cijie.models.keywords.choosing import Keyword

__all__ = [
    "CijieError",
    "ContentWords",
    "Entity",
    "EntityCount",
    "Keyword",
    "KeywordExtractor",
    "ModelError",
    "ModelInfo",
    "Segmenter",
    "TaggedToken",
    "Term",
    "Token",
    "WordCount",
    "bundled_models",
    "count",
    "count_entities",
    "cut",
    "discover",
    "entities",
    "keywords",
    "read_dictionary",
    "tag",
    "terms",
]
__version__ = "0.2.0"

_segmenter = functools.lru_cache(maxsize=32)(Segmenter)


def cut(text: str, criterion: str | None = None) -> list[str]:
    """The words of `text` by the default model, or by "fast" if only that has `criterion`."""
    return _segmenter(None, criterion).cut(text)


def terms(text: str, criterion: str | None = None, *, fold_script: bool = True) -> list[str]:
    """The strings to index `text` by, or to search for it by: see `Segmenter.terms`."""
    return _segmenter(None, criterion).terms(text, fold_script=fold_script)


def tag(text: str, criterion: str | None = None, *, tagset: str | None = None) -> list[TaggedToken]:
    """The words of `text` with their offsets and parts of speech, in "pku" or in "upos"."""
    return _segmenter(None, criterion).tag(text, tagset)


def entities(text: str) -> list[Entity]:
    """The people, places and organisations that `text` names: see `Segmenter.entities`."""
    return _segmenter(None, None).entities(text)


def keywords(
    text: str,
    n: int = 10,
    *,
    segmenter: Segmenter | None = None,
    stop_words: "StopWords" = (),
    idf: "Idf | None" = None,
) -> "list[Keyword]":
    """The best `n` phrases of `text`, with weights: see `KeywordExtractor`."""
    if segmenter is None and idf is None and isinstance(stop_words, tuple) and not stop_words:
        return _default_extractor().extract(text, n)
    from cijie.analysis.keywords import KeywordExtractor

    segmenter = _segmenter(None, None) if segmenter is None else segmenter
    return KeywordExtractor(segmenter, stop_words=stop_words, idf=idf).extract(text, n)


def count(
    texts: Iterable[str],
    n: int | None = None,
    *,
    segmenter: Segmenter | None = None,
    tags: Iterable[str] | None = None,
    stop_words: "StopWords" = (),
    plot: str | os.PathLike[str] | None = None,
) -> "list[WordCount]":
    """The `n` commonest words of these texts, or all, as `ContentWords` chooses them.

    A table's empty cells are skipped. `plot` names a .png, .svg or .pdf file to draw the words in.
    """
    from cijie.analysis.counting import ContentWords, WordCount, tally

    content = ContentWords(segmenter, tags=tags, stop_words=stop_words)
    return [WordCount(*row) for row in tally(map(content.cut, present_texts(texts)), n, plot)]


def count_entities(
    texts: Iterable[str],
    n: int | None = None,
    *,
    segmenter: Segmenter | None = None,
    types: Iterable[str] | None = None,
    stop_words: "StopWords" = (),
    plot: str | os.PathLike[str] | None = None,
) -> "list[EntityCount]":
    """As `count`, for the texts' entities of these `types`, or of all."""
    from cijie.analysis.counting import EntityCount, entities_to_count, tally

    find = entities_to_count(segmenter or _segmenter(None, None), types, stop_words)
    return [EntityCount(*row) for row in tally(map(find, present_texts(texts)), n, plot)]


def discover(
    texts: Iterable[str], segmenter: Segmenter | None = None, *, min_count: int = 2
) -> dict[str, int]:
    """The words of these texts that the model does not know, best first, with their counts.

    The result can be given to a Segmenter as `words`. The texts are read once, in bounded memory.
    """
    from cijie.analysis import discovery

    return discovery.discover(texts, segmenter or _segmenter(None, None), min_count)


@functools.cache
def _default_extractor() -> "KeywordExtractor":
    from cijie.analysis.keywords import KeywordExtractor

    return KeywordExtractor(_segmenter(None, None))


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Keywords and counts cost nothing until they are used."""
        if name in ("Keyword", "KeywordExtractor"):
            from cijie.analysis import keywords as module
        elif name in ("ContentWords", "EntityCount", "WordCount"):
            from cijie.analysis import counting as module
        else:
            raise AttributeError(f"module 'cijie' has no attribute {name!r}")
        return getattr(module, name)
