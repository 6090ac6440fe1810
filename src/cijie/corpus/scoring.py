"""Score a segmentation as the SIGHAN bakeoffs do, and average scores as the paper does."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise, zip_longest
from math import fsum

from cijie.errors import CijieError

_AVERAGED_CRITERIA = {
    "Avg.4": ("as", "cityu", "msr", "pku"),
    "Avg.6": ("as", "cityu", "ctb6", "msr", "pku", "sxu"),
    "Avg.9": ("as", "cityu", "cnc", "ctb6", "msr", "pku", "sxu", "ud", "zx"),
}
# PKU's training text has full-width digits and letters, and its test text half-width ones.
_NARROW = {point + 0xFEE0: point for point in range(0x21, 0x7F)}
_HAS_WIDE = re.compile("[！-～]").search

Mistake = tuple[tuple[str, ...], tuple[str, ...]]
"""Gold words, and the predicted words that cover the same text."""


@dataclass(frozen=True)
class Score:
    """Counts of words. The properties are percentages, or None where they are undefined."""

    n_gold: int
    n_predicted: int
    n_correct: int
    # Gold words outside the known words; None when no word list was given.
    n_oov: int | None = None
    n_oov_correct: int | None = None
    # Predicted words that overlap a gold word, and neither lie inside it nor hold it.
    n_crossing: int = field(default=0, compare=False)

    @property
    def precision(self) -> float | None:
        return _percent(self.n_correct, self.n_predicted)

    @property
    def recall(self) -> float | None:
        return _percent(self.n_correct, self.n_gold)

    @property
    def f1(self) -> float | None:
        return _percent(2 * self.n_correct, self.n_gold + self.n_predicted)

    @property
    def crossing_rate(self) -> float | None:
        """Crossing words for each 1,000 gold words. Unlike F1, it hardly rests on the standard."""
        return _percent(10 * self.n_crossing, self.n_gold)

    @property
    def oov_rate(self) -> float | None:
        return _percent(self.n_oov, self.n_gold)

    @property
    def oov_recall(self) -> float | None:
        return _percent(self.n_oov_correct, self.n_oov)

    @property
    def iv_recall(self) -> float | None:
        if self.n_oov is None or self.n_oov_correct is None:
            return None
        return _percent(self.n_correct - self.n_oov_correct, self.n_gold - self.n_oov)


def score(
    gold: Iterable[Sequence[str]],
    predicted: Iterable[Sequence[str]],
    known_words: Collection[str] | None = None,
    *,
    fold_width: bool = True,
) -> Score:
    """Count the predicted words that start and end where a gold word does.

    Both sides must spell the same sentences, or offsets would compare unrelated words.
    The bakeoffs did not fold width before looking for a word among `known_words`.
    """
    is_known = None if known_words is None else _look_up_in(known_words, fold_width)
    n_gold = n_predicted = n_correct = n_oov = n_oov_correct = n_crossing = 0
    for number, (gold_words, words) in enumerate(zip_longest(gold, predicted), 1):
        if gold_words is None or words is None:
            side = "gold" if gold_words is None else "predicted"
            raise CijieError(f"the {side} text ends before sentence {number}")
        if "".join(gold_words) != "".join(words):
            raise CijieError(f"sentence {number}: the predicted words do not spell the gold text")
        predicted_spans = set(spans_of(words))
        n_gold += len(gold_words)
        n_predicted += len(words)
        n_crossing += _count_crossing(gold_words, predicted_spans)
        for word, span in zip(gold_words, spans_of(gold_words), strict=True):
            is_correct = span in predicted_spans
            n_correct += is_correct
            if is_known and not is_known(word):
                n_oov += 1
                n_oov_correct += is_correct
    if known_words is None:
        return Score(n_gold, n_predicted, n_correct, n_crossing=n_crossing)
    return Score(n_gold, n_predicted, n_correct, n_oov, n_oov_correct, n_crossing)


def _look_up_in(known_words: Collection[str], fold_width: bool) -> Callable[[str], bool]:
    if not fold_width:
        return known_words.__contains__
    narrowed = {word.translate(_NARROW) for word in filter(_HAS_WIDE, known_words)}
    return lambda word: (narrow := word.translate(_NARROW)) in known_words or narrow in narrowed


def _count_crossing(gold_words: Sequence[str], spans: Iterable[tuple[int, int]]) -> int:
    edges = set(accumulate(map(len, gold_words), initial=0))
    return sum(
        not (start in edges and end in edges) and not edges.isdisjoint(range(start + 1, end))
        for start, end in spans
    )


def count_mistakes(
    gold: Iterable[Sequence[str]], predicted: Iterable[Sequence[str]]
) -> Counter[Mistake]:
    """Count each shortest stretch that both sides cut out whole, and cut differently inside."""
    mistakes: Counter[Mistake] = Counter()
    for gold_words, words in zip(gold, predicted, strict=True):
        remaining, lead = iter(words), 0
        wanted: list[str] = []
        given: list[str] = []
        for word in gold_words:
            wanted.append(word)
            lead += len(word)
            while lead > 0:
                given.append(next(remaining))
                lead -= len(given[-1])
            if lead == 0:
                if wanted != given:
                    mistakes[tuple(wanted), tuple(given)] += 1
                wanted, given = [], []
    return mistakes


def averages(values: Mapping[str, float]) -> dict[str, float]:
    """Return the paper's Avg.4, Avg.6 and Avg.9, each only if all its criteria have a value."""
    return {
        name: fsum(values[criterion] for criterion in criteria) / len(criteria)
        for name, criteria in _AVERAGED_CRITERIA.items()
        if all(criterion in values for criterion in criteria)
    }


def spans_of(words: Sequence[str]) -> Iterable[tuple[int, int]]:
    return pairwise(accumulate(map(len, words), initial=0))


def _percent(part: int | None, whole: int | None) -> float | None:
    return 100 * part / whole if part is not None and whole else None
