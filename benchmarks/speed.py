"""Speed, start-up and memory of `fast` beside jieba, rjieba and THULAC, in CPU time."""

import os
import tempfile
from pathlib import Path
from time import process_time

import jieba
import rjieba
from common import (
    best_seconds,
    children_cpu_time,
    line_by_line,
    load_thulac,
    parser,
    print_table,
    run_python,
    timing_lines,
)

import cijie
from cijie import engine
from cijie.models.store import read_model

# As in `load_thulac`.
CLOCK = "import time; time.clock = time.perf_counter\n"
FIRST_CUTS = {
    "cijie": "import cijie; cijie.Segmenter({model!r}).cut('他们在学习中文')",
    "rjieba": "import rjieba; rjieba.cut('他们在学习中文')",
    "jieba": "import jieba; jieba.lcut('他们在学习中文')",
    "THULAC": CLOCK + "import thulac; thulac.thulac(seg_only=True).cut('他们在学习中文')",
}


def on_path(segmenter: cijie.Segmenter, instructions: str) -> cijie.Segmenter:
    stored = read_model(segmenter.info.folder)
    other = segmenter.variant()
    other._model = other._model._replace(scorer=engine.window_net(stored, instructions))
    return other.variant()


def nanoseconds(calls: dict, lines: list[str], rounds: int) -> dict[str, float]:
    """Each call's time for one character."""
    works = {name: line_by_line(call, lines) for name, call in calls.items()}
    seconds = best_seconds(works, rounds, process_time)
    return {name: time / sum(map(len, lines)) * 1e9 for name, time in seconds.items()}


def compare_cuts(segmenter: cijie.Segmenter, model: str, lines: list[str]) -> None:
    cuts = {"cijie": segmenter.cut}
    for instructions in engine.INSTRUCTIONS[-2::-1]:
        cuts[f"cijie, {instructions} path"] = on_path(segmenter, instructions).cut
    times = nanoseconds(cuts | {"rjieba": rjieba.cut}, lines, 15)
    times |= nanoseconds({"jieba": jieba.lcut, "THULAC": load_thulac()}, lines[::10], 2)
    starts = {
        name: min(
            run_python(program.format(model=model), children_cpu_time)
            for _ in range(7 if name in ("cijie", "rjieba") else 1)
        )
        for name, program in FIRST_CUTS.items()
    }
    print_table(
        ["", "Million characters/s", "× rjieba", "First result, s", "Peak MB"],
        (
            [name, 1000 / time, times["rjieba"] / time, *starts.get(name, ("", ""))]
            for name, time in times.items()
        ),
    )


def compare_calls(segmenter: cijie.Segmenter, lines: list[str]) -> None:
    names = ("cut", "tokenize", "cut_for_search")
    calls = {(tool, name): getattr(tool, name) for name in names for tool in (segmenter, rjieba)}
    times = nanoseconds(calls, lines, 7)
    print_table(
        ["Call", "Cuts' time", "× rjieba's same call"],
        (
            [f"`{name}`", time / times[segmenter, "cut"], times[rjieba, name] / time]
            for name in names[1:]
            for time in [times[segmenter, name]]
        ),
    )


def measure_long_lines(segmenter: cijie.Segmenter, model: str, text: str) -> None:
    short, long = text[:1_000_000], text[:10_000_000]
    works = {"short": lambda: segmenter.cut(short), "long": lambda: segmenter.cut(long)}
    times = best_seconds(works, 2, process_time)
    print(f"\n10 million characters in one line: {times['long'] / times['short']:.1f} × 1 million")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "line.txt")
        path.write_text(text[:2_000_000], "utf-8")
        command = ["cut", "--search", "-m", model, str(path), "-o", os.devnull]
        _, peak = run_python(f"from cijie.cli import main; main({command!r})")
    print(f"`cijie cut --search` on one line of 2 million characters: {peak:.0f} MB")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("-m", "--model", default="open")
    arguments = options.parse_args()
    lines, segmenter = timing_lines(arguments), cijie.Segmenter(arguments.model)
    print(f"{segmenter.info.runtime}; {len(lines):,} lines, {sum(map(len, lines)):,} characters")
    compare_cuts(segmenter, arguments.model, lines)
    compare_calls(segmenter, lines)
    measure_long_lines(segmenter, arguments.model, "".join(lines) * 30)
    files = filter(Path.is_file, segmenter.info.folder.iterdir())
    print(f"On disk: {sum(file.stat().st_size for file in files) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
