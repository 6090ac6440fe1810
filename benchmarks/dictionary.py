"""What dictionaries cost in time and memory, and what a general word list does to F1."""

import random
import tempfile
from itertools import chain
from pathlib import Path
from statistics import fmean

import jieba
from common import (
    best_seconds,
    line_by_line,
    parser,
    print_table,
    read_gold,
    run_python,
    timing_lines,
)

import cijie
from cijie.corpus import find_corpora, score


def main() -> None:
    arguments = parser(__doc__).parse_args()
    jieba.initialize()
    general = sorted(
        (w for w, n in jieba.dt.FREQ.items() if n and len(w) > 1), key=jieba.dt.FREQ.get
    )
    choose = random.Random(0).choice
    lines = timing_lines(arguments)
    million: set[str] = set()
    while len(million) < 1_000_000:
        million.add(choose(general) + choose(general))
    segmenters = {
        "None": cijie.Segmenter(),
        "100,000 words, at random": cijie.Segmenter(
            words=random.Random(0).sample(general, 100_000)
        ),
        "100,000 words, the commonest": cijie.Segmenter(words=general[-100_000:]),
        "The same, soft": cijie.Segmenter(soft_words=general[-100_000:]),
        "A million pairs of words": cijie.Segmenter(words=million),
    }
    seconds = best_seconds({name: line_by_line(s.cut, lines) for name, s in segmenters.items()}, 7)
    print_table(
        ["Dictionary", "Share of full speed"],
        ([n, seconds["None"] / s] for n, s in seconds.items()),
    )

    with tempfile.TemporaryDirectory() as folder:
        path, rows = Path(folder, "words.txt"), []
        for name, ending in {"One a line": "\n", "jieba's format": " 3 n\n"}.items():
            path.write_text(ending.join([*million, ""]), "utf-8")
            load = f"cijie.Segmenter(words=cijie.read_dictionary({str(path)!r})).cut('你好')"
            rows.append([name, *run_python(f"import cijie; {load}")])
    print_table(["A file of a million entries", "Seconds to load", "Peak MB"], rows)

    gold, medical = read_gold(arguments), read_gold(arguments, "extra")["medical"]
    terms = set(chain(*find_corpora(arguments.corpora / "extra")["medical"].read("train")))
    terms = {word for word in terms if len(word) > 1}
    rows = []
    for mode in ("none", "words", "soft_words"):
        nine, own = (
            cijie.Segmenter(**{mode: w} if mode != "none" else {}) for w in (general, terms)
        )
        f1 = [
            score(g, nine.variant(name).cut_batch(map("".join, g))).f1 for name, g in gold.items()
        ]
        rows.append([mode, fmean(f1), score(medical, own.cut_batch(map("".join, medical))).f1])
    print_table(
        ["List given as", "Avg.9 with jieba's list", "Medical F1 with its train words"], rows
    )


if __name__ == "__main__":
    main()
