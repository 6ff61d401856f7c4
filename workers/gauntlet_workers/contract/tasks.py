"""A task as a judge sees it: its tests, and an answer."""

import re
from contextlib import suppress
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, JsonValue

from gauntlet_workers.contract.terms import (
    MAX_FILES_OF_A_TEST,
    Compare,
    DataFileName,
    FileName,
    Frozen,
    SourceForm,
    digest,
)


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


CMAKE_DEPENDENCIES = "cmake-dependencies"
"""A project's folder for what CMake would fetch, each under its name."""
Command = Annotated[str, Field(pattern=r"^[^\x00]*$")]


def _regex(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"is no regular expression: {error}") from error
    return pattern


Regex = Annotated[str, AfterValidator(_regex)]
STDOUT = ""
"""In place of the name of a run's file."""


class Expected(Frozen):
    """A text that a run gives. Each line has a tolerance for each of its numbers, and None masks one."""

    lines: tuple[tuple[str, tuple[float | None, ...]], ...]
    masks: tuple[Regex, ...] = ()  # of whole lines. What their groups match is not compared
    slack: dict[str, int] = Field(default_factory=dict)  # how many more or fewer lines of a shape may stand together


class ProjectRun(Frozen):
    """A command whose output on the unchanged project is the right answer."""

    command: str = Field(pattern=r"^[^\x00]+$")
    status: int = 0
    texts: dict[str, Expected] = Field({}, repr=False)  # by file
    digests: dict[DataFileName, str] = Field(default_factory=dict)  # of binary files
    # The fewest bytes of each file whose content cannot be compared
    sizes: dict[DataFileName, int] = Field({}, exclude_if=lambda sizes: not sizes)
    ignore: tuple[Regex, ...] = ()  # lines that are not compared

    @property
    def files(self) -> list[str]:
        """Those that it must write."""
        return [name for name in (*self.texts, *self.digests, *self.sizes) if name != STDOUT]


class Project(Frozen):
    """A code base, and the shell commands that build and judge it. Without `build`, `test` builds too."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    files: dict[DataFileName, bytes] = Field(repr=False)
    executable: tuple[DataFileName, ...] = ()
    test: str | None = Field(None, pattern=r"^[^\x00]+$")
    incremental: bool = True  # the commands work on what an earlier build has left
    # These are written only where they are set, so that the digests of suites without them stay the same.
    links: dict[DataFileName, DataFileName] = Field({}, exclude_if=lambda links: not links)  # both from the top folder
    build: Command | None = Field(None, exclude_if=lambda command: command is None)
    rebuild: Command | None = Field(None, exclude_if=lambda command: command is None)  # after a change; else `build`
    runs: tuple[ProjectRun, ...] = Field(
        (), exclude_if=lambda runs: not runs
    )  # after the test. All but the first are hidden
    hidden: tuple[DataFileName, ...] = Field((), exclude_if=lambda names: not names)  # put in place after the build
    generated: tuple[str, ...] = Field((), exclude_if=lambda names: not names)  # what builds leave, as in .gitignore

    @property
    def commands(self) -> str:
        """For messages."""
        return " and then ".join(f"`{command}`" for command in (self.build, self.test) if command)


class Span(Frozen):
    """The lines of a procedure in a project's file, counted from 1."""

    procedure: str
    first_line: int = Field(ge=1)
    last_line: int = Field(ge=1)
    form: SourceForm = SourceForm.FREE


class Modernisation(Frozen):
    """Files of a starting tree that must come out in free form, with explicit types and nothing obsolescent."""

    files: tuple[DataFileName, ...] = Field(min_length=1)
    keep_common: bool = False  # `common` and `block data` may stay, since other files share them


class Edit(Frozen):
    """What makes an answer a change to a project. Each character of its files, and of these, stands for a byte."""

    before: dict[DataFileName, str | None]  # the files that the model changed, as the starting tree has them
    executable: tuple[DataFileName, ...] = ()  # beside the project's
    dropped: tuple[str, ...] = ()  # files that it tried to change, and may not
    modernise: Modernisation | None = None


class Answer(Frozen):
    """Files, by path. A program is one new file, and a procedure in its place changes a span of a project's. A change
    has all the files in which its tree differs from the project."""

    files: dict[DataFileName, str | None]  # None removes a file
    span: Span | None = None  # the text stands for only these lines of its file
    edit: Edit | None = None

    @cached_property
    def contents(self) -> dict[str, bytes]:
        encoding = "latin-1" if self.edit else "utf-8"
        return {path: text.encode(encoding) for path, text in self.files.items() if text is not None}

    def tree(self, project: Project) -> dict[str, bytes]:
        """With whole files in place."""
        return {path: content for path, content in project.files.items() if path not in self.files} | self.contents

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

    def undone(self) -> "Answer":
        """Of a change: its starting tree."""
        assert self.edit is not None
        return Answer(files=self.files | self.edit.before, edit=self.edit.but(before={}))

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

    @property
    def timed(self) -> int:
        """How many workloads they are to a timing job."""
        return len(self.project.runs[1:] if self.project else self.cases)

    @cached_property
    def floor_of(self) -> dict[float, float]:
        return dict(self.floors)
