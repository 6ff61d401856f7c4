"""The thread on which a scorer's dispatcher runs, and the results that it remembers."""

import logging
import secrets
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

from cachetools import LRUCache

from gauntlet_workers.contract import Compiler, Result, Toolchain, Verdict
from gauntlet_workers.errors import SetupError
from orchestrator.dispatch.dispatcher import Dispatcher, Life
from orchestrator.dispatch.session import JobRequest, Needs
from orchestrator.records.spec import Placement
from orchestrator.scorer.results import Stats

_ENTRY_BYTES = 400  # a result's key, and the cache's own bookkeeping
_log = logging.getLogger("orchestrator.scorer")


class Background:
    """Safe from many threads. If its session fails, the calls in hand raise, and the next call opens another."""

    def __init__(self, placement: Placement, needs: Needs, cache_bytes: int) -> None:
        self._placement, self._needs = placement, needs
        self._dispatcher = Dispatcher(self._remember, self._tick)
        self._lock = self._dispatcher.lock
        # As JSON, whose size is known and a tenth of a model's.
        self._cache = LRUCache[str, bytes](cache_bytes, lambda body: len(body) + _ENTRY_BYTES)
        self._toolchains: dict[Compiler, Toolchain] = {}  # that the cached results are from
        self._thread: threading.Thread | None = None
        self._opened: Future[None] = Future()
        self._hits, self._stopped = 0, False

    def open(self) -> Future[None]:
        """Done once the sandbox has been proved, or the broker has answered."""
        with self._lock:
            self._raise_if_stopped()
            if self._thread is None:
                self._opened = Future()
                self._thread = threading.Thread(target=self._run, name="scorer", daemon=True)
                self._thread.start()
            return self._opened

    def submit(self, requests: Sequence[JobRequest], cached: bool = True) -> Future[dict[str, Result]]:
        """The results by job id. Cancelling the future frees the work that no other call wants."""
        with self._lock:
            self._raise_if_stopped()
            if not (future := self._dispatcher.start(self._call(requests, cached))).done():
                self.open()
            return future

    def stats(self) -> Stats:
        with self._lock:
            session = self._dispatcher.session
            size = (len(session.workers()), session.slots()) if session else (0, 0)
            return Stats(*self._dispatcher.counts(), int(self._cache.currsize), self._hits, *size)

    def stop(self) -> None:
        """Without waiting."""
        self._stopped = True
        self._dispatcher.wake()

    def close(self) -> None:
        """Calls in hand raise SetupError. Returns when the sandboxes are gone."""
        with self._lock:
            self.stop()
            thread = self._thread
        if thread:
            thread.join()

    def _call(self, requests: Sequence[JobRequest], cached: bool) -> Life[dict[str, Result]]:
        known = {one.job.id: body for one in requests if cached and (body := self._cache.get(one.job.id))}
        self._hits += sum(one.job.id in known for one in requests)
        judged: dict[str, Result] = yield [one for one in requests if one.job.id not in known]
        return judged | {job: Result.model_validate_json(body) for job, body in known.items()}

    def _remember(self, results: Mapping[str, Result]) -> None:
        for job, result in results.items():
            if result.verdict is not Verdict.UNJUDGED:
                with suppress(ValueError):  # it is larger than the whole cache
                    self._cache[job] = result.model_dump_json(exclude_defaults=True).encode()

    def _tick(self) -> None:
        self._raise_if_stopped()
        with self._lock:
            if (session := self._dispatcher.session) and session.toolchains not in ({}, self._toolchains):
                self._toolchains = dict(session.toolchains)
                self._cache.clear()

    def _raise_if_stopped(self) -> None:
        if self._stopped:
            raise SetupError("this scorer has been closed.")

    def _run(self) -> None:
        try:
            with self._dispatcher.connected(self._placement, f"scorer-{secrets.token_hex(6)}", self._needs, _tell):
                self._tick()
                self._opened.set_result(None)
                self._dispatcher.run(forever=True)
        except BaseException as error:
            with self._lock, suppress(InvalidStateError):
                self._thread = None
                self._dispatcher.fail(error)
                self._opened.set_exception(error)


def _tell(notice: str) -> None:
    _log.log(logging.INFO if notice.startswith("Sandbox:") else logging.WARNING, "%s", notice)
