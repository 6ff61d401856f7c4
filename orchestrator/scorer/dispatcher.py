"""The thread that owns a scorer's session: it sends the callers' jobs in turn, and hands each its results."""

import logging
import secrets
import threading
from collections.abc import Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import closing, suppress
from typing import Any

from gauntlet_workers.contract import Compiler, Limits, Result
from gauntlet_workers.errors import SetupError
from orchestrator.dispatch.scorer import open_scorer
from orchestrator.dispatch.session import JobRequest, Needs, Session
from orchestrator.records.spec import Placement
from orchestrator.scorer.backlog import Backlog, Call
from orchestrator.scorer.cache import ResultCache
from orchestrator.scorer.results import Stats

_WAIT_SECONDS = 0.5
_log = logging.getLogger("orchestrator.scorer")


class Dispatcher:
    """Safe from many threads. If its session fails, the calls in hand raise, and the next call opens another."""

    def __init__(self, placement: Placement, limits: Limits, compiler: Compiler, cache_bytes: int) -> None:
        self._placement, self._needs = placement, Needs([limits], interactive=True, compilers=[compiler])
        self._compiler = compiler
        self._lock = threading.RLock()  # the garbage collector may call `stop` at any point
        self._backlog, self._cache = Backlog(), ResultCache(cache_bytes)
        self._unwanted: list[str] = []
        self._thread: threading.Thread | None = None
        self._opened: Future[None] = Future()
        self._session: Session | None = None
        self._toolchain: str | None = None  # the id of the one that the cached results are from
        self._stopped = False

    def open(self) -> "Future[None]":
        """Done once the sandbox has been proved, or the broker has answered."""
        with self._lock:
            if self._stopped:
                raise _closed()
            if self._thread is None:
                self._opened = Future()
                self._thread = threading.Thread(target=self._run, name="scorer", daemon=True)
                self._thread.start()
            return self._opened

    def submit(self, requests: Sequence[JobRequest], cached: bool = True) -> "Future[dict[str, Result]]":
        """The results by job id. Cancelling the future frees the work that no other call wants."""
        call, jobs = Call(requests), [request.job.id for request in requests]
        with self._lock:
            if self._stopped:
                raise _closed()
            call.results = {job: result for job in jobs if cached and (result := self._cache.get(job))}
            if len(call.results) == len(set(jobs)):
                call.future.set_result(call.results)
                return call.future
            self.open()
            self._backlog.add(call)
        call.future.add_done_callback(lambda future: self._drop(call) if future.cancelled() else None)
        self._wake()
        return call.future

    def stats(self) -> Stats:
        with self._lock:
            size = (len(self._session.workers()), self._session.slots()) if self._session else (0, 0)
            return Stats(*self._backlog.counts(), self._cache.bytes, self._cache.hits, *size)

    def stop(self) -> None:
        """Without waiting."""
        with self._lock:
            self._stopped = True
        self._wake()

    def close(self) -> None:
        """Calls in hand raise SetupError. Returns when the sandboxes are gone."""
        self.stop()
        if thread := self._thread:
            thread.join()

    def _wake(self) -> None:
        if session := self._session:
            session.wake()

    def _drop(self, call: Call) -> None:
        with self._lock:
            self._unwanted += self._backlog.drop(call)
        self._wake()

    def _run(self) -> None:
        fault: BaseException = _closed()
        try:
            with (
                open_scorer(self._placement) as scorer,
                closing(scorer.session(f"scorer-{secrets.token_hex(6)}", self._needs, _tell)) as session,
            ):
                session.toolchain(None, self._compiler)
                self._session = session
                self._opened.set_result(None)
                self._serve(session)
        except BaseException as error:
            fault = error
        with self._lock:
            futures: list[Future[Any]] = [self._opened, *(call.future for call in self._backlog.calls)]
            self._backlog, self._unwanted, self._session, self._thread = Backlog(), [], None, None
        for future in futures:
            with suppress(InvalidStateError):
                future.set_exception(fault)

    def _serve(self, session: Session) -> None:
        planned: dict[str, JobRequest] = {}  # the jobs in flight by their ids, as they were planned
        while not self._stopped:
            with self._lock:
                unwanted, self._unwanted = set(self._unwanted), []
            for sent in [sent for sent, request in planned.items() if request.job.id in unwanted]:
                session.withdraw(sent)
                del planned[sent]
            self._send(session, planned)
            answers = session.collect(_WAIT_SECONDS)
            session.acknowledge()
            for sent, answer in answers.items():
                if sent in planned and isinstance(answer, Result):
                    self._answer(planned.pop(sent).job.id, answer)

    def _send(self, session: Session, planned: dict[str, JobRequest]) -> None:
        toolchain = session.toolchain(None, self._compiler)
        if toolchain is None:
            return

        def send(request: JobRequest) -> None:
            job = request.job.but(toolchain=toolchain.id)
            planned[job.id] = request
            session.send(request._replace(job=job))

        if self._toolchain != toolchain.id:
            self._toolchain = toolchain.id
            with self._lock:
                self._cache.clear()
            for sent in list(planned):
                session.withdraw(sent)
                send(planned.pop(sent))
        while session.room() > 0:
            with self._lock:
                # A job that was dropped just now must be withdrawn before it can be sent again.
                request = None if self._unwanted else self._backlog.next()
            if request is None:
                return
            send(request)

    def _answer(self, job: str, result: Result) -> None:
        with self._lock:
            self._cache.put(job, result)
            complete = self._backlog.answer(job, result)
        for call in complete:
            with suppress(InvalidStateError):  # it has just been cancelled
                call.future.set_result(call.results)


def _closed() -> SetupError:
    return SetupError("this scorer has been closed.")


def _tell(notice: str) -> None:
    _log.log(logging.INFO if notice.startswith("Sandbox:") else logging.WARNING, "%s", notice)
