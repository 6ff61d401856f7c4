"""The session that judges on threads of this process, so that nothing needs starting."""

import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import cache, partial

from gauntlet_workers.contract import CommandJob, Compiler, Job, JobResult, Result, Tests, TimingJob, Toolchain, Verdict
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.host.cores import usable_cores
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.judging.version import judge_version
from gauntlet_workers.sandbox.choice import open_backend
from gauntlet_workers.sandbox.pool import Client, ClientClosedError, Ticket
from orchestrator.dispatch.session import JobRequest, Needs, Notify
from orchestrator.records.spec import Placement

OUTAGE_SECONDS = 30.0
"""For so long after the sandbox has stopped working, an interactive session's jobs wait for it to come back."""


class EmbeddedSession:
    def __init__(self, placement: Placement, client: str, needs: Needs, notify: Notify) -> None:
        self._client = Client(client, interactive=needs.interactive)
        self._slots = placement.jobs or usable_cores()
        self._threads = ThreadPoolExecutor(self._slots, "judge")
        self._judges: dict[Compiler, Judge] = {}
        self.toolchains: dict[Compiler, Toolchain] = {}
        self._changed = threading.Condition()
        self._finished: dict[str, JobResult] = {}
        self._collected: list[str] = []
        self._tickets: dict[str, Ticket] = {}  # of the jobs that are wanted and not yet acknowledged
        self._woken = False
        self._outage: tuple[float, float] | None = None  # when its first and its last fault were seen
        self._fault: Exception | None = None
        self._progress = (0, 0)
        self._on_wait = cache(notify)  # each reason is told once
        with ExitStack() as stack:
            for compiler in needs.compilers:
                backend = open_backend(placement.sandbox, notify, compiler)
                backend.sweep()
                if needs.interactive:  # no `resume` will come to tidy up
                    stack.enter_context(backend.guard(client))
                judge = stack.enter_context(closing(Judge(backend, self._slots, compiler=compiler)))
                key, probe = (
                    f"{backend.name} {backend.image} {judge_version()} {compiler}",
                    partial(judge.probe, client),
                )
                found = needs.recall(key, probe) if backend.image else probe()
                notify(f"Sandbox: {found.sandbox}, {self._slots} at once, {found.compiler}.")
                self._judges[compiler], self.toolchains[compiler] = judge, found
            self._open = stack.pop_all()
        threading.Thread(target=self._retire_idle, daemon=True).start()

    def workers(self) -> tuple[str, ...]:
        return (f"process {os.getpid()} on {socket.gethostname()} ({self._slots} at once)",)

    def slots(self) -> int:
        return self._slots

    def room(self) -> int:
        ahead = 1 if self._client.interactive else 8  # enough that no slot idles while the store is written
        return ahead * self._slots - len(self._tickets)

    def send(self, request: JobRequest) -> None:
        ticket = self._tickets[request.job.id] = Ticket()
        self._threads.submit(self._work, request, ticket)

    def withdraw(self, job_id: str) -> None:
        if ticket := self._tickets.pop(job_id, None):
            for judge in self._judges.values():
                judge.stop(ticket)

    def close_workspace(self, name: str) -> None:
        for judge in self._judges.values():
            judge.workspaces.remove(self._client, [name])

    def wake(self) -> None:
        with self._changed:
            self._woken = True
            self._changed.notify()

    def timing_progress(self) -> tuple[int, int]:
        return self._progress

    def collect(self, seconds: float) -> dict[str, JobResult]:
        with self._changed:
            self._changed.wait_for(lambda: self._finished or self._fault or self._woken, seconds)
            self._woken = False
            if self._fault and not self._finished:
                raise self._fault
            self._collected = list(self._finished)
            return dict(self._finished)

    def acknowledge(self) -> None:
        with self._changed:
            for job in self._collected:
                del self._finished[job]
                self.withdraw(job)  # it may have been withdrawn, and then sent again
            self._collected = []

    def close(self) -> None:
        self._client.closed.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._open.close()

    def _retire_idle(self) -> None:
        while not self._client.closed.wait(1):
            for judge in self._judges.values():
                judge.retire_idle()

    def _work(self, request: JobRequest, ticket: Ticket) -> None:
        if self._fault or self._client.closed.is_set():
            return
        job, tests, _ = request
        try:
            answer: JobResult
            judge = self._judges[job.rules.compiler]
            if isinstance(job, TimingJob):
                answer = judge.time(job, tests, self._client, self._on_wait, self._on_progress)
            elif isinstance(job, CommandJob):
                answer = judge.act(job, tests, self._client, self._on_wait)
            elif self._client.interactive:
                answer = self._judge_patiently(judge, job, tests, ticket)
            else:
                answer = judge.judge(job, tests, self._client, self._on_wait, ticket)
        except ClientClosedError:
            pass
        except Exception as error:
            with self._changed:
                self._fault = self._fault or error
                self._changed.notify()
        else:
            with self._changed:
                self._finished[job.id] = answer
                self._changed.notify()

    def _judge_patiently(self, judge: Judge, job: Job, tests: Tests, ticket: Ticket) -> Result:
        waited = False
        while True:
            try:
                result = judge.judge(job, tests, self._client, ticket=ticket)
            except InputError as error:
                return Result(verdict=Verdict.UNJUDGED, reason="job_refused", message=str(error))
            except SetupError as error:
                if self._outage_seconds() >= OUTAGE_SECONDS:
                    return Result(verdict=Verdict.UNJUDGED, reason="sandbox_fault", message=str(error))
                waited = True
                self._client.closed.wait(0.5)
            else:
                if self._outage:
                    self._outage = None
                    judge.backend.sweep()
                if not (waited and result.verdict is Verdict.UNJUDGED):  # else the engine came back just too late
                    return result
                waited = False

    def _outage_seconds(self) -> float:
        """Notes a fault. After a pause, in which the sandbox may have worked, it begins a new outage."""
        now = time.monotonic()
        first, last = self._outage or (now, now)
        first = now if now - last > OUTAGE_SECONDS else first
        self._outage = first, now
        return now - first

    def _on_progress(self, done: int, expected: int) -> None:
        self._progress = done, expected
