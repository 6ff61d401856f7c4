"""Keeps every other job of ours off this host while a race is timed, whichever process would run it.

Ordinary jobs share a lock that a race holds alone. The kernel frees it when its holder dies. It is a lock on a folder,
so that any user can take it, and workers in containers need only mount the folder.
"""

import fcntl
import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gauntlet_workers.errors import SetupError


class HostBusyError(Exception):
    """A race has the host."""


@contextmanager
def _locked(name: str, mode: int) -> Iterator[None]:
    root = Path(os.environ.get("ORCHESTRATOR_LOCKS", "/tmp/fortran-gauntlet-locks"))
    try:
        if not (root / name).is_dir():
            for folder in (root, root / "gate", root / "floor"):
                with suppress(FileExistsError):
                    folder.mkdir()
                    folder.chmod(0o755)  # whatever the umask
        descriptor = os.open(root / name, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise SetupError(f"cannot use {root / name}: {error.strerror}. Point ORCHESTRATOR_LOCKS elsewhere.") from error
    try:
        try:
            fcntl.flock(descriptor, mode)
        except BlockingIOError:
            raise HostBusyError from None
        yield
    finally:
        os.close(descriptor)


@contextmanager
def share_host() -> Iterator[None]:
    """Hold the host together with other ordinary jobs. Raises HostBusyError if a race has it or is waiting for it."""
    with ExitStack() as held:
        # Without the gate, overlapping jobs would keep a race waiting for ever.
        with _locked("gate", fcntl.LOCK_SH | fcntl.LOCK_NB):
            held.enter_context(_locked("floor", fcntl.LOCK_SH | fcntl.LOCK_NB))
        yield


def host_is_busy() -> bool:
    try:
        with share_host():
            return False
    except HostBusyError:
        return True


def wait_for_host() -> None:
    """Return once no race has the host."""
    with _locked("gate", fcntl.LOCK_SH):
        pass


class Reservation:
    """This process's hold on the whole host. It lasts from one timed job to the next, until it is released."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._held: ExitStack | None = None
        self._last_used = 0.0
        self._closed = threading.Event()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._turn:
            if self._held is None:
                with ExitStack() as held:
                    self._await("gate", held)
                    self._await("floor", held)
                    self._held = held.pop_all()
            try:
                yield
            finally:
                self._last_used = time.monotonic()

    def release(self, idle_seconds: float = 0) -> None:
        """Give the host back, unless a timed job is running or ran within `idle_seconds`."""
        if self._turn.acquire(blocking=False):
            if self._held is not None and time.monotonic() - self._last_used >= idle_seconds:
                self._held.close()
                self._held = None
            self._turn.release()

    def close(self) -> None:
        self._closed.set()
        self.release()

    def _await(self, name: str, held: ExitStack) -> None:
        """By trying again and again, since a thread that is blocked in `flock` would keep Ctrl-C waiting."""
        while True:
            try:
                return held.enter_context(_locked(name, fcntl.LOCK_EX | fcntl.LOCK_NB))
            except HostBusyError:
                if self._closed.wait(0.02):
                    raise
