"""Render batches in several threads or processes, in order, with a bounded number in flight."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

from cijie.cli.rendering import Batch, Rendered, Renderer
from cijie.errors import CijieError

_TASK_CHARACTERS = 500_000
_renderer: Renderer


def render_in_threads(
    renderer: Renderer, batches: Iterable[Batch], n_jobs: int
) -> Generator[Rendered, None, None]:
    """For work that is mostly the kernel's: it releases the GIL, and no text has to be copied."""
    with ThreadPoolExecutor(n_jobs) as pool:
        yield from _in_order((pool.submit(renderer, batch) for batch in batches), n_jobs)


def render_in_processes(
    renderer: Renderer, batches: Iterable[Batch], n_jobs: int
) -> Generator[Rendered, None, None]:
    # A large model takes a minute over a full task, and other jobs would idle.
    size = _TASK_CHARACTERS if renderer.segmenter.info.architecture == "window" else 1
    # Each job has a core, so ONNX Runtime must not start threads for all of them.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(n_jobs, context, _start_worker, (renderer,))

    def submit(task: tuple[str, int, str]) -> Future[Rendered]:
        with _interrupts_held():
            return pool.submit(_render, *task)

    try:
        yield from _in_order(map(submit, _merged(batches, size)), n_jobs)
    except BrokenExecutor:
        raise CijieError("a job was killed, perhaps for lack of memory: try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _in_order(futures: Iterable[Future[Rendered]], n_jobs: int) -> Iterator[Rendered]:
    pending: deque[Future[Rendered]] = deque()
    for future in futures:
        pending.append(future)
        if len(pending) > 2 * n_jobs:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A job that starts here inherits the block, so Ctrl-C cannot reach it while it imports."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def _merged(batches: Iterable[Batch], size: int) -> Iterator[tuple[str, int, str]]:
    """Larger batches, each as one string, which passes between processes far faster than a list."""
    source, first_line, next_line, n_characters = "", 0, 0, 0
    texts: list[str] = []
    for batch in batches:
        if texts and (n_characters >= size or batch.first_line != next_line):
            yield source, first_line, "\n".join(texts)
            texts, n_characters = [], 0
        if not texts:
            source, first_line = batch.source, batch.first_line
        texts.append("\n".join(batch.lines))
        n_characters += len(texts[-1]) + 1
        next_line = batch.first_line + len(batch.lines)
    if texts:
        yield source, first_line, "\n".join(texts)


def _start_worker(renderer: Renderer) -> None:
    global _renderer
    _renderer = renderer
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _render(source: str, first_line: int, text: str) -> Rendered:
    return _renderer(Batch(source, first_line, text.split("\n")))
