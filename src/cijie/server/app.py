"""The routes."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from cijie import CijieError, Segmenter, Token, __version__
from cijie.server import schemas
from cijie.server.limits import BodyLimit, Lane

_PAGE = Path(__file__).with_name("page")
_CAUSES = {400: "Unreadable body", 413: "Too large", 422: "Invalid request", 503: "Busy"}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Refusal, "description": cause} for status, cause in _CAUSES.items()
}


def create_app(segmenters: Mapping[str, Segmenter]) -> FastAPI:
    app = FastAPI(title="cijie", version=__version__, redoc_url=None)
    app.add_middleware(BodyLimit)
    app.mount("/page", StaticFiles(directory=_PAGE))
    lanes = {name: Lane(segmenter) for name, segmenter in segmenters.items()}

    async def answer(
        request: schemas.Request, work: Callable[[Segmenter], object], weight: int = 1
    ) -> Response:
        lane = lanes.get(next(iter(lanes)) if request.model is None else request.model.lower())
        if lane is None:
            raise HTTPException(422, f"unknown model: choose from {', '.join(lanes)}")
        criterion = getattr(request, "criterion", None)

        def encoded() -> bytes:
            return _encode(work(lane.segmenter.variant(criterion, words=request.words)))

        body = await lane.run(encoded, sum(map(len, request.texts)), weight)
        return Response(body, media_type="application/json")

    @app.post("/v1/cut", response_model=schemas.Words, responses=_REFUSALS)
    async def cut(request: schemas.CutRequest) -> Response:
        """The words of each text."""
        return await answer(
            request, lambda segmenter: {"words": segmenter.cut_batch(request.texts)}
        )

    @app.post("/v1/tokenize", response_model=schemas.Tokens, responses=_REFUSALS)
    async def tokenize(request: schemas.TokenRequest) -> Response:
        """The words of each text, with offsets in Unicode code points."""
        texts, confidence = request.texts, request.confidence
        return await answer(
            request, lambda s: {"tokens": s.tokenize_batch(texts, confidence=confidence)}
        )

    @app.post("/v1/search", response_model=schemas.Tokens, responses=_REFUSALS)
    async def search(request: schemas.CutRequest) -> Response:
        """Overlapping tokens for an index: each word, and the words inside it."""
        texts = request.texts
        return await answer(request, lambda s: {"tokens": [*map(s.tokenize_for_search, texts)]}, 4)

    @app.post("/v1/compare", response_model=schemas.Comparisons, responses=_REFUSALS)
    async def compare(request: schemas.Request) -> Response:
        """Each text's tokens, with their confidence, under every criterion."""

        def work(segmenter: Segmenter) -> object:
            return {"comparisons": [segmenter.compare(t, confidence=True) for t in request.texts]}

        return await answer(request, work, 10)

    @app.get("/v1/models")
    async def models() -> schemas.Models:
        """The loaded models and their criteria."""
        return schemas.Models(models=[_describe(name, lane) for name, lane in lanes.items()])

    @app.get("/health")
    async def health() -> schemas.Health:
        return schemas.Health(status="ok")

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        policy = "default-src 'self'; img-src data:"
        return FileResponse(_PAGE / "index.html", headers={"Content-Security-Policy": policy})

    app.add_exception_handler(CijieError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    return app


def _describe(name: str, lane: Lane) -> schemas.Model:
    info = lane.segmenter.info
    return schemas.Model(
        name=name,
        architecture=info.architecture,
        default_criterion=lane.segmenter.criterion,
        criteria=info.criteria,
        terms=info.terms,
        max_characters=lane.max_characters,
    )


async def _refuse(request: Request, error: Exception) -> Response:
    """One line, without the input: FastAPI's own answer would send megabytes of it back."""
    detail = str(error) if isinstance(error, CijieError) else ""
    if isinstance(error, RequestValidationError):
        faults = error.errors()[:5]
        detail = "; ".join(f"{'.'.join(map(str, f['loc'])):.100}: {f['msg']}" for f in faults)
        if isinstance(error.body, bytes):
            detail = "send the body as JSON, with Content-Type: application/json"
    return Response(_encode({"detail": detail}), 422, media_type="application/json")


def _encode(content: object) -> bytes:
    # A lone surrogate becomes the JSON escape that it arrived as.
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=_token)
    return text.encode("utf-8", "backslashreplace")


def _token(token: Token) -> dict[str, object]:
    fields: dict[str, object] = {"text": token.text, "start": token.start, "end": token.end}
    if token.confidence is not None:
        fields["confidence"] = round(token.confidence, 4)
    return fields
