"""Requests that wait at the same time go through the model together."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any

# A request is never split, so one alone may be larger.
_INPUTS_AT_ONCE, _BYTES_AT_ONCE = 64, 100_000
# Clients that were answered together come back together. A batch waits while they keep coming, for so many pauses.
_PAUSE_SECONDS, _MOST_PAUSES = 0.005, 10


@dataclass(eq=False)
class _Waiting:
    inputs: list[Any]
    parameters: dict[str, Any]
    size: int
    results: asyncio.Future[list[Any]]


class Batcher:
    """Calls `answer(inputs, **parameters)` on a thread of its own, oldest request first. It has one event loop."""

    def __init__(self, answer: Callable[..., Iterable[Any]]) -> None:
        self._answer, self._thread = answer, ThreadPoolExecutor(1)
        self._waiting: list[_Waiting] = []
        self._worker: asyncio.Task[None] | None = None

    async def ask(self, inputs: list[Any], parameters: dict[str, Any], size: int) -> list[Any]:
        """A result for each input. If this is cancelled before its turn, the model never sees them."""
        request = _Waiting(inputs, parameters, size, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        try:
            return await request.results
        finally:
            if request in self._waiting:
                self._waiting.remove(request)

    async def _work(self) -> None:
        while self._waiting:
            for _ in range(_MOST_PAUSES):
                count = len(self._waiting)
                await asyncio.sleep(_PAUSE_SECONDS)
                if len(self._waiting) <= count:
                    break
            if batch := self._next_batch():
                await self._settle(batch)

    def _next_batch(self) -> list[_Waiting]:
        batch: list[_Waiting] = []
        count = size = 0
        for request in [one for one in self._waiting if one.parameters == self._waiting[0].parameters]:
            count, size = count + len(request.inputs), size + request.size
            if batch and (count > _INPUTS_AT_ONCE or size > _BYTES_AT_ONCE):
                break
            batch.append(request)
            self._waiting.remove(request)
        return batch

    async def _settle(self, batch: list[_Waiting]) -> None:
        try:
            results = await asyncio.get_running_loop().run_in_executor(self._thread, self._results, batch)
        except Exception as error:
            if len(batch) > 1:
                # Only the request that caused it is to fail.
                for request in batch:
                    await self._settle([request])
            elif not batch[0].results.cancelled():
                batch[0].results.set_exception(error)
            return
        for request, own in zip(batch, results, strict=True):
            if not request.results.cancelled():
                request.results.set_result(own)

    def _results(self, batch: list[_Waiting]) -> list[list[Any]]:
        results = iter(self._answer([item for request in batch for item in request.inputs], **batch[0].parameters))
        return [list(islice(results, len(request.inputs))) for request in batch]
