"""How much the server takes on at once: items in its queue, and requests in its memory."""

import asyncio
import gc
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from starlette.requests import ClientDisconnect, Request

from orchestrator.files import inputs
from orchestrator.service import weight
from orchestrator.service.refusal import Refusal
from orchestrator.service.schema import ScoreRequest

BODIES_HELD = 4
"""The requests in hand may together take this many times the limit on one body."""
BODY_SECONDS = 120
_STEP_BYTES, _STEP_SECONDS = 256 << 10, 15
_HEAVY_BYTES = 32 << 20
_RETRY = {"retry-after": "1"}


class Capacity:
    """Used from the event loop only."""

    def __init__(self, max_body_bytes: int, max_queue: int) -> None:
        self.max_body_bytes, self.max_queue = max_body_bytes, max_queue
        self.max_values = weight.MAX_VALUES * max(1, max_body_bytes >> 26)
        self._held: dict[Request, int] = {}
        self.items = 0

    @property
    def bytes(self) -> int:
        return sum(self._held.values())

    @asynccontextmanager
    async def batch(self, request: Request) -> AsyncIterator[ScoreRequest]:
        """What the request asks for, which counts against the server's memory and queue until the block ends."""
        try:
            batch = self._parse(request, await self._receive(request))
            with self._places(len(batch.items)):
                yield batch
        finally:
            self._held.pop(request, None)

    async def _receive(self, request: Request) -> bytearray:
        self._check_size(int(request.headers.get("content-length", 0)))
        clock, body, more, due = asyncio.get_running_loop().time, bytearray(), True, _STEP_BYTES
        try:
            async with asyncio.timeout(BODY_SECONDS), asyncio.timeout(_STEP_SECONDS) as step:
                while more:
                    message = await request.receive()
                    if message["type"] == "http.disconnect":
                        raise ClientDisconnect
                    body += message.get("body", b"")
                    more = message.get("more_body", False)
                    self._check_size(len(body))
                    self._hold(request, len(body))
                    if len(body) >= due:
                        due = len(body) + _STEP_BYTES
                        step.reschedule(clock() + _STEP_SECONDS)
        except TimeoutError:
            pace = f"{_STEP_BYTES >> 10} KiB every {_STEP_SECONDS} s, and all within {BODY_SECONDS} s"
            raise Refusal(408, f"the body came too slowly. It must bring {pace}.") from None
        request.state.body_read = True
        return body

    def _parse(self, request: Request, body: bytearray) -> ScoreRequest:
        size, values = weight.text_bytes(body), weight.values_in(body, self.max_values)
        self._hold_values(request, size, values)
        if self._held[request] > _HEAVY_BYTES:
            gc.collect()  # a refusal's traceback holds all of its request, in a cycle
        batch = inputs.validate(ScoreRequest, _json(body), "the request")
        self._hold_values(request, size + weight.planning_bytes(batch.items), values + weight.reals_in(batch.items))
        return batch

    def _check_size(self, size: int) -> None:
        if size > self.max_body_bytes:
            raise Refusal(
                413, f"the body is over this server's limit of {self.max_body_bytes:,} bytes. Split the batch."
            )

    def _hold_values(self, request: Request, size: int, values: int) -> None:
        if values > self.max_values:
            raise Refusal(413, f"the body is over this server's limit of {self.max_values:,} values. Split the batch.")
        self._hold(request, size + values * weight.BYTES_PER_VALUE)

    def _hold(self, request: Request, size: int) -> None:
        """A request that is within the limits is always taken if it is alone."""
        others = self.bytes - self._held.get(request, 0)
        if others and others + size > BODIES_HELD * self.max_body_bytes:
            raise Refusal(429, "the requests in hand fill the memory that this server has for them.", _RETRY)
        self._held[request] = size

    @contextmanager
    def _places(self, count: int) -> Iterator[None]:
        """A batch is queued whole, or not at all."""
        if count > self.max_queue:
            raise Refusal(
                413, f"{count:,} items never fit in this server's queue of {self.max_queue:,}. Split the batch."
            )
        if self.items + count > self.max_queue:
            raise Refusal(
                429, f"the queue holds {self.items:,} of {self.max_queue:,} items, with no room for {count:,}.", _RETRY
            )
        self.items += count
        try:
            yield
        finally:
            self.items -= count


def _json(body: bytearray) -> Any:
    try:
        text = body.decode("utf-8-sig", "surrogatepass")
        body.clear()
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"the body is not JSON: {error}.") from None
