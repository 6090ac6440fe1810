"""The whole pass from a text to its tokens, plainly. Twin: cut.c and its binding."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cijie.text.confidence import Calibration
from cijie.text.gaps import Scorer, Span
from cijie.text.tokens import Token
from reference.confidence import confidence as confidence_of
from reference.dictionary import Dictionary
from reference.gaps import keep_whole, spans
from reference.kinds import RADICALS
from reference.matching import apply_dictionaries
from reference.rules import apply_rules
from reference.search import with_inner_words


class Cut(NamedTuple):
    """A finished text, for later steps to read."""

    text: str
    gaps: bytearray
    words: list[Span]
    matches: list[Span]
    """The dictionary entries that were applied: each dictionary's in turn, from left to right."""
    tokens: list[Span]
    """The words or, in search mode, each word followed by those inside it."""


@dataclass(frozen=True)
class Cutter:
    scorer: Scorer
    criterion: int
    finer: tuple[int, ...]
    """The other criteria that search mode consults."""
    dictionaries: tuple[tuple[int, Dictionary], ...]
    """Each with its strength, in the order in which they apply."""
    find_spans: Callable[[str], list[Span]] | None
    """The sorted spans that the user's patterns keep whole."""
    calibration: Calibration

    def cut(self, texts: Sequence[str], search: bool = False) -> list[Cut]:
        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f"expected a str, not {type(text).__name__}")
        criteria = (self.criterion, *self.finer) if search else (self.criterion,)
        scored = [self.scorer.score_batch(texts, criterion) for criterion in criteria]
        return [self._finish(t, gaps, search) for t, *gaps in zip(texts, *scored, strict=True)]

    def _finish(self, text: str, scored: list[bytearray], search: bool) -> Cut:
        protected = self.find_spans(text) if self.find_spans else []
        read = text.translate(RADICALS)
        for gaps in scored:
            apply_rules(read, gaps)
            keep_whole(gaps, protected)
        plain, *finer = scored
        gaps = plain.copy()
        matches = apply_dictionaries(read, gaps, self.dictionaries)
        tokens = words = spans(text, gaps)
        if search:
            tokens = with_inner_words(read, words, plain, finer, (d for _, d in self.dictionaries))
        return Cut(text, gaps, words, matches, tokens)

    def gaps(self, text: str, /) -> bytearray:
        return self.cut([text])[0].gaps

    def entry_tag(self, word: str) -> str | None:
        """The tag of the first tagged entry that spells this word."""
        return next(filter(None, (d.tag(word) for _, d in self.dictionaries)), None)

    def entry_tags(self, text: str, /) -> list[str | None]:
        return list(map(self.entry_tag, self.words(text, False)))

    def words(self, text: str, search: bool, /) -> list[str]:
        return _words(self.cut([text], search)[0])

    def words_batch(self, texts: Sequence[str], /) -> list[list[str]]:
        return list(map(_words, self.cut(texts)))

    def joined(self, texts: Sequence[str], search: bool, separator: str, /) -> list[str]:
        return [separator.join(_words(cut)) for cut in self.cut(texts, search)]

    def tokens(self, text: str, search: bool, confidence: bool, /) -> list[Token]:
        return self._tokens(self.cut([text], search)[0], confidence)

    def tokens_batch(self, texts: Sequence[str], confidence: bool, /) -> list[list[Token]]:
        return [self._tokens(cut, confidence) for cut in self.cut(texts)]

    def _tokens(self, cut: Cut, confidence: bool) -> list[Token]:
        return [
            Token(
                cut.text[start:end],
                start,
                end,
                confidence_of(cut.gaps, start, end, self.calibration) if confidence else None,
            )
            for start, end in cut.tokens
        ]


def _words(cut: Cut) -> list[str]:
    return [cut.text[start:end] for start, end in cut.tokens]
