"""The bodies of requests and answers, as OpenAPI shows them."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from cijie.server.limits import MAX_TEXTS, MAX_WORD_CHARACTERS, MAX_WORDS

_Parts = Annotated[list[str], Field(max_length=100, fail_fast=True, title="A forced split")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, body: object) -> object:
        # Listing each of a million unknown fields would stall the event loop for seconds.
        if isinstance(body, dict) and len(body) > 20:
            raise ValueError("too many fields")
        return body


class Request(Body):
    # One whole example, with no model or criterion that an install might lack.
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"texts": ["他们在北京大学学习中文。"]}]}
    )

    texts: list[str] = Field(max_length=MAX_TEXTS, fail_fast=True)
    model: str | None = Field(None, description="A name from /v1/models")
    words: list[str | _Parts] = Field(
        [],
        max_length=MAX_WORDS,
        fail_fast=True,
        description="Dictionary entries for this request alone",
    )

    @cached_property
    def n_word_characters(self) -> int:
        return sum(len("".join(entry)) for entry in self.words)

    @model_validator(mode="after")
    def _has_few_words(self) -> Self:
        if self.n_word_characters > MAX_WORD_CHARACTERS:
            raise ValueError(f"the words hold over {MAX_WORD_CHARACTERS:,} characters")
        return self


class CutRequest(Request):
    criterion: str | None = Field(None, max_length=255, description="One from /v1/models")


class TokenRequest(CutRequest):
    confidence: bool = False


class Token(BaseModel):
    text: str
    start: int = Field(description="In Unicode code points, not UTF-16 units or bytes")
    end: int
    confidence: float | None = None


class Words(BaseModel):
    words: list[list[str]]


class Tokens(BaseModel):
    tokens: list[list[Token]]


class Comparisons(BaseModel):
    comparisons: list[dict[str, list[Token]]] = Field(description="For each text, by criterion")


class Model(BaseModel):
    name: str
    architecture: str
    default_criterion: str
    criteria: dict[str, str]
    terms: str
    max_characters: int = Field(description="In one request to /v1/cut")
    max_characters_by_route: dict[str, int]


class Models(BaseModel):
    models: list[Model] = Field(description="The first is the default")


class Health(BaseModel):
    status: str


class Refusal(BaseModel):
    detail: str
