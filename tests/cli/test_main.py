import subprocess
import sys

import pytest

import cijie


def test_version(succeed):
    assert succeed("--version").split() == ["cijie", cijie.__version__]


@pytest.mark.parametrize("command", ["cut", "eval", "info", "train"])
def test_each_command_has_help(succeed, command):
    assert succeed(command, "--help").startswith(f"usage: cijie {command}")


@pytest.mark.parametrize("arguments", [[], ["cut", "--crit", "pku"], ["train", "data"]])
def test_a_wrong_command_line_shows_the_usage(start, arguments):
    process = start(*arguments)
    assert process.communicate()[1].startswith(b"usage: cijie")
    assert process.returncode == 2


def test_info_describes_every_criterion(succeed):
    info = cijie.Segmenter().info
    lines = [line.split(maxsplit=1) for line in succeed("info").splitlines()]
    for fact in [*info.criteria.items(), ("runtime", info.runtime), ("terms", info.terms)]:
        assert list(fact) in lines


def test_cut_imports_nothing_that_only_other_commands_need():
    program = "import sys, cijie.cli; cijie.cli.main(['cut']); print(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", program], input="", capture_output=True, text=True, check=True
    )
    unwanted = {"cijie.corpus", "cijie.training", "torch", "onnxruntime", "importlib.metadata"}
    assert not unwanted & set(result.stdout.split())
