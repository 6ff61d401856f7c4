"""A folder that appears whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gauntlet_workers.errors import InputError


def check_destination(out: Path) -> None:
    with _reporting(out):
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise InputError(f"{out} is there already. Remove it, or give another -o.")
        nearest = next(parent for parent in out.resolve().parents if parent.exists())
        tempfile.TemporaryFile(dir=nearest).close()


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """A draft, which takes that name if the block succeeds."""
    target = out.resolve()
    with _reporting(out):
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".draft-") as folder:
            (draft := Path(folder, "draft")).mkdir()
            yield draft
            draft.replace(target)


@contextmanager
def _reporting(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from error
