"""A suite, whole: everything that prompts, tests and checks need, with no reference to a file."""

from functools import cached_property

from pydantic import Field

from gauntlet_workers.contract import Case, Check, Frozen, Language, Scoring, Tests, digest


class Task(Frozen):
    id: str
    task: str  # the statement
    signature: str = ""
    example: str = ""  # free text, in Fortran HumanEval's form: "Input: ... | Output: ..."
    examples: tuple[Case, ...] = ()  # shown in the prompt, and checked against the reference
    prefix: str = ""  # the code that a completion continues
    tags: tuple[str, ...] = ()
    tolerance: float | None = Field(None, ge=0)  # for reals, as a share of max(1, |expected|)
    tolerance_reason: str = ""
    reference: str | None = None  # a program that solves the task
    tests: tuple[Case, ...] = ()
    check: Check | None = None

    @cached_property
    def test_set(self) -> Tests:
        return Tests(cases=self.tests, tolerance=self.tolerance, check=self.check)


class Prompt(Frozen):
    """Jinja templates over a task's `task`, `signature`, `example`, `examples` and `prefix`."""

    system: str | None = None
    user: str | None = None


class Suite(Frozen):
    name: str
    description: str = ""
    language: Language = Language.FORTRAN
    scoring: Scoring = Scoring.STRICT
    flags: tuple[str, ...] = ()
    prompt: Prompt = Field(default_factory=Prompt)
    tasks: tuple[Task, ...]

    @cached_property
    def digest(self) -> str:
        return digest(self.model_dump_json())

    @cached_property
    def by_id(self) -> dict[str, Task]:
        return {task.id: task for task in self.tasks}
