"""The errors that a user can cause and mend. The command line prints them without a traceback."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_flags: ContextVar[Mapping[str, str]] = ContextVar("flags")
_OUT_OF_MEMORY = (
    "allocate memory",
    "bad_alloc",
    "can't start new thread",
    "failed to map segment",
    "out of memory",
)


class CijieError(ValueError):
    """Bad input: a file, an option, a criterion or a recipe."""


class ModelError(CijieError):
    """A model that is missing, damaged or written by a newer release."""


def is_out_of_memory(error: Exception) -> bool:
    """Compiled libraries each report it in their own way."""
    is_reported = any(sign in str(error).lower() for sign in _OUT_OF_MEMORY)
    return isinstance(error, MemoryError) or (is_reported and not isinstance(error, CijieError))


def option(name: str, value: str) -> str:
    """For advice in a message: a keyword argument, or the flag that stands for it."""
    flag = _flags.get({}).get(name)
    return f"{flag} {value}" if flag else f'{name}="{value}"'


@contextmanager
def options_as_flags(**flags: str) -> Iterator[None]:
    token = _flags.set({**_flags.get({}), **flags})
    try:
        yield
    finally:
        _flags.reset(token)
