"""Write batches on several threads, in order, with a bounded number in flight."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from cijie.cancelling import run_until
from cijie.cli.batches import Batch, Write


def write_in_threads(
    render: Callable[[Batch, Write], None], batches: Iterable[Batch], write: Write, n_jobs: int
) -> None:
    """The core cuts and writes without the GIL, and so does ONNX Runtime."""
    pool, stopped = ThreadPoolExecutor(n_jobs), threading.Event()
    pending: deque[Future[list[bytes]]] = deque()

    def rendered(batch: Batch) -> list[bytes]:
        parts: list[bytes] = []
        run_until(stopped, lambda: render(batch, parts.append))
        return parts

    def write_until(n_left: int) -> None:
        while len(pending) > n_left:
            # On Windows, Ctrl-C does not end a wait.
            if pending[0].done() or wait([pending[0]], timeout=0.2).done:
                for part in pending.popleft().result():
                    write(part)

    try:
        for batch in batches:
            pending.append(pool.submit(rendered, batch))
            write_until(2 * n_jobs)
        write_until(0)
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)
