"""Lends sandboxes out for one program at a time, and decides when each is thrown away."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from gauntlet_workers.contract import Limits
from gauntlet_workers.sandbox.backend import Backend
from gauntlet_workers.sandbox.session import Sandbox

MAX_PROGRAMS = 200
_MAX_SPARES = 16


class ClientClosedError(Exception):
    """Nobody wants this job's result any more."""


@dataclass(eq=False)
class Client:
    """Whoever sends jobs, such as a run. Two clients never share a sandbox."""

    name: str
    closed: threading.Event = field(default_factory=threading.Event)
    interactive: bool = False  # somebody waits for each result, so its sandboxes stay warm and have spares

    def raise_if_closed(self, ticket: "Ticket | None" = None) -> None:
        if self.closed.is_set() or (ticket and ticket.is_set()):
            raise ClientClosedError


Ticket = threading.Event
"""One job's claim on its sandboxes. It is set when that job alone is stopped."""


class PoolKey(NamedTuple):
    """A sandbox is used again only under the key that it was started with."""

    client: Client
    limits: Limits
    holds_answers: bool = False
    pinned: bool = False
    without_sigkill: bool = False
    project: str = ""  # the id of the tests whose project it keeps

    @classmethod
    def of(cls, client: Client, limits: Limits, holds_answers: bool = False, pinned: bool = False) -> "PoolKey":
        """Without the limits on time, which are given with each command."""
        shape = Limits(**limits.model_dump(exclude={"timeout", "test_timeout", "compile_timeout"}))
        return cls(client, shape, holds_answers, pinned)

    def backend_for(self, backend: Backend) -> Backend:
        return backend.for_projects() if self.project or self.limits.ranks else backend

    def start(self, backend: Backend) -> Sandbox:
        return Sandbox(self.backend_for(backend), self.limits, self.client.name, self.pinned, self.without_sigkill)


@dataclass(eq=False)
class _Entry:
    key: PoolKey
    borrower: Ticket | None = None
    sandbox: Sandbox | None = None  # None while it starts
    starting_spare: bool = False
    programs: int = 0
    idle_since: float = 0
    retired: bool = False


class Pool:
    """Safe from many threads. Beyond `capacity`, a new sandbox takes the place of the one that was idle longest."""

    def __init__(self, backend: Backend, capacity: int) -> None:
        self._backend, self._capacity = backend, capacity
        self._entries: list[_Entry] = []  # from before a sandbox starts until it is gone
        self._changed = threading.Condition()
        # So that no job waits for the engine to remove a container, or to start a spare.
        self._remover, self._starter = ThreadPoolExecutor(8, "remover"), ThreadPoolExecutor(_MAX_SPARES, "starter")

    @contextmanager
    def lease(self, key: PoolKey, fresh: bool = False, ticket: Ticket | None = None) -> Iterator[Sandbox]:
        """A sandbox for one program. A `fresh` one has served no other, and never will."""
        ticket = ticket or Ticket()
        entry, reusable = self._take(key, fresh, ticket), False
        try:
            entry.sandbox = entry.sandbox or key.start(self._backend)
            key.client.raise_if_closed(ticket)  # `release` cannot end a sandbox that is still starting
            yield entry.sandbox
            entry.programs += 1
            reusable = not fresh and not entry.sandbox.spent and entry.programs < MAX_PROGRAMS
        finally:
            with self._changed:
                if reusable and not entry.retired:
                    entry.borrower, entry.idle_since = None, time.monotonic()
                else:
                    self._retire(entry)

    def retire_idle(self, seconds: float | None = None) -> None:
        """Throw away the idle sandboxes: all, or those that have waited `seconds` and are not to stay warm."""
        with self._changed:
            for entry in self._idle():
                stays = entry.key.client.interactive
                if seconds is None or (not stays and time.monotonic() - entry.idle_since >= seconds):
                    self._retire(entry)

    def stop(self, ticket: Ticket) -> None:
        """End one job's sandboxes, without waiting for them to go."""
        with self._changed:
            ticket.set()
            for entry in self._entries[:]:
                if entry.borrower is ticket and entry.sandbox:
                    self._retire(entry)

    def release(self, client: Client) -> None:
        """Close a client. End its sandboxes, busy or not, and wait until they are gone."""
        client.closed.set()
        with self._changed:
            for entry in self._entries[:]:
                if entry.key.client is client and entry.sandbox:
                    self._retire(entry)
            self._changed.wait_for(lambda: all(entry.key.client is not client for entry in self._entries))

    def close(self) -> None:
        while entries := self._entries[:1]:
            self.release(entries[0].key.client)
        self._starter.shutdown()
        self._remover.shutdown()

    def _live(self) -> list[_Entry]:
        return [entry for entry in self._entries if not entry.retired]

    def _idle(self) -> list[_Entry]:
        return [entry for entry in self._live() if entry.borrower is None and entry.sandbox]

    def _take(self, key: PoolKey, fresh: bool, ticket: Ticket) -> _Entry:
        with self._changed:
            key.client.raise_if_closed(ticket)
            free = [entry for entry in self._live() if entry.borrower is None and entry.key == key]
            usable = [entry for entry in free if not (fresh and entry.programs)]
            entry = min(usable, key=lambda entry: entry.starting_spare) if usable else self._new(key)
            entry.borrower = ticket
            if key.client.interactive and not (key.holds_answers or key.without_sigkill):
                self._add_spares(key)
            self._changed.wait_for(lambda: not entry.starting_spare)
            return entry

    def _new(self, key: PoolKey) -> _Entry:
        if (idle := self._idle()) and len(self._live()) >= self._capacity:
            self._retire(min(idle, key=lambda entry: entry.idle_since))
        self._entries.append(_Entry(key))
        return self._entries[-1]

    def _add_spares(self, key: PoolKey) -> None:
        """One for each sandbox in use, since a group of samples often loops alike, and one more."""
        live = self._live()
        in_use = [entry.borrower is not None for entry in live if entry.key == key]
        # The last can wait for a removal to end. Both at once would take the cores from the jobs.
        removing = any(entry.retired and entry.key == key for entry in self._entries)
        wanted = min(sum(in_use) + (not removing), _MAX_SPARES) - in_use.count(False)
        for _ in range(min(wanted, self._capacity - len(live))):
            spare = _Entry(key, starting_spare=True)
            with suppress(RuntimeError):  # the interpreter is ending
                self._starter.submit(self._start_spare, spare)
                self._entries.append(spare)

    def _start_spare(self, entry: _Entry) -> None:
        sandbox, client = None, entry.key.client
        with suppress(Exception):  # the job that needs it will meet the same fault, and report it
            sandbox = entry.key.start(self._backend)
        with self._changed:
            entry.sandbox, entry.starting_spare, entry.idle_since = sandbox, False, time.monotonic()
            if entry.borrower is None and (sandbox is None or client.closed.is_set()):
                self._retire(entry)
            self._changed.notify_all()

    def _retire(self, entry: _Entry) -> None:
        if not entry.retired:
            entry.retired = True
            try:
                self._remover.submit(self._remove, entry)
            except RuntimeError:  # the interpreter is ending
                self._remove(entry)

    def _remove(self, entry: _Entry) -> None:
        try:
            if entry.sandbox:
                entry.sandbox.close()
        finally:
            with self._changed:
                self._entries.remove(entry)
                self._changed.notify_all()
