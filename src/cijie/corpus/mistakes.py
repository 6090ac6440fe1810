"""The stretches in which a segmentation departs from the gold one."""

from collections import Counter
from collections.abc import Iterable, Sequence

Mistake = tuple[tuple[str, ...], tuple[str, ...]]
"""Gold words, and the predicted words that cover the same text."""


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
