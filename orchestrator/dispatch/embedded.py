"""The scorer that judges on threads of this process, so that nothing needs starting."""

import os
import socket
import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from gauntlet_workers.contract import Compiler, Job, Result, Tests, TimingJob, Toolchain, Verdict
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.host.cores import usable_cores
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.judging.version import judge_version
from gauntlet_workers.sandbox.choice import open_backend
from gauntlet_workers.sandbox.pool import Client, ClientClosedError, Ticket
from orchestrator.dispatch.session import Answer, JobRequest, Needs, Notify
from orchestrator.records.spec import Placement

OUTAGE_SECONDS = 30.0
"""For so long after the sandbox has stopped working, an interactive session's jobs wait for it to come back."""


class EmbeddedScorer:
    def __init__(self, placement: Placement) -> None:
        self.placement = placement
        self._slots = placement.jobs or usable_cores()
        self._threads = ThreadPoolExecutor(self._slots, "judge")
        self._judges: dict[Compiler, Judge] = {}
        self._starting = threading.Lock()
        self._closed = threading.Event()

    def session(self, client: str, needs: Needs, notify: Notify) -> "EmbeddedSession":
        with self._starting:
            for compiler in needs.compilers:
                if compiler not in self._judges:
                    backend = open_backend(self.placement.sandbox, notify, compiler)
                    backend.sweep()
                    judge = self._judges[compiler] = Judge(backend, self._slots, compiler=compiler)
                    threading.Thread(target=self._retire_idle, args=(judge,), daemon=True).start()
            judges = {compiler: self._judges[compiler] for compiler in needs.compilers}
        owner = Client(client, interactive=needs.interactive)
        return EmbeddedSession(owner, judges, self._threads, self._slots, notify)

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for judge in list(self._judges.values()):
            judge.close()

    def _retire_idle(self, judge: Judge) -> None:
        while not self._closed.wait(1):
            judge.retire_idle()


class EmbeddedSession:
    def __init__(
        self, client: Client, judges: Mapping[Compiler, Judge], threads: ThreadPoolExecutor, slots: int, notify: Notify
    ) -> None:
        self._client, self._judges, self._threads, self._slots, self._notify = client, judges, threads, slots, notify
        self._toolchains: dict[Compiler, Toolchain] = {}
        self._changed = threading.Condition()
        self._finished: dict[str, Answer] = {}
        self._collected: list[str] = []
        self._tickets: dict[str, Ticket] = {}  # of the jobs that are wanted and not yet acknowledged
        self._woken = False
        self._outage: tuple[float, float] | None = None  # when its first and its last fault were seen
        self._fault: Exception | None = None
        self._progress = (0, 0)
        self._told: set[str] = set()
        self._guard = ExitStack()
        if client.interactive:  # no `resume` will come to tidy up
            for judge in judges.values():
                self._guard.enter_context(judge.backend.guard(client.name))

    def toolchain_key(self, compiler: Compiler = Compiler.GFORTRAN) -> str | None:
        environment = self._judges[compiler].backend.environment_id
        return environment and f"{environment} {judge_version()} {compiler}"

    def toolchain(self, known: Toolchain | None = None, compiler: Compiler = Compiler.GFORTRAN) -> Toolchain:
        if compiler not in self._toolchains:
            judge = self._judges[compiler]
            # With a key the tools cannot change, so one probe serves all of this scorer's sessions.
            # But an interactive client's guard covers only its own sandboxes.
            shared = self.toolchain_key(compiler) and not self._client.interactive
            found = known or (judge.toolchain if shared else judge.probe(self._client.name))
            self._notify(f"Sandbox: {found.sandbox}, {self._slots} at once, {found.compiler}.")
            self._toolchains[compiler] = found
        return self._toolchains[compiler]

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

    def wake(self) -> None:
        with self._changed:
            self._woken = True
            self._changed.notify()

    def timing_progress(self) -> tuple[int, int]:
        return self._progress

    def collect(self, seconds: float) -> dict[str, Answer]:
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
        with self._guard:
            for judge in self._judges.values():
                judge.release(self._client)

    def _work(self, request: JobRequest, ticket: Ticket) -> None:
        if self._fault or self._client.closed.is_set():
            return
        job, tests, _ = request
        try:
            answer: Answer
            judge = self._judges[job.rules.compiler]
            if isinstance(job, TimingJob):
                answer = judge.time(job, tests, self._client, self._on_wait, self._on_progress)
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

    def _on_wait(self, why: str) -> None:
        with self._changed:
            if why not in self._told:
                self._told.add(why)
                self._notify(why)

    def _on_progress(self, done: int, expected: int) -> None:
        self._progress = done, expected
