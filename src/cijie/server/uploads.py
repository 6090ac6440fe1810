"""Reads a dictionary that was pasted into the page or chosen there, as `--dict` would."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from fastapi import HTTPException
from pydantic import Base64Bytes, Field

from cijie import CijieError
from cijie.cancelling import stop_if_cancelled
from cijie.dictionaries.reading import Format, read_rows
from cijie.dictionaries.rows import Row
from cijie.files import COMPRESSED_SUFFIXES, read_line_batches, read_lines
from cijie.server.causes import Account, account_of
from cijie.server.limits import MAX_BODY_BYTES
from cijie.server.schemas import Body

MAX_LINES = 500_000
_MAX_UNPACKED_CHARACTERS = 20_000_000
_SHOWN_CHARACTERS = 40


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
    """The entries, in the form that `words` takes, with the reader's notes; or else its refusal."""
    # The reader takes the kind of a file from its name's end. No more of the name is trusted.
    ending = re.search(r"(\.[a-z0-9]{1,4}){0,2}\Z", upload.name.lower())
    with TemporaryDirectory() as folder:
        path = Path(folder, "dictionary" + (ending[0] if ending else ""))
        is_file = upload.file is not None
        path.write_bytes(upload.file or upload.text.encode(errors="replace"))
        encoding = upload.encoding if is_file else "utf-8"

        def explain(message: object) -> Account:
            account = account_of(str(message), str(path), upload.name)
            if account["line"] and account["cause"] != "encoding":
                lines = islice(read_lines(path, encoding), account["line"] - 1, None)
                with suppress(CijieError):
                    account["text"] = next(lines, "").strip()[:_SHOWN_CHARACTERS]
            return account

        notes: list[str] = []
        try:
            _check_size(read_line_batches(path, encoding))
            rows = read_rows(path, encoding=encoding, format=upload.format, warn=notes.append)
            return {"words": _words(rows), "notes": list(map(explain, notes))}
        except CijieError as error:
            return {"refusal": explain(error)}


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
