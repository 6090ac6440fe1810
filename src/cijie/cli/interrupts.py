"""Ctrl-C, which people press more than once."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_CLEAN_UP_SECONDS = 2


@contextmanager
def patient_interrupts() -> Iterator[None]:
    """Further presses do not break the clean-up that the first began, unless that is stuck."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed_at: float | None = None

    def interrupt(*_: object) -> None:
        nonlocal pressed_at
        if pressed_at is None or time.monotonic() > pressed_at + _CLEAN_UP_SECONDS:
            pressed_at = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        # After a press, all that is left to interrupt is Python's own exit.
        is_pressed = pressed_at is not None
        signal.signal(signal.SIGINT, signal.SIG_IGN if is_pressed else signal.default_int_handler)
