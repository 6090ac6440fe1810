"""Reads a dictionary that was pasted into the page or chosen there, as `--dict` would."""

import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from fastapi import HTTPException
from pydantic import Base64Bytes, Field

from cijie import CijieError
from cijie.cancelling import stop_if_cancelled
from cijie.dictionaries.reading import Format, parse_rows, read_rows
from cijie.dictionaries.rows import Row
from cijie.errors import options_as_flags
from cijie.files import COMPRESSED_SUFFIXES, EncodingError, read_line_batches
from cijie.server.limits import MAX_BODY_BYTES
from cijie.server.schemas import Body

MAX_LINES = 500_000
_MAX_UNPACKED_CHARACTERS = 20_000_000
_NAME = "dictionary"


class Upload(Body):
    text: str = ""
    file: Base64Bytes | None = Field(None, strict=False)
    name: str = Field("", max_length=1000)
    encoding: Literal["utf-8", "gb18030", "big5", "utf-16-le"] = "utf-8"
    format: Format = "auto"

    @property
    def size(self) -> float:
        """For its lane. A packed file may be of any size inside."""
        is_packed = self.name.lower().endswith(COMPRESSED_SUFFIXES)
        return 1.0 if is_packed else len(self.file or self.text) / MAX_BODY_BYTES


def read_upload(upload: Upload) -> dict[str, object]:
    """The entries, in the form that `words` takes, and what the reader has to say of them."""
    notes: list[str] = []
    with options_as_flags(format="Format:", encoding="Encoding:"):
        if upload.file is None:
            _check_size([upload.text.split("\n", MAX_LINES)])
            words = _words(
                parse_rows([upload.text], _NAME, format=upload.format, warn=notes.append)
            )
        else:
            words = _read_file(upload.file, upload, notes)
    return {"words": words, "notes": notes}


def _read_file(content: bytes, upload: Upload, notes: list[str]) -> list[object]:
    # The reader takes the kind of a file from its name's end. No more of the name is trusted.
    ending = re.search(r"(\.[a-z0-9]{1,4}){0,2}\Z", upload.name.lower())
    with TemporaryDirectory() as folder:
        path = Path(folder, _NAME + (ending[0] if ending else ""))
        path.write_bytes(content)

        def named(message: object) -> str:
            return str(message).replace(str(path), upload.name or _NAME)

        try:
            _check_size(read_line_batches(path, upload.encoding))
            rows = read_rows(
                path,
                encoding=upload.encoding,
                format=upload.format,
                warn=lambda note: notes.append(named(note)),
            )
            return _words(rows)
        except CijieError as error:
            status = 415 if isinstance(error, EncodingError) else 422
            raise HTTPException(status, named(error)) from None


def _check_size(batches: Iterable[list[str]]) -> None:
    n_lines = n_characters = 0
    for lines in batches:
        n_lines, n_characters = n_lines + len(lines), n_characters + sum(map(len, lines))
        if n_lines > MAX_LINES or n_characters > _MAX_UNPACKED_CHARACTERS:
            raise HTTPException(413, "this dictionary is too large for the page: use --dict")


def _words(rows: Iterable[Row]) -> list[object]:
    words: list[object] = []
    for row in rows:
        stop_if_cancelled()
        if not row.is_deleted:
            words.append({"word": row.entry, "tag": row.tag[:32]} if row.tag else row.entry)
    return words
