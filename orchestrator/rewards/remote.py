"""A client of `orchestrator serve`."""

import json
import logging
import random
import socket
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from itertools import count
from typing import Any

import urllib3
from pydantic import TypeAdapter
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from gauntlet_workers.errors import InputError, SetupError
from orchestrator.files import inputs
from orchestrator.scorer.results import ItemResult

_log = logging.getLogger("orchestrator.rewards")
_WAITS_BEFORE_SPLITTING = 5  # a large batch could wait for ever behind other callers' small ones
_AWAY = (502, 503, 504)
_PROBE_SECONDS = 5
_RESULTS = TypeAdapter(list[ItemResult])
# A batch may take any time, so no read has a time limit. The kernel's probes end one that we have given up.
_SOCKET_OPTIONS = [
    (socket.IPPROTO_TCP, socket.TCP_NODELAY, 1),
    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    *(
        (socket.IPPROTO_TCP, getattr(socket, name), value)
        for name, value in (("TCP_KEEPIDLE", 60), ("TCP_KEEPINTVL", 10))
        if hasattr(socket, name)
    ),
]


class Remote:
    """Safe from many threads. It uses no proxy and follows no redirect, so the token goes nowhere else."""

    def __init__(self, url: str, token: str | None, patience: float) -> None:
        try:
            parts = urllib3.util.parse_url(url.strip())
        except ValueError:
            parts = urllib3.util.Url()
        if parts.scheme not in ("http", "https") or not parts.host or parts.auth:
            raise InputError("the server's URL must look like http://HOST:PORT, with no password in it.")
        token = (token or "").strip()
        if not (token.isascii() and token.isprintable()):
            raise InputError("the token must be printable ASCII.")
        self._url, self._patience = parts.url.rstrip("/").removesuffix("/v1/score"), patience
        headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {token}"} if token else {})
        self._pool = urllib3.PoolManager(
            headers=headers,
            maxsize=256,
            retries=False,
            timeout=urllib3.Timeout(connect=10, read=None),
            socket_options=_SOCKET_OPTIONS,
        )

    def close(self) -> None:
        self._pool.clear()

    def score(self, items: Sequence[Mapping[str, Any]], partial: bool) -> list[ItemResult]:
        """Waits for as long as the server is busy, and for `patience` seconds if it is away."""
        body = json.dumps({"items": [_cut(item) for item in items], "partial": partial}).encode()
        for waits in count():
            answer = self._post(body)
            crowded_out = answer.status == 429 and waits >= _WAITS_BEFORE_SPLITTING
            if len(items) > 1 and (answer.status in (408, 413) or crowded_out):
                half = len(items) // 2
                return self.score(items[:half], partial) + self.score(items[half:], partial)
            if answer.status != 429:
                break
            if waits and waits % 60 == 0:
                _log.warning("The server at %s is still busy: %s", self._url, _complaint(answer))
            time.sleep(_retry_after(answer) * random.uniform(1, 1.25))
        return self._results(answer, len(items))

    def _post(self, body: bytes) -> urllib3.BaseHTTPResponse:
        """Scoring changes nothing on the server, so a request may be sent twice."""
        retry = retry_if_exception_type(urllib3.exceptions.HTTPError)
        away_since: list[float] = []

        def go_on(state: RetryCallState) -> None:
            error = state.outcome and state.outcome.exception()
            fault = error and (error.__cause__ or error)
            if not away_since:
                away_since.append(time.monotonic())
                _log.warning("The server at %s did not answer (%s). Trying again.", self._url, fault)
            if time.monotonic() - away_since[0] >= self._patience:
                raise SetupError(f"the server at {self._url} did not answer for {self._patience:g} s: {fault}")

        return Retrying(retry=retry, wait=wait_exponential(0.05, max=1), after=go_on)(self._while_it_lives, body)

    def _while_it_lives(self, body: bytes) -> urllib3.BaseHTTPResponse:
        """A busy server and a stopped one both say nothing, but the first answers /health."""
        answer: Future[urllib3.BaseHTTPResponse] = Future()

        def post() -> None:
            try:
                answer.set_result(self._pool.request("POST", f"{self._url}/v1/score", body=body, redirect=False))
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=post, name="rewards", daemon=True).start()
        heard, step = time.monotonic(), min(max(self._patience / 4, 0.25), _PROBE_SECONDS)
        while not wait([answer], step).done:
            with suppress(urllib3.exceptions.HTTPError):
                timeout = max(self._patience / 2, 1)
                if (
                    self._pool.request("GET", f"{self._url}/health", timeout=timeout, redirect=False).status
                    not in _AWAY
                ):
                    heard = time.monotonic()
                    continue
            if time.monotonic() - heard >= self._patience and not answer.done():
                raise SetupError(
                    f"the server at {self._url} took the request, and said nothing for {self._patience:g} s."
                )
        if answer.result().status in _AWAY:
            raise urllib3.exceptions.HTTPError(_complaint(answer.result()))
        return answer.result()

    def _results(self, answer: urllib3.BaseHTTPResponse, wanted: int) -> list[ItemResult]:
        if answer.status != 200:
            kind = InputError if answer.status in (400, 413, 422) else SetupError
            raise kind(f"the server at {self._url} said: {_complaint(answer)}")
        with suppress(ValueError, LookupError, TypeError):
            if len(results := _RESULTS.validate_python(_json(answer)["results"])) == wanted:
                return results
        raise SetupError(f"{self._url} gave no result for each item. Is it `orchestrator serve`?")


def _cut(item: Mapping[str, Any]) -> Mapping[str, Any]:
    """A reply that is too large stays so, and gets its verdict, without making the request too large."""
    return {**item, "response": item["response"][: inputs.MAX_REPLY_CHARS + 1]}


def _json(answer: urllib3.BaseHTTPResponse) -> Any:
    try:
        return json.loads(answer.data)
    except ValueError:
        return None


def _complaint(answer: urllib3.BaseHTTPResponse) -> str:
    said = _json(answer)
    return f"{answer.status}, {said['error'] if isinstance(said, dict) and 'error' in said else answer.reason}"


def _retry_after(answer: urllib3.BaseHTTPResponse) -> float:
    try:
        return urllib3.Retry().get_retry_after(answer) or 1
    except urllib3.exceptions.InvalidHeader:
        return 1
