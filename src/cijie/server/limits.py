"""What keeps the service answering: a bound on bodies, and a bounded queue for each model."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cijie import Segmenter

MAX_BODY_BYTES = 8 << 20
MAX_WAITING_REQUESTS = 256
_MAX_CHARACTERS = {"window": 1_000_000, "bert": 100_000}
_FULL_REQUESTS_WAITING = 4


class Lane:
    """One model's threads, so that a slow model never holds up a quick one."""

    def __init__(self, segmenter: Segmenter) -> None:
        self.segmenter = segmenter
        self.max_characters = _MAX_CHARACTERS[segmenter.info.architecture]
        self._threads = ThreadPoolExecutor(2)
        self._n_requests = self._n_characters = 0

    async def run(self, work: Callable[[], bytes], n_characters: int, weight: int) -> bytes:
        """`weight` is about how many times the work reads the text."""
        cost = n_characters * weight
        if cost > self.max_characters:
            limit = self.max_characters // weight
            raise HTTPException(413, f"the texts hold over {limit:,} characters: send fewer")
        room = _FULL_REQUESTS_WAITING * self.max_characters - self._n_characters
        if cost > room or self._n_requests >= MAX_WAITING_REQUESTS:
            raise HTTPException(503, "too much work is waiting: try again", {"Retry-After": "1"})
        # Only the event loop's thread touches the counts.
        self._n_requests += 1
        self._n_characters += cost
        try:
            return await asyncio.wrap_future(self._threads.submit(work))
        finally:
            self._n_requests -= 1
            self._n_characters -= cost


class BodyLimit:
    """Refuses a large body by its declared length, or as soon as too much of it has arrived."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared = int(dict(scope.get("headers", ())).get(b"content-length", 0))
        received = 0

        async def counted() -> Message:
            nonlocal received
            if declared <= MAX_BODY_BYTES:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= MAX_BODY_BYTES:
                    return message
            raise HTTPException(413, f"the body is over {MAX_BODY_BYTES >> 20} MB")

        await self._app(scope, counted, send)
