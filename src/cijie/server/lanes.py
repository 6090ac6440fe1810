"""Who waits for whom: each model has a bounded queue, with threads, for each size of request."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fastapi import HTTPException, Request

from cijie.cancelling import run_until

MAX_WAITING_REQUESTS = 256
_MAX_WAITING_SIZE = 4
# The largest size that each lane takes, and its threads. More threads on large requests would
# only take the cores and the interpreter's lock from the small ones.
_THREADS = {0.001: 2, 0.01: 2, 0.1: 1, 1.0: 1}


class Lanes:
    """A request waits only behind others of about its size. The system shares out the cores."""

    def __init__(self) -> None:
        self._lanes = {largest: _Lane(n_threads) for largest, n_threads in _THREADS.items()}

    async def run(self, work: Callable[[], bytes], size: float, client: Request) -> bytes:
        """Do `work`, unless the client leaves. `size` is 1 for the largest request allowed."""
        size = min(size, 1.0)
        lane = next(lane for largest, lane in self._lanes.items() if size <= largest)
        return await lane.run(work, size, client)


class _Lane:
    def __init__(self, n_threads: int) -> None:
        self._threads = ThreadPoolExecutor(n_threads)
        # Only the event loop's thread touches this.
        self._sizes: list[float] = []

    async def run(self, work: Callable[[], bytes], size: float, client: Request) -> bytes:
        if len(self._sizes) >= MAX_WAITING_REQUESTS or sum(self._sizes) + size > _MAX_WAITING_SIZE:
            raise HTTPException(503, "too much work is waiting: try again", {"Retry-After": "1"})
        self._sizes.append(size)
        cancelled = threading.Event()
        result = asyncio.wrap_future(self._threads.submit(run_until, cancelled, work))
        # The body has been read, so the only message still to come is that the client has left.
        departure = asyncio.ensure_future(client.receive())
        either: list[asyncio.Future[Any]] = [result, departure]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not result.done():
                raise HTTPException(499, "the client has left")
            return result.result()
        finally:
            self._sizes.remove(size)
            departure.cancel()
            result.cancel()
            cancelled.set()
