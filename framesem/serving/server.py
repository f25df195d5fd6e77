"""The jobs over HTTP. A request is read by the Endpoint's handler, and then waits in its route's own queue."""

import asyncio
import logging
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from framesem.hub.handler import MOST_CHARACTERS, MOST_INPUTS, checked, explained_errors
from framesem.models.table import TASKS
from framesem.serving.batching import Batcher
from framesem.serving.models import Models
from framesem.serving.openapi import described
from framesem.serving.routes import Result, Route
from framesem.tables.csv_output import valid_json

logger = logging.getLogger("uvicorn.error")

LARGEST_BODY = 4_000_000
_BODY_SECONDS = 30
_ABOUT = f"""Who did what to whom, in English text. Open a job, and press **Execute** to run its example.

A request is `{{"inputs": ..., "parameters": {{...}}}}`, with one input or a list of up to {MOST_INPUTS}, and
{MOST_CHARACTERS:,} characters in all. The response is a list, with a result for each input."""


def all_routes() -> dict[str, Route]:
    return {route.name: route for task in TASKS.values() if task.routes for route in resolve_name(task.routes)}


def build_app(models: Models, routes: Sequence[Route], queue_size: int) -> FastAPI:
    # Its page of documentation loads nothing from another host.
    app = FastAPIOffline(
        title="framesem",
        version=version("framesem"),
        description=_ABOUT,
        redoc_url=None,
        swagger_ui_parameters={"tryItOutEnabled": True, "displayRequestDuration": True},
    )
    desks = {route.name: _Desk(route, models, queue_size) for route in routes}
    for route in routes:
        app.post(f"/{route.name}", **described(route))(desks[route.name].respond)

    @app.get("/health", summary="The models, their queues and the limits.", operation_id="health", tags=["Status"])
    async def health() -> dict[str, Any]:
        jobs = {
            job: {"model": models.name(job), "loaded": job in models.loaded, "queued": desk.queued}
            for job, desk in desks.items()
        }
        limits = {"inputs": MOST_INPUTS, "characters": MOST_CHARACTERS, "bytes": LARGEST_BODY, "queue": queue_size}
        return {"status": "ok", "version": app.version, "jobs": jobs, "limits": limits}

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return RedirectResponse("docs")

    @app.exception_handler(HTTPException)
    async def refuse(_: Request, error: HTTPException) -> Response:
        return _json({"error": error.detail}, status_code=error.status_code, headers=error.headers)

    return app


class _Desk:
    """Takes one route's requests. `queued` counts them from before their bodies are read, which bounds the memory."""

    def __init__(self, route: Route, models: Models, queue_size: int) -> None:
        self._route, self._form, self._models, self._queue_size = route, route.form, models, queue_size
        self._batcher, self.queued = Batcher(self._answer), 0

    async def respond(self, request: Request) -> Response:
        # Any web page can make a browser post the other types to this machine.
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise HTTPException(415, "Send the header Content-Type: application/json.")
        if self.queued >= self._queue_size:
            full = f"The queue of {self._route.name} is full, at {self._queue_size} requests. Try again."
            raise HTTPException(503, full, {"Retry-After": "1"})
        self.queued += 1
        try:
            return _json(await self._results(request))
        except ClientDisconnect:
            return Response(status_code=400)
        except ValueError as error:
            raise HTTPException(400, str(error)) from None
        except HTTPException:
            raise
        except Exception:
            logger.exception("A request to %s failed.", self._route.name)
            raise HTTPException(500, "The model failed. The server's log has the cause.") from None
        finally:
            self.queued -= 1

    async def _results(self, request: Request) -> list[Result]:
        body = await _body(request)
        with explained_errors(self._form):
            answered = asyncio.create_task(self._batcher.ask(*checked(body, self._form), len(body)))
            # After the body, all that can come from a client is that it has gone.
            gone = asyncio.ensure_future(request.receive())
            await asyncio.wait([answered, gone], return_when=asyncio.FIRST_COMPLETED)
            gone.cancel()
            if answered.cancel():
                raise ClientDisconnect
            return answered.result()

    def _answer(self, inputs: list[Any], **parameters: Any) -> Iterable[Result]:
        try:
            model = self._models.get(job := self._route.name)
        except (ValueError, OSError) as error:
            # That is no fault of the request's.
            raise HTTPException(500, f"The model of {job} could not be loaded. {error}") from None
        return self._route.answer(model, inputs, **parameters)


async def _body(request: Request) -> bytes:
    """FastAPI's own limit answers in plain text, and waits for a stalled client for ever."""
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > LARGEST_BODY:
                    raise HTTPException(413, f"A request may have {LARGEST_BODY:,} bytes.")
    except TimeoutError:
        raise HTTPException(408, f"The request did not arrive within {_BODY_SECONDS} seconds.") from None
    return bytes(body)


def _json(content: object, **options: Any) -> Response:
    """In ASCII, since a text may hold a lone surrogate."""
    return Response(valid_json(content, ensure_ascii=True), media_type="application/json", **options)
