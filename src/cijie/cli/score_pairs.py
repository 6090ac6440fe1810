"""Pair corpora with criteria and word lists, and score each pair for `cijie eval`."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby, product
from pathlib import Path
from typing import Any, NamedTuple

from cijie import Segmenter
from cijie.corpus import (
    Corpus,
    Mistake,
    Score,
    Split,
    count_mistakes,
    find_word_lists,
    read_words,
    score,
)
from cijie.errors import CijieError


class Result(NamedTuple):
    corpus: str
    criterion: str
    score: Score
    word_list: str | None
    errors: list[tuple[Mistake, int]]


class Evaluation:
    """The (corpus, criterion) pairs to score. Bad options fail here, before any cutting."""

    def __init__(
        self,
        corpora: Mapping[str, Corpus],
        *,
        model: str,
        criteria: Sequence[str],
        split: Split,
        words: Path | None,
        encoding: str,
        is_sample: bool,
        n_errors: int,
        own_words: Mapping[str, Any],
    ) -> None:
        self._n_errors = n_errors
        self.model = model
        self.split = split
        self._corpora = corpora
        self._encoding = encoding
        self._word_lists = _word_lists(words, list(corpora), encoding)
        self._segmenter = Segmenter(model, **own_words)
        chosen = [self._segmenter.variant(name).criterion for name in criteria]
        known = self._segmenter.criteria
        self.is_ranking = not chosen and (is_sample or not set(corpora) & set(known))
        pairs = (
            list(product(corpora, known))
            if self.is_ranking
            else _pairs(list(corpora), known, chosen)
        )
        self.pairs = [(name, criterion) for name, criterion in pairs if corpora[name].has(split)]
        lacking = sorted({name for name, _ in pairs if not corpora[name].has(split)})
        if not self.pairs:
            raise CijieError(
                f"no {split} file for {', '.join(lacking)}; add one, or choose another --split"
            )
        if lacking:
            _note(f"skipping {', '.join(lacking)}: no {split} file")

    def results(self) -> Iterator[Result]:
        """Cut each corpus's unspaced text, as a user's text would arrive, and score it."""
        for name, pairs in groupby(self.pairs, key=lambda pair: pair[0]):
            results = self._corpus_results(name, [criterion for _, criterion in pairs])
            yield from (
                sorted(results, key=lambda r: -(r.score.f1 or 0)) if self.is_ranking else results
            )

    def _corpus_results(self, name: str, criteria: list[str]) -> Iterator[Result]:
        corpus = self._corpora[name]
        gold = corpus.read(self.split)
        known_words, word_list = self._known_words(corpus)
        for criterion in criteria:
            segmenter = self._segmenter.variant(criterion)
            predicted = segmenter.cut_batch(map("".join, gold))
            errors = (
                count_mistakes(gold, predicted).most_common(self._n_errors)
                if self._n_errors
                else []
            )
            yield Result(name, criterion, score(gold, predicted, known_words), word_list, errors)

    def _known_words(self, corpus: Corpus) -> tuple[set[str] | None, str | None]:
        if path := self._word_lists.get(corpus.name):
            return read_words(path, encoding=self._encoding), str(path)
        if not corpus.has("train"):
            return None, None
        held_out = "" if "dev" in corpus.files else " (without the part held out as dev)"
        return set(chain.from_iterable(corpus.read("train"))), f"{corpus.files['train']}{held_out}"


def _word_lists(path: Path | None, names: list[str], encoding: str) -> dict[str, Path]:
    if path is None:
        return {}
    if path.is_dir():
        return find_word_lists(path, encoding=encoding)
    if not path.exists():
        raise CijieError(f"--words {path}: no such file or folder")
    return dict.fromkeys(names, path)


def _pairs(names: list[str], known: Sequence[str], chosen: list[str]) -> list[tuple[str, str]]:
    foreign = [name for name in names if name not in known]
    if not chosen:
        if foreign:
            _note(f"skipping {', '.join(foreign)}: the model has no such criterion")
        return [(name, name) for name in names if name in known]

    pairs = set()
    for criterion in chosen:
        if criterion in names:
            pairs.add((criterion, criterion))
        elif foreign or len(names) == 1:
            pairs.update((name, criterion) for name in foreign or names)
        else:
            raise CijieError(f"no corpus for {criterion}; the corpora are {', '.join(names)}")
    return sorted(pairs)


def _note(message: str) -> None:
    print(f"cijie: {message}", file=sys.stderr)
