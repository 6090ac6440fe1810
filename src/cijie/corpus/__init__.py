"""Find and read segmented corpora, and score a segmentation against them."""

from cijie.corpus.folders import find_word_lists
from cijie.corpus.layout import Corpus, Split, find_corpora
from cijie.corpus.lines import NO_TAG, TaggedSentence
from cijie.corpus.reading import read_sentences, read_tagged_sentences
from cijie.corpus.scoring import Mistake, Score, averages, count_mistakes, score
from cijie.dictionaries.reading import read_words

__all__ = [
    "NO_TAG", "Corpus", "Mistake", "Score", "Split", "TaggedSentence", "averages", "count_mistakes",
    "find_corpora", "find_word_lists", "read_sentences", "read_tagged_sentences", "read_words",
    "score",
]  # fmt: skip
