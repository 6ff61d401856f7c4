"""Jobs on threads of this process, so that nothing needs starting."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from gauntlet_workers.contract import Result, Toolchain
from gauntlet_workers.host.cores import usable_cores
from gauntlet_workers.host.lock import HostBusyError
from gauntlet_workers.judging.judge import Judge, judge_version
from gauntlet_workers.sandbox.choice import open_backend
from orchestrator.dispatch.session import JobRequest
from orchestrator.records.spec import Placement
from orchestrator.store.writer import Store


class EmbeddedDispatcher:
    def __init__(self, run: str, placement: Placement, store: Store, notify: Callable[[str], None]) -> None:
        self._run, self._store, self._notify = run, store, notify
        self._slots = placement.jobs or usable_cores()
        self._judge = Judge(open_backend(placement.sandbox, notify))
        self._threads = ThreadPoolExecutor(self._slots, "judge")
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._told_of_race = False
        self._finished: dict[str, Result] = {}
        self._given: list[str] = []
        self._fault: Exception | None = None
        self._held = 0
        self._toolchain: Toolchain | None = None

    def toolchain(self) -> Toolchain:
        if self._toolchain is None:
            backend = self._judge.backend
            backend.sweep()
            # An image never changes, so a run whose results are all cached need start no container.
            key = f"{backend.name} {backend.image} {judge_version()}"
            self._toolchain = self._store.known_toolchain(key) if backend.image else None
            if self._toolchain is None:
                self._toolchain = self._judge.toolchain
                if backend.image:
                    self._store.remember_toolchain(key, self._toolchain)
            self._notify(f"Sandbox: {backend.name}, {self._slots} at once, {self._toolchain.compiler}.")
        return self._toolchain

    def workers(self) -> tuple[str, ...]:
        return (f"process {os.getpid()} on {self._judge.name} ({self._slots} at once)",)

    def room(self) -> int:
        return 8 * self._slots - self._held  # enough that no slot idles while the store is written

    def send(self, order: JobRequest) -> None:
        self._held += 1
        self._threads.submit(self._work, order)

    def collect(self, seconds: float) -> dict[str, Result]:
        self._judge.tidy()
        with self._changed:
            self._changed.wait_for(lambda: self._finished or self._fault, seconds)
            if self._fault and not self._finished:
                raise self._fault
            self._given = list(self._finished)
            return dict(self._finished)

    def acknowledge(self) -> None:
        with self._changed:
            for job in self._given:
                del self._finished[job]
            self._held -= len(self._given)
            self._given = []

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._judge.close()

    def _work(self, order: JobRequest) -> None:
        while not self._closed.is_set() and self._fault is None:
            try:
                result = self._judge.judge(order.job, order.tests, self._run)
            except HostBusyError:
                if not self._told_of_race:
                    self._told_of_race = True
                    self._notify("A race is being timed on this host. Waiting for it to end.")
                self._closed.wait(0.2)
            except Exception as error:
                with self._changed:
                    self._fault = self._fault or error
                    self._changed.notify()
            else:
                with self._changed:
                    self._finished[order.job.id] = result
                    self._changed.notify()
                return
