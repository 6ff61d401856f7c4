"""What a job is lent: sandboxes, and a place for its binary."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from gauntlet_workers.sandbox.session import Sandbox


class Lease(Protocol):
    def __call__(self, more_mib: int = 0) -> AbstractContextManager[Sandbox]:
        """`more_mib` is memory beyond the job's limit, for files that are not the program's doing."""


@dataclass(frozen=True)
class Sandboxes:
    """Where one job may borrow sandboxes."""

    for_program: Lease
    for_answers: Lease  # a sandbox that no program ever enters


@dataclass
class SavedBinary:
    """A timed program's binary between its runs. It is kept outside the sandbox, where no program can change it."""

    content: bytes | None = None
    archives: tuple[bytes, ...] = ()  # in its place, a project's sources and what its build has made
