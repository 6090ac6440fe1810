"""The files that `cijie cut` reads, and its progress through them."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from cijie.cli.rendering import Batch
from cijie.errors import CijieError
from cijie.files import read_line_batches, stream_line_batches


def check_input(name: str, *, writes_to_stdout: bool) -> None:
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


def read_batches(
    names: Sequence[str], encoding: str, on_read: Callable[[int], object]
) -> Iterator[Batch]:
    for name in names:
        source, number = "standard input" if name == "-" else name, 1
        if name == "-":
            stdin = cast(io.BufferedIOBase, sys.stdin.buffer)
            batches = stream_line_batches(stdin, source, encoding, on_read)
        else:
            batches = read_line_batches(Path(name), encoding, on_read)
        for lines in batches:
            yield Batch(source, number, lines)
            number += len(lines)


@contextmanager
def progress(names: Sequence[str], *, writes_to_stdout: bool) -> Iterator[Callable[[int], object]]:
    """Yield a function that counts bytes read. It shows a bar on an otherwise idle terminal."""
    is_busy = (writes_to_stdout and os.isatty(1)) or ("-" in names and os.isatty(0))
    if is_busy or not os.isatty(2):
        yield lambda n_bytes: None
        return
    from tqdm import tqdm

    total = sum(map(os.path.getsize, names)) if all(map(os.path.isfile, names)) else None
    with tqdm(total=total, unit="B", unit_scale=True, leave=False) as bar:
        yield bar.update
