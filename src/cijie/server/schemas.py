"""The bodies of requests and answers, as OpenAPI shows them."""

from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from cijie.outputs import OUTPUTS, TEXT
from cijie.server.limits import MAX_KEYWORDS, MAX_TEXTS, MAX_WORD_CHARACTERS, MAX_WORDS
from cijie.text.dictionary import TaggedWord

_Parts = Annotated[list[str], Field(max_length=100, fail_fast=True, title="A forced split")]
_StopWord = Annotated[str, Field(max_length=100)]
_Name = Annotated[str, Field(max_length=255)]
_LIMITED = {
    "tagset": Annotated[str | None, Field(max_length=255)],
    "types": Annotated[list[_Name] | None, Field(max_length=100, fail_fast=True)],
    "n": Annotated[int, Field(ge=0, le=MAX_KEYWORDS)],
    "stop_words": Annotated[list[_StopWord], Field(max_length=MAX_WORDS, fail_fast=True)],
}
_NOTES = {
    "start": "In Unicode code points, not UTF-16 units or bytes",
    "position": "For phrase queries. Terms that overlap may share one",
}


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, body: object) -> object:
        # Listing each of a million unknown fields would stall the event loop for seconds.
        if isinstance(body, dict) and len(body) > 20:
            raise ValueError("too many fields")
        return body


class TaggedEntry(Body):
    word: str
    tag: str = Field(max_length=32)


class Request(Body):
    # One whole example, with no model or criterion that an install might lack.
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"texts": ["他们在北京大学学习中文。"]}]}
    )

    texts: list[str] = Field(max_length=MAX_TEXTS, fail_fast=True)
    model: str | None = Field(
        None, description="A name from /v1/models. By default, the first that has the criterion"
    )
    words: list[str | _Parts | TaggedEntry] = Field(
        [],
        max_length=MAX_WORDS,
        fail_fast=True,
        description="Dictionary entries for this request alone",
    )

    @cached_property
    def entries(self) -> list[str | list[str]]:
        return [TaggedWord(e.word, e.tag) if isinstance(e, TaggedEntry) else e for e in self.words]

    @cached_property
    def n_word_characters(self) -> int:
        return sum(map(len, map("".join, self.entries)))

    @property
    def setup_size(self) -> float:
        """The work that does not depend on the texts. The most words allowed make 1."""
        n_characters = self.n_word_characters + sum(map(len, getattr(self, "stop_words", ())))
        # A fingerprint reads all of the server's dictionaries.
        return n_characters / MAX_WORD_CHARACTERS + bool(getattr(self, "fingerprint", False))

    @model_validator(mode="after")
    def _has_few_words(self) -> Self:
        if self.n_word_characters > MAX_WORD_CHARACTERS:
            raise ValueError(f"the words hold over {MAX_WORD_CHARACTERS:,} characters")
        return self


class CutRequest(Request):
    criterion: str | None = Field(None, max_length=255, description="One from /v1/models")


class FingerprintRequest(CutRequest):
    fingerprint: bool = Field(False, description="Give the fingerprint of these settings too")


def request_of(route: str) -> type[Request]:
    """The common fields, and the output's options within the service's limits."""
    output = OUTPUTS[route]
    base: type[Request] = Request if output.is_by_criterion else CutRequest
    options: dict[str, Any] = {
        name: (_LIMITED.get(name, option.type), Field(option.default, description=option.meaning))
        for name, option in output.options.items()
    }
    base = FingerprintRequest if route == "terms" else base
    return create_model(f"{route.title()}Request", __base__=base, **options)


def answer_of(route: str) -> type[BaseModel]:
    output = OUTPUTS[route]
    fields: dict[str, Any] = {
        name: (kind, Field(... if name in output.record else None, description=_NOTES.get(name)))
        for name, kind in output.fields(**dict.fromkeys(output.options, True)).items()
    }
    item: Any = create_model(f"{route.title()}Item", **fields)
    if output.record == TEXT:
        item = str if fields.keys() == TEXT.keys() else str | item
    result: Any = dict[str, list[item]] if output.is_by_criterion else list[item]
    fields = {output.key: (list[result], Field(description="For each text"))}
    if route == "terms":
        fields["fingerprint"] = str | None, Field(None, description="If it changes, index again")
    return create_model(f"{route.title()}Answer", **fields)


class Model(BaseModel):
    name: str
    bundled: bool = Field(description="Whether it is one of cijie's own")
    architecture: str
    default_criterion: str
    criteria: dict[str, str]
    tagsets: list[str] = Field(description="The first is the default")
    entity_types: list[str]
    terms: str
    max_characters: int = Field(description="In one request to /v1/cut")
    max_characters_by_route: dict[str, int]


class Models(BaseModel):
    models: list[Model] = Field(description="The first is the default")
    compare_model: str = Field(description="The default of /v1/compare")


class Health(BaseModel):
    status: str


class Refusal(BaseModel):
    detail: str
