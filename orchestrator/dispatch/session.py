"""What the pipeline needs of a dispatcher. All of it is called from one thread."""

from typing import NamedTuple, Protocol

from gauntlet_workers.contract import Job, Result, Tests, Toolchain


class JobRequest(NamedTuple):
    job: Job
    tests: Tests
    label: str  # model, task and sample, for people who watch


class TimingLostError(Exception):
    """The worker that was timing a race is gone. Times from two workers cannot be compared."""


class Dispatcher(Protocol):
    def toolchain(self) -> Toolchain | None:
        """What the jobs will be judged with. None while no worker has been found; once given, it never changes."""

    def workers(self) -> tuple[str, ...]: ...

    def room(self) -> int:
        """How many more jobs may be sent at present."""

    def send(self, order: JobRequest) -> None:
        """All timed jobs go to one worker, until `collect` raises TimingLostError."""

    def collect(self, seconds: float) -> dict[str, Result]:
        """Results by job id, waiting up to `seconds` for the first. They come again until they are acknowledged."""

    def acknowledge(self) -> None:
        """The results of the last `collect` are safely stored."""

    def close(self) -> None:
        """Drop the jobs that are left, and leave nothing behind."""
