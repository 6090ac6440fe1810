"""F1, OOV recall and crossing errors, what the rules cost, and how well confidence finds errors."""

from itertools import accumulate, chain, pairwise
from statistics import fmean
from types import SimpleNamespace

import numpy as np
from common import Sentences, parser, print_table, read_gold, spans_of
from sklearn.metrics import roc_auc_score

import cijie
from cijie.corpus import averages, find_corpora, find_word_lists, read_words, score
from cijie.engine import Cutter
from cijie.text.confidence import UNCALIBRATED
from cijie.text.units import find_units


def no_scores(texts: list[str], _criterion: int) -> list[bytearray]:
    return [
        u.to_gaps(np.zeros(max(len(u.symbols) - 1, 0), np.int16)) for u in map(find_units, texts)
    ]


RULES_ALONE = Cutter(SimpleNamespace(score_batch=no_scores), 0, (), (), None, UNCALIBRATED)


def with_rules_corrected(gold: list[str], tokens: list[cijie.Token]) -> list[str]:
    """The cut with the gold answer wherever a rule decided: the most that the rules can cost."""
    text = "".join(gold)
    rules = np.frombuffer(RULES_ALONE.gaps(text), np.int16)
    gold_cuts, cuts = np.zeros((2, len(text) + 1), np.int16)
    gold_cuts[list(accumulate(map(len, gold), initial=0))] = 1
    cuts[[token.end for token in tokens]] = 1
    ends = np.flatnonzero(np.where(rules, gold_cuts, cuts))
    return [text[start:end] for start, end in pairwise(ends) if not text[start].isspace()]


def measure(segmenter: cijie.Segmenter, gold: Sentences, known: set[str]) -> dict[str, float]:
    batch = segmenter.tokenize_batch(map("".join, gold), confidence=True)
    scored = score(gold, ([token.text for token in tokens] for tokens in batch), known)
    chances = np.array([token.confidence for token in chain.from_iterable(batch)])
    right = zip(map(spans_of, gold), batch, strict=True)
    is_right = np.array([(t.start, t.end) in spans for spans, tokens in right for t in tokens])
    least_sure = np.argsort(chances)[: len(chances) // 10]
    bins = np.minimum(chances * 10, 9).astype(int)
    return {
        "F1": scored.f1,
        "OOV recall": scored.oov_recall,
        "Crossing in 1,000": scored.crossing_rate,
        "Rules cost at most": score(gold, map(with_rules_corrected, gold, batch)).f1 - scored.f1,
        "Confidence AUROC": 100 * roc_auc_score(is_right, chances),
        "Errors in least sure tenth": 100 * (~is_right[least_sure]).sum() / (~is_right).sum(),
        "Calibration error": 100 * np.abs(np.bincount(bins, chances - is_right)).sum() / len(bins),
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("-m", "--model", default="fast")
    options.add_argument("--tenth-of", nargs="+", default=(), help="cnc is half of all the text")
    arguments = options.parse_args()
    segmenter = cijie.Segmenter(arguments.model)
    corpora = find_corpora(arguments.corpora / "paper")
    lists = find_word_lists(arguments.corpora / "sighan-words")
    rows = {}
    for name, gold in read_gold(arguments).items():
        known = (
            read_words(lists[name]) if name in lists else set(chain(*corpora[name].read("train")))
        )
        step = 10 if name in arguments.tenth_of else 1
        rows[name] = measure(segmenter.variant(name), gold[::step], known)
    table = []
    for heading in rows["pku"]:
        values = {name: float(row[heading]) for name, row in rows.items()}
        table.append([heading, *values.values(), *averages(values).values()])
    print_table([arguments.model, *rows, "Avg.4", "Avg.6", "Avg.9"], table)
    same_data = fmean(rows[name]["F1"] for name in ("ctb6", "sxu", "ud", "zx"))
    print(f"\nMean F1 of ctb6, sxu, ud and zx: {same_data:.2f}")


if __name__ == "__main__":
    main()
