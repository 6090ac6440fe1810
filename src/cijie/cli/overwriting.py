"""Keep an output from replacing the words, statistics and models that its command reads."""

import argparse
import os
from collections.abc import Collection, Iterable, Iterator

from cijie.cli.output import names_standard_output
from cijie.errors import CijieError
from cijie.models.store import CONFIG_FILE, WEIGHTS_FILE

DICTIONARY_FLAGS = "--dict", "--soft-dict"
_FILE_FLAGS = *DICTIONARY_FLAGS, "--stop-words", "--idf"
_FOLDER_FLAGS = "--model", "--tagger", "--keyword-model", "--entity-model"


def check_outputs(arguments: argparse.Namespace, extends: Collection[str] = ()) -> None:
    """`extends` has the flags whose file the command adds to, if it is also the output."""
    for flag in (*_FILE_FLAGS, *_FOLDER_FLAGS):
        if flag not in extends and is_output(arguments, [flag]):
            cause = f"the output would replace what {flag} reads"
            raise CijieError(f"{arguments.output}: {cause}; give -o another name")


def check_plot(arguments: argparse.Namespace) -> None:
    """A picture may replace nothing that its command reads or writes."""
    plot, flags = arguments.plot, (*_FILE_FLAGS, *_FOLDER_FLAGS)
    others = [*arguments.files, *(file for flag in flags for file in _files_of(arguments, flag))]
    streams = [0] * ("-" in arguments.files) + [1] * names_standard_output(arguments.output)
    is_written_twice = os.path.realpath(plot) == os.path.realpath(arguments.output)
    if is_written_twice or _is_among(plot, [*others, *streams]):
        cause = "the output would replace a file that this command reads or writes"
        raise CijieError(f"{plot}: {cause}; give --plot another name")


def is_output(arguments: argparse.Namespace, flags: Iterable[str]) -> bool:
    """Whether the output is a file that one of these flags reads, by whatever name."""
    files = (file for flag in flags for file in _files_of(arguments, flag))
    return not names_standard_output(arguments.output) and _is_among(arguments.output, files)


def _is_among(path: str, files: Iterable[str | int]) -> bool:
    return os.path.isfile(path) and any(
        os.path.isfile(file) and os.path.samefile(file, path) for file in files
    )


def _files_of(arguments: argparse.Namespace, flag: str) -> Iterator[str]:
    given = getattr(arguments, flag.removeprefix("--").replace("-", "_"), None) or []
    for name in [given] if isinstance(given, str) else given:
        if flag in _FOLDER_FLAGS:
            folder = os.path.expanduser(name)
            yield from (os.path.join(folder, file) for file in (CONFIG_FILE, WEIGHTS_FILE))
        else:
            yield name
