"""Writing a file so that a reader, or a crash, finds either the old one or the whole of the new one."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft that takes the place of `path` if the block succeeds. Links are followed, and permissions are kept."""
    target = Path(os.path.realpath(path))
    with _draft(target) as draft:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            before = target.stat()
            with suppress(OSError):  # only a member may choose a group, and only root an owner
                os.chown(draft, -1, before.st_gid)
                os.chown(draft, before.st_uid, -1)
            shutil.copymode(target, draft)
        draft.replace(target)


def rehearse(path: Path) -> None:
    """Raises the OSError that would stop `replacing` from making its draft. It leaves nothing behind."""
    with _draft(Path(os.path.realpath(path))) as draft:
        draft.touch()


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    """In a folder of its own, where it has a new file's usual mode and yet nobody else can read it."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".draft-") as folder:
        yield Path(folder, target.name)
