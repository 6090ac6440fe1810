"""The bodies of requests and answers, as OpenAPI shows them."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from cijie.server.limits import MAX_KEYWORDS, MAX_TEXTS, MAX_WORD_CHARACTERS, MAX_WORDS
from cijie.text.dictionary import TaggedWord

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
        return self.n_word_characters / MAX_WORD_CHARACTERS

    @model_validator(mode="after")
    def _has_few_words(self) -> Self:
        if self.n_word_characters > MAX_WORD_CHARACTERS:
            raise ValueError(f"the words hold over {MAX_WORD_CHARACTERS:,} characters")
        return self


class CutRequest(Request):
    criterion: str | None = Field(None, max_length=255, description="One from /v1/models")


class TokenRequest(CutRequest):
    confidence: bool = False


class TagRequest(CutRequest):
    tagset: str | None = Field(None, max_length=255, description="One from /v1/models")


class TermRequest(CutRequest):
    fold_script: bool = Field(True, description="So that 软件 finds 軟件")
    offsets: bool = Field(False, description="Give each term as an object, with its place")
    fingerprint: bool = Field(False, description="Give the fingerprint of these settings too")

    @property
    def setup_size(self) -> float:
        # A fingerprint reads all of the server's dictionaries.
        return super().setup_size + self.fingerprint


class KeywordRequest(CutRequest):
    n: int = Field(10, ge=0, le=MAX_KEYWORDS, description="At most this many for each text")
    stop_words: list[Annotated[str, Field(max_length=100)]] = Field(
        [], max_length=MAX_WORDS, fail_fast=True
    )

    @property
    def setup_size(self) -> float:
        return super().setup_size + sum(map(len, self.stop_words)) / MAX_WORD_CHARACTERS


class Span(BaseModel):
    text: str
    start: int = Field(description="In Unicode code points, not UTF-16 units or bytes")
    end: int


class Token(Span):
    confidence: float | None = None


class TaggedToken(Span):
    tag: str


class Term(Span):
    position: int = Field(description="For phrase queries. Terms that overlap may share one")


class Keyword(BaseModel):
    text: str
    weight: float


class Words(BaseModel):
    words: list[list[str]]


class Tokens(BaseModel):
    tokens: list[list[Token]]


class TaggedTokens(BaseModel):
    tokens: list[list[TaggedToken]]


class Terms(BaseModel):
    terms: list[list[str | Term]]
    fingerprint: str | None = Field(None, description="When it changes, rebuild the index")


class Keywords(BaseModel):
    keywords: list[list[Keyword]] = Field(description="For each text, best first")


class Comparisons(BaseModel):
    comparisons: list[dict[str, list[Token]]] = Field(description="For each text, by criterion")


class Model(BaseModel):
    name: str
    architecture: str
    default_criterion: str
    criteria: dict[str, str]
    tagsets: list[str] = Field(description="The first is the default")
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
