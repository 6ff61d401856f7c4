"""Keeps every other job of ours off this host while programs are timed, whichever process would run it.

Ordinary jobs share a lock that a timing job holds alone. The kernel frees it when its holder dies. The locks are on
folders, so that any user can take them, and workers in containers need only mount the folder.
"""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gauntlet_workers.errors import SetupError

# Processes of different releases must find the same two folders.
_ENTRY = "gate"  # a timing job closes it first, or overlapping jobs would keep it waiting for ever
_RUNNING = "floor"  # held while a job runs
_POLL_SECONDS = 0.05

OnWait = Callable[[], None]
"""Called again and again while the host is taken. It raises to give up."""


class HostBusyError(Exception):
    """A timing job has the host."""


def give_up() -> None:
    raise HostBusyError


@contextmanager
def share_host(on_wait: OnWait) -> Iterator[None]:
    """Hold the host together with other ordinary jobs, once no timing job has it or is waiting for it."""
    with ExitStack() as held:
        with _locked(_ENTRY, fcntl.LOCK_SH, on_wait):
            held.enter_context(_locked(_RUNNING, fcntl.LOCK_SH, on_wait))
        yield


@contextmanager
def reserve_host(on_wait: OnWait) -> Iterator[None]:
    """Hold the host alone, once the jobs that are running have ended."""
    with _locked(_ENTRY, fcntl.LOCK_EX, on_wait), _locked(_RUNNING, fcntl.LOCK_EX, on_wait):
        yield


def host_is_busy() -> bool:
    with suppress(HostBusyError), share_host(give_up):
        return False
    return True


@contextmanager
def _locked(name: str, mode: int, on_wait: OnWait) -> Iterator[None]:
    """It polls, because a thread that is blocked in `flock` can be neither stopped nor asked why it waits."""
    descriptor = _open(name)
    try:
        while not _try_lock(descriptor, mode):
            on_wait()
            time.sleep(_POLL_SECONDS)
        yield
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _open(name: str) -> int:
    root = Path(os.environ.get("ORCHESTRATOR_LOCKS", "/tmp/fortran-gauntlet-locks"))
    try:
        if not (root / name).is_dir():
            for folder in (root, root / _ENTRY, root / _RUNNING):
                with suppress(FileExistsError):
                    folder.mkdir()
                    folder.chmod(0o755)  # whatever the umask
        return os.open(root / name, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise SetupError(f"cannot use {root / name}: {error.strerror}. Point ORCHESTRATOR_LOCKS elsewhere.") from error
