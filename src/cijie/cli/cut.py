"""Cut text into words, one output line for each input line."""

import argparse
import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

import cijie
from cijie.cli import options
from cijie.cli.output import names_standard_output, open_output
from cijie.errors import CijieError
from cijie.files import read_line_batches, stream_line_batches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        default=["-"],
        metavar="FILE",
        help="plain, .gz or .xz text (default: -, standard input)",
    )
    parser.add_argument(
        "-c", "--criterion", help="the standard to cut by; `cijie info` lists them and the default"
    )
    options.add_model(parser)
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="OUT",
        help="a file to write, whole or not at all (default: -, standard output)",
    )
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=_FORMATS,
        default="text",
        help="text joins words with a space; jsonl adds their offsets (default: text)",
    )
    options.add_encoding(parser)


def run(arguments: argparse.Namespace) -> None:
    for name in arguments.files:
        _check_input(name, writes_to_stdout=names_standard_output(arguments.output))
    segmenter = cijie.Segmenter(model=arguments.model, criterion=arguments.criterion)
    render = _FORMATS[arguments.format]
    with open_output(arguments.output) as write:
        for name in arguments.files:
            for lines in _batches(name, arguments.encoding):
                write("\n".join(render(segmenter, lines)) + "\n")


def _check_input(name: str, *, writes_to_stdout: bool) -> None:
    """Fail now rather than after the files before this one have been cut."""
    if name == "-" and sys.stdin is None:
        raise CijieError("standard input is closed")
    if name != "-" and not name.isascii() and not Path(name).suffix and not os.path.exists(name):
        raise CijieError(f"{name}: no such file; to cut a text, pipe it in: echo TEXT | cijie cut")
    status = os.fstat(sys.stdin.fileno()) if name == "-" else os.stat(name)
    if stat.S_ISDIR(status.st_mode):
        raise CijieError(f"{name}: a folder; name the files in it")
    # Appending to the input would never end.
    if writes_to_stdout and stat.S_ISREG(status.st_mode) and os.path.samestat(status, os.fstat(1)):
        raise CijieError(f"{name}: the input is also standard output; to replace a file, use -o")


def _batches(name: str, encoding: str) -> Iterator[list[str]]:
    if name == "-":
        stdin = cast(io.BufferedIOBase, sys.stdin.buffer)
        return stream_line_batches(stdin, "standard input", encoding)
    return read_line_batches(Path(name), encoding)


def _as_text(segmenter: "cijie.Segmenter", lines: list[str]) -> Iterable[str]:
    return map(" ".join, segmenter.cut_batch(lines))


def _as_jsonl(segmenter: "cijie.Segmenter", lines: list[str]) -> Iterable[str]:
    import json

    for tokens in segmenter.tokenize_batch(lines):
        record = {
            "words": [token.text for token in tokens],
            "offsets": [(token.start, token.end) for token in tokens],
        }
        yield json.dumps(record, ensure_ascii=False)


_FORMATS = {"text": _as_text, "jsonl": _as_jsonl}
