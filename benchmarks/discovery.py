"""What loading the discovered words does to a domain, and what a large corpus costs.

The model must not have seen the domains: the bundled `fast` has seen zx.
"""

import gzip
import tempfile
from itertools import cycle
from pathlib import Path

from common import Sentences, parser, print_table, run_python

import cijie
from cijie.corpus import find_corpora, score

# A word is new if none of these corpora's training text has it.
GENERAL = ("ctb6", "msr", "pku", "sxu", "ud")


def measure(segmenter: cijie.Segmenter, gold: Sentences, known: set[str]) -> list[object]:
    texts = ["".join(words) for words in gold]
    found = cijie.discover(texts, segmenter)
    before, after = (
        score(gold, each.cut_batch(texts), known)
        for each in (segmenter, segmenter.variant(words=list(found)))
    )
    n_right = len(found.keys() & {word for words in gold for word in words})
    return [
        f"{sum(map(len, texts)):,}",
        len(found),
        f"{n_right / max(len(found), 1):.0%}",
        f"{before.oov_recall:.1f} → {after.oov_recall:.1f}",
        f"{before.f1:.2f} → {after.f1:.2f}",
    ]


def measure_cost(folder: Path, megabytes: int, model: str | None) -> list[object]:
    """The files of `folder` are repeated as needed."""
    with tempfile.TemporaryDirectory() as temporary:
        corpus, words = Path(temporary, "corpus.txt"), Path(temporary, "words.txt")
        paths = cycle(sorted(folder.glob("*.gz")))
        with corpus.open("wb") as stream:
            while stream.tell() < megabytes * 1e6:
                stream.write(gzip.decompress(next(paths).read_bytes()))
        command = ["discover", str(corpus), "-o", str(words), *(["-m", model] if model else [])]
        seconds, memory = run_python(f"import cijie.cli; assert not cijie.cli.main({command})")
        n_words = words.read_bytes().count(b"\n")
        return [f"{corpus.stat().st_size / 1e6:.0f} MB", f"{seconds:.0f}", f"{memory:.0f}", n_words]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--model", help="a bundled model or a folder")
    options.add_argument("--criterion")
    options.add_argument("--domains", nargs="+", default=["medical"], help="such as zx or gcdt")
    options.add_argument("--megabytes", type=int, help="only time this much of raw-open/")
    arguments = options.parse_args()
    if arguments.megabytes:
        cost = measure_cost(arguments.corpora / "raw-open", arguments.megabytes, arguments.model)
        print_table(["Text", "Seconds", "Peak MB", "Words"], [cost])
        return
    corpora = {}
    for folder in ("paper", "extra", "open"):
        corpora |= find_corpora(arguments.corpora / folder)
    known = {word for name in GENERAL for words in corpora[name].read("train") for word in words}
    segmenter = cijie.Segmenter(arguments.model, arguments.criterion)
    print_table(
        ["Domain", "Characters", "Words found", "In the gold", "Recall of new words", "F1"],
        (
            [name, *measure(segmenter, corpora[name].read(arguments.split), known)]
            for name in arguments.domains
        ),
    )


if __name__ == "__main__":
    main()
