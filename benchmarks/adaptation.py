"""What `cijie train --from` gains on a corpus of extra/, and what it costs the nine criteria."""

import subprocess
import sys
import tempfile
import time
from statistics import fmean

from common import Sentences, parser, print_table, read_gold

import cijie
from cijie.corpus import find_corpora, score


def f1(segmenter: cijie.Segmenter, criterion: str, gold: Sentences) -> float:
    return score(gold, segmenter.variant(criterion).cut_batch(map("".join, gold))).f1


def main() -> None:
    options = parser(__doc__)
    options.add_argument("names", nargs="+", help="such as medical and cantonese")
    options.add_argument("-m", "--model", default="fast")
    arguments = options.parse_args()
    before, nine, rows = cijie.Segmenter(arguments.model), read_gold(arguments), []
    average = fmean(f1(before, *item) for item in nine.items())
    for name in arguments.names:
        source = arguments.corpora / "extra" / name
        gold = find_corpora(source)[name].read(arguments.split)
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "cijie", "train", source, "--from", arguments.model]
            start = time.perf_counter()
            subprocess.run([*command, "--out", folder], stdout=sys.stderr, check=True)
            seconds = round(time.perf_counter() - start)
            after = cijie.Segmenter(folder)
            new, new_average = f1(after, name, gold), fmean(f1(after, *i) for i in nine.items())
        # The best on the scored split itself, which is the hardest to beat.
        old, best = max((f1(before, criterion, gold), criterion) for criterion in before.criteria)
        error_cut = f"{(new - old) / (100 - old):.1%}"
        rows.append([name, f"{old:.2f} ({best})", new, error_cut, new_average - average, seconds])
    headings = ["F1 before", "F1 after", "Fewer errors", "Change in Avg.9", "Seconds"]
    print_table([arguments.model, *headings], rows)


if __name__ == "__main__":
    main()
