"""A store that several processes use: not stopping with its lock in hand, and saying who keeps us waiting."""

import logging
import os
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gauntlet_workers.host.lock import is_stopped, lock_holders

_QUIET_SECONDS, _MOST_SECONDS_TO_STOP = 3, 60
_log = logging.getLogger("orchestrator.store")
_turns: "weakref.WeakSet[Turns]" = weakref.WeakSet()


class Turns:
    """Threads take turns on one connection. The user is told when a turn is long because of another process."""

    def __init__(self, path: Path) -> None:
        self.lock, self._path = threading.RLock(), path
        self._began: list[float] = []
        self._closed = threading.Event()
        _turns.add(self)
        threading.Thread(target=self._watch, name="store", daemon=True).start()

    @contextmanager
    def take(self) -> Iterator[None]:
        with self.lock:
            self._began.append(time.monotonic())
            try:
                yield
            finally:
                self._began.pop()

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        told = None
        while not self._closed.wait(1):
            for began in self._began[:1]:
                if began != told and time.monotonic() - began > _QUIET_SECONDS and (who := holder(self._path)):
                    told = began
                    _log.warning("Waiting for the store, which %s.", who)


def holder(path: Path) -> str | None:
    """Who else on this machine blocks the store, as the rest of a sentence."""
    with suppress(OSError):
        for pid, kind in lock_holders(path.stat().st_ino).items():
            if is_stopped(pid):
                return f"process {pid} holds while it is stopped. `fg` or `kill -CONT {pid}` lets it go on"
            if kind == "WRITE" and int(pid) != os.getpid():
                return f"process {pid} is writing to"
    return None


def between_transactions(action: Callable[[], None]) -> None:
    """Do it when no store of this process is in use. Call it on a thread that uses none."""
    deadline = time.monotonic() + _MOST_SECONDS_TO_STOP
    while True:
        with ExitStack() as held:
            free = True
            for turns in list(_turns):
                if free := free and turns.lock.acquire(timeout=0.2):
                    held.callback(turns.lock.release)
            if free or time.monotonic() > deadline:
                return action()
