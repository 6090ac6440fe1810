"""How large a request may be."""

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 8 << 20
MAX_TEXTS = 10_000
MAX_KEYWORDS = 1000
MAX_WORDS = 10_000
MAX_WORD_CHARACTERS = 100_000
"""Of all a request's words together."""
MAX_CHARACTERS = {"window": 1_000_000, "bert": 100_000}
"""In one request, by the model's architecture. An output's cost divides it."""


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
