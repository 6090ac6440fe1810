"""Puts the service together."""

from collections.abc import Mapping, Sequence

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline

from cijie import CijieError, Segmenter, __version__
from cijie.server.encoding import encode
from cijie.server.limits import BodyLimit
from cijie.server.routes import api_routes
from cijie.server.served import ServedModels
from cijie.server.workbench import add_page


def create_app(
    segmenters: Mapping[str, Segmenter],
    compare_model: str | None = None,
    origins: Sequence[str] = (),
) -> FastAPI:
    """The first model is the default, and that of /v1/compare too unless another is named.

    A browser lets pages from `origins` read the answers.
    """
    app = FastAPIOffline(
        title="cijie",
        version=__version__,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.add_middleware(BodyLimit)
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            expose_headers=["Retry-After"],
        )
    app.include_router(api_routes(ServedModels(segmenters, compare_model)))
    add_page(app)
    app.add_exception_handler(CijieError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    """One line, without the input: FastAPI's own answer would send megabytes of it back."""
    detail = str(error) if isinstance(error, CijieError) else ""
    if isinstance(error, RequestValidationError):
        faults = error.errors()[:5]
        detail = "; ".join(f"{'.'.join(map(str, f['loc'])):.100}: {f['msg']}" for f in faults)
        if isinstance(error.body, bytes):
            detail = "send the body as JSON, with Content-Type: application/json"
    return Response(encode({"detail": detail}), 422, media_type="application/json")
