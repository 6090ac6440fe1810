"""Real builds of the committed tree, run outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from samples import SENTENCE

import cijie

ROOT = Path(__file__).resolve().parents[1]
pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
PIP = [sys.executable, "-m", "pip", "-q"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
URL = f"git+{ROOT.as_uri()}"


def run_installed(folder, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "cijie", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        input=f"{SENTENCE}\n" * 2,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )


def test_a_wheel_cuts_on_the_kernel_with_both_models(tmp_path):
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", tmp_path, URL], check=True)
    subprocess.run(
        [*PIP, "install", *OFFLINE, "-t", tmp_path / "site", *tmp_path.glob("*.whl")], check=True
    )
    info = run_installed(tmp_path / "site", "info").stdout
    assert "compiled kernel" in info
    assert str(tmp_path) in info
    for model in ("fast", "accurate"):
        words = run_installed(tmp_path / "site", "cut", "-m", model).stdout.split()
        assert words == cijie.Segmenter(model).cut(SENTENCE) * 2


def test_an_install_without_a_compiler_works_and_says_so_once(tmp_path):
    environment = os.environ | {"CC": "no-such-compiler"}
    subprocess.run([*PIP, "install", *OFFLINE, "-t", tmp_path, URL], env=environment, check=True)
    run = run_installed(tmp_path, "cut")
    assert run.stdout.split() == cijie.cut(SENTENCE) * 2
    assert run.stderr.count("without its compiled kernel") == 1
