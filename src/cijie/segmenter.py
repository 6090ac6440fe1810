"""The public object: a model's scores, edited by the rules and dictionaries, read off as tokens."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from cijie.engine import joined, keep_matches, may_hold_link, spans, words
from cijie.errors import CijieError
from cijie.models.loading import ModelInfo, load_model
from cijie.models.store import BUNDLED
from cijie.text import confidence as confidences
from cijie.text import search
from cijie.text.dictionary import Dictionary, Entry, parse_entries
from cijie.text.gaps import Match
from cijie.text.links import keep_links_whole
from cijie.text.patterns import compile_patterns, keep_patterns_whole
from cijie.text.tokens import Token

_BATCH_TEXTS = 1024


class Segmenter:
    """Cuts text into words under one criterion. Thread-safe and picklable.

    Args:
        model: "fast", "accurate", or a folder that `cijie train` wrote.
        criterion: One of the model's criteria, in any letter case. The default is the model's
            own, which is "ctb6" for the bundled models.
        words: Dictionary entries, each of which comes out as one token. A tuple of parts, such as
            ("中", "将"), forces that split instead.
        soft_words: Entries that the model may overrule.
        patterns: Regular expressions whose matches each come out as one token.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "fast",
        criterion: str | None = None,
        *,
        words: Iterable[Entry] = (),
        soft_words: Iterable[Entry] = (),
        patterns: Iterable[str | re.Pattern[str]] = (),
    ) -> None:
        self._info, self._scorer, self._calibrations = load_model(model)
        self._index = self._find(self._info.default_criterion if criterion is None else criterion)
        self._patterns = compile_patterns(patterns)
        # The first of each is this Segmenter's own, and any others are inherited by `variant`.
        self._hard, self._soft = [Dictionary()], [Dictionary()]
        self.add_words(soft_words, soft=True)
        self.add_words(words)

    @property
    def criteria(self) -> tuple[str, ...]:
        """The criteria that the model knows."""
        return tuple(self._info.criteria)

    @property
    def criterion(self) -> str:
        """The criterion that this Segmenter cuts by."""
        return self.criteria[self._index]

    @property
    def info(self) -> ModelInfo:
        """What the model says of itself."""
        return replace(self._info, criteria=dict(self._info.criteria))

    def cut(self, text: str) -> list[str]:
        """The words of `text`, without whitespace."""
        return words(text, self._gaps(text, self._index))

    def cut_batch(self, texts: Iterable[str]) -> list[list[str]]:
        """The words of each text, in order."""
        return [words(text, gaps) for text, gaps in self._batch_gaps(texts)]

    def cut_joined(self, texts: Iterable[str], separator: str = " ") -> list[str]:
        """Each text's words joined by `separator`: quicker than joining those of `cut_batch`."""
        return [joined(text, gaps, separator) for text, gaps in self._batch_gaps(texts)]

    def tokenize(self, text: str, *, confidence: bool = False) -> list[Token]:
        """The words of `text` with their offsets, and with their confidence if asked."""
        return self._tokens(text, self._gaps(text, self._index), self._index, confidence)

    def tokenize_batch(
        self, texts: Iterable[str], *, confidence: bool = False
    ) -> list[list[Token]]:
        """The tokens of each text, in order."""
        scored = self._batch_gaps(texts)
        return [self._tokens(text, gaps, self._index, confidence) for text, gaps in scored]

    def cut_for_search(self, text: str) -> list[str]:
        """Each word, followed by the words inside it."""
        return [text[start:end] for start, end in self._search_spans(text)]

    def tokenize_for_search(self, text: str) -> list[Token]:
        """The overlapping tokens of `cut_for_search`, with their offsets."""
        return [Token(text[start:end], start, end) for start, end in self._search_spans(text)]

    def compare(self, text: str, *, confidence: bool = False) -> dict[str, list[Token]]:
        """The tokens of `text` under each of the model's criteria."""
        return {
            name: self._tokens(text, self._gaps(text, index), index, confidence)
            for index, name in enumerate(self.criteria)
        }

    def add_words(self, words: Iterable[Entry], *, soft: bool = False) -> None:
        """Add dictionary entries. One that is there already is replaced."""
        entries = parse_entries(words)
        target, other = (self._soft, self._hard) if soft else (self._hard, self._soft)
        target[0].add(entries)
        other[0].remove(entries)

    def remove_words(self, words: Iterable[Entry]) -> None:
        """Remove dictionary entries, where present. The model may still find those words."""
        entries = parse_entries(words)
        self._hard[0].remove(entries)
        self._soft[0].remove(entries)

    def variant(self, criterion: str | None = None, *, words: Iterable[Entry] = ()) -> "Segmenter":
        """A Segmenter with another criterion or more words, sharing this one's dictionaries.

        The shared entries cost nothing, and only this Segmenter can remove them. The variant's own
        words outrank them.
        """
        variant = object.__new__(Segmenter)
        vars(variant).update(vars(self))
        variant._index = self._index if criterion is None else self._find(criterion)
        variant._hard, variant._soft = [Dictionary(), *self._hard], [Dictionary(), *self._soft]
        variant.add_words(words)
        return variant

    def _find(self, criterion: str) -> int:
        if (name := str(criterion).lower()) not in self.criteria:
            choices = ", ".join(self.criteria)
            raise CijieError(f"unknown criterion {criterion!r}: choose from {choices}")
        return self.criteria.index(name)

    def _gaps(self, text: str, index: int) -> bytearray:
        if not isinstance(text, str):
            raise _not_text(text)
        return self._with_words(text, self._with_rules(text, self._scorer.score(text, index)))

    def _batch_gaps(self, texts: Iterable[str]) -> Iterator[tuple[str, bytearray]]:
        if isinstance(texts, str):
            raise TypeError("expected several texts, not one str: put it in a list")
        remaining = iter(texts)
        while batch := list(islice(remaining, _BATCH_TEXTS)):
            for text in batch:
                if not isinstance(text, str):
                    raise _not_text(text)
            for text, gaps in zip(batch, self._scorer.score_batch(batch, self._index), strict=True):
                yield text, self._with_words(text, self._with_rules(text, gaps))

    def _with_rules(self, text: str, gaps: bytearray) -> bytearray:
        if may_hold_link(text):
            keep_links_whole(text, gaps)
        if self._patterns:
            keep_patterns_whole(self._patterns, text, gaps)
        return gaps

    def _with_words(self, text: str, gaps: bytearray) -> bytearray:
        taken: list[Match] = []
        for dictionary in self._hard:
            if dictionary.entries:
                taken = dictionary.impose(text, gaps, keep_matches, taken)
        for dictionary in self._soft:
            if dictionary.entries:
                taken = dictionary.suggest(text, gaps, taken)
        return gaps

    def _tokens(self, text: str, gaps: bytearray, index: int, confidence: bool) -> list[Token]:
        if not confidence:
            return [Token(text[start:end], start, end) for start, end in spans(text, gaps)]
        calibration = self._calibrations[index]
        return [
            Token(
                text[start:end], start, end, confidences.confidence(gaps, start, end, calibration)
            )
            for start, end in spans(text, gaps)
        ]

    def _search_spans(self, text: str) -> list[search.Span]:
        if not isinstance(text, str):
            raise _not_text(text)
        indices = {self._index, *search.finer_criteria(self.criteria)}
        plain = {i: self._with_rules(text, self._scorer.score(text, i)) for i in indices}
        whole = spans(text, self._with_words(text, plain[self._index].copy()))
        candidates = [span for gaps in plain.values() for span in spans(text, gaps)]
        if len(plain) == 1:
            candidates += spans(text, search.with_doubts_cut(plain[self._index]))
        for dictionary in self._hard + self._soft:
            if dictionary.entries:
                candidates += dictionary.inside(text, plain[self._index], whole)
        return search.with_inner_words(whole, candidates)

    def __getstate__(self) -> dict[str, Any]:
        # A bundled model goes by name, so that the pickle opens under another install.
        folder = self._info.folder
        return {
            "model": folder.name if folder.parent == BUNDLED else str(folder),
            "criterion": self.criterion,
            "patterns": self._patterns,
            "hard": [dictionary.listed() for dictionary in self._hard],
            "soft": [dictionary.listed() for dictionary in self._soft],
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        Segmenter.__init__(self, state["model"], state["criterion"], patterns=state["patterns"])
        self._hard = [Dictionary(entries) for entries in state["hard"]]
        self._soft = [Dictionary(entries) for entries in state["soft"]]

    def __repr__(self) -> str:
        return f"<Segmenter of the model {self._info.name!r}, under {self.criterion!r}>"


def _not_text(value: object) -> TypeError:
    return TypeError(f"expected a str, not {type(value).__name__}")
