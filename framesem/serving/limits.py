"""Limits on the size of a request, and on the time that it may take to arrive."""

import asyncio

from fastapi import HTTPException, Request
from starlette.types import Message
from uvicorn.protocols.http.h11_impl import H11Protocol

LARGEST_BODY = 4_000_000
SECONDS_TO_ARRIVE = 30


async def with_body_read(request: Request) -> Request:
    """Return the request with its body in memory. FastAPI itself would wait for a stalled client for ever."""
    size = 0

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        if (size := size + len(message.get("body", b""))) > LARGEST_BODY:
            raise HTTPException(413, f"A request may have {LARGEST_BODY:,} bytes.")
        return message

    limited = Request(request.scope, receive)
    try:
        await asyncio.wait_for(limited.body(), SECONDS_TO_ARRIVE)
    except TimeoutError:
        cause = f"The request did not arrive within {SECONDS_TO_ARRIVE} seconds."
        raise HTTPException(408, cause, {"Connection": "close"}) from None
    return limited


class HeaderTimeout(H11Protocol):
    """Closes a connection whose next request's headers are late. Uvicorn's own timer stops at the first byte."""

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_headers()

    def on_response_complete(self) -> None:
        self._await_headers()
        super().on_response_complete()

    def _await_headers(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(SECONDS_TO_ARRIVE, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()
