"""Open the destination of `-o`: standard output, a device or pipe, or a file written whole."""

import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from errno import EACCES, EINVAL, EPIPE
from pathlib import Path

from cijie.errors import CijieError
from cijie.files import COMPRESSED_SUFFIXES, atomic_path

_DESCRIPTOR_FOLDERS = ("/dev", "/dev/fd", "/proc/self/fd")
_WRITE_BYTES = 1 << 18


@contextmanager
def open_output(name: str) -> Iterator[Callable[[bytes], None]]:
    """Yield a function that writes bytes. The name "-" is standard output."""
    label = "standard output" if name == "-" else name
    with ExitStack() as stack:
        stream = stack.enter_context(_closing(_open(name, stack), label))
        is_compressed = Path(name).suffix.lower() in COMPRESSED_SUFFIXES
        if is_compressed:
            stream = stack.enter_context(_closing(_compressor(stream, name), label))

        def write(data: bytes) -> None:
            with _naming_errors(label):
                # Ctrl-C is not seen during a write, and compressing a large one takes seconds.
                for start in range(0, len(data), _WRITE_BYTES):
                    stream.write(data[start : start + _WRITE_BYTES])
                if not is_compressed:
                    stream.flush()

        yield write


def names_standard_output(name: str) -> bool:
    return name in ("-", "/dev/stdout", "/dev/fd/1")


def _open(name: str, stack: ExitStack) -> io.BufferedIOBase:
    if names_standard_output(name):
        if sys.stdout is None:
            raise CijieError("standard output is closed")
        # Buffered even under `python -u`, whose raw stream may write only part of the text.
        return open(sys.stdout.fileno(), "wb", closefd=False)
    path = Path(name)
    if path.is_dir() or name.endswith(("/", os.sep)):
        raise CijieError(f"{name}: a folder; -o takes the name of a file")
    exists = path.exists()
    if exists and (not path.is_file() or path.parent.as_posix() in _DESCRIPTOR_FOLDERS):
        # A rename would replace the device, pipe or descriptor's file, not write to it.
        return path.open("ab")
    if exists and not os.access(path, os.W_OK):
        raise OSError(EACCES, os.strerror(EACCES), name)

    # Unwinding on `kill` or a closed terminal removes the temporary file. `nohup` keeps its effect.
    for stop in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
            stack.callback(signal.signal, stop, signal.SIG_DFL)
    temporary = stack.enter_context(atomic_path(path))
    # A private file's new text must not be readable by others while it is written.
    temporary.touch(mode=0o600 if exists else 0o666, exist_ok=False)
    return temporary.open("wb")


def _compressor(stream: io.BufferedIOBase, name: str) -> io.BufferedIOBase:
    import bz2
    import gzip
    import lzma

    if name.lower().endswith(".bz2"):
        return bz2.BZ2File(stream, "wb")
    if name.lower().endswith(".xz"):
        return lzma.LZMAFile(stream, "wb")  # type: ignore[arg-type]
    return gzip.GzipFile(filename="", mode="wb", fileobj=stream, mtime=0)


@contextmanager
def _closing(stream: io.BufferedIOBase, name: str) -> Iterator[io.BufferedIOBase]:
    try:
        yield stream
    except BaseException:
        # Closing repeats a failed write, and its error would hide the first.
        with suppress(OSError, ValueError):
            if isinstance(stream, io.BufferedWriter):
                stream.raw.close()  # Or closing would wait for a reader that has stopped.
            stream.close()
        raise
    with _naming_errors(name):
        stream.close()


@contextmanager
def _naming_errors(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # Windows reports a pipe that its reader has closed as an invalid argument.
        is_closed = os.name == "nt" and error.errno == EINVAL and name == "standard output"
        raise OSError(EPIPE if is_closed else error.errno, error.strerror, name) from None
