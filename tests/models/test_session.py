"""ONNX Runtime as users get it: in a fresh process, with none of the suite's settings."""

import os
import subprocess
import sys

import pytest

from cijie.cores import count_cores

# The process ends just before the import, so the library never loads, whatever the variable says.
AT_FIRST_IMPORT = """
import os, sys

class Watcher:
    def find_spec(self, name, path, target=None):
        if name.startswith(sys.argv[1] + "."):
            print(os.environ.get(sys.argv[2]), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watcher())
from cijie.cli import main
main(sys.argv[3:])
"""

FORK = """
import os, signal, sys
from cijie import Segmenter

segmenter, text = Segmenter("accurate"), "他说的确实在理，围炉煮茶的人多过江之鲫。"
expected = segmenter.tokenize(text, confidence=True)
if not os.fork():
    signal.alarm(60)
    sys.exit(0 if segmenter.tokenize(text, confidence=True) == expected else 3)
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""

ONE_CORE = """
import os
allowed = {min(os.sched_getaffinity(0))}
os.sched_setaffinity(0, allowed)
from cijie import Segmenter

Segmenter("accurate").cut("他说的确实在理")
print([os.sched_getaffinity(int(thread)) == allowed for thread in os.listdir("/proc/self/task")])
"""


def run(script, *arguments, **variables):
    """A variable given as None is unset."""
    env = {name: value for name, value in (os.environ | variables).items() if value is not None}
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, env=env, capture_output=True, text=True, input="")
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize(("chosen", "expected"), [(None, "1"), ("true", "true")])
def test_telemetry_is_off_before_onnx_runtime_loads(chosen, expected):
    arguments = ("onnxruntime", "ORT_DISABLE_TELEMETRY", "cut", "-m", "accurate")
    assert run(AT_FIRST_IMPORT, *arguments, ORT_DISABLE_TELEMETRY=chosen) == expected


@pytest.mark.parametrize("command", ["train", "experiment"])
def test_the_hubs_telemetry_is_off_before_training_loads(command):
    arguments = (command, "--recipe", "fast", ".", "--out", "unused")
    name = "HF_HUB_DISABLE_TELEMETRY"
    assert run(AT_FIRST_IMPORT, "cijie.training", name, *arguments, **{name: None}) == "1"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_child_cuts_and_exits():
    # With one thread there would be no pool to wait for.
    run(FORK, OMP_NUM_THREADS=None if count_cores() > 1 else "2")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_threads_keep_to_the_cores_that_the_process_may_use():
    assert run(ONE_CORE, OMP_NUM_THREADS=None) == "[True]"
