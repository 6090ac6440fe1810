"""Find and read segmented corpora, and score a segmentation against them."""

from cijie.corpus.layout import Corpus, Split, find_corpora
from cijie.corpus.mistakes import Mistake, count_mistakes
from cijie.corpus.reading import read_sentences
from cijie.corpus.scoring import Score, averages, score
from cijie.corpus.word_lists import find_word_lists
from cijie.dictionaries.reading import read_words

__all__ = [
    "Corpus",
    "Mistake",
    "Score",
    "Split",
    "averages",
    "count_mistakes",
    "find_corpora",
    "find_word_lists",
    "read_sentences",
    "read_words",
    "score",
]
