"""Speed, start-up and memory of `fast` beside jieba, rjieba and THULAC, on one thread."""

import jieba
import rjieba
from common import (
    best_seconds,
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
from cijie.models.window.weights import read_window_weights
from cijie.native import _core

# As in `load_thulac`.
CLOCK = "import time; time.clock = time.perf_counter\n"
FIRST_CUTS = {
    "cijie": "import cijie; cijie.cut('他们在学习中文')",
    "rjieba": "import rjieba; rjieba.cut('他们在学习中文')",
    "jieba": "import jieba; jieba.lcut('他们在学习中文')",
    "THULAC": CLOCK + "import thulac; thulac.thulac(seg_only=True).cut('他们在学习中文')",
}


def main() -> None:
    lines = timing_lines(parser(__doc__).parse_args())
    n_characters = sum(map(len, lines))
    segmenter = cijie.Segmenter()
    thulac_cut = load_thulac()
    jieba.initialize()

    cuts = {"cijie": segmenter.cut, "rjieba": rjieba.cut}
    weights = read_window_weights(read_model(segmenter.info.folder))
    for instructions in _core.INSTRUCTIONS[:-1]:
        other = segmenter.variant()
        other._scorer = engine.compiled_net(weights, instructions)
        cuts[f"cijie, {instructions} path"] = other.cut
    seconds = best_seconds({name: line_by_line(cut, lines) for name, cut in cuts.items()}, 15)
    slow = {"jieba": line_by_line(jieba.lcut, lines), "THULAC": line_by_line(thulac_cut, lines)}
    seconds |= best_seconds(slow, 2)
    starts = {
        name: min(run_python(program) for _ in range(5)) for name, program in FIRST_CUTS.items()
    }

    print(f"{segmenter.info.runtime}; {len(lines):,} lines, {n_characters:,} characters")
    print_table(
        ["", "Million characters/s", "× rjieba", "First result, s", "Peak MB"],
        (
            [name, n_characters / time / 1e6, seconds["rjieba"] / time, *starts.get(name, ("", ""))]
            for name, time in seconds.items()
        ),
    )
    text = "".join(lines) * 30
    short, long = text[:1_000_000], text[:10_000_000]
    times = best_seconds(
        {"short": lambda: segmenter.cut(short), "long": lambda: segmenter.cut(long)}, 5
    )
    print(f"\n10 million characters in one line: {times['long'] / times['short']:.1f} × 1 million")
    print(f"On disk: {sum(f.stat().st_size for f in segmenter.info.folder.iterdir()) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
