"""Serves the page, and the one route that only the page uses."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from cijie.server.encoding import encode
from cijie.server.lanes import Lanes
from cijie.server.uploads import Upload, read_upload

_FOLDER = Path(__file__).with_name("page")
# Else a browser could run some cached modules of an older release beside newer ones.
_REVALIDATE = {"Cache-Control": "no-cache"}
_POLICY = {"Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'"}


def add_page(app: FastAPI) -> None:
    # Windows' registry may say text/plain, and browsers refuse a module of that type.
    mimetypes.add_type("text/javascript", ".js")
    lanes = Lanes()

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_FOLDER / "index.html", headers=_POLICY | _REVALIDATE)

    @app.post("/page/dictionary", include_in_schema=False)
    async def dictionary(upload: Upload, client: Request) -> Response:
        body = await lanes.run(lambda: encode(read_upload(upload)), upload.size, client)
        return Response(body, media_type="application/json")

    app.mount("/page", _Files(directory=_FOLDER))


class _Files(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(_REVALIDATE)
        return response
