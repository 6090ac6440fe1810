"""Render batches in several threads or processes, in order, with a bounded number in flight."""

import pickle
import queue
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from cijie.cli.rendering import Batch, Rendered, Renderer
from cijie.cli.worker import Task, Worker

_TASK_CHARACTERS = 500_000


def render_in_threads(
    renderer: Renderer, batches: Iterable[Batch], n_jobs: int
) -> Generator[Rendered, None, None]:
    """For work that is mostly the core's: it releases the GIL, and no text has to be copied."""
    pool = ThreadPoolExecutor(n_jobs)
    try:
        yield from _in_order((pool.submit(renderer, batch) for batch in batches), n_jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def render_in_processes(
    renderer: Renderer, batches: Iterable[Batch], n_jobs: int
) -> Generator[Rendered, None, None]:
    """Threads wait on the processes, so that the main thread is always free for Ctrl-C."""
    # A slow model takes a minute over a full task, and other jobs would idle.
    size = 1 if renderer.segmenter.info.is_slow else _TASK_CHARACTERS
    pickled = pickle.dumps(renderer, pickle.HIGHEST_PROTOCOL)
    pool = ThreadPoolExecutor(n_jobs)
    workers: list[Worker] = []
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()

    def render(task: Task) -> Rendered:
        worker = idle.get()
        try:
            return worker.render(task)
        finally:
            idle.put(worker)

    def submit(task: Task) -> Future[Rendered]:
        if len(workers) < n_jobs:
            workers.append(Worker(pickled))
            idle.put(workers[-1])
        return pool.submit(render, task)

    try:
        yield from _in_order(map(submit, _merged(batches, size)), n_jobs)
    finally:
        for worker in workers:
            worker.kill()
        pool.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()


def _in_order(futures: Iterable[Future[Rendered]], n_jobs: int) -> Iterator[Rendered]:
    pending: deque[Future[Rendered]] = deque()
    for future in futures:
        pending.append(future)
        if len(pending) > 2 * n_jobs:
            yield _result(pending.popleft())
    while pending:
        yield _result(pending.popleft())


def _result(future: Future[Rendered]) -> Rendered:
    # On Windows, Ctrl-C does not end a wait.
    while not future.done():
        with suppress(TimeoutError):
            future.exception(timeout=0.2)
    return future.result()


def _merged(batches: Iterable[Batch], size: int) -> Iterator[Task]:
    """Batches joined into tasks of at least `size` characters, within one source."""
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
