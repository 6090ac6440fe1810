"""The `cijie` command.

Each command's module has `add_arguments` and `run`. What only `run` needs is imported there, so
that no command pays for another at start-up.
"""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence

from cijie import __version__
from cijie.cli import (
    compare,
    count,
    cut,
    discover,
    entities,
    evaluate,
    experiment,
    info,
    keywords,
    serve,
    train,
)
from cijie.cli.interrupts import patient_interrupts
from cijie.errors import CijieError, is_out_of_memory, options_as_flags
from cijie.extras import MissingExtraError

__all__ = ["main"]

_COMMANDS = {
    "cut": cut,
    "count": count,
    "entities": entities,
    "keywords": keywords,
    "discover": discover,
    "compare": compare,
    "eval": evaluate,
    "info": info,
    "train": train,
    "experiment": experiment,
    "serve": serve,
}
# What a shell reports for a process that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_MENDABLE = (CijieError, MissingExtraError, OSError)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.formatwarning = _format_warning  # type: ignore[assignment]
    arguments = _parser().parse_args(argv)
    try:
        with (
            patient_interrupts(),
            options_as_flags(encoding="--encoding", format="--corpus-format", model="--model"),
        ):
            arguments.run(arguments)
            print(end="", flush=True)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_unwritable_output()
        return _PIPE_CLOSED
    except Exception as error:
        if not (isinstance(error, _MENDABLE) or is_out_of_memory(error)):
            raise
        # Its frames may hold the memory that printing needs.
        error.__traceback__ = None
        _drop_unwritable_output()
        print(f"cijie: error: {_describe(error)}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    # No abbreviations: a new option would break the scripts that relied on one.
    parser = argparse.ArgumentParser(
        prog="cijie", description="Multi-criteria Chinese word segmentation.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"cijie {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(command=name, run=module.run)
    return parser


def _format_warning(message: Warning | str, *_source: object) -> str:
    return f"cijie: warning: {message}\n"


def _describe(error: Exception) -> str:
    if is_out_of_memory(error):
        return "out of memory: try shorter lines, fewer --jobs, or a smaller dictionary or batch"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _drop_unwritable_output() -> None:
    """Keep Python from trying a failed write again at exit, and complaining."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
