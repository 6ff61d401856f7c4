"""Saying no to a request: one JSON shape, and a connection that stays open long enough for the caller to read it."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

_LINGER_SECONDS = 10
_SILENCE_SECONDS = 1


class Refusal(Exception):
    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.headers = status, dict(headers or {})

    def response(self, body_unread: bool) -> Response:
        kind = _Lingering if body_unread else Response
        return kind(json.dumps({"error": str(self)}), self.status, self.headers, "application/json")


class _Lingering(Response):
    """Is sent at once. The rest of the request is then thrown away for a while, and the connection closed.

    Most clients read nothing until they have sent all. Closing sooner would show them a broken pipe, and no reason.
    """

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.headers["connection"] = "close"
        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        with suppress(TimeoutError):
            async with asyncio.timeout(_LINGER_SECONDS):
                while (await asyncio.wait_for(receive(), _SILENCE_SECONDS)).get("more_body"):
                    pass
        await send({"type": "http.response.body", "body": b""})
