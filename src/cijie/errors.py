"""The errors that a user can cause and mend. The command line prints them without a traceback."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_flags: ContextVar[Mapping[str, str]] = ContextVar("flags")


class CijieError(ValueError):
    """Bad input: a file, an option, a criterion or a recipe."""


class ModelError(CijieError):
    """A model that is missing, damaged or written by a newer release."""


def option(name: str, value: str) -> str:
    """For advice in a message: a keyword argument, or the flag that stands for it."""
    flag = _flags.get({}).get(name)
    return f"{flag} {value}" if flag else f'{name}="{value}"'


@contextmanager
def options_as_flags(**flags: str) -> Iterator[None]:
    token = _flags.set(flags)
    try:
        yield
    finally:
        _flags.reset(token)
