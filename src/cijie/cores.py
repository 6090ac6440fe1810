"""How many processor cores this process may use."""

import os


def count_cores() -> int:
    """Fewer than the machine has under `taskset`, a job scheduler or Docker's `--cpuset-cpus`."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
