"""The public routes."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request, Response

from cijie import KeywordExtractor, Segmenter
from cijie.cancelling import stop_if_cancelled
from cijie.server import schemas
from cijie.server.served import ServedModels

_CAUSES = {400: "Unreadable body", 413: "Too large", 422: "Invalid request", 503: "Busy"}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Refusal, "description": cause} for status, cause in _CAUSES.items()
}


def api_routes(served: ServedModels) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/cut", response_model=schemas.Words, responses=_REFUSALS)
    async def cut(request: schemas.CutRequest, client: Request) -> Response:
        """The words of each text."""

        def work(segmenter: Segmenter) -> object:
            return {"words": segmenter.cut_batch(request.texts)}

        return await served.answer("cut", request, client, work)

    @router.post("/v1/tokenize", response_model=schemas.Tokens, responses=_REFUSALS)
    async def tokenize(request: schemas.TokenRequest, client: Request) -> Response:
        """The words of each text, with offsets in Unicode code points."""

        def work(segmenter: Segmenter) -> object:
            tokens = segmenter.tokenize_batch(request.texts, confidence=request.confidence)
            return {"tokens": tokens}

        return await served.answer("tokenize", request, client, work)

    @router.post("/v1/tags", response_model=schemas.TaggedTokens, responses=_REFUSALS)
    async def tags(request: schemas.TagRequest, client: Request) -> Response:
        """The words of each text, with offsets and a part-of-speech tag."""

        def work(segmenter: Segmenter) -> object:
            return {"tokens": segmenter.tag_batch(request.texts, request.tagset)}

        return await served.answer("tags", request, client, work)

    @router.post("/v1/terms", response_model=schemas.Terms, responses=_REFUSALS)
    async def terms(request: schemas.TermRequest, client: Request) -> Response:
        """What a search engine should index for each text, or look up for each query."""

        def work(segmenter: Segmenter) -> object:
            find = segmenter.locate_terms if request.offsets else segmenter.terms
            found = {"terms": _each(find, request.texts, fold_script=request.fold_script)}
            if request.fingerprint:
                return {
                    **found,
                    "fingerprint": segmenter.fingerprint(fold_script=request.fold_script),
                }
            return found

        return await served.answer("terms", request, client, work)

    @router.post("/v1/keywords", response_model=schemas.Keywords, responses=_REFUSALS)
    async def keywords(request: schemas.KeywordRequest, client: Request) -> Response:
        """The phrases that each text is about, best first."""

        def work(segmenter: Segmenter) -> object:
            extract = KeywordExtractor(segmenter, stop_words=request.stop_words).extract
            return {"keywords": _each(extract, request.texts, n=request.n)}

        return await served.answer("keywords", request, client, work)

    @router.post("/v1/search", response_model=schemas.Tokens, responses=_REFUSALS)
    async def search(request: schemas.CutRequest, client: Request) -> Response:
        """Overlapping tokens: each word, and the words inside it."""

        def work(segmenter: Segmenter) -> object:
            return {"tokens": _each(segmenter.tokenize_for_search, request.texts)}

        return await served.answer("search", request, client, work)

    @router.post("/v1/compare", response_model=schemas.Comparisons, responses=_REFUSALS)
    async def compare(request: schemas.Request, client: Request) -> Response:
        """Each text's tokens, with their confidence, under every criterion."""

        def work(segmenter: Segmenter) -> object:
            return {"comparisons": _each(segmenter.compare, request.texts, confidence=True)}

        return await served.answer("compare", request, client, work)

    @router.get("/v1/models")
    async def models() -> schemas.Models:
        """The loaded models, with their criteria and limits."""
        models = list(served.descriptions.values())
        return schemas.Models(models=models, compare_model=served.compare_model)

    @router.get("/health")
    async def health() -> schemas.Health:
        return schemas.Health(status="ok")

    return router


def _each(work: Callable[..., object], texts: list[str], **options: object) -> list[object]:
    results = []
    for text in texts:
        stop_if_cancelled()
        results.append(work(text, **options))
    return results
