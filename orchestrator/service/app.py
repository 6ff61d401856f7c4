"""The routes."""

import asyncio
import json
import logging
import time
from contextlib import AsyncExitStack, suppress
from functools import cache
from typing import Any

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.grading.verdicts import excerpt
from orchestrator.scorer.results import ItemResult
from orchestrator.scorer.scorer import Scorer
from orchestrator.service.access import Access
from orchestrator.service.capacity import BODY_SECONDS, Capacity
from orchestrator.service.ceiling import Ceiling
from orchestrator.service.metrics import Metrics
from orchestrator.service.refusal import Refusal
from orchestrator.service.schema import Health, ScoreRequest, describe

_SCORE = "/v1/score"
_HUNG_UP = 499
_RESULTS_AT_ONCE = 16
_log = logging.getLogger("orchestrator.serve")


class App:
    """An ASGI application. Every path but /health is behind `access`, also those that do not exist."""

    def __init__(self, scorer: Scorer, access: Access, capacity: Capacity, ceiling: Ceiling) -> None:
        self._scorer, self._access, self._capacity, self._ceiling = scorer, access, capacity, ceiling
        self._metrics = Metrics(scorer, capacity)
        self._description = cache(
            lambda: describe(scorer.suites or [], capacity.max_body_bytes, capacity.max_queue, access.has_token)
        )
        # FastAPI's own pages would load scripts from the internet.
        self._routes = FastAPI(openapi_url=None, docs_url=None, redoc_url=None, redirect_slashes=False)
        self._routes.add_api_route(_SCORE, self._score, methods=["POST"])
        self._routes.add_api_route("/health", self._health, methods=["GET", "HEAD"])
        self._routes.add_api_route("/metrics", self._show_metrics)
        self._routes.add_api_route("/openapi.json", self._openapi)
        self._routes.add_exception_handler(Refusal, self._refuse)
        self._routes.add_exception_handler(HTTPException, self._no_route)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] != "/health":
            try:
                self._access.check(Headers(scope=scope), scope["state"]["caller"])
            except Refusal as refusal:
                return await (await self._refuse(Request(scope), refusal))(scope, receive, send)
        return await self._routes(scope, receive, send)

    async def _score(self, request: Request) -> Response:
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise Refusal(415, "send the header `Content-Type: application/json`.")
        began = time.monotonic()
        try:
            async with AsyncExitStack() as held:
                batch = await held.enter_async_context(self._capacity.batch(request))
                self._ceiling.check(batch.items)
                results = await self._judge(batch, request)
                response = _Results(results, held.pop_all())
        except ClientDisconnect:
            self._metrics.requests.labels(_HUNG_UP).inc()
            return Response(status_code=_HUNG_UP)
        except InputError as error:
            raise Refusal(422, str(error)) from None
        except SetupError as error:
            _log.error("A request was not scored: %s", error)
            raise Refusal(503, str(error), {"retry-after": "5"}) from None
        except Refusal:
            raise
        except Exception as error:
            _log.exception("A request was not scored")
            raise Refusal(500, f"a fault in the server ({type(error).__name__}). Its log has the details.") from None
        for result in results:
            self._metrics.items.labels(result.verdict).inc()
        if faults := [result.message for result in results if result.reward is None]:
            _log.warning("%d of %d items were not judged: %s", len(faults), len(results), faults[0])
        self._metrics.requests.labels(200).inc()
        self._metrics.seconds.observe(time.monotonic() - began)
        return response

    async def _judge(self, batch: ScoreRequest, request: Request) -> list[ItemResult]:
        scoring = asyncio.ensure_future(self._scorer.ascore(batch.items, partial=batch.partial))
        hang_up = asyncio.ensure_future(request.receive())  # after the body, nothing else can come
        try:
            await asyncio.wait([scoring, hang_up], return_when=asyncio.FIRST_COMPLETED)
            if not scoring.done():
                raise ClientDisconnect
            return scoring.result()
        finally:
            scoring.cancel()
            hang_up.cancel()

    async def _health(self) -> Response:
        health = Health(
            workers=self._scorer.stats().workers,
            queue=self._capacity.items,
            max_queue=self._capacity.max_queue,
            max_body_bytes=self._capacity.max_body_bytes,
            limits=self._ceiling.limits,
        )
        return _json(health.model_dump() | {"limits": dict(health.limits)})

    async def _show_metrics(self) -> Response:
        return Response(generate_latest(self._metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def _openapi(self) -> Response:
        return _json(self._description())

    async def _refuse(self, request: Request, refusal: Exception) -> Response:
        assert isinstance(refusal, Refusal)
        if request.scope["path"] == _SCORE:
            self._metrics.requests.labels(refusal.status).inc()
        return refusal.response(body_unread=request.method != "GET" and not getattr(request.state, "body_read", False))

    async def _no_route(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        routes = f"there are POST {_SCORE}, GET /health, GET /metrics and GET /openapi.json."
        return await self._refuse(request, Refusal(error.status_code, routes, error.headers))


class _Results(Response):
    """Is written as the caller reads it, and counts against the server's capacity until then."""

    def __init__(self, results: list[ItemResult], held: AsyncExitStack) -> None:
        super().__init__()
        self._results, self._held = results, held

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        starts = range(0, len(self._results) or 1, _RESULTS_AT_ONCE)
        with suppress(TimeoutError):
            async with self._held, asyncio.timeout(BODY_SECONDS):
                headers = [(b"content-type", b"application/json")]
                await send({"type": "http.response.start", "status": 200, "headers": headers})
                for start in starts:
                    some = ", ".join(
                        json.dumps(_on_the_wire(one)) for one in self._results[start : start + starts.step]
                    )
                    more = start != starts[-1]
                    text = (", " if start else '{"results": [') + some + ("" if more else "]}")
                    await send({"type": "http.response.body", "body": text.encode(), "more_body": more})


def _on_the_wire(result: ItemResult) -> dict[str, Any]:
    """A suite's test may expect megabytes, which a small request could ask for thousands of times."""
    expected = result.expected and excerpt(result.expected.encode())
    return vars(result) | {"expected": expected}


def _json(value: Any) -> Response:
    return Response(json.dumps(value), media_type="application/json")
