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
    """What one job may use."""

    for_program: Lease
    for_answers: Lease  # a sandbox that no program ever enters
    binaries: dict[str, bytes] | None  # where a timed job keeps its binary for the next repeat


class Runner(Protocol):
    def judge(self, job: Job, tests: Tests, sandboxes: Sandboxes) -> Result: ...
