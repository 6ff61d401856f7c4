"""Lends sandboxes out for one program at a time, and decides when each is thrown away."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from gauntlet_workers.contract import Limits
from gauntlet_workers.sandbox.backend import Backend
from gauntlet_workers.sandbox.session import Sandbox

MAX_PROGRAMS = 200


class ClientClosedError(Exception):
    """Nobody wants this job's result any more."""


@dataclass(eq=False)
class Client:
    """Whoever sends jobs, such as a run. Two clients never share a sandbox."""

    name: str
    closed: threading.Event = field(default_factory=threading.Event)

    def raise_if_closed(self) -> None:
        if self.closed.is_set():
            raise ClientClosedError


class PoolKey(NamedTuple):
    """A sandbox is used again only under the key that it was started with."""

    client: Client
    limits: Limits
    holds_answers: bool = False


@dataclass(eq=False)
class _Entry:
    key: PoolKey
    sandbox: Sandbox | None = None  # None while it starts
    programs: int = 0
    idle_since: float | None = None
    retired: bool = False


class Pool:
    """Safe from many threads. Beyond `capacity`, a new sandbox takes the place of the one that was idle longest."""

    def __init__(self, backend: Backend, capacity: int) -> None:
        self._backend, self._capacity = backend, capacity
        self._entries: list[_Entry] = []  # from before a sandbox starts until it is gone
        self._changed = threading.Condition()
        self._remover = ThreadPoolExecutor(8, "remover")  # so that no job waits for the engine to remove a container

    @contextmanager
    def lease(self, key: PoolKey, fresh: bool = False) -> Iterator[Sandbox]:
        """A sandbox for one program. A `fresh` one has served no other, and never will."""
        entry, reusable = self._take(key, fresh), False
        try:
            entry.sandbox = entry.sandbox or Sandbox(self._backend, key.limits, key.client.name)
            key.client.raise_if_closed()  # `release` cannot end a sandbox that is still starting
            yield entry.sandbox
            entry.programs += 1
            reusable = not fresh and not entry.sandbox.spent and entry.programs < MAX_PROGRAMS
        finally:
            with self._changed:
                if reusable and not entry.retired:
                    entry.idle_since = time.monotonic()
                else:
                    self._retire(entry)

    def retire_idle(self, seconds: float = 0) -> None:
        """Throw away the sandboxes that have been idle for `seconds`."""
        with self._changed:
            for entry in self._idle():
                if time.monotonic() - (entry.idle_since or 0) >= seconds:
                    self._retire(entry)

    def release(self, client: Client) -> None:
        """Close a client. End its sandboxes, busy or not, and wait until they are gone."""
        client.closed.set()
        with self._changed:
            for entry in self._entries:
                if entry.key.client is client and entry.sandbox:
                    self._retire(entry)
            self._changed.wait_for(lambda: all(entry.key.client is not client for entry in self._entries))

    def close(self) -> None:
        while entries := self._entries[:1]:
            self.release(entries[0].key.client)
        self._remover.shutdown()

    def _idle(self) -> list[_Entry]:
        return [entry for entry in self._entries if entry.idle_since is not None]

    def _take(self, key: PoolKey, fresh: bool) -> _Entry:
        with self._changed:
            key.client.raise_if_closed()
            idle = self._idle()
            if not fresh and (entry := next((entry for entry in idle if entry.key == key), None)):
                entry.idle_since = None
                return entry
            if idle and sum(not entry.retired for entry in self._entries) >= self._capacity:
                self._retire(min(idle, key=lambda entry: entry.idle_since or 0))
            self._entries.append(_Entry(key))
            return self._entries[-1]

    def _retire(self, entry: _Entry) -> None:
        if not entry.retired:
            entry.retired, entry.idle_since = True, None
            self._remover.submit(self._remove, entry)

    def _remove(self, entry: _Entry) -> None:
        try:
            if entry.sandbox:
                entry.sandbox.close()
        finally:
            with self._changed:
                self._entries.remove(entry)
                self._changed.notify_all()
