"""Keeps every other job of ours off this host while programs are timed, whichever process would run it.

Ordinary jobs share a lock that a timing job holds alone. The kernel frees it when its holder dies. The locks are on
folders, so that any user can take them, and workers in containers need only mount the folder.
"""

import fcntl
import math
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from gauntlet_workers.errors import SetupError

_ENTRY = "entry"  # a timing job closes it first, or overlapping jobs would keep it waiting for ever
_RUNNING = "running"  # held while a job runs
_POLL_SECONDS = 0.05
DRAIN_SECONDS = 30.0
"""For so long at a time, a timing job that is waiting keeps new jobs out."""

OnWait = Callable[[str], None]
"""Told why, again and again, while the host is taken. It raises to give up."""


class HostBusyError(Exception):
    """A timing job has the host."""


class LockFolderGoneError(SetupError):
    """The folder is a mount of one that has been removed. Only a new mount can mend that."""


def give_up(_: str) -> None:
    raise HostBusyError


@contextmanager
def share_host(on_wait: OnWait) -> Iterator[None]:
    """Hold the host together with other ordinary jobs, once no timing job has it or is waiting for it."""
    why = "Programs are being timed on this host{by}. Waiting for that to end."
    with ExitStack() as held:
        with _locked(_ENTRY, fcntl.LOCK_SH, on_wait, why):
            held.enter_context(_locked(_RUNNING, fcntl.LOCK_SH, on_wait, why))
        yield


@contextmanager
def reserve_host(on_wait: OnWait) -> Iterator[None]:
    """Hold the host alone, once the jobs that are running have ended.

    If they take long, others are let in for a while: one may belong to a stopped process that cannot be seen from here.
    """
    why = "Timing waits for other jobs on this host to end{by}."
    while True:
        with ExitStack() as held:
            held.enter_context(_locked(_ENTRY, fcntl.LOCK_EX, on_wait, why))
            if held.enter_context(_locked(_RUNNING, fcntl.LOCK_EX, on_wait, why, DRAIN_SECONDS)):
                yield
                return
        until = time.monotonic() + 2 * DRAIN_SECONDS
        while time.monotonic() < until:
            on_wait("A job on this host does not end: is its submitter stopped? Other runs go on while timing waits.")
            time.sleep(_POLL_SECONDS)


def host_is_busy() -> bool:
    with suppress(HostBusyError), share_host(give_up):
        return False
    return True


def refresh_folders() -> None:
    """systemd removes what has lain in /tmp for ten days, and does not count `flock` as use."""
    for folder in _folders():
        with suppress(OSError):
            os.listdir(folder)  # sets the time of access, which any user may
            os.utime(folder)


@contextmanager
def _locked(name: str, mode: int, on_wait: OnWait, why: str, seconds: float = math.inf) -> Iterator[bool]:
    """Whether the lock was had within `seconds`. One that only stopped processes hold counts as free.

    It polls, because a thread that is blocked in `flock` can be neither interrupted nor asked why it waits.
    """
    descriptor, deadline, looked = _open(name), time.monotonic() + seconds, -math.inf
    try:
        while not (free := try_lock(descriptor, mode)) and time.monotonic() < deadline:
            if time.monotonic() - looked >= 1:
                holders, looked = lock_holders(os.fstat(descriptor).st_ino), time.monotonic()
                if free := bool(holders) and all(map(is_stopped, holders)):
                    break
            on_wait(why.format(by=f" (process {', '.join(sorted(holders))})" if holders else ""))
            time.sleep(_POLL_SECONDS)
        yield free
    finally:
        os.close(descriptor)


def lock_holders(inode: int) -> dict[str, str]:
    """READ or WRITE, by the id of each process that holds a lock on a file. Other PID namespaces are not listed."""
    with suppress(OSError):
        held = re.findall(rf"(?m)^\d+: \w+ +\w+ +(\w+) +([1-9]\d*) \w+:\w+:{inode} ", Path("/proc/locks").read_text())
        return {pid: kind for kind, pid in sorted(held)}
    return {}


def is_stopped(pid: str) -> bool:
    with suppress(OSError):
        return Path("/proc", pid, "stat").read_bytes().rpartition(b") ")[2][:1] in b"Tt"
    return False


def try_lock(descriptor: int | IO[str], mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _folders() -> tuple[Path, Path, Path]:
    root = Path(os.environ.get("ORCHESTRATOR_LOCKS", "/tmp/fortran-gauntlet-locks"))
    return root, root / _ENTRY, root / _RUNNING


def _open(name: str) -> int:
    root = _folders()[0]
    try:
        if not (root / name).is_dir():
            for folder in _folders():
                with suppress(FileExistsError):
                    folder.mkdir()
                    folder.chmod(0o755)  # whatever the umask
        return os.open(root / name, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        if isinstance(error, FileNotFoundError) and root.is_dir():
            raise LockFolderGoneError(f"{root} was removed on the host, so this container must start again.") from error
        raise SetupError(f"cannot use {root / name}: {error.strerror}. Point ORCHESTRATOR_LOCKS elsewhere.") from error
