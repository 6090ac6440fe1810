"""CSV that a spreadsheet opens rightly."""

import re
import unicodedata
import warnings
from pathlib import Path

from cijie.errors import CijieError
from cijie.files import COMPRESSED_SUFFIXES

BOM = "\ufeff"
"""Without it, Excel reads a file in the system's old encoding."""
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON_SUFFIXES = (".jsonl", ".ndjson")
DELIMITER_OF_SUFFIX = {".csv": ",", ".tsv": "\t", ".tab": "\t"}

_MAX_CELL_CHARACTERS = 32_767
_FORMULA = r"\s*[=+\-@＝＋－＠]"
_MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
# What would not be shown as it is: 007, 68%, 3-2, Jan-5, 5月3日, TRUE, #N/A.
_VALUE = rf"(?=.*\d)(?:{_MONTHS}|[ap]m?|[\d\W_et年月日时時分秒]|[上下]午)++|true|false|#\S+"
# As a workbook's numbers, dates and times are written. An ID of 12 digits would become 1.2E+11.
_OWN_VALUE = (
    r"-?(0|[1-9]\d{0,10})(\.\d+)?(e[-+]\d+)?|TRUE|FALSE"
    r"|(\d{4}-\d\d-\d\d)? ?(\d+:\d\d:\d\d(\.\d+)?)?"
)


def suffix_of(name: str) -> str:
    """That of a compressed file's content."""
    path = Path(name.lower())
    return (path.with_suffix("") if path.suffix in COMPRESSED_SUFFIXES else path).suffix


def choose_delimiter(output: str, given: str) -> str:
    """The given one, unless the output's name promises another."""
    if (suffix := suffix_of(output)) in (*WORKBOOK_SUFFIXES, *JSON_SUFFIXES, ".json"):
        raise CijieError(f"{output}: a table is written as CSV, so end its name in .csv")
    # Where the comma is the decimal point, .csv has semicolons.
    return given if (suffix, given) == (".csv", ";") else DELIMITER_OF_SUFFIX.get(suffix, given)


def _without_formula(text: str) -> str:
    is_formula = re.match(_FORMULA, text) and not re.fullmatch(r"-[\d.]+(e[-+]\d+)?", text)
    return f"'{text}" if is_formula else text


def from_workbook(text: str) -> str:
    """CSV has no cells of text: guard what would be run, or read as another value."""
    return text if text.startswith("'") or re.fullmatch(_OWN_VALUE, text) else as_text(text)


def as_text(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it or rewrite it."""
    is_value = len(text) < 64 and re.fullmatch(_VALUE, unicodedata.normalize("NFKC", text), re.I)
    if text.startswith("'") or (is_value and not re.fullmatch("0|[1-9][0-9]{0,10}", text)):
        return f"'{text}"
    return _without_formula(text)


def as_cell(text: str) -> str:
    """As it stands in a CSV file."""
    if len(text) > _MAX_CELL_CHARACTERS:
        warning = f"Excel takes {_MAX_CELL_CHARACTERS:,} characters a cell, and a result has more"
        warnings.warn(warning, stacklevel=1)
    return text and '"{}"'.format(as_text(text).replace('"', '""'))
