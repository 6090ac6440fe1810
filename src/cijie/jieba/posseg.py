"""jieba.posseg: words with their parts of speech."""

import os
from collections.abc import Iterator
from typing import Any

import cijie.jieba
from cijie.jieba._tokenizer import Tokenizer

__all__ = ["POSTokenizer", "cut", "dt", "initialize", "lcut", "pair"]


class pair:
    """A word and its tag. It unpacks, and prints as word/tag."""

    def __init__(self, word: str, flag: str) -> None:
        self.word, self.flag = word, flag

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, pair) and (*self,) == (*other,)

    def __hash__(self) -> int:
        return hash(self.word)

    def __lt__(self, other: "pair") -> bool:
        return self.word < other.word

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    def __repr__(self) -> str:
        return f"pair{(*self,)!r}"

    def encode(self, arg: str) -> bytes:
        return str(self).encode(arg)


class POSTokenizer:
    """Tags the words of a Tokenizer, whose other methods it passes on."""

    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or Tokenizer()

    def cut(self, sentence: str | bytes, HMM: bool = True) -> Iterator[pair]:
        for word, flag in self.tokenizer._tagged(sentence):
            yield pair(word, flag)

    def lcut(self, *args: Any, **kwargs: Any) -> list[pair]:
        return list(self.cut(*args, **kwargs))

    def initialize(self, dictionary: str | os.PathLike[str] | None = None) -> None:
        self.tokenizer.initialize(dictionary)

    def __getattr__(self, name: str) -> Any:
        if name in ("cut_for_search", "lcut_for_search", "tokenize"):
            raise NotImplementedError(f"as in jieba, a POSTokenizer has no {name}")
        if name == "tokenizer":  # A copy that is not filled in yet.
            raise AttributeError(name)
        return getattr(self.tokenizer, name)

    def __repr__(self) -> str:
        return f"<POSTokenizer tokenizer={self.tokenizer!r}>"


dt = POSTokenizer(cijie.jieba.dt)
initialize = dt.initialize


def cut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
    return dt.cut(sentence)


def lcut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
    return dt.lcut(sentence)
