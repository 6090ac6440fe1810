import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

COMMAND = [sys.executable, "-m", "cijie"]
# An ASCII locale, so that every test also shows that the output is UTF-8 regardless.
ENVIRONMENT = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}


@pytest.fixture
def start(tmp_path):
    """Start the command in the test's folder, with pipes unless other streams are given."""
    with ExitStack() as stack:

        def start_process(*arguments, **options):
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            if os.name == "posix":
                # A test run in the background would pass on its habit of ignoring Ctrl-C.
                options.setdefault(
                    "preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
                )
            process = subprocess.Popen(
                [*COMMAND, *map(str, arguments)], cwd=tmp_path, env=ENVIRONMENT, **pipes | options
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start_process


@pytest.fixture
def succeed(start):
    """Run the command, and return its standard output."""

    def run(*arguments, text="", **options):
        process = start(*arguments, **options)
        output, errors = process.communicate(text.encode())
        assert process.returncode == 0, errors
        return (output or b"").decode()

    return run


@pytest.fixture
def fail(start):
    """Run the command, and return the one line with which it must fail."""

    def run(*arguments, text="", **options):
        process = start(*arguments, **options)
        _, errors = process.communicate(text.encode())
        (line,) = errors.decode().splitlines()
        assert process.returncode == 1
        assert line.startswith("cijie: error: ")
        return line

    return run
