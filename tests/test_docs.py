"""Runs the manual's examples: each page's Python blocks as one program, and its console blocks."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
# integrations/test_retrieval.py runs the recipes, each of which needs an engine of its own.
PAGES = [
    *ROOT.glob("README*.md"),
    *sorted({*ROOT.glob("docs/*.md")} - {ROOT / "docs/retrieval.md"}),
]


def pages_with(language):
    blocks = {
        page.name: re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
        for page in PAGES
    }
    return [pytest.param(found, id=name) for name, found in blocks.items() if found]


@pytest.mark.parametrize("blocks", pages_with("python"))
def test_python_examples(blocks, tmp_path):
    """A line `print(…)  # output` must print just that."""
    program = "\n".join(blocks)
    if "pyspark" in program and not shutil.which("java"):
        pytest.skip("needs Java")
    # Worker processes import the program again, and must not run it.
    indented = program.replace("\n", "\n    ")
    (tmp_path / "example.py").write_text(f"if __name__ == '__main__':\n    {indented}", "utf-8")
    environment = {
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
        "PYTHONUTF8": "1",
    }
    output = subprocess.check_output(
        [sys.executable, "example.py"], cwd=tmp_path, env=os.environ | environment, encoding="utf-8"
    )
    assert output.splitlines() == re.findall(r"print\(.*\)\s+# (.*)", program)


@pytest.mark.parametrize("blocks", pages_with("console"))
def test_console_examples(blocks, tmp_path, request):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.M):
        if "http://127.0.0.1:8000" in command:
            command = command.replace("http://127.0.0.1:8000", request.getfixturevalue("address"))
        output = subprocess.check_output(
            command, shell=True, cwd=tmp_path, env=os.environ | {"PATH": path}, encoding="utf-8"
        )
        assert output.rstrip() == expected.rstrip()
