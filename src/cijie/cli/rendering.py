"""What `cijie cut` writes for a batch of lines."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from cijie import Segmenter, Term, Token
from cijie.cli.records import find_field, with_field
from cijie.cli.tagged import as_conllu, as_slashed, as_tagged_record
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
    tags: bool = False
    tagset: str | None = None
    as_conllu: bool = False

    def __call__(self, batch: Batch) -> Rendered:
        if self.field is not None:
            return render_records(batch, self.field, self.into or self.field, self._cut)
        if self.as_conllu:
            source, first_line, lines = batch
            return Rendered(
                as_data(as_conllu(self.segmenter, lines, source, first_line, self.tagset))
            )
        results = self._cut(batch.lines)
        return Rendered(as_data(list(map(to_json, results)) if self.as_json else results))

    def _cut(self, texts: list[str]) -> list[Any]:
        """For each text, its joined words or its JSON object."""
        segmenter, fold = self.segmenter, self.fold_script
        if self.tags:
            # A text at a time, so that few tokens are held.
            tagged = (segmenter.tag(text, self.tagset) for text in texts)
            if self.as_json:
                return list(map(as_tagged_record, tagged))
            return [as_slashed(tokens, self.separator) for tokens in tagged]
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


def render_records(
    batch: Batch, field: str, into: str, work: Callable[[list[str]], list[Any]]
) -> Rendered:
    """Each JSON record, with what `work` makes of one field's text written to another."""
    lines, found, warning = list(batch.lines), {}, None
    for index, line in enumerate(lines):
        try:
            members, text = find_field(line, field) if line.strip() else ({}, None)
        except ValueError as error:
            raise CijieError(f"{batch.source}, line {batch.first_line + index}: {error}") from None
        if text is not None:
            found[index] = members, text
        elif line.strip() and field not in members and not warning:
            warning = (
                f"{batch.source}, line {batch.first_line + index}: no field {field!r}; "
                "such records are copied as they are"
            )
    results = work([text for _, text in found.values()])
    for (index, (members, _)), result in zip(found.items(), results, strict=True):
        lines[index] = with_field(lines[index], members, into, to_json(result))
    return Rendered(as_data(lines), warning)


def as_data(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode("utf-8", "backslashreplace")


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


to_json = json.JSONEncoder(ensure_ascii=False).encode
