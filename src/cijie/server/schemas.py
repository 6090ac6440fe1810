"""The bodies of requests and answers, as OpenAPI shows them."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_TEXTS = 10_000
MAX_WORDS = 1000


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    texts: list[str] = Field(max_length=MAX_TEXTS, examples=[["他们在北京大学学习中文。"]])
    model: str | None = Field(None, description="A name from /v1/models", examples=["fast"])
    words: list[Annotated[str, Field(max_length=100)]] = Field(
        [], max_length=MAX_WORDS, description="Dictionary entries for this request alone"
    )

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, body: object) -> object:
        # Listing each of a million unknown fields would stall the event loop for seconds.
        if isinstance(body, dict) and len(body) > 20:
            raise ValueError("too many fields")
        return body


class CutRequest(Request):
    criterion: str | None = Field(None, max_length=255, examples=["msr"])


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
    max_characters: int = Field(description="In one request; a tenth of it for /v1/compare")


class Models(BaseModel):
    models: list[Model] = Field(description="The first is the default")


class Health(BaseModel):
    status: str


class Refusal(BaseModel):
    detail: str
