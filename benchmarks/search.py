"""Search mode beside jieba's: how many of one standard's words are found in another's index."""

from collections.abc import Callable, Iterable
from statistics import fmean

import jieba
from common import Sentences, parser, print_table, read_gold, spans_of

import cijie

Index = Callable[[str], Iterable[tuple[int, int]]]


def measure(index: Index, gold: Sentences) -> tuple[float, float]:
    """The share of gold words that are tokens at the same offsets, and tokens per character."""
    found = [list(index("".join(words))) for words in gold]
    n_found = sum(
        len(spans_of(w).intersection(spans)) for w, spans in zip(gold, found, strict=True)
    )
    n_characters = sum(len("".join(words)) for words in gold)
    return 100 * n_found / sum(map(len, gold)), sum(map(len, found)) / n_characters


def main() -> None:
    # jieba's dictionary is of simplified characters, so as and cityu would be unfair to it.
    gold = read_gold(parser(__doc__).parse_args())
    gold = {
        name: lines[:: len(lines) // 2000 + 1]
        for name, lines in gold.items()
        if name not in ("as", "cityu")
    }
    theirs = {
        name: measure(lambda text: (t[1:] for t in jieba.tokenize(text, mode="search")), lines)
        for name, lines in gold.items()
    }
    rows = []
    for criterion in ("ctb6", "pku", "msr"):
        search = cijie.Segmenter(criterion=criterion).tokenize_for_search
        others = [name for name in gold if name != criterion]
        ours = [
            measure(lambda text, s=search: ((t.start, t.end) for t in s(text)), gold[n])
            for n in others
        ]
        cells = [criterion]
        for results in (ours, [theirs[name] for name in others]):
            found, density = map(fmean, zip(*results, strict=True))
            cells += [found, f"{density:.3f}"]
        rows.append(cells)
    print_table(
        [
            "Indexed under",
            "Words found",
            "Tokens/character",
            "jieba: found",
            "jieba: tokens/character",
        ],
        rows,
    )


if __name__ == "__main__":
    main()
