"""What a language must provide."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from gauntlet_workers.contract import Job, Result, Tests
from gauntlet_workers.sandbox.session import Sandbox

Lease = Callable[[], AbstractContextManager[Sandbox]]


@dataclass(frozen=True)
class Sandboxes:
    """Where one job may borrow sandboxes."""

    for_program: Lease
    for_answers: Lease  # a sandbox that no program ever enters


@dataclass
class SavedBinary:
    """A timed program's binary between its runs. It is kept outside the sandbox, where no program can change it."""

    content: bytes | None = None


class Runner(Protocol):
    def judge(self, job: Job, tests: Tests, sandboxes: Sandboxes, saved: SavedBinary | None) -> Result:
        """With `saved`, the program is built only if that is still empty."""
