"""Files in the scratch folder. All is done as the program's user: root here has no right to override file modes, and
a program must be free to change what it is given."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def as_program() -> Iterator[None]:
    ours = os.geteuid()
    os.seteuid(os.getuid())
    try:
        yield
    finally:
        os.seteuid(ours)


def write_files(names: list[str], texts: Iterator[bytes], expected: list[str]) -> None:
    """Write the next of `texts` under each name, and make the folders of the files that are `expected`."""
    with as_program():
        for name in (*names, *expected):
            os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
        for name in names:
            with open(name, "wb") as file:
                file.write(next(texts))


def copy_binary(binary: int, name: str) -> None:
    """For a launcher, which needs a path."""
    with as_program(), open(os.open(name, os.O_WRONLY | os.O_CREAT, 0o755), "wb") as copy:
        while os.sendfile(copy.fileno(), binary, os.lseek(copy.fileno(), 0, os.SEEK_CUR), 1 << 30):
            pass


def read_file(name: str, limit: int) -> tuple[str | None, bytes]:
    """What is wrong with a file that a program left, or else its content. No process of the program may be alive."""
    with as_program():
        try:
            facts = os.lstat(name)
            if not stat.S_ISREG(facts.st_mode) or os.path.realpath(name) != os.path.abspath(name):
                return "irregular", b""
            if facts.st_size > limit:
                return "too_large", b""
            with open(name, "rb") as file:
                return None, file.read()
        except FileNotFoundError:
            return "missing", b""
        except OSError:
            return "irregular", b""
