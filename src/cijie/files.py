"""Read text files line by line, and write files whole or not at all."""

import codecs
import io
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from types import ModuleType

from cijie.errors import CijieError, option

MAX_LINE_CHARACTERS = 30_000_000
COMPRESSED_SUFFIXES = (".gz", ".xz", ".bz2")
_CHUNK_BYTES = 1 << 16
# Bad bytes become a lone surrogate, which no text holds, so that the error can name their line.
_BAD_BYTES = "\udcff"
codecs.register_error("cijie.mark", lambda error: (_BAD_BYTES, error.end))


class EncodingError(CijieError):
    """Bytes that do not decode."""

    @property
    def fault(self) -> str:
        """The message without its advice."""
        return str(self).rpartition("; ")[0]


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Stream the lines of a plain or compressed file, without their ends or a leading BOM."""
    return chain.from_iterable(read_line_batches(path, encoding))


def read_line_batches(
    path: Path,
    encoding: str = "utf-8",
    on_read: Callable[[int], object] | None = None,
    *,
    keeps_cr: bool = False,
) -> Iterator[list[str]]:
    """Stream the lines that `read_lines` gives, several at a time, and report the bytes read."""
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        if suffix not in COMPRESSED_SUFFIXES:
            yield from stream_line_batches(file, str(path), encoding, on_read, keeps_cr=keeps_cr)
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
                for lines in stream_line_batches(
                    compressed, str(path), encoding, keeps_cr=keeps_cr
                ):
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
    *,
    keeps_cr: bool = False,
) -> Iterator[list[str]]:
    """Yield the lines that have arrived so far, so that a slow writer never holds one back.

    Only LF, CRLF and CR end a line, or with `keeps_cr` only LF. `name` stands for the stream in
    error messages.
    """
    try:
        "".encode(encoding)  # Unlike codecs.lookup, this refuses codecs such as base64.
    except LookupError:
        raise CijieError(f"{option('encoding', encoding)}: not a known text encoding") from None
    # These two are io.TextIOWrapper's parts. It cannot itself give just what has arrived.
    characters = codecs.getincrementaldecoder(encoding)("cijie.mark")
    decoder = io.IncrementalNewlineDecoder(characters, translate=not keeps_cr)
    number, unfinished = 1, io.StringIO()
    for chunk in chain(iter(lambda: stream.read1(_CHUNK_BYTES), b""), [b""]):
        if on_read:
            on_read(len(chunk))
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeError:  # UTF-16 without a BOM
            text = _BAD_BYTES
        if (at := text.find(_BAD_BYTES)) >= 0:
            number += text.count("\n", 0, at)
            others = (e for e in ("utf-8", "gb18030", "big5", "utf-16") if e != encoding.lower())
            examples = ", ".join(option("encoding", each) for each in others)
            raise EncodingError(
                f"{name}, line {number}: not valid {encoding}; save it as plain text in UTF-8, "
                f"unpacked, or name its encoding: {examples}"
            )
        if number == 1 and not unfinished.tell():
            text = text.removeprefix("\ufeff")
        lines = text.split("\n")
        unfinished.write(lines[0])
        if unfinished.tell() > MAX_LINE_CHARACTERS:
            raise CijieError(
                f"{name}, line {number}: longer than the limit of "
                f"{MAX_LINE_CHARACTERS:,} characters; break it into lines"
            )
        if len(lines) > 1:
            lines[0], unfinished = unfinished.getvalue(), io.StringIO()
            unfinished.write(lines.pop())
            number += len(lines)
            yield lines
    if unfinished.tell():
        yield [unfinished.getvalue()]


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
