"""Run a job on the requests that wait at the same time, together, and never twice on one input."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from cachetools import LRUCache

from framesem.jobs.job import AnyJob
from framesem.jobs.schema import Options
from framesem.models.stored_results import remembered
from framesem.tables.csv_output import valid_json

# A request is never split, so one alone may be larger.
_INPUTS_AT_ONCE, _BYTES_AT_ONCE = 64, 100_000
# Clients that were answered together come back together. A batch waits while they keep coming, for so many pauses.
_PAUSE_SECONDS, _MOST_PAUSES = 0.005, 10
_REMEMBERED_BYTES = 10_000_000

_this_thread = threading.local()


@dataclass(eq=False)
class _Waiting:
    inputs: list[Any]
    options: Options
    size: int
    results: asyncio.Future[str]


class _AbandonedError(Exception):
    """Every client of a batch has gone."""


def stop_if_abandoned(*_: object) -> None:
    """End this thread's batch if nobody waits for it. The server calls this before each layer of any network."""
    batch = getattr(_this_thread, "batch", None)
    if batch and all(request.results.cancelled() for request in batch):
        raise _AbandonedError


class Batcher:
    """Runs one job on a thread of its own, oldest request first. It belongs to one event loop."""

    def __init__(self, job: AnyJob) -> None:
        self._job, self._thread = job, ThreadPoolExecutor(1)
        # The cache would raise an error at a result that is larger than itself.
        self._recent = LRUCache[str, bytes](_REMEMBERED_BYTES, lambda result: min(len(result), _REMEMBERED_BYTES))
        self._waiting: list[_Waiting] = []
        self._worker: asyncio.Task[None] | None = None

    async def ask(self, inputs: list[Any], options: Options, size: int) -> str:
        """Return the list of the inputs' results, as JSON. Cancelling this frees the model."""
        request = _Waiting(inputs, options, size, asyncio.get_running_loop().create_future())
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
        for request in [one for one in self._waiting if one.options == self._waiting[0].options]:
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
            for request in (request for request in batch if not request.results.cancelled()):
                if len(batch) > 1:
                    # Only the request that caused it is to fail.
                    await self._settle([request])
                else:
                    request.results.set_exception(error)
            return
        for request, own in zip(batch, results, strict=True):
            if not request.results.cancelled():
                request.results.set_result(own)

    def _results(self, batch: list[_Waiting]) -> list[str]:
        _this_thread.batch, options = batch, batch[0].options
        inputs = self._job.valid_inputs(item for request in batch for item in request.inputs)
        results = iter(remembered(partial(self._job.run, options=options), self._recent, options)(inputs))
        return [valid_json(list(islice(results, len(request.inputs)))) for request in batch]
