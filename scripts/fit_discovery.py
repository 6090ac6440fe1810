"""Print the weights for src/cijie/analysis/discovery/judging.py.

A sample is a dev set of `open`, or raw text as its teacher cuts it: news that `open` never saw, and
parts of its own raw text. All of it allows commercial use. A candidate is good if, as the only
entry of a dictionary, it raises F1 there.
"""

import argparse
import json
from collections.abc import Container, Iterator
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from cijie import Segmenter
from cijie.analysis.discovery import survey
from cijie.analysis.discovery.blocks import MAX_WORD_CHARACTERS
from cijie.corpus import read_sentences
from cijie.corpus.scoring import spans_of
from cijie.files import read_lines
from cijie.training.stream import make_stream
from cijie.training.window.names import gaps_in_names

GOLD = {
    "open/gcdt/dev.txt.gz": "ctb",
    "tagged/ud_gsdsimp/dev.conllu.gz": "ud",
}
KINDS = "fiction_scp", "fiction_luxun", "game_cn", "medical_tico19", "recipes"
# How many characters of each the teacher cuts. The news is in order, so its names recur.
RAW = {f"raw-open/{kind}.txt.gz": 15_000 for kind in KINDS} | {"open/icorpus/train.txt.gz": 45_000}
USUAL_F1 = 0.9


def effects(strings: Container[str], gold: list[str], segmenter: Segmenter) -> Iterator[tuple]:
    """For each occurrence: the string, what joining it gains, and whether it is a gold word."""
    text, right = "".join(gold), set(spans_of(gold))
    word_at = [span for span in spans_of(segmenter.cut(text)) for _ in range(*span)]
    for start in range(len(text)):
        for end in range(start + 2, min(start + MAX_WORD_CHARACTERS, len(text)) + 1):
            if text[start:end] in strings:
                old = set(word_at[start:end])
                pieces = (word_at[start][0], start), (start, end), (end, word_at[end - 1][1])
                new = {(first, last) for first, last in pieces if first < last}
                gain = len(new & right) - len(old & right) - USUAL_F1 * (len(new) - len(old)) / 2
                yield text[start:end], gain, (start, end) in right


def examples(segmenter: Segmenter, gold: list[list[str]]) -> tuple[dict, np.ndarray, np.ndarray]:
    """The features, labels and weights of the candidates that occur twice or more."""
    strings, counts, features = survey(map("".join, gold), segmenter)
    row_of = {string: row for row, string in enumerate(strings)}
    gains, as_word = np.zeros((2, len(strings)))
    for words in gold:
        for string, gain, is_word in effects(row_of, words, segmenter):
            gains[row_of[string]] += gain
            as_word[row_of[string]] += is_word
    is_good = np.where(gains == 0, as_word > counts / 2, gains > 0)
    # Neither one common string nor one large sample may decide the fit.
    weights = (counts > 1) * (np.abs(gains) + 0.2) ** 0.6 * (30_000 / sum(map(len, gold))) ** 0.5
    return features, is_good, weights


def taught(path: Path, n_characters: int, teacher: Segmenter) -> list[list[str]]:
    """The start of a raw file as the teacher cuts it, with personal names joined as in training."""
    lines = ["".join(line.split()) for line in read_lines(path) if line.strip()]
    n_lines = np.cumsum(list(map(len, lines))).searchsorted(n_characters)
    stream = make_stream(teacher.cut_batch(lines[:n_lines]))
    cuts = stream.cuts.copy()
    cuts[gaps_in_names(stream, cuts, Segmenter("open"))] = False
    words = (stream.text[start:end] for start, end in pairwise(stream.offsets[cuts]))
    return [list(line) for is_text, line in groupby(words, lambda w: bool(w.strip())) if is_text]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("teacher", help="the folder of the model that taught open")
    arguments = parser.parse_args()
    corpora, teacher = arguments.corpora, Segmenter(arguments.teacher, "ctb")
    texts = [(criterion, read_sentences(corpora / name)) for name, criterion in GOLD.items()]
    texts += [("ctb", taught(corpora / name, size, teacher)) for name, size in RAW.items()]
    samples = [examples(Segmenter("open", criterion), gold) for criterion, gold in texts]
    features, labels, weights = zip(*samples, strict=True)
    fitted = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(
        np.vstack([np.column_stack(list(each.values())) for each in features]),
        np.concatenate(labels),
        np.concatenate(weights),
    )
    print(json.dumps(dict(zip(features[0], fitted.coef_[0].round(3), strict=True)), indent=4))


if __name__ == "__main__":
    main()
