"""Build the npm package's tarball. It needs npm, and the C compiler `ziglang` from pip."""

import argparse
import json
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MODEL = ROOT / "src/cijie/models/bundled/open"
FLAGS = [
    *["-target", "wasm32-wasi", "-mexec-model=reactor", "-msimd128", "-std=c11", "-O3", "-s"],
    # Within 2 GB, an address is never negative in JavaScript.
    f"-Wl,--max-memory={2**31}",
]


def compile_core(wasm: Path) -> None:
    sources = [HERE / "binding.c", *sorted(ROOT.glob("core/src/*.c"))]
    compiler = [sys.executable, "-m", "ziglang", "cc", *FLAGS, f"-I{ROOT / 'core/include'}"]
    subprocess.run([*compiler, *sources, "-o", wasm], check=True)


def gather(package: Path) -> None:
    shutil.copytree(MODEL, package / "open", ignore=shutil.ignore_patterns("keywords"))
    own = ["index.js", "index.d.ts", "core.js", "example.html"]
    for file in [*(HERE / name for name in own), ROOT / "NOTICE", *ROOT.glob("LICENSE*")]:
        shutil.copy(file, package)
    shutil.copy(ROOT / "docs/javascript.md", package / "README.md")

    manifest = json.loads((HERE / "package.json").read_bytes())
    del manifest["devDependencies"]
    source = (ROOT / "src/cijie/__init__.py").read_text("utf-8")
    [manifest["version"]] = re.findall(r'__version__ = "(.+)"', source)
    notices = "".join(path.read_text("utf-8") for path in sorted(package.rglob("NOTICE")))
    licenses = " AND ".join(re.findall("SPDX-License-Identifier: (.+)", notices)).split(" AND ")
    manifest["license"] = " AND ".join(dict.fromkeys(licenses))
    (package / "package.json").write_text(json.dumps(manifest, indent=2), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "dist", help="a folder")
    output = parser.parse_args().output.resolve()
    if not (npm := shutil.which("npm")) or not find_spec("ziglang"):
        sys.exit(f"this needs npm, and `{sys.executable} -m pip install ziglang`")
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        compile_core(Path(folder, "cijie.wasm"))
        gather(Path(folder))
        pack = [npm, "pack", "--loglevel=error", "--pack-destination", output]
        print(output / subprocess.check_output(pack, cwd=folder, text=True).strip())


if __name__ == "__main__":
    main()
