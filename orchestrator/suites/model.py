"""A suite, whole: everything that prompts, tests and checks need, with no reference to a file."""

from functools import cached_property
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from gauntlet_workers.contract import (
    AnyTolerance,
    Case,
    Check,
    Compare,
    Construct,
    FileName,
    Frozen,
    Language,
    Mebibytes,
    Place,
    Project,
    Scoring,
    Seconds,
    SourceForm,
    StackMebibytes,
    Tests,
    Threads,
    added,
    digest,
)
from gauntlet_workers.grading.scales import floors
from orchestrator.files.sizes import mebibytes
from orchestrator.suites.wrapping import in_module


def _size(written: object) -> int:
    if (size := mebibytes(written)) is None:
        raise ValueError("must be a size such as 512, 512m or 2g")
    return size


class TaskLimits(Frozen):
    memory: Annotated[Mebibytes, BeforeValidator(_size)] | None = None
    stack: Annotated[StackMebibytes, BeforeValidator(_size)] | None = None
    test_timeout: Seconds | None = None


class TaskSettings(Frozen):
    """What may stand on a suite, for all its tasks, or on a task, which outranks it. None leaves it open."""

    form: SourceForm | None = added(None)
    libraries: tuple[Annotated[str, Field(pattern=r"^\w[\w.+-]*$")], ...] | None = added(None)
    threads: Threads | None = added(None)
    limits: TaskLimits | None = added(None)
    compare: Compare | None = added(None)
    ignore_case: bool | None = added(None)  # under `tokens` and `exact`
    forbid: tuple[Construct, ...] | None = added(None)


class Task(TaskSettings):
    id: str
    task: str  # the statement
    signature: str = ""
    example: str = ""  # free text, in Fortran HumanEval's form: "Input: ... | Output: ..."
    examples: tuple[Case, ...] = ()  # shown in the prompt, and checked against the reference
    prefix: str = ""  # the code that a completion continues
    tags: tuple[str, ...] = ()
    tolerance: AnyTolerance | None = None  # for reals
    tolerance_reason: str = ""
    reference: str | None = None  # a program that solves the task; of a speed task, a tuned one
    tests: tuple[Case, ...] = ()
    check: Check | None = None
    flags: tuple[str, ...] = added(())  # after the suite's
    given: dict[FileName, str] = added({})  # sources that the prompt shows, compiled before the answer
    driver: str | None = added(None)  # a hidden main program; the answer is then modules or procedures
    driver_extension: str = added(".f90", pattern=r"^\.(?i:f|for|ftn|fpp|f90|f95|f03|f08|c)$")
    checker: str | None = added(None)
    # The driver takes this from the module `gauntlet_answer`, which is made of the answer's procedures.
    procedure: str | None = added(None, pattern=r"^[A-Za-z][A-Za-z0-9_]{0,62}$")
    replaces: Place | None = added(None)  # the answer is a procedure of the suite's project
    baseline: str | None = added(None)  # a right but slow answer, which the prompt shows
    workloads: tuple[Case, ...] = added(())  # hidden tests that are timed. They make it a speed task
    left_out: str | None = added(None)  # why it cannot be judged. It keeps its place, and counts in no score

    @model_validator(mode="after")
    def _procedure_has_a_driver(self) -> Self:
        if self.procedure and (self.driver is None or self.form is SourceForm.FIXED):
            raise ValueError("`procedure` needs a `driver`, and free form")
        return self

    @cached_property
    def test_set(self) -> Tests:
        """All that decides an answer's verdict."""
        compare, right = self.compare or Compare.TYPED, self.baseline or self.reference
        can_be_at_fault = self.driver or self.checker or self.check or self.workloads
        return Tests(
            cases=self.tests,
            tolerance=self.tolerance,
            check=self.check,
            compare=compare,
            ignore_case=bool(self.ignore_case),
            floors=floors((*self.tests, *self.workloads), compare) if self.tolerance is None else (),
            checker=self.checker,
            workloads=self.workloads,
            known=self._text_of(right) if right and can_be_at_fault else None,
            given=self.given,
            driver={} if self.driver is None else {f"driver{self.driver_extension}": self.driver},
        )

    @cached_property
    def workload_set(self) -> Tests:
        return self.test_set.but(cases=self.workloads, workloads=(), known=None)

    def files_of(self, program: str, language: Language) -> dict[str, str]:
        """An answer as the files of a job."""
        return {"main.f" if self.form is SourceForm.FIXED else language.main_file: self._text_of(program)}

    def _text_of(self, program: str) -> str:
        return in_module(program, self.procedure) if self.procedure else program


class Prompt(Frozen):
    """Jinja templates over what `generation/prompts.py` tells of a task."""

    system: str | None = None
    user: str | None = None


class Original(Frozen):
    """What names a suite that a bundle holds without its project's files, or without their secrets."""

    digest: str
    project_tests: str


class Suite(TaskSettings):
    name: str
    description: str = ""
    language: Language = Language.FORTRAN
    scoring: Scoring = Scoring.STRICT
    flags: tuple[str, ...] = ()
    prompt: Prompt = Field(default_factory=Prompt)
    tolerance: AnyTolerance | None = added(None)
    project: Project | None = added(None)
    original: SkipJsonSchema[Original | None] = added(None)
    tasks: tuple[Task, ...]  # each with the suite's settings filled in

    @field_validator("tasks")
    @classmethod
    def _inherit(cls, tasks: tuple[Task, ...], info: ValidationInfo) -> tuple[Task, ...]:
        shared = {
            key: info.data[key] for key in (*TaskSettings.model_fields, "tolerance") if info.data.get(key) is not None
        }

        def inherit(task: Task) -> Task:
            changes = {key: value for key, value in shared.items() if getattr(task, key) is None}
            if task.limits and "limits" in shared:
                changes["limits"] = shared["limits"].but(**task.limits.model_dump(exclude_none=True))
            return task.but(**changes)

        return tuple(map(inherit, tasks)) if shared else tasks

    @cached_property
    def key(self) -> str:
        """Names its content."""
        return digest(self)

    @property
    def digest(self) -> str:
        """Names it in reports."""
        return self.original.digest if self.original else self.key

    def standing_for(self, whole: "Suite") -> "Suite":
        if self is whole:
            return self
        return self.but(original=whole.original or Original(digest=whole.digest, project_tests=whole.project_tests.id))

    def tests_id(self, task: Task) -> str:
        return self.original.project_tests if self.original and task.replaces else self.tests_of(task).id

    @cached_property
    def by_id(self) -> dict[str, Task]:
        return {task.id: task for task in self.tasks}

    def tests_of(self, task: Task) -> Tests:
        return self.project_tests if task.replaces else task.test_set

    def source_around(self, place: Place) -> str:
        """The whole of the project's file in which an answer goes."""
        assert self.project is not None
        return self.project.files[place.file].decode("utf-8-sig", errors="replace")

    @cached_property
    def project_tests(self) -> Tests:
        return Tests(project=self.project)
