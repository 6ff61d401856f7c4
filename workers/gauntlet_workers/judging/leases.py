"""What a job is lent: sandboxes, and a place for its binary."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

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
