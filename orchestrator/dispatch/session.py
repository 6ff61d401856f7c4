"""What a scorer offers its clients."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from gauntlet_workers.contract import Compiler, Job, Limits, Result, Tests, TimingJob, Timings, Toolchain
from orchestrator.records.spec import Placement

Notify = Callable[[str], None]
Answer = Result | Timings
"""A timing job that could not be done at all is answered by an `unjudged` result."""


class JobRequest(NamedTuple):
    job: Job | TimingJob
    tests: Tests
    label: str  # model, task and sample, for people who watch


class Needs(NamedTuple):
    """What a client will ask of the workers."""

    limits: Sequence[Limits] = ()
    toolchain: Toolchain | None = None  # the one that it has used so far
    required: bool = False  # wait for that toolchain, where another would otherwise do
    interactive: bool = False
    """Many callers wait for single results. So few jobs are sent ahead, sandboxes stay warm, no job waits for a race, a
    job that cannot be done is answered `unjudged` and harms no other, and nothing is kept for a later `resume`."""
    compilers: Sequence[Compiler] = (Compiler.GFORTRAN,)  # of its jobs' rules. A Python job counts as gfortran's
    toolchains: Mapping[Compiler, Toolchain] = {}  # as `toolchain`, which is gfortran's, but for any compiler

    def used(self, compiler: Compiler) -> Toolchain | None:
        """The toolchain that the client has used so far for this compiler."""
        return self.toolchains.get(compiler) or (self.toolchain if compiler is Compiler.GFORTRAN else None)


class Session(Protocol):
    """One client's use of a scorer, from one thread. Two sessions never share a sandbox."""

    def toolchain_key(self, compiler: Compiler = Compiler.GFORTRAN) -> str | None:
        """Equal keys mean equal toolchains, in any process. None where that cannot be promised."""

    def toolchain(self, known: Toolchain | None = None, compiler: Compiler = Compiler.GFORTRAN) -> Toolchain | None:
        """What the jobs of one of `Needs.compilers` will be judged with. None while no worker has been found for it;
        once given, it never changes, unless the session is interactive and no worker has it any more.

        `known` is what an earlier session with the same key gave. It saves starting a sandbox to find out.
        """

    def workers(self) -> tuple[str, ...]: ...

    def slots(self) -> int:
        """How many jobs the workers can run at once."""

    def room(self) -> int:
        """How many more jobs may be sent at present."""

    def send(self, request: JobRequest) -> None: ...

    def withdraw(self, job_id: str) -> None:
        """Nobody wants this job's answer any more. One may come all the same."""

    def wake(self) -> None:
        """Have the present or the next `collect` return at once. Any thread may call this, and it never blocks."""

    def timing_progress(self) -> tuple[int, int]:
        """The runs that this session's timing jobs have made so far, and how many are expected in all."""

    def collect(self, seconds: float) -> dict[str, Answer]:
        """Answers by job id, waiting up to `seconds` for the first. They come again until they are acknowledged."""

    def acknowledge(self) -> None:
        """The answers of the last `collect` are safely stored."""

    def close(self) -> None:
        """Drop the jobs that are left, and leave nothing behind."""


class Scorer(Protocol):
    """Serves any number of sessions, from any threads, for as long as it lives. It starts nothing before the first."""

    placement: Placement

    def session(self, client: str, needs: Needs, notify: Notify) -> Session: ...

    def close(self) -> None: ...
