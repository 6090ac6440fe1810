"""The npm package beside jieba-wasm and Intl.Segmenter, in Node and in CPU time.

It needs `npm install --prefix bindings/js`, and what bindings/js/build.py needs.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from common import parser, print_table, timing_lines

BINDING = Path(__file__).resolve().parents[1] / "bindings" / "js"


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--rounds", type=int, default=15)
    arguments = options.parse_args()
    lines = timing_lines(arguments)
    with TemporaryDirectory() as folder:
        build = [sys.executable, BINDING / "build.py", "-o", folder]
        tarball = subprocess.check_output(build, text=True).strip()
        shutil.unpack_archive(tarball, folder)
        package = Path(folder, "package")
        command = ["node", Path(__file__).with_suffix(".mjs"), package, str(arguments.rounds)]
        report = json.loads(subprocess.check_output(command, input=json.dumps(lines).encode()))
        wasm_bytes = (package / "cijie.wasm").stat().st_size
    n_characters, seconds = sum(map(len, lines)), report["seconds"]
    print(f"Node {report['node']}; {len(lines):,} lines, {n_characters:,} characters")
    print_table(
        ["", "Million characters/s", "× jieba-wasm's `cut`"],
        (
            [name, n_characters / time / 1e6, seconds["jieba-wasm `cut`"] / time]
            for name, time in seconds.items()
        ),
    )
    print(f"\ncijie.wasm: {wasm_bytes / 1e3:.0f} kB")
    print("First result, s:", *(f"{name} {time:.2f}" for name, time in report["starts"].items()))


if __name__ == "__main__":
    main()
