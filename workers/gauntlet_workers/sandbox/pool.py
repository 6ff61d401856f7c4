"""Lends sandboxes out for one program at a time, and decides when each is thrown away."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from gauntlet_workers.contract import Limits
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.sandbox.backend import Backend
from gauntlet_workers.sandbox.session import Sandbox

MAX_PROGRAMS = 200


@dataclass(frozen=True)
class Purpose:
    """Only programs of one purpose ever share a sandbox."""

    run: str
    limits: Limits
    holds_answers: bool = False


@dataclass(eq=False)
class _Entry:
    sandbox: Sandbox
    purpose: Purpose
    programs: int = 0
    idle_since: float | None = None


class Pool:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._entries: list[_Entry] = []
        self._starting = 0
        self._closed = False
        self._changed = threading.Condition()
        self._remover = ThreadPoolExecutor(8, "remover")  # no job waits for the engine to tidy up

    @contextmanager
    def lease(self, purpose: Purpose, fresh: bool = False) -> Iterator[Sandbox]:
        """A sandbox for one program. A `fresh` one has served no other, and never will."""
        entry = (None if fresh else self._take_idle(purpose)) or self._start(purpose)
        reusable = False
        try:
            yield entry.sandbox
            entry.programs += 1
            reusable = not fresh and not entry.sandbox.spent and entry.programs < MAX_PROGRAMS
        finally:
            with self._changed:
                if reusable:
                    entry.idle_since = time.monotonic()
                else:
                    self._retire(entry)

    def idle_runs(self) -> set[str]:
        with self._changed:
            return {entry.purpose.run for entry in self._entries if entry.idle_since is not None}

    def retire_idle(self, seconds: float = 0, run: str | None = None) -> None:
        """Throw away the sandboxes, of one run or of all, that have been idle for `seconds`."""
        with self._changed:
            for entry in list(self._entries):
                idle = entry.idle_since is not None and time.monotonic() - entry.idle_since >= seconds
                if idle and run in (None, entry.purpose.run):
                    self._retire(entry)

    def close(self) -> None:
        """End every sandbox, busy or not, and wait until all are gone."""
        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: self._starting == 0)
            for entry in list(self._entries):
                self._retire(entry)
        self._remover.shutdown()

    def _take_idle(self, purpose: Purpose) -> _Entry | None:
        with self._changed:
            for entry in self._entries:
                if entry.idle_since is not None and entry.purpose == purpose:
                    entry.idle_since = None
                    return entry
        return None

    def _start(self, purpose: Purpose) -> _Entry:
        with self._changed:
            if self._closed:
                raise SandboxLostError("the sandboxes are being shut down")
            self._starting += 1
        try:
            entry = _Entry(Sandbox(self.backend, purpose.limits, purpose.run), purpose)
            with self._changed:
                self._entries.append(entry)
            return entry
        finally:
            with self._changed:
                self._starting -= 1
                self._changed.notify_all()

    def _retire(self, entry: _Entry) -> None:
        if entry in self._entries:
            self._entries.remove(entry)
            self._remover.submit(entry.sandbox.close)
