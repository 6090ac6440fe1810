"""Tagged corpora as arrays: sentences laid end to end, with edges between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from cijie.corpus import NO_TAG
from cijie.models.tagger.tagsets import PKU
from cijie.models.window.lookup import Indices
from cijie.training.tagger.contexts import RawWords
from cijie.training.tagger.data import TaggedCorpus
from cijie.training.tagger.lexicon import N_FOLDS
from cijie.training.tagger.relabelling import relabel
from cijie.training.tagger.spelling import EDGE

ANY_TAG = "any tag"
"""The label of a word of raw text. No corpus's label has a space."""
_JOINED_SHARE = 0.35


@dataclass(frozen=True)
class TaggedStream:
    tagset: str
    vocabulary: list[str]
    labels: list[str]
    words: Indices
    """For each running word, its place in `vocabulary`."""
    tags: Indices
    """And its tag's place in `labels`."""
    folds: Indices


def make_stream(corpus: TaggedCorpus, reach: int, bare_line_share: float) -> TaggedStream:
    # The data's shape is no part of a run's randomness: every seed sees the same stream. The
    # first sentence seeds it, so that a corpus and its copy in the other script differ.
    seed = list(map(ord, "".join(corpus.train[0].words)))
    chances = np.random.default_rng(seed).random((len(corpus.train), 2))
    words, tags, sizes = [EDGE] * reach, [NO_TAG] * reach, []
    for sentence, (joins, bare) in zip(corpus.train, chances.tolist(), strict=True):
        sentence = relabel(sentence, corpus.tagset, joins < _JOINED_SHARE)
        # Titles and queries end without punctuation, and corpus lines hardly ever do.
        size = len(sentence.words) - (bare < bare_line_share and sentence.words[-1] in "。.！？")
        words += chain(sentence.words[:size], [EDGE] * reach)
        tags += chain(sentence.tags[:size], [NO_TAG] * reach)
        sizes.append(size + reach)
    sizes[0] += reach
    # By sentence, so that a corpus and its copy in the other script have the same folds.
    folds = np.repeat(np.arange(len(sizes)) * N_FOLDS // len(sizes), sizes)
    (vocabulary, word_numbers), (labels, tag_numbers) = _numbered(words), _numbered(tags)
    return TaggedStream(corpus.tagset, vocabulary, labels, word_numbers, tag_numbers, folds)


def raw_stream(raw: RawWords, reach: int) -> TaggedStream:
    edge = raw.vocabulary.index(EDGE)
    words = np.repeat(raw.running, np.where(raw.running == edge, reach, 1)).astype(np.int64)
    tags, folds = (words == edge).astype(np.int64), np.arange(len(words)) * N_FOLDS // len(words)
    return TaggedStream(PKU, raw.vocabulary, [ANY_TAG, NO_TAG], words, tags, folds)


def _numbered(items: Sequence[str]) -> tuple[list[str], Indices]:
    numbers = {item: number for number, item in enumerate(dict.fromkeys(items))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, items), np.int64)
