"""How much the server takes on at once: items in its queue, and bytes of requests in its memory."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from starlette.requests import ClientDisconnect, Request

from orchestrator.service.refusal import Refusal

BODIES_HELD = 8
"""The requests in hand may together be this many times the limit on one."""
_SILENCE_SECONDS = 30
_RETRY = {"retry-after": "1"}


class Capacity:
    """Used from the event loop only."""

    def __init__(self, max_body_bytes: int, max_queue: int) -> None:
        self.max_body_bytes, self.max_queue = max_body_bytes, max_queue
        self.items = self.bytes = 0

    @asynccontextmanager
    async def body(self, request: Request) -> AsyncIterator[bytearray]:
        """The request's body, which counts against the server's memory until the block ends."""
        self._check_body(int(request.headers.get("content-length", 0)), 0)
        body, size, more = bytearray(), 0, True
        try:
            while more:
                try:
                    async with asyncio.timeout(_SILENCE_SECONDS):
                        message = await request.receive()
                except TimeoutError:
                    raise Refusal(408, f"no more of the body came for {_SILENCE_SECONDS} s.") from None
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                chunk, more = message.get("body", b""), message.get("more_body", False)
                self._check_body(size + len(chunk), size)
                body += chunk
                size += len(chunk)
                self.bytes += len(chunk)
            request.state.body_read = True
            yield body
        finally:
            self.bytes -= size

    def _check_body(self, size: int, counted: int) -> None:
        if size > self.max_body_bytes:
            raise Refusal(
                413, f"the body is over this server's limit of {self.max_body_bytes:,} bytes. Split the batch."
            )
        if self.bytes - counted + size > BODIES_HELD * self.max_body_bytes:
            raise Refusal(429, "the requests in hand fill the memory that this server has for them.", _RETRY)

    @contextmanager
    def places(self, count: int) -> Iterator[None]:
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
