"""jieba's interface over cijie: `import cijie.jieba as jieba`. docs/jieba.md lists differences."""

import logging
from typing import NoReturn

from cijie.jieba._tokenizer import Tokenizer

__all__ = [
    "Tokenizer", "add_word", "cut", "cut_for_search", "del_word", "disable_parallel", "dt",
    "enable_parallel", "initialize", "lcut", "lcut_for_search", "load_userdict", "setLogLevel",
    "set_dictionary", "suggest_freq", "tokenize", "use",
]  # fmt: skip

dt = Tokenizer()
add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
initialize = dt.initialize
lcut = dt.lcut
lcut_for_search = dt.lcut_for_search
load_userdict = dt.load_userdict
set_dictionary = dt.set_dictionary
suggest_freq = dt.suggest_freq
tokenize = dt.tokenize
use = dt.use


def setLogLevel(log_level: int | str) -> None:
    """Set the level of the `cijie` logger. Unlike jieba, cijie logs nothing as it starts."""
    logging.getLogger("cijie").setLevel(log_level)


def enable_parallel(processnum: int | None = None) -> None:
    """Accepted and ignored: sending text to other processes costs as much as cutting it."""


def disable_parallel() -> None:
    """Accepted and ignored, as `enable_parallel` is."""


def __getattr__(name: str) -> NoReturn:
    reason = ""
    if name in ("posseg", "analyse"):
        reason = ": cijie offers no part-of-speech tags or keyword extraction; use jieba for those"
    raise AttributeError(f"module 'cijie.jieba' has no attribute {name!r}{reason}")
