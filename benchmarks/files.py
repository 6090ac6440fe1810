"""`cijie cut` on large files: speed beside rjieba in a Python loop, two jobs, and memory."""

import os
import tempfile
from pathlib import Path

from common import parser, print_table, run_python, timing_lines

RJIEBA = """
import rjieba
with open({source!r}, encoding="utf-8") as lines, open({target!r}, "w", encoding="utf-8") as out:
    for line in lines:
        out.write(" ".join(rjieba.cut(line.rstrip("\\n"))) + "\\n")
"""
CIJIE = "from cijie.cli import main; main({arguments!r} + ['-j', 'JOBS'])"
# What the machine's second core is worth: each of these does the whole file.
TWO_APART = """
import subprocess, sys
command = [sys.executable, "-m", "cijie", *{arguments!r}]
assert not any([run.wait() for run in [subprocess.Popen(command) for _ in range(2)]])
"""


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--megabytes", type=int, default=100)
    options.add_argument("--with", dest="more", default="", help="such as --with=--tags")
    arguments = options.parse_args()
    block = "".join(f"{line}\n" for line in timing_lines(arguments)).encode()
    programs = {"rjieba": RJIEBA, **{f"cijie, --jobs {n}": CIJIE.replace("JOBS", n) for n in "12"}}
    programs["two separate runs of one job"] = TWO_APART
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "text.txt")
        with source.open("wb") as file:
            file.writelines([block] * round(arguments.megabytes * 1e6 / len(block)))
        paths = {"source": str(source), "target": os.devnull}
        paths["arguments"] = ["cut", str(source), "-o", os.devnull, *arguments.more.split()]
        runs = [[run_python(p.format(**paths)) for p in programs.values()] for _ in range(2)]
    best, rows = list(map(min, zip(*runs, strict=True))), []
    for name, (seconds, peak) in zip(programs, best, strict=True):
        speed = best[0][0] / seconds * (2 if programs[name] is TWO_APART else 1)
        rows.append([name, seconds, speed, round(peak)])
    print_table(["", "Seconds", "× rjieba", "Peak MB of the first process"], rows)


if __name__ == "__main__":
    main()
