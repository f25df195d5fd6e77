"""The HTTP server: a route for each job, its health, and the page that describes them."""

import json
import socket
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from torch.nn.modules.module import register_module_forward_pre_hook

from framesem.hub.handler import MOST_CHARACTERS, MOST_INPUTS
from framesem.jobs.job import AnyJob
from framesem.serving.batching import stop_if_abandoned
from framesem.serving.hosts import HostCheck
from framesem.serving.limits import LARGEST_BODY, HeaderTimeout
from framesem.serving.routes import JobRoute

_ABOUT = f"""Who did what to whom, in English text. Open a job, and press **Execute** to run its example.

A request is `{{"inputs": ..., "parameters": {{...}}}}`, with one input or a list of up to {MOST_INPUTS}, and
{MOST_CHARACTERS:,} characters in all. The response is a list, with a result for each input."""


def serve(app: FastAPI, listener: socket.socket, *, access_log: bool) -> None:
    config = uvicorn.Config(app, http=HeaderTimeout, log_level="info" if access_log else "warning")
    uvicorn.Server(config).run([listener])


def build_app(jobs: Sequence[AnyJob], queue_size: int, allowed_hosts: Iterable[str] = ()) -> FastAPI:
    # Its page of documentation loads nothing from another host.
    app = FastAPIOffline(
        title="framesem",
        version=version("framesem"),
        description=_ABOUT,
        redoc_url=None,
        swagger_ui_parameters={"tryItOutEnabled": True, "displayRequestDuration": True},
        lifespan=_stopping_abandoned_work,
    )
    app.add_middleware(HostCheck, allowed=allowed_hosts)
    routes = [JobRoute(job, queue_size) for job in jobs]
    for route in routes:
        route.add_to(app)

    @app.head("/health", include_in_schema=False)
    @app.get("/health", summary="The models, their queues and the limits.", operation_id="health", tags=["Status"])
    async def health() -> dict[str, Any]:
        states = {
            route.job.name: {"model": route.job.model_name, "loaded": route.job.is_loaded, "queued": route.queued}
            for route in routes
        }
        limits = {"inputs": MOST_INPUTS, "characters": MOST_CHARACTERS, "bytes": LARGEST_BODY, "queue": queue_size}
        return {"status": "ok", "version": app.version, "jobs": states, "limits": limits}

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return RedirectResponse("docs")

    @app.exception_handler(HTTPException)
    async def refuse(_: Request, error: HTTPException) -> Response:
        return _failure(error.status_code, error.detail, error.headers)

    @app.exception_handler(Exception)
    async def fail(*_: object) -> Response:
        return _failure(500, "The model failed. The server's log has the cause.")

    return app


@asynccontextmanager
async def _stopping_abandoned_work(_: FastAPI) -> AsyncIterator[None]:
    with register_module_forward_pre_hook(stop_if_abandoned):
        yield


def _failure(status: int, error: str, headers: Any = None) -> Response:
    # `JSONResponse` fails at a lone surrogate, which an error may quote.
    return Response(json.dumps({"error": error}), status, headers, "application/json")
