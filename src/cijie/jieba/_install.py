"""Making `import jieba` give this package, for code that the user cannot edit."""

import importlib
import importlib.util
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

from cijie.errors import CijieError


class _Alias(MetaPathFinder, Loader):
    """Gives the very modules of cijie.jieba, so that both names share one dictionary."""

    def find_spec(self, name: str, *_place: object, **_options: object) -> ModuleSpec | None:
        if name.partition(".")[0] != "jieba":
            return None
        if not importlib.util.find_spec(f"cijie.{name}"):
            raise ModuleNotFoundError(f"cijie stands in for jieba, and has no {name}", name=name)
        return ModuleSpec(name, self)

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(f"cijie.{module.__name__}")


def install() -> None:
    """From now on, in this process, `import jieba` gives cijie.jieba."""
    ours = sys.modules["cijie.jieba"]
    if sys.modules.setdefault("jieba", ours) is not ours:
        raise CijieError("jieba is already imported: call cijie.jieba.install() before that")
    if not any(isinstance(finder, _Alias) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Alias())
    # Importing these two under a second name would put them over the functions of the same names.
    importlib.import_module("jieba.analyse")
    for name in ("jieba.analyse.tfidf", "jieba.analyse.textrank"):
        sys.modules[name] = sys.modules[f"cijie.{name}"]
