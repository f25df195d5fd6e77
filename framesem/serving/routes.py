"""A job's route. FastAPI validates its requests, and describes it, from the job's own types."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, create_model
from starlette.requests import ClientDisconnect

from framesem.hub.handler import MOST_CHARACTERS, MOST_INPUTS
from framesem.jobs.job import AnyJob
from framesem.jobs.schema import error_message
from framesem.serving.batching import Batcher
from framesem.serving.limits import with_body_read
from modeling_frames.errors import InputError

Handler = Callable[[Request], Awaitable[Response]]

_FAILURES: dict[int | str, str] = {
    400: "The request is wrong. The error says why, and shows one that works.",
    408: "The body took too long to arrive.",
    413: "The body is too large.",
    415: "The content type is not application/json.",
    503: "This job's queue is full. Try again after Retry-After seconds.",
    500: "The model failed, or could not be loaded.",
    "default": "Any other failure.",
}


class Failure(BaseModel):
    error: str


class JobRoute:
    """Takes one job's requests. `queued` counts them from before their bodies are read, which bounds the memory."""

    def __init__(self, job: AnyJob, queue_size: int) -> None:
        self.job, self.queued = job, 0
        self._queue_size, self._batcher = queue_size, Batcher(job)

    def add_to(self, app: FastAPI) -> None:
        job, admit = self.job, self._admit

        class AdmittingRoute(APIRoute):
            def get_route_handler(self) -> Any:
                handle = super().get_route_handler()

                async def admitted(request: Request) -> Response:
                    return await admit(request, handle)

                return admitted

        async def endpoint(body: _request_type(job), request: Request) -> Response:  # type: ignore[valid-type]
            return await self._respond(body, request)

        app.router.add_api_route(
            f"/{job.name}",
            endpoint,
            methods=["POST"],
            route_class_override=AdmittingRoute,
            operation_id=job.name,
            summary=job.__doc__,
            tags=["Jobs"],
            response_model=list[job.result_type],  # type: ignore[name-defined]
            response_description="A result for each input, in order.",
            responses={status: {"description": why, "model": Failure} for status, why in _FAILURES.items()},
        )

    async def _admit(self, request: Request, handle: Handler) -> Response:
        """Hold a place in the queue while FastAPI handles the request, and give each failure its status."""
        # Any web page can make a browser post the other types to this machine.
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise HTTPException(415, "Send the header Content-Type: application/json.")
        if self.queued >= self._queue_size:
            full = f"The queue of {self.job.name} is full, at {self._queue_size} requests. Try again."
            raise HTTPException(503, full, {"Retry-After": "1"})
        self.queued += 1
        try:
            return await handle(await with_body_read(request))
        except ClientDisconnect:
            return Response(status_code=400)
        except (RequestValidationError, InputError) as error:
            example = json.dumps({"inputs": self.job.example, "parameters": {}})
            raise HTTPException(400, f"{_cause(error)} A request looks like {example}.") from None
        finally:
            self.queued -= 1

    async def _respond(self, body: Any, request: Request) -> Response:
        if not self.job.is_loaded:
            try:
                await asyncio.to_thread(self.job.load)
            except (InputError, OSError) as error:
                raise HTTPException(500, f"The model of {self.job.name} could not be loaded. {error}") from None
        answered = asyncio.create_task(self._batcher.ask(body.inputs, body.parameters, len(await request.body())))
        # After the body, all that can come from a client is that it has gone.
        gone = asyncio.ensure_future(request.receive())
        await asyncio.wait([answered, gone], return_when=asyncio.FIRST_COMPLETED)
        gone.cancel()
        if answered.cancel():
            raise ClientDisconnect
        return Response(answered.result(), media_type="application/json")


def _request_type(job: AnyJob) -> type[BaseModel]:
    one, several = job.input_type, list[job.input_type]  # type: ignore[name-defined]
    as_list = BeforeValidator(_as_list, json_schema_input_type=one | several)
    inputs: Any = Annotated[several, as_list, AfterValidator(_within_limits)]
    example: Any = {"inputs": [job.example], "parameters": {}}
    return create_model(
        f"{job.name.title()}Request",
        __config__=ConfigDict(extra="forbid", json_schema_extra={"examples": [example]}),
        inputs=inputs,
        parameters=(job.options_type, Field(default_factory=job.options_type)),
    )


def _as_list(given: object) -> object:
    return given if isinstance(given, list) else [given]


def _within_limits(inputs: list[Any]) -> list[Any]:
    if not 1 <= len(inputs) <= MOST_INPUTS or len(json.dumps(inputs, ensure_ascii=False)) > MOST_CHARACTERS:
        raise InputError(f"A request has from 1 to {MOST_INPUTS} inputs, and {MOST_CHARACTERS:,} characters at most.")
    return inputs


def _cause(error: RequestValidationError | InputError) -> str:
    if isinstance(error, InputError):
        return str(error)
    errors = [one | {"loc": one["loc"][1:]} for one in error.errors()]
    if errors[0]["type"] == "json_invalid":
        return f"The request is not JSON ({errors[0]['ctx']['error']})."
    if errors[0]["type"] == "extra_forbidden" and len(errors[0]["loc"]) == 1:
        return f'A request has only "inputs" and "parameters". Put {errors[0]["loc"][0]!r} under one of them.'
    return error_message(errors)
