"""jieba's interface over cijie: `import cijie.jieba as jieba`. docs/jieba.md lists differences."""

import importlib
import logging
from types import ModuleType

from cijie.jieba._install import install
from cijie.jieba._tokenizer import Tokenizer, strdecode

__all__ = [
    "DEFAULT_DICT", "DEFAULT_DICT_NAME", "Tokenizer", "add_word", "cut", "cut_for_search",
    "default_logger", "del_word", "disable_parallel", "dt", "enable_paddle", "enable_parallel",
    "get_FREQ", "initialize", "install", "lcut", "lcut_for_search", "load_userdict", "setLogLevel",
    "set_dictionary", "strdecode", "suggest_freq", "tokenize", "use",
]  # fmt: skip
__version__ = "0.42.1"
"""Of the jieba whose interface this is."""

DEFAULT_DICT = None
DEFAULT_DICT_NAME = "dict.txt"
"""There is no such file here: the model needs no word list."""
default_logger = logging.getLogger("cijie")

dt = Tokenizer()
add_word = dt.add_word
cut = dt.cut
cut_for_search = dt.cut_for_search
del_word = dt.del_word
get_FREQ = dt.get_FREQ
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
    default_logger.setLevel(log_level)


def enable_paddle() -> None:
    """Accepted and ignored: cijie's own model cuts and tags."""


def enable_parallel(processnum: int | None = None) -> None:
    """Accepted and ignored: sending text to other processes costs as much as cutting it."""


def disable_parallel() -> None:
    """Accepted and ignored, as `enable_parallel` is."""


def __getattr__(name: str) -> ModuleType:
    """`import jieba.analyse` cannot be spelled with an alias, so the attribute is enough."""
    if name not in ("posseg", "analyse"):
        raise AttributeError(f"module 'cijie.jieba' has no attribute {name!r}")
    return importlib.import_module(f"cijie.jieba.{name}")
