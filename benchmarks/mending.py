"""What `cijie train --from` does with a few corrected lines, to those lines and to other text."""

import random
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from common import Sentences, parser, print_table, spans_of

import cijie
from cijie.corpus import find_corpora, score

# A corpus in each model's default criterion. Its dev lines are the corrections.
CORPORA = {"open": "open/gcdt", "fast": "paper/ctb6"}


def mistakes(segmenter: cijie.Segmenter, gold: Sentences) -> dict[tuple[int, int], tuple[str, ...]]:
    """The gold words of each wrong stretch, by its line and its offset."""
    found = {}
    for number, (line, cut) in enumerate(zip(gold, cut_again(segmenter, gold), strict=True)):
        text, spans, cut_spans = "".join(line), spans_of(line), spans_of(cut)
        agreed = sorted({end for _, end in spans} & {end for _, end in cut_spans} | {0})
        for first, last in set(pairwise(agreed)) - (spans & cut_spans):
            found[number, first] = tuple(text[a:b] for a, b in sorted(spans) if first <= a < last)
    return found


def cut_again(segmenter: cijie.Segmenter, gold: Sentences) -> Sentences:
    return segmenter.cut_batch(map("".join, gold))


def measure(model: str, lines: Sentences, other: Sentences, folder: Path) -> list[object]:
    (folder / "fix.txt").write_text("".join(" ".join(line) + "\n" for line in lines), "utf-8")
    command = [sys.executable, "-m", "cijie", "train", "fix.txt", "--from", model, "--out", "out"]
    printed = subprocess.check_output(command, cwd=folder, encoding="utf-8")
    before, after = cijie.Segmenter(model), cijie.Segmenter(folder / "out")
    corrected, left = set(mistakes(before, lines).values()), mistakes(after, other)
    again = [place for place, words in mistakes(before, other).items() if words in corrected]
    return [
        printed.partition("It learned ")[2].partition(" lines")[0],
        f"{sum(place not in left for place in again)} of {len(again)}",
        *(score(other, cut_again(segmenter, other)).f1 for segmenter in (before, after)),
    ]


def main() -> None:
    corpora, rows = parser(__doc__).parse_args().corpora, []
    for model, place in CORPORA.items():
        [corpus] = find_corpora(corpora / place).values()
        dev = corpus.read("dev")
        wrong = [dev[n] for n in sorted({n for n, _ in mistakes(cijie.Segmenter(model), dev)})]
        random.Random(0).shuffle(wrong)
        for size in (1, 10, 100):
            with tempfile.TemporaryDirectory() as folder:
                cells = measure(model, wrong[:size], corpus.read("test"), Path(folder))
            rows.append([f"`{model}`, {corpus.name}", *cells])
    headings = ["Lines learned", "Same mistakes mended in test", "Test F1 before", "After"]
    print_table(["Model", *headings], rows)


if __name__ == "__main__":
    main()
