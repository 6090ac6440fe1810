"""What `cijie cut` writes for a batch of lines."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from cijie import Segmenter, Term, Token
from cijie.cli.records import find_field, with_field
from cijie.errors import CijieError


class Batch(NamedTuple):
    source: str
    first_line: int
    lines: list[str]


class Rendered(NamedTuple):
    data: bytes
    warning: str | None = None


@dataclass(frozen=True)
class Renderer:
    segmenter: Segmenter
    as_json: bool
    separator: str
    search: bool
    terms: bool
    fold_script: bool
    confidence: bool
    field: str | None
    into: str | None

    def __call__(self, batch: Batch) -> Rendered:
        warning = None
        if self.field is not None:
            lines, warning = self._records(batch, self.field)
        else:
            lines = (
                list(map(_to_json, self._cut(batch.lines)))
                if self.as_json
                else self._cut(batch.lines)
            )
        return Rendered("\n".join([*lines, ""]).encode("utf-8", "backslashreplace"), warning)

    def _cut(self, texts: list[str]) -> list[Any]:
        """For each text, its joined words or its JSON object."""
        segmenter, fold = self.segmenter, self.fold_script
        if self.as_json and self.terms:
            return [_terms_record(segmenter.locate_terms(text, fold_script=fold)) for text in texts]
        if self.terms:
            return [self.separator.join(segmenter.terms(text, fold_script=fold)) for text in texts]
        if self.as_json and self.search:
            return [as_record(segmenter.tokenize_for_search(text)) for text in texts]
        if self.as_json:
            batch = segmenter.tokenize_batch(texts, confidence=self.confidence)
            return [as_record(tokens, confidence=self.confidence) for tokens in batch]
        return segmenter.cut_joined(texts, self.separator, search=self.search)

    def _records(self, batch: Batch, field: str) -> tuple[list[str], str | None]:
        lines, found, warning = list(batch.lines), {}, None
        for index, line in enumerate(lines):
            try:
                members, text = find_field(line, field) if line.strip() else ({}, None)
            except ValueError as error:
                raise CijieError(
                    f"{batch.source}, line {batch.first_line + index}: {error}"
                ) from None
            if text is not None:
                found[index] = members, text
            elif line.strip() and field not in members and not warning:
                warning = (
                    f"{batch.source}, line {batch.first_line + index}: no field {field!r}; "
                    "such records are copied as they are"
                )
        results = self._cut([text for _, text in found.values()])
        for (index, (members, _)), result in zip(found.items(), results, strict=True):
            lines[index] = with_field(lines[index], members, self.into or field, _to_json(result))
        return lines, warning


def as_record(tokens: list[Token], *, confidence: bool = False) -> dict[str, Any]:
    record: dict[str, Any] = {
        "words": [token.text for token in tokens],
        "offsets": [(token.start, token.end) for token in tokens],
    }
    if confidence:
        record["confidence"] = [round(token.confidence or 0, 4) for token in tokens]
    return record


def _terms_record(terms: list[Term]) -> dict[str, Any]:
    return {
        "terms": [term.text for term in terms],
        "offsets": [(term.start, term.end) for term in terms],
        "positions": [term.position for term in terms],
    }


_to_json = json.JSONEncoder(ensure_ascii=False).encode
