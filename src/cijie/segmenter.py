"""The public object: a model's scores, edited by the rules, read off as tokens."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from cijie.errors import CijieError
from cijie.models.kernel import may_hold_link, spans, words
from cijie.models.loading import ModelInfo, load_model
from cijie.models.store import BUNDLED
from cijie.text.links import keep_links_whole
from cijie.text.tokens import Token

_BATCH_TEXTS = 1024


class Segmenter:
    """Cuts text into words under one criterion. Thread-safe and picklable.

    Args:
        model: "fast", "accurate", or a folder that `cijie train` wrote.
        criterion: One of the model's criteria, in any letter case. The default is the model's
            own, which is "ctb6" for the bundled models.
    """

    def __init__(
        self, model: str | os.PathLike[str] = "fast", criterion: str | None = None
    ) -> None:
        self._info, self._scorer = load_model(model)
        name = self._info.default_criterion if criterion is None else str(criterion).lower()
        if name not in self.criteria:
            raise CijieError(
                f"unknown criterion {criterion!r}: choose from {', '.join(self.criteria)}"
            )
        self._criterion_index = self.criteria.index(name)

    @property
    def criteria(self) -> tuple[str, ...]:
        """The criteria that the model knows."""
        return tuple(self._info.criteria)

    @property
    def criterion(self) -> str:
        """The criterion that this Segmenter cuts by."""
        return self.criteria[self._criterion_index]

    @property
    def info(self) -> ModelInfo:
        """What the model says of itself."""
        return replace(self._info, criteria=dict(self._info.criteria))

    def cut(self, text: str) -> list[str]:
        """The words of `text`, without whitespace."""
        return words(text, self._gaps(text))

    def cut_batch(self, texts: Iterable[str]) -> list[list[str]]:
        """The words of each text, in order."""
        return [words(text, gaps) for text, gaps in self._batch_gaps(texts)]

    def tokenize(self, text: str) -> list[Token]:
        """The words of `text`, with their offsets."""
        return _tokens(text, self._gaps(text))

    def tokenize_batch(self, texts: Iterable[str]) -> list[list[Token]]:
        """The tokens of each text, in order."""
        return [_tokens(text, gaps) for text, gaps in self._batch_gaps(texts)]

    def _gaps(self, text: str) -> bytearray:
        if not isinstance(text, str):
            raise _not_text(text)
        gaps = self._scorer.score(text, self._criterion_index)
        if may_hold_link(text):
            keep_links_whole(text, gaps)
        return gaps

    def _batch_gaps(self, texts: Iterable[str]) -> Iterator[tuple[str, bytearray]]:
        if isinstance(texts, str):
            raise TypeError("expected several texts, not one str: put it in a list")
        remaining = iter(texts)
        while batch := list(islice(remaining, _BATCH_TEXTS)):
            for text in batch:
                if not isinstance(text, str):
                    raise _not_text(text)
            scored = self._scorer.score_batch(batch, self._criterion_index)
            for text, gaps in zip(batch, scored, strict=True):
                if may_hold_link(text):
                    keep_links_whole(text, gaps)
                yield text, gaps

    def __reduce__(self) -> tuple[type["Segmenter"], tuple[str, str]]:
        # A bundled model goes by name, so that the pickle opens under another install.
        folder = self._info.folder
        return type(self), (
            folder.name if folder.parent == BUNDLED else str(folder),
            self.criterion,
        )

    def __repr__(self) -> str:
        model, criterion = self.__reduce__()[1]
        return f"Segmenter(model={model!r}, criterion={criterion!r})"


def _tokens(text: str, gaps: bytearray) -> list[Token]:
    return [Token(text[start:end], start, end) for start, end in spans(text, gaps)]


def _not_text(value: object) -> TypeError:
    return TypeError(f"expected a str, not {type(value).__name__}")
