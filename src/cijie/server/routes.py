"""The public routes."""

from typing import Any

from fastapi import APIRouter, Request, Response

from cijie.outputs import OUTPUTS
from cijie.server import schemas
from cijie.server.served import ServedModels

_CAUSES = {400: "Unreadable body", 413: "Too large", 422: "Invalid request", 503: "Busy"}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Refusal, "description": cause} for status, cause in _CAUSES.items()
}


def api_routes(served: ServedModels) -> APIRouter:
    router = APIRouter()
    for name in OUTPUTS:
        _add_route(router, served, name)

    @router.get("/v1/models")
    async def models() -> schemas.Models:
        """The loaded models, with their criteria and limits."""
        models = list(served.descriptions.values())
        return schemas.Models(models=models, compare_model=served.compare_model)

    @router.get("/health")
    async def health() -> schemas.Health:
        return schemas.Health(status="ok")

    return router


def _add_route(router: APIRouter, served: ServedModels, name: str) -> None:
    body: Any = schemas.request_of(name)

    @router.post(
        f"/v1/{name}",
        name=name,
        description=OUTPUTS[name].summary,
        response_model=schemas.answer_of(name),
        responses=_REFUSALS,
    )
    async def answer(request: body, client: Request) -> Response:
        return await served.answer(name, request, client)
