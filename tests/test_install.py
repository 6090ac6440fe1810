"""Real builds of the committed tree, run outside the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from samples import SENTENCE

import cijie

ROOT = Path(__file__).resolve().parents[1]
pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
PIP = [sys.executable, "-m", "pip", "-q"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """Of a clone that serves the weights uncompressed, which saves most of a minute a build."""
    clone = tmp_path_factory.mktemp("clone")
    settings = ["-c", "pack.window=0", "-c", "pack.compression=0"]
    subprocess.run(["git", "clone", "-q", "--bare", *settings, ROOT, clone], check=True)
    return f"git+{clone.as_uri()}"


def run_installed(folder, *arguments, check=True):
    return subprocess.run(
        [sys.executable, "-m", "cijie", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        input=f"{SENTENCE}\n" * 2,
        capture_output=True,
        encoding="utf-8",
        check=check,
    )


def test_a_wheel_cuts_on_the_kernel_with_every_model(tmp_path, url):
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", tmp_path, url], check=True)
    subprocess.run(
        [*PIP, "install", *OFFLINE, "-t", tmp_path / "site", *tmp_path.glob("*.whl")], check=True
    )
    info = run_installed(tmp_path / "site", "info").stdout
    assert "compiled kernel" in info
    assert str(tmp_path) in info
    for model in ("fast", "open", "accurate"):
        words = run_installed(tmp_path / "site", "cut", "-m", model).stdout.split()
        assert words == cijie.Segmenter(model).cut(SENTENCE) * 2


def test_a_build_of_open_alone_holds_no_research_weights(tmp_path, url):
    environment = os.environ | {"CIJIE_MODELS": "open", "CFLAGS": "-O0"}
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", tmp_path, url], env=environment, check=True)
    (wheel,) = tmp_path.glob("cijie-*+open-*.whl")
    assert wheel.stat().st_size < 15e6 + 6e6  # The second is for the entity model.
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        (metadata,) = (archive.read(name) for name in names if name.endswith("/METADATA"))
    assert b"License-Expression: MIT AND Apache-2.0 AND Unicode-3.0 AND CC-BY-SA-4.0\n" in metadata
    folders = {name.split("/bundled/")[1].split("/")[0] for name in names if "/bundled/" in name}
    assert folders == {"open", "entities"}

    site, segmenter = tmp_path / "site", cijie.Segmenter("open")
    subprocess.run([*PIP, "install", *OFFLINE, "-t", site, wheel], check=True)
    tagged = [f"{token.text}/{token.tag}" for token in segmenter.tag(SENTENCE)]
    assert run_installed(site, "cut", "--tags").stdout.split() == tagged * 2
    assert "北京" in run_installed(site, "keywords").stdout
    assert "北京大学" in run_installed(site, "entities").stdout
    program = "from cijie.integrations.sqlite import *; print(loadable_path(), query(''))"
    output = subprocess.check_output([sys.executable, "-c", program], cwd=site, text=True)
    assert output.startswith(str(site))
    assert output.endswith('""\n')
    refusal = run_installed(site, "cut", "-m", "fast", check=False)
    assert refusal.returncode == 1
    assert "CIJIE_MODELS=open,fast" in refusal.stderr


def test_a_failed_compile_fails_the_install(tmp_path, url):
    environment = os.environ | {"CC": "no-such-compiler", "CIJIE_MODELS": "open"}
    command = [*PIP, "install", *OFFLINE, "-t", tmp_path, url]
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert run.returncode
    assert "no-such-compiler" in run.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="MSVC is not found by the PATH")
@pytest.mark.parametrize("has_compiler", [False, True])
def test_a_build_asks_for_a_compiler_only_if_it_has_none(tmp_path, has_compiler):
    """`.ci/platforms no-compiler` goes on to build with it."""
    program = "import setuptools.build_meta as b; print(b.get_requires_for_build_wheel())"
    environment = {"PATH": os.environ["PATH"] if has_compiler else str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=environment)
    assert (b"ziglang" in output.splitlines()[-1]) != has_compiler


def test_the_sdist_lists_the_notice_and_no_tests(tmp_path):
    command = [sys.executable, "setup.py", "-q", "egg_info", "--egg-base", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    names = (tmp_path / "cijie.egg-info" / "SOURCES.txt").read_text("utf-8").split()
    assert {"NOTICE", "core/include/cijie.h"} <= set(names)
    assert not [name for name in names if name.startswith("tests/")]
