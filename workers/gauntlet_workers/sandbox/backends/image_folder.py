"""The folder for images that no engine keeps, and the lock under which a user's images are made."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path


def images_folder() -> Path:
    chosen = os.environ.get("ORCHESTRATOR_IMAGES")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("fortran-gauntlet") / "images"


@contextmanager
def one_at_a_time(lock: str = ".lock") -> Iterator[bool]:
    """So that workers which start together make an image once. False on a file system that has no locks."""
    with ExitStack() as held:
        locked = False
        with suppress(OSError):
            images_folder().mkdir(parents=True, exist_ok=True)
            fcntl.flock(held.enter_context((images_folder() / lock).open("a")), fcntl.LOCK_EX)
            locked = True
        yield locked
