"""Names the cause in a message of the dictionary reader, so that the page can say it in Chinese."""

import re
from typing import TypedDict

# The page's locales have each of these keys. The first whose wording is found names the cause.
CAUSES = {
    "encoding": "not valid |a NUL",
    "damaged": "damaged, or not a",
    "json": "this is JSON",
    "longLine": "characters; (write one entry a line|break it)",
    "split": "the parts after =>",
    "noWordColumn": "no heading says which",
    "wrongColumn": "but the Chinese is in column",
    "brokenCell": "too many cells",
    "listMark": "begins with a (list's mark|number)",
    "quotes": "is in quotes",
    "severalWords": "holds several words",
    "unsureColumn": "may or may not end in",
    "strayColumn": "ends in a tag or a count|holds a count and a tag",
    "pinyin": "(begins with|ends in) pinyin",
    "note": "ends in a note",
    "deleted": "0 deletes a word",
    "empty": "no entries",
}
# These are no text in any encoding.
_DOCUMENT = re.compile(r"\.(xls[xmb]?|ods|et|numbers|docx?|pdf|zip|rar|7z|scel)\Z", re.I)


class Account(TypedDict):
    cause: str
    """A key of CAUSES, "document", or empty."""
    message: str
    file: str
    """Empty for the page's box."""
    line: int
    """0 for the whole file."""
    text: str
    """How that line begins, if it can be read."""
    n_lines: int


def account_of(message: str, source: str, file: str) -> Account:
    """`source` is the name with which the reader's message begins."""
    message = message.removeprefix(source)
    cause = next((name for name, wording in CAUSES.items() if re.search(wording, message)), "")
    if cause == "encoding" and _DOCUMENT.search(file):
        cause, message = "document", ""
    line, n_lines = re.match(r", line (\d+)", message), re.search(r"\(([\d,]+) lines in", message)
    return Account(
        cause=cause,
        message=message.partition(": ")[2],
        file=file,
        line=int(line[1]) if line else 0,
        text="",
        n_lines=int(n_lines[1].replace(",", "")) if n_lines else 1,
    )
