"""Read texts with their keywords, and score an extractor against them."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from cijie.errors import CijieError
from cijie.files import read_lines


class Document(NamedTuple):
    text: str
    keywords: list[str]


def read_documents(path: Path, encoding: str = "utf-8") -> list[Document]:
    """JSON Lines, each with `text` and a list of `keywords`."""
    documents = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            match json.loads(line):
                case {"text": str(text), "keywords": [*keywords]} if all(
                    isinstance(keyword, str) for keyword in keywords
                ):
                    documents.append(Document(text, keywords))
                case _:
                    raise ValueError("expected an object with a text and a list of keywords")
        except (ValueError, RecursionError) as error:
            raise CijieError(f"{path}, line {number}: {getattr(error, 'msg', error)}") from None
    return documents


def keyword_f1(documents: Sequence[Document], found: Iterable[Sequence[str]]) -> float:
    """Over all the documents together, in percent. A keyword that its text lacks is a miss too."""
    n_right = n_either = 0
    for document, phrases in zip(documents, found, strict=True):
        keywords = set(map(str.lower, document.keywords))
        n_right += len(keywords.intersection(map(str.lower, phrases)))
        n_either += len(keywords) + len(phrases)
    return 200 * n_right / max(n_either, 1)
