"""A process that renders batches, and the parent's end of it. They exchange pickles over pipes.

The standard pools are no use here: one cannot stop a busy process, and both wait for ever on a
process that dies before it has read what it starts with.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any

from cijie.cli.rendering import Batch, Rendered
from cijie.errors import CijieError, is_out_of_memory

Task = tuple[str, int, str]
"""A batch with its lines joined, which passes between processes far faster than a list."""

_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from cijie.cli.worker import work; work()"


class Worker:
    def __init__(self, pickled_renderer: bytes) -> None:
        self._unsent = pickled_renderer
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Each job has a core, so ONNX Runtime must not start threads for all of them.
            env={"OMP_NUM_THREADS": "1", **os.environ},
            # Out of the terminal's reach: Ctrl-C is for the parent, which then stops its jobs.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def render(self, task: Task) -> Rendered:
        tasks, answers = self._process.stdin, self._process.stdout
        assert tasks
        assert answers
        # One that could not load has left the reason, and reads no more.
        with suppress(OSError):
            tasks.write(self._unsent)
            self._unsent = b""
            _send(task, tasks)
        try:
            answer: Rendered | Exception = pickle.load(answers)
        except (EOFError, pickle.UnpicklingError):
            raise CijieError(
                "a job was killed, perhaps for lack of memory: try fewer --jobs"
            ) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError), self._process:
            pass


def work() -> None:
    tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
    # Buffered even under PYTHONUNBUFFERED, whose raw stream may write only part of an answer.
    answers = open(sys.stdout.fileno(), "wb", closefd=False)  # noqa: SIM115

    def receive() -> None:
        # The pipe closes when the parent ends, however it ends and whatever this job is doing.
        try:
            while True:
                tasks.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(1)

    try:
        renderer = pickle.load(sys.stdin.buffer)
        threading.Thread(target=receive, daemon=True).start()
        while True:
            source, first_line, text = tasks.get()
            _send(renderer(Batch(source, first_line, text.split("\n"))), answers)
    except Exception as error:
        with suppress(OSError):
            _send(MemoryError() if is_out_of_memory(error) else error, answers)
    os._exit(1)


def _send(value: Any, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
    pipe.flush()
