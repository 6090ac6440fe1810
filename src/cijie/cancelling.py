"""Lets one thread stop long work in another, as the service does when a client has left."""

from collections.abc import Callable
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

_Result = TypeVar("_Result")
_cancelled: ContextVar[Event | None] = ContextVar("cancelled", default=None)


class Cancelled(Exception):
    """Nobody waits for the result any more."""


def run_until(cancelled: Event, work: Callable[[], _Result]) -> _Result:
    """Run `work`, which raises Cancelled at its first `stop_if_cancelled` after the event."""
    token = _cancelled.set(cancelled)
    try:
        return work()
    finally:
        _cancelled.reset(token)


def stop_if_cancelled() -> None:
    """For loops that can take over a fraction of a second. It does nothing outside `run_until`."""
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise Cancelled
