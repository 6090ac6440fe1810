"""jieba.analyse: single words ranked by TF-IDF or TextRank. For phrases, see `cijie.keywords`."""

import os
from typing import Any

from cijie.jieba.analyse.textrank import TextRank
from cijie.jieba.analyse.tfidf import TFIDF

__all__ = [
    "TFIDF", "TextRank", "default_textrank", "default_tfidf", "extract_tags", "set_idf_path",
    "set_stop_words", "textrank", "tfidf",
]  # fmt: skip

default_tfidf, default_textrank = TFIDF(), TextRank()
# As in jieba, these two names hide the modules.
extract_tags = tfidf = default_tfidf.extract_tags
textrank = default_textrank.textrank
set_idf_path = default_tfidf.set_idf_path


def set_stop_words(stop_words_path: str | os.PathLike[str]) -> None:
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.set_stop_words(stop_words_path)


def __getattr__(name: str) -> Any:
    if name != "ChineseAnalyzer":
        raise AttributeError(f"module 'cijie.jieba.analyse' has no attribute {name!r}")
    # Imported here because it needs Whoosh.
    from cijie.jieba.analyse.analyzer import ChineseAnalyzer

    return ChineseAnalyzer
