"""Read text files line by line, and write files whole or not at all."""

import codecs
import io
import json
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from types import ModuleType

from cijie.errors import CijieError, option

MAX_LINE_CHARACTERS = 30_000_000
COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2")
_CHUNK_BYTES = 1 << 16
_UNPACK = "unpack it first, or give it as a file whose name ends in"
_NOT_TEXT = {
    b"\x1f\x8b\x08": f"gzip data; {_UNPACK} .gz",
    b"\xfd7zXZ\0": f"xz data; {_UNPACK} .xz",
    b"BZh91AY&SY": f"bzip2 data; {_UNPACK} .bz2",
    b"\x28\xb5\x2f\xfd": "zstd data; unpack it first",
    b"PK\x03\x04": "a zip archive or an Office file; unpack it, or save it as text or CSV",
}


class EncodingError(CijieError):
    """Bytes that do not decode."""

    @property
    def fault(self) -> str:
        """The message without its advice."""
        return str(self).rpartition("; ")[0]


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Stream the lines of a plain or compressed file, without their ends or a leading BOM."""
    for batch in read_line_batches(path, encoding):
        yield from batch


def read_line_batches(
    path: Path, encoding: str = "utf-8", on_read: Callable[[int], object] | None = None
) -> Iterator[list[str]]:
    """Stream the lines that `read_lines` gives, several at a time, and report the bytes read."""
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        if suffix not in COMPRESSED_SUFFIXES:
            yield from stream_line_batches(file, str(path), encoding, on_read)
            return

        # Imported here to keep them out of the start-up time of `cijie cut`.
        import bz2
        import gzip
        import lzma
        import zlib

        modules: dict[str, ModuleType] = {".gz": gzip, ".xz": lzma, ".bz2": bz2}
        position = 0
        try:
            with modules[suffix].open(file) as compressed:
                for lines in stream_line_batches(compressed, str(path), encoding):
                    if on_read and file.seekable():
                        on_read(file.tell() - position)
                        position = file.tell()
                    yield lines
        except (lzma.LZMAError, OSError, zlib.error, EOFError) as error:
            raise CijieError(f"{path}: damaged, or not a {suffix} file ({error})") from None


def stream_line_batches(
    stream: io.BufferedIOBase,
    name: str,
    encoding: str,
    on_read: Callable[[int], object] | None = None,
) -> Iterator[list[str]]:
    """Yield the lines that have arrived so far, so that a slow writer never holds one back.

    Only LF, CRLF and CR end a line. A BOM outranks `encoding`. `name` stands for the stream in
    error messages.
    """
    line_number = 1
    unfinished: list[str] = []
    unfinished_length = 0
    _check_encoding(encoding)
    head = _read_head(stream, name)
    # Its other answers are guesses. UTF-16 that begins with a NUL would pass for UTF-32.
    marked = json.detect_encoding(head)
    if marked in ("utf-8-sig", "utf-16") or (marked == "utf-32" and "16" not in encoding):
        encoding = marked.removesuffix("-sig")
    chunks = chain([head], iter(lambda: stream.read1(_CHUNK_BYTES), b"")) if head else ()
    try:
        for text in _with_lf_ends(_decode(chunks, encoding, on_read)):
            lines = text.split("\n")
            unfinished.append(lines[0])
            unfinished_length += len(lines[0])
            if unfinished_length > MAX_LINE_CHARACTERS:
                raise CijieError(
                    f"{name}, line {line_number}: longer than the limit of "
                    f"{MAX_LINE_CHARACTERS:,} characters; break it into lines"
                )
            if len(lines) > 1:
                lines[0] = "".join(unfinished)
                unfinished = [lines.pop()]
                unfinished_length = len(unfinished[0])
                line_number += len(lines)
                yield lines
    except UnicodeError:
        raise EncodingError(
            f"{name}, line {line_number}: not valid {encoding}; save it as UTF-8, or name its "
            f"encoding, as in {option('encoding', 'gb18030')} or {option('encoding', 'big5')}"
        ) from None
    if unfinished_length:
        yield ["".join(unfinished)]


def _check_encoding(encoding: str) -> None:
    try:
        # Unlike codecs.lookup, this also refuses codecs such as base64 that do not give text.
        "".encode(encoding)
    except LookupError:
        raise CijieError(f"{option('encoding', encoding)}: not a known text encoding") from None


def _read_head(stream: io.BufferedIOBase, name: str) -> bytes:
    """The first bytes, with all of a BOM. A short line is not held back for more."""
    head = stream.read1(_CHUNK_BYTES)
    while 0 < len(head) < 4 and b"\n" not in head and (more := stream.read1(_CHUNK_BYTES)):
        head += more
    for start, what in _NOT_TEXT.items():
        if head.startswith(start):
            raise CijieError(f"{name}: not text, but {what}")
    return head


def _decode(
    chunks: Iterable[bytes], encoding: str, on_read: Callable[[int], object] | None
) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)()
    for chunk in chunks:
        if on_read:
            on_read(len(chunk))
        state = decoder.getstate()
        try:
            yield decoder.decode(chunk)
        except UnicodeError:
            # Deliver the text before the bad byte, so that the error names the right line.
            decoder.setstate(state)
            text = []
            with suppress(UnicodeError):
                for index in range(len(chunk)):
                    text.append(decoder.decode(chunk[index : index + 1]))
            yield "".join(text)
            raise
    yield decoder.decode(b"", final=True)


def _with_lf_ends(texts: Iterator[str]) -> Iterator[str]:
    # Python's universal newlines hold a final CR back until more input comes; this does not.
    skipped_prefix = "\ufeff"
    for text in filter(None, texts):
        yield text.removeprefix(skipped_prefix).replace("\r\n", "\n").replace("\r", "\n")
        skipped_prefix = "\n" if text.endswith("\r") else ""


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary sibling to write, which replaces `path` only if the block succeeds.

    The sibling does not exist yet, and ends in the same suffix. It may be made a folder if
    `path` is absent. An existing file keeps its mode, and a symbolic link keeps its target.
    """
    target = Path(os.path.realpath(path))
    # The name is shortened so that the additions cannot take it past the file system's limit.
    name = f".{target.stem[:40]}.{os.urandom(4).hex()}.tmp{target.suffix[:16]}"
    temporary = target.parent / name
    try:
        yield temporary
        if temporary.is_file():
            # Without this, a power cut could leave the new name on an empty file.
            with temporary.open("r+b") as written:
                os.fsync(written.fileno())
        with suppress(FileNotFoundError):
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        temporary.replace(target)
    except BaseException as error:
        _remove(temporary)
        if isinstance(error, OSError) and str(error.filename) == str(temporary):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            import shutil

            shutil.rmtree(path)
        else:
            path.unlink()
