"""F1, crossing errors and speed beside jieba, THULAC, LAC and pkuseg, with a plot."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import jieba
import rjieba
import spacy_pkuseg
from common import (
    best_seconds,
    line_by_line,
    load_lac,
    load_thulac,
    parser,
    print_table,
    read_gold,
    spans_of,
    timing_lines,
)
from matplotlib.figure import Figure

import cijie
from cijie.corpus import find_corpora, score

Cut = Callable[[str], list[str]]
STANDARDS = ("pku", "msr")
# For each test set, the criterion under which `fast` and `accurate` cut it.
CRITERIA = {"pku": "pku", "msr": "msr", "gcdt": "ctb6", "medical": "pku"}
# Its default is 20, which takes hours. The sixth adds 0.04 of dev F1 on pku and 0.13 on msr.
PKUSEG_EPOCHS = 6
# The training files have full-width signs where the test files have half-width ones. cijie folds
# width, so pkuseg is given the same.
HALF_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


def train_pkuseg(corpora: Path, name: str, folder: Path) -> None:
    """pkuseg only prints its scores on dev, and keeps the last epoch."""
    corpus = find_corpora(corpora / "paper")[name]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as work:
        for split, limit in (("train", None), ("dev", 100)):
            lines = (" ".join(words) + "\n" for words in corpus.read(split)[:limit])
            Path(work, split).write_text("".join(lines).translate(HALF_WIDTH), "utf-8")
        spacy_pkuseg.train(f"{work}/train", f"{work}/dev", f"{work}/model", PKUSEG_EPOCHS)
        Path(work, "model").rename(folder)


def load_pkuseg(folder: Path) -> Cut:
    # Its general dictionary is off: with it, pkuseg would stray from the standard that it learned.
    cut = spacy_pkuseg.pkuseg(str(folder), user_dict=None).cut
    return lambda text: [text[a:b] for a, b in sorted(spans_of(cut(text.translate(HALF_WIDTH))))]


def load_systems(pkuseg_models: Path | None) -> dict[str, dict[str, Cut]]:
    """Each system's cut for each test set."""
    thulac_cut, lac = load_thulac(), load_lac()

    systems = {
        f"cijie {model}": {name: cijie.Segmenter(model, c).cut for name, c in CRITERIA.items()}
        for model in ("accurate", "fast")
    }
    systems["cijie open"] = dict.fromkeys(CRITERIA, cijie.Segmenter("open").cut)
    if pkuseg_models:
        own = {name: load_pkuseg(pkuseg_models / name) for name in STANDARDS}
        systems["pkuseg"] = {name: own.get(name, own["pku"]) for name in CRITERIA}
    single_standard = {
        "THULAC": lambda text: [word for word, _ in thulac_cut(text)],
        "LAC": lambda text: [word for word, _ in lac(text)],
        "jieba": jieba.lcut,
        "rjieba": rjieba.cut,
    }
    return systems | {name: dict.fromkeys(CRITERIA, cut) for name, cut in single_standard.items()}


def write_plot(path: Path, points: dict[str, tuple[float, float]]) -> None:
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, point in points.items():
        colour = "C3" if name.startswith("cijie") else "grey"
        is_trained = name in ("cijie accurate", "cijie fast", "pkuseg")
        axes.plot(*point, "o", color=colour, markerfacecolor=colour if is_trained else "white")
        axes.annotate(name, point, (0, 6), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="Characters a second, one thread", ylabel="Mean F1, pku and msr")
    axes.set_title("Hollow: not trained on these two standards", fontsize=9)
    axes.margins(0.12)
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--pkuseg-models", type=Path, help="add pkuseg, trained into this folder")
    options.add_argument("--plot", type=Path, default=Path("docs/peers.png"))
    arguments = options.parse_args()
    if os.environ.get("OMP_NUM_THREADS") != "1":
        # Too late to set it here: NumPy read it on import.
        options.error("set OMP_NUM_THREADS=1, so that every system has one thread")
    for name in STANDARDS if arguments.pkuseg_models else ():
        if not (folder := arguments.pkuseg_models / name).exists():
            train_pkuseg(arguments.corpora, name, folder)
    systems = load_systems(arguments.pkuseg_models)

    lines = timing_lines(arguments)[::20]
    works = {name: line_by_line(cuts["pku"], lines) for name, cuts in systems.items()}
    speeds = {name: sum(map(len, lines)) / s for name, s in best_seconds(works, 3).items()}
    gold = read_gold(arguments) | read_gold(arguments, "extra") | read_gold(arguments, "open")
    scores = {
        system: {n: score(gold[n], map(cut, map("".join, gold[n]))) for n, cut in cuts.items()}
        for system, cuts in systems.items()
    }
    f1 = {system: [scored.f1 for scored in own.values()] for system, own in scores.items()}
    print_table(
        ["F1", *CRITERIA, "Characters/s"], ([s, *f1[s], f"{speeds[s]:,.0f}"] for s in systems)
    )
    print_table(
        ["Crossing in 1,000", *CRITERIA],
        ([system, *(s.crossing_rate for s in own.values())] for system, own in scores.items()),
    )
    write_plot(arguments.plot, {s: (speeds[s], fmean(f1[s][: len(STANDARDS)])) for s in systems})


if __name__ == "__main__":
    main()
