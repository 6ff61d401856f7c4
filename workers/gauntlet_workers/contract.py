"""What passes between a submitter and whoever judges: jobs one way, results the other."""

import hashlib
from contextlib import suppress
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, JsonValue

MAX_OUTPUT_BYTES = 8 << 20
"""What one test may print, on stdout and on stderr each."""

Seconds = Annotated[float, Field(gt=0, le=1e6)]
Mebibytes = Annotated[int, Field(ge=64, le=1 << 24)]
Cores = Annotated[float, Field(ge=0.01, le=4096)]
Threads = Annotated[int, Field(ge=1, le=48)]  # a sandbox holds 64 processes and threads
StackMebibytes = Annotated[int, Field(ge=1, le=1 << 20)]
DEFAULT_STACK_MIB = 8  # as in a user's shell
MAX_FILES_OF_A_TEST = 50


def _inside(name: str) -> str:
    parts = name.split("/")
    if len(name.encode()) > 200 or any(part in ("", ".", "..") or not part.isprintable() for part in parts):
        raise ValueError("must be a file's name inside the program's folder, such as data.txt or in/data.txt")
    return name


FileName = Annotated[str, Field(pattern=r"^\w[\w.+-]{0,99}$")]
"""Of a source file. It is an argument of the compiler, so it must not look like an option."""
DataFileName = Annotated[str, AfterValidator(_inside)]

EMPTY_PROGRAM = -1
"""In place of a program's number: the empty program, which is timed to show what start-up alone costs."""


def digest(content: str | bytes | BaseModel) -> str:
    """The name of a piece of content, or of a record's JSON: 128 bits of its SHA-256."""
    if isinstance(content, BaseModel):
        content = content.__pydantic_serializer__.to_json(content, exclude_defaults=True)
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:32]


class Frozen(BaseModel):
    """An immutable record that refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="constants", defer_build=True)

    def but(self, **changes: object) -> Self:
        """A checked copy with other values. Unlike `model_copy`, it takes along no cached id of the original."""
        return self.model_validate({name: getattr(self, name) for name in type(self).model_fields} | changes)


class Verdict(StrEnum):
    PASSED = "passed"
    WRONG_OUTPUT = "wrong_output"
    COMPILE_ERROR = "compile_error"
    RUNTIME_ERROR = "runtime_error"
    TIMEOUT = "timeout"
    MEMORY_LIMIT = "memory_limit"
    OUTPUT_LIMIT = "output_limit"
    NO_CODE = "no_code"
    UNJUDGED = "unjudged"


class Scoring(StrEnum):
    UPSTREAM = "upstream"
    STRICT = "strict"


class Language(StrEnum):
    FORTRAN = "fortran"
    PYTHON = "python"

    @property
    def main_file(self) -> str:
        """What a program of one file is called."""
        return {Language.FORTRAN: "main.f90", Language.PYTHON: "program.py"}[self]


class Compiler(StrEnum):
    """Each value is the name of its command."""

    GFORTRAN = "gfortran"
    FLANG = "flang"


class Profile(StrEnum):
    """A way to build an answer, which each compiler spells in its own flags."""

    DEFAULT = "default"
    CHECKED = "checked"  # bounds and pointers, poisoned initial values, floating-point traps
    OPTIMISED = "optimised"
    STANDARD = "standard"  # Fortran 2018, with no extensions


class SourceForm(StrEnum):
    FREE = "free"
    FIXED = "fixed"

    @classmethod
    def of(cls, file: str) -> "SourceForm":
        """As compilers tell it, by the extension."""
        return cls.FIXED if file.lower().endswith((".f", ".for", ".ftn", ".fpp")) else cls.FREE


class Compare(StrEnum):
    TYPED = "typed"  # by the type of the expected value
    TOKENS = "tokens"  # expected text is split at white space, and each token is a number or a word
    EXACT = "exact"  # the same text, but for white space at its very end


class Construct(StrEnum):
    """What a task may forbid."""

    GOTO = "goto"
    COMMON = "common"
    EQUIVALENCE = "equivalence"
    IMPLICIT_TYPING = "implicit_typing"
    OBSOLESCENT = "obsolescent"
    QUAD = "quad"


class Tolerance(Frozen):
    """A real passes within either bound."""

    relative: float = Field(0, ge=0, allow_inf_nan=False)
    absolute: float = Field(0, ge=0, allow_inf_nan=False)


def _tolerance(written: Any) -> Any:
    """Chooses the form here, so that a mistake gets one message and not one for each form."""
    if isinstance(written, dict | Tolerance):
        return Tolerance.model_validate(written)
    with suppress(TypeError, ValueError, OverflowError):
        if float(written) >= 0:
            return float(written)
    raise ValueError("must be a number from 0, or have the keys `relative` and `absolute`")


AnyTolerance = Annotated[float | Tolerance, BeforeValidator(_tolerance)]
"""A number stands for both bounds: it is a share of max(1, |expected|)."""


class Case(Frozen):
    """One test of a whole program: what it is given, and what it must print and write."""

    input: JsonValue  # not `str`, because Fortran HumanEval has inputs that are not text
    output: JsonValue
    any_output: bool = False  # the test gave no `output`, since its files or a checker decide
    args: tuple[Annotated[str, Field(pattern=r"^[^\x00]*$", max_length=10_000)], ...] = Field((), max_length=100)
    files: dict[DataFileName, str] = Field({}, max_length=MAX_FILES_OF_A_TEST)
    output_files: dict[DataFileName, JsonValue] = Field({}, max_length=MAX_FILES_OF_A_TEST)
    tolerance: AnyTolerance | None = None  # outranks the task's

    @property
    def has_files_or_args(self) -> bool:
        return bool(self.args or self.files or self.output_files)


class Check(Frozen):
    """The tests of a Python function: `code` defines `check(candidate)`, and may use what `prelude` defines."""

    prelude: str
    code: str
    entry_point: str


class Project(Frozen):
    """A code base, and the shell command that builds it and runs its tests."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    files: dict[DataFileName, bytes] = Field(repr=False)
    executable: tuple[DataFileName, ...] = ()
    test: str = Field(pattern=r"^[^\x00]+$")
    incremental: bool = True  # the command works on what an earlier build has left


class Span(Frozen):
    """The lines of a procedure in a project's file, counted from 1."""

    procedure: str
    first_line: int = Field(ge=1)
    last_line: int = Field(ge=1)
    form: SourceForm = SourceForm.FREE


class Answer(Frozen):
    """Files, by path. A program is one new file, and a procedure in its place changes a span of a project's."""

    files: dict[DataFileName, str | None]  # None removes a file
    span: Span | None = None  # the text stands for only these lines of its file

    @property
    def path(self) -> str:
        """Of the file that the model wrote. Empty if it has written none."""
        return next((path for path, text in self.files.items() if text is not None), "")

    @property
    def text(self) -> str:
        return self.files.get(self.path) or ""

    @property
    def form(self) -> SourceForm:
        return self.span.form if self.span else SourceForm.of(self.path)

    @property
    def name(self) -> str:
        """What diagnostics call that text."""
        return self.path if self.span is None else "main.f" if self.form is SourceForm.FIXED else "main.f90"

    def with_text(self, text: str) -> "Answer":
        return self.but(files={**self.files, self.path: text})


class Kind(StrEnum):
    """Of a task: what an answer is, and so how it is judged."""

    PROGRAM = "program"
    DRIVER = "driver"
    FUNCTION = "function"
    PROJECT = "project"


class Tests(Frozen):
    """All that decides whether a program solves one task. It travels apart from the jobs, under its id."""

    __test__ = False  # tells pytest that this is no class of tests

    cases: tuple[Case, ...] = ()
    kind: Kind = Kind.PROGRAM
    tolerance: AnyTolerance | None = None
    check: Check | None = None
    compare: Compare = Compare.TYPED
    ignore_case: bool = False
    floors: tuple[tuple[float, float], ...] = ()  # small reals, each with its own default absolute tolerance
    checker: str | None = None  # Python that defines `check(input, output, expected)`
    workloads: tuple[Case, ...] = ()  # run after the cases. What a program prints for them is never shown
    known: str | None = None  # a right answer. What it fails as well is the task's fault
    given: dict[FileName, str] = Field(default_factory=dict)  # sources that are compiled before the answer
    driver: dict[FileName, str] = Field(default_factory=dict)  # hidden sources with the main program, compiled after it
    project: Project | None = None  # shared by all of its tasks: a job says where the answer goes

    @cached_property
    def id(self) -> str:
        return digest(self)

    @cached_property
    def floor_of(self) -> dict[float, float]:
        return dict(self.floors)


class Limits(Frozen):
    """Times are in seconds, and leave out time spent waiting for a core."""

    timeout: Seconds = 120.0  # the compile and all tests together
    test_timeout: Seconds = 10.0
    compile_timeout: Seconds | None = None
    memory_mib: Mebibytes = 512
    cpus: Cores = 1.0
    stack_mib: StackMebibytes = DEFAULT_STACK_MIB
    threads: Threads | None = None  # of OpenMP; None: one for each of `cpus`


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


class _BaseJob(Frozen):
    """No job has a field for a mount, a privilege or an image: those are for a machine's owner to choose."""

    tests: str  # a `Tests.id`
    rules: Rules
    toolchain: str  # a `Toolchain.id`

    @cached_property
    def id(self) -> str:
        return digest(self)


class Job(_BaseJob):
    """One program against one task's tests. It is answered by a `Result`."""

    kind: Literal["judge"] = "judge"
    answer: Answer
    all_tests: bool = False  # go on after a test has failed, and count those that pass
    build_only: bool = False  # run nothing: the answer passes if it builds


class Contest(StrEnum):
    """What programs are timed for, which decides when there are enough rounds."""

    LAST = "last"  # a ranking by the last workload
    TOTAL = "total"  # a ranking by all workloads together
    SPEEDUP = "speedup"  # how much faster each is than the first, the baseline. A slow one is cut off


class TimingJob(_BaseJob):
    """Programs to be timed in turn, alone on their host. Each test is a workload. It is answered by `Timings`."""

    kind: Literal["time"] = "time"
    programs: tuple[Answer, ...]
    repeats: int | None = Field(gt=0)  # None: as many as tell the programs apart within the budget
    budget_s: Seconds
    contest: Contest = Contest.LAST


AnyJob = Annotated[Job | TimingJob, Field(discriminator="kind")]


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


class TimedRun(Frozen):
    program: int  # its position in the job, or EMPTY_PROGRAM
    workload: int  # its position in the tests
    round: int  # 0 holds the compile time. In a ranking it is the warm-up
    result: Result


class Timings(Frozen):
    """Raw times, in the order in which they were taken. A program's runs end with the first that it fails."""

    runs: tuple[TimedRun, ...]
