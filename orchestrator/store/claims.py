"""Which runs and requests have a live submitter. A claim is a file lock, so it ends with its process."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gauntlet_workers.host.lock import try_lock


@contextmanager
def claim(folder: Path, run_id: str) -> Iterator[bool]:
    """Whether this process now has the run to itself."""
    path = folder / "claims" / run_id
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        ours = try_lock(file, fcntl.LOCK_EX)
        if not ours:
            time.sleep(0.05)  # `is_claimed` holds the lock for an instant
            ours = try_lock(file, fcntl.LOCK_EX)
        yield ours


@contextmanager
def claim_request(folder: Path, key: str) -> Iterator[None]:
    """Raises BlockingIOError if another thread or process is making this request. Look for its reply once inside."""
    path = folder / "claims" / f"request-{key}"
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        # The last holder may have removed the file between our opening and our locking it.
        if not (try_lock(file, fcntl.LOCK_EX) and os.fstat(file.fileno()).st_nlink):
            raise BlockingIOError
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def forget(folder: Path, run_id: str) -> None:
    """For a run that has been deleted."""
    (folder / "claims" / run_id).unlink(missing_ok=True)


def is_claimed(folder: Path, run_id: str) -> bool:
    try:
        with (folder / "claims" / run_id).open() as file:
            return not try_lock(file, fcntl.LOCK_SH)
    except FileNotFoundError:
        return False
