"""A session: one client's connection to those who judge its jobs, in this process or behind a broker."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from gauntlet_workers.contract import AnyJob, Compiler, JobResult, Limits, Tests, Toolchain

Notify = Callable[[str], None]


class JobRequest(NamedTuple):
    job: AnyJob
    tests: Tests
    label: str  # model, task and sample, for people who watch


class Needs(NamedTuple):
    """What a client will ask of the workers."""

    limits: Sequence[Limits] = ()
    toolchains: Mapping[Compiler, Toolchain] = {}  # those that it has used so far
    required: bool = False  # wait for those toolchains, where others would otherwise do
    interactive: bool = False
    """Many callers wait for single results. So few jobs are sent ahead, sandboxes stay warm, no job waits for a race, a
    job that cannot be done is answered `unjudged` and harms no other, and nothing is kept for a later `resume`."""
    compilers: Sequence[Compiler] = (Compiler.GFORTRAN,)  # of its jobs' rules. A Python job counts as gfortran's
    recall: Callable[[str, Callable[[], Toolchain]], Toolchain] = lambda _, probe: probe()
    """Gives a sandbox's toolchain, from its key and a way to find out. Equal keys mean equal toolchains."""


class Session(Protocol):
    """Used from one thread. Two sessions never share a sandbox."""

    toolchains: dict[Compiler, Toolchain]
    """What jobs will be judged with, for each compiler that has a worker. One changes only in an interactive session,
    when no worker has it any more."""

    def workers(self) -> tuple[str, ...]: ...

    def slots(self) -> int:
        """How many jobs the workers can run at once."""

    def room(self) -> int:
        """How many more jobs may be sent at present."""

    def send(self, request: JobRequest) -> None: ...

    def withdraw(self, job_id: str) -> None:
        """Nobody wants this job's answer any more. One may come all the same."""

    def close_workspace(self, name: str) -> None:
        """A workspace is opened by its first job."""

    def wake(self) -> None:
        """Have the present or the next `collect` return at once. Any thread may call this, and it never blocks."""

    def timing_progress(self) -> tuple[int, int]:
        """The runs that this session's timing jobs have made so far, and how many are expected in all."""

    def collect(self, seconds: float) -> dict[str, JobResult]:
        """Answers by job id, waiting up to `seconds` for the first. They come again until they are acknowledged."""

    def acknowledge(self) -> None:
        """The answers of the last `collect` are safely stored."""

    def close(self) -> None:
        """Drop the jobs that are left, and leave nothing behind."""
