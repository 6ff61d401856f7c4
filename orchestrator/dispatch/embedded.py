"""The scorer that judges on threads of this process, so that nothing needs starting."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

from gauntlet_workers.contract import TimingJob, Toolchain
from gauntlet_workers.host.cores import usable_cores
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.judging.version import judge_version
from gauntlet_workers.sandbox.choice import open_backend
from gauntlet_workers.sandbox.pool import Client
from orchestrator.dispatch.session import Answer, JobRequest, Needs, Notify
from orchestrator.records.spec import Placement


class EmbeddedScorer:
    def __init__(self, placement: Placement) -> None:
        self.placement = placement
        self._slots = placement.jobs or usable_cores()
        self._threads = ThreadPoolExecutor(self._slots, "judge")
        self._judge: Judge | None = None
        self._starting = threading.Lock()
        self._closed = threading.Event()

    def session(self, client: str, needs: Needs, notify: Notify) -> "EmbeddedSession":
        with self._starting:
            if self._judge is None:
                self._judge = Judge(open_backend(self.placement.sandbox, notify), self._slots)
                self._judge.backend.sweep()
                threading.Thread(target=self._retire_idle, args=(self._judge,), daemon=True).start()
        return EmbeddedSession(Client(client), self._judge, self._threads, self._slots, notify)

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._judge:
            self._judge.close()

    def _retire_idle(self, judge: Judge) -> None:
        while not self._closed.wait(1):
            judge.retire_idle()


class EmbeddedSession:
    def __init__(self, client: Client, judge: Judge, threads: ThreadPoolExecutor, slots: int, notify: Notify) -> None:
        self._client, self._judge, self._threads, self._slots, self._notify = client, judge, threads, slots, notify
        environment = judge.backend.environment_id
        self.toolchain_key = environment and f"{environment} {judge_version()}"
        self._toolchain: Toolchain | None = None
        self._changed = threading.Condition()
        self._finished: dict[str, Answer] = {}
        self._collected: list[str] = []
        self._unacknowledged = 0
        self._fault: Exception | None = None
        self._progress = (0, 0)
        self._told: set[str] = set()

    def toolchain(self, known: Toolchain | None = None) -> Toolchain:
        if self._toolchain is None:
            # With a key the tools cannot change, so one probe serves all of this scorer's sessions.
            self._toolchain = known or (self._judge.toolchain if self.toolchain_key else self._judge.probe())
            self._notify(f"Sandbox: {self._toolchain.sandbox}, {self._slots} at once, {self._toolchain.compiler}.")
        return self._toolchain

    def workers(self) -> tuple[str, ...]:
        return (f"process {os.getpid()} on {self._judge.name} ({self._slots} at once)",)

    def room(self) -> int:
        return 8 * self._slots - self._unacknowledged  # enough that no slot idles while the store is written

    def send(self, request: JobRequest) -> None:
        self._unacknowledged += 1
        self._threads.submit(self._work, request)

    def timing_progress(self) -> tuple[int, int]:
        return self._progress

    def collect(self, seconds: float) -> dict[str, Answer]:
        with self._changed:
            self._changed.wait_for(lambda: self._finished or self._fault, seconds)
            if self._fault and not self._finished:
                raise self._fault
            self._collected = list(self._finished)
            return dict(self._finished)

    def acknowledge(self) -> None:
        with self._changed:
            for job in self._collected:
                del self._finished[job]
            self._unacknowledged -= len(self._collected)
            self._collected = []

    def close(self) -> None:
        self._judge.release(self._client)

    def _work(self, request: JobRequest) -> None:
        if self._fault or self._client.closed.is_set():
            return
        job, tests, _ = request
        try:
            answer: Answer
            if isinstance(job, TimingJob):
                answer = self._judge.time(job, tests, self._client, self._on_wait, self._on_progress)
            else:
                answer = self._judge.judge(job, tests, self._client, self._on_wait)
        except Exception as error:
            with self._changed:
                self._fault = self._fault or error
                self._changed.notify()
        else:
            with self._changed:
                self._finished[job.id] = answer
                self._changed.notify()

    def _on_wait(self, why: str) -> None:
        with self._changed:
            if why not in self._told:
                self._told.add(why)
                self._notify(why)

    def _on_progress(self, done: int, expected: int) -> None:
        self._progress = done, expected
