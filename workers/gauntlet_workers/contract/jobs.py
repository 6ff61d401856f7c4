"""Jobs, the rules that they are judged by, and their results."""

from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from pydantic import Field

from gauntlet_workers.contract.tasks import Answer
from gauntlet_workers.contract.terms import (
    DEFAULT_STACK_MIB,
    Compiler,
    Construct,
    Cores,
    DataFileName,
    Frozen,
    Language,
    Mebibytes,
    Profile,
    Ranks,
    Scoring,
    Seconds,
    StackMebibytes,
    Threads,
    Verdict,
    digest,
)


class Limits(Frozen):
    """Times are in seconds, and leave out time spent waiting for a core."""

    timeout: Seconds = 120.0  # the compile and all tests together
    test_timeout: Seconds = 10.0
    compile_timeout: Seconds | None = None
    memory_mib: Mebibytes = 512
    cpus: Cores = 1.0
    stack_mib: StackMebibytes = DEFAULT_STACK_MIB
    threads: Threads | None = None  # of OpenMP; None: one for each of `cpus`
    ranks: Ranks | None = None  # of MPI. They share the other limits

    @property
    def busy_cores(self) -> int:
        """The cores that its threads and ranks could keep busy."""
        return (self.threads or 1) * (self.ranks or 1)


class Rules(Frozen):
    """How programs are built, run and compared."""

    language: Language = Language.FORTRAN
    scoring: Scoring = Scoring.STRICT
    flags: tuple[str, ...] = ()  # gfortran's, whichever the compiler
    limits: Limits = Field(default_factory=Limits)
    fresh_containers: bool = False
    compiler: Compiler = Compiler.GFORTRAN
    profile: Profile = Profile.DEFAULT
    forbid: tuple[Construct, ...] = ()


class Toolchain(Frozen):
    """What a judge judges with. Results are comparable only within one `id`."""

    judge: str  # the product's version, and a digest of the code that decides verdicts
    sandbox: str  # "docker" or "bubblewrap", with the OCI runtime where one was chosen
    machine: str
    libc: str
    compiler: str
    python: str
    image: str | None = None
    base: str | None = None  # a digest of the image's files, if it is on a base of the user's own

    @cached_property
    def id(self) -> str:
        # Each machine builds its own image, and equal builds get different ids.
        return digest(self.model_dump_json(exclude={"image"}))

    def differences(self, used: "Toolchain") -> str:
        """How this differs from the one that a run uses."""
        pairs = [(value, getattr(used, name)) for name, value in self.model_dump(exclude={"image", "base"}).items()]
        found = [f"it has {its}, and this run uses {ours}" for its, ours in pairs if its != ours]
        return "; ".join([*found, *(["its base image holds other files"] if self.base != used.base else [])])


class BaseJob(Frozen):
    """No job has a field for a mount, a privilege or an image: those are for a machine's owner to choose."""

    tests: str  # a `Tests.id`
    rules: Rules
    toolchain: str  # a `Toolchain.id`

    @cached_property
    def id(self) -> str:
        return digest(self)


class Condition(StrEnum):
    """Under which a project's runs are recorded, to learn what their output depends on."""

    PLAIN = "plain"
    LATER = "later"  # another clock, host and process id
    LATER_STILL = "later still"
    UPWARD = "upward"  # the directed rounding modes
    DOWNWARD = "downward"
    TOWARD_ZERO = "toward zero"
    REBUILT = "rebuilt"  # from clean and on another day, with fused multiply-add switched on or off


class Recording(Frozen):
    condition: Condition
    files: tuple[str, ...] = ("*",)  # globs


class Job(BaseJob):
    """One program against one task's tests. It is answered by a `Result`."""

    kind: Literal["judge"] = "judge"
    answer: Answer
    all_tests: bool = False  # go on after a test has failed, and count those that pass
    build_only: bool = False  # run nothing: the answer passes if it builds
    coverage: tuple[DataFileName, ...] = ()  # sources of a project, in whose procedures the tests' calls are counted
    recording: Recording | None = None  # the output of a project's runs is brought back, and not compared
    runs: tuple[int, ...] | None = None  # the positions of a project's runs to make, with no test before them
    sampled: bool = False  # find where those runs spend their time


class Contest(StrEnum):
    """What programs are timed for, which decides when there are enough rounds."""

    LAST = "last"  # a ranking by the last workload
    TOTAL = "total"  # a ranking by all workloads together
    SPEEDUP = "speedup"  # how much faster each is than the first, the baseline. A slow one is cut off


class TimingJob(BaseJob):
    """Programs to be timed in turn, alone on their host, on each test or hidden run. It is answered by `Timings`."""

    kind: Literal["time"] = "time"
    programs: tuple[Answer, ...]
    repeats: int | None = Field(gt=0)  # None: as many as tell the programs apart within the budget
    budget_s: Seconds
    contest: Contest = Contest.LAST


class Covered(NamedTuple):
    """A procedure, as the compiler met it."""

    symbol: str
    file: str  # without its folder
    line: int
    calls: int


class Output(Frozen):
    """What one of a project's runs gave."""

    status: int
    texts: dict[str, str]  # by file
    digests: dict[str, str] = Field(default_factory=dict)  # of binary files
    sizes: dict[str, int] = Field(default_factory=dict)  # of all files, in bytes
    stderr: str = ""
    fault: str = ""  # why its files could not be read


class Result(Frozen):
    """A verdict and its evidence. Long texts are cut, with a mark where they were."""

    verdict: Verdict
    reason: str | None = None  # the finer category of a failure
    message: str = ""  # the compiler's or the program's diagnostics, or our own words
    test: int | None = None  # the position of the test that failed
    stdout: str = ""  # what that test printed
    compile_s: float | None = None
    wall_s: float = 0  # summed over the tests that ran, as is `cpu_s`
    cpu_s: float = 0
    peak_kib: int = 0
    worker: str = ""
    file: str | None = None  # the output file that failed the test; `stdout` is then its content
    tests_passed: int | None = None  # only for a job with `all_tests`
    exit_code: int | None = None  # of a test that ended with an error; minus the number of a signal
    stderr: str = ""  # what the test that failed wrote there
    workload: "Result | None" = None  # the evidence of a hidden workload, whose `test` counts those
    coverage: tuple[Covered, ...] = ()
    line_counts: dict[int, int] = Field(default_factory=dict)  # with `coverage`, of the answer's lines
    outputs: tuple[Output, ...] = ()  # of a `recording`
    samples: dict[str, int] = Field(default_factory=dict)  # of a `sampled` job: how often each symbol was running
    generated: tuple[str, ...] = ()  # of a project as it is: the files that its build leaves
    unoptimised: tuple[str, ...] = ()  # with `coverage`: the stems of the sources that are compiled without optimising


class TimedRun(Frozen):
    program: int  # its position in the job, or EMPTY_PROGRAM
    workload: int  # its position in the tests
    round: int  # 0 holds the compile time. In a ranking it is the warm-up
    result: Result


class Timings(Frozen):
    """Raw times, in the order in which they were taken. A program's runs end with the first that it fails."""

    runs: tuple[TimedRun, ...]
