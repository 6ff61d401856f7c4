"""Which runs and requests have a live submitter. A claim is a file lock, so it ends with its process."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def claim(folder: Path, run_id: str) -> Iterator[bool]:
    """Whether this process now has the run to itself."""
    path = folder / "claims" / run_id
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        ours = _lock(file, fcntl.LOCK_EX)
        if not ours:
            time.sleep(0.05)  # `is_claimed` holds the lock for an instant
            ours = _lock(file, fcntl.LOCK_EX)
        yield ours


@contextmanager
def claim_request(folder: Path, key: str) -> Iterator[bool]:
    """Whether no other process or run is making this request. Whoever gets it must then look for its reply."""
    path = folder / "claims" / f"request-{key}"
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        # The last holder may have removed the file between our opening and our locking it.
        ours = _lock(file, fcntl.LOCK_EX) and os.fstat(file.fileno()).st_nlink > 0
        try:
            yield ours
        finally:
            if ours:
                path.unlink(missing_ok=True)


def forget(folder: Path, run_id: str) -> None:
    """For a run that has been deleted."""
    (folder / "claims" / run_id).unlink(missing_ok=True)


def is_claimed(folder: Path, run_id: str) -> bool:
    try:
        with (folder / "claims" / run_id).open() as file:
            return not _lock(file, fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _lock(file: IO[str], mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
