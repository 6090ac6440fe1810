"""What dictionaries cost in CPU time and memory, and what a general word list does to accuracy."""

import random
import tempfile
from itertools import chain
from pathlib import Path
from statistics import fmean
from time import process_time

import jieba
from common import (
    Sentences,
    best_seconds,
    children_cpu_time,
    line_by_line,
    parser,
    print_table,
    read_gold,
    run_python,
    timing_lines,
)

import cijie
from cijie.corpus import find_corpora, score

PARTS = ("speed", "loading", "accuracy")


def with_words(model: str, words: list[str], kind: str = "hard") -> cijie.Segmenter:
    segmenter = cijie.Segmenter(model)
    segmenter.add_words(words, soft=kind == "soft", firm=kind == "firm")
    return segmenter


def measure_speed(model: str, lines: list[str], general: list[str], million: list[str]) -> None:
    segmenters = {
        "None": cijie.Segmenter(model),
        "100,000 words, at random": with_words(model, random.Random(0).sample(general, 100_000)),
        "100,000 words, the commonest": with_words(model, general[-100_000:]),
        "The same, firm": with_words(model, general[-100_000:], "firm"),
        "The same, soft": with_words(model, general[-100_000:], "soft"),
        "A million pairs of words": with_words(model, million),
        "Those, soft": with_words(model, million, "soft"),
    }
    works = {name: line_by_line(segmenter.cut, lines) for name, segmenter in segmenters.items()}
    seconds = best_seconds(works, 9, process_time)
    full = seconds.pop("None")
    print_table(["Dictionary", "Share of full speed"], ([n, full / s] for n, s in seconds.items()))

    nested = with_words(model, ["哈" * n for n in range(1, 301)], "soft")
    large = segmenters["A million pairs of words"]

    def add_between_cuts() -> None:
        for count, line in enumerate(lines[:1000]):
            large.add_words([f"新词{count}"])
            large.cut(line)

    works = {
        "300 nested soft entries (哈, 哈哈, …) on 30,000 哈": lambda: nested.cut("哈" * 30_000),
        "1,000 words added to the million, with a cut after each": add_between_cuts,
    }
    print_table(["Hard case", "Seconds"], best_seconds(works, 1, process_time).items())


def measure_loading(model: str, million: list[str]) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        plain, tagged = str(Path(folder, "plain")), str(Path(folder, "tagged"))
        for path, ending in {plain: "\n", tagged: " 3 n\n"}.items():
            Path(path).write_text(ending.join([*million, ""]), "utf-8")
        for name, path in {"one a line": plain, "jieba's format": tagged}.items():
            programs = {
                "`read_dictionary`": "import cijie\n"
                f"cijie.Segmenter({model!r}, words=cijie.read_dictionary({path!r})).cut('你好')",
                "`words=Path(…)`": "import cijie, pathlib\n"
                f"cijie.Segmenter({model!r}, words=pathlib.Path({path!r})).cut('你好')",
            }
            # Without frequencies jieba cuts each entry to find one, and takes far longer still.
            if path == tagged:
                programs["jieba's `load_userdict`"] = f"import jieba; jieba.load_userdict({path!r})"
            for door, program in programs.items():
                rows.append([f"{door}, {name}", *run_python(program, children_cpu_time)])
    print_table(["A file of a million entries", "Seconds to load", "Peak MB"], rows)


def measure_accuracy(
    model: str, gold: dict[str, Sentences], general: list[str], medical: Sentences, terms: list[str]
) -> None:
    rows = []
    for kind in ("none", "hard", "firm", "soft"):
        nine, own = (with_words(model, [] if kind == "none" else w, kind) for w in (general, terms))
        scores = [score(g, nine.variant(n).cut_batch(map("".join, g))) for n, g in gold.items()]
        own_f1 = score(medical, own.cut_batch(map("".join, medical))).f1
        crossings = fmean(each.crossing_rate for each in scores)
        rows.append([kind, fmean(each.f1 for each in scores), crossings, own_f1])
    headings = ["Avg.9 with jieba's list", "Crossings", "Medical F1 with its training set's words"]
    print_table(["Entries are", *headings], rows)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("-m", "--model", default="fast")
    options.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    arguments = options.parse_args()
    jieba.initialize()
    listed = sorted((word for word, count in jieba.dt.FREQ.items() if count), key=jieba.dt.FREQ.get)
    general = [word for word in listed if len(word) > 1]
    choose, million = random.Random(0).choice, {}
    while len(million) < 1_000_000 and set(arguments.parts) != {"accuracy"}:
        million[choose(general) + choose(general)] = None
    if "speed" in arguments.parts:
        measure_speed(arguments.model, timing_lines(arguments), general, list(million))
    if "loading" in arguments.parts:
        measure_loading(arguments.model, list(million))
    if "accuracy" in arguments.parts:
        medical = find_corpora(arguments.corpora / "extra")["medical"]
        terms = [word for word in set(chain(*medical.read("train"))) if len(word) > 1]
        gold = read_gold(arguments)
        measure_accuracy(arguments.model, gold, general, medical.read(arguments.split), terms)


if __name__ == "__main__":
    main()
