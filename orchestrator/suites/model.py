"""A suite, whole: everything that prompts, tests and checks need, with no reference to a file."""

from functools import cached_property
from typing import Any

from pydantic import BaseModel, Field, ValidationInfo, field_validator
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import to_json

from gauntlet_workers.contract import AnyTolerance, Case, Frozen, Kind, Language, Project, Scoring, Tests, digest
from orchestrator.suites.kinds import AnyTask, Task
from orchestrator.suites.settings import TaskSettings

# Users publish suites' digests, so the JSON that they name must not change. A key with `?` is there only where set.
_SHARED = "form? libraries? threads? ranks? limits? compare? ignore_case? forbid?"
_OF_A_SUITE = f"{_SHARED} name description language scoring flags prompt tolerance? project? original? tasks"
_OF_A_TASK = (
    f"{_SHARED} id task signature example examples prefix tags tolerance tolerance_reason reference tests check flags? "
    "given? driver? driver_extension? checker? procedure? replaces? baseline? workloads? left_out?"
)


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
    tolerance: AnyTolerance | None = None
    project: Project | None = None
    original: SkipJsonSchema[Original | None] = None
    tasks: tuple[AnyTask, ...]  # each with the suite's settings filled in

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

    def as_json(self) -> bytes:
        return to_json(_written(self), inf_nan_mode="constants")

    @cached_property
    def key(self) -> str:
        """Names its content."""
        return digest(self.as_json())

    @property
    def digest(self) -> str:
        """Names it in reports."""
        return self.original.digest if self.original else self.key

    def standing_for(self, whole: "Suite") -> "Suite":
        if self is whole:
            return self
        return self.but(original=whole.original or Original(digest=whole.digest, project_tests=whole.project_tests.id))

    def tests_id(self, task: Task) -> str:
        return self.original.project_tests if self.original and task.kind is Kind.PROJECT else task.tests_in(self).id

    @cached_property
    def by_id(self) -> dict[str, Task]:
        return {task.id: task for task in self.tasks}

    @cached_property
    def project_tests(self) -> Tests:
        return Tests(kind=Kind.PROJECT, project=self.project)


def _written(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_written(one) for one in value]
    if not isinstance(value, Suite | Task):
        return (
            value.model_dump(mode="json", exclude_defaults=isinstance(value, Case))
            if isinstance(value, BaseModel)
            else value
        )
    keys = (_OF_A_SUITE if isinstance(value, Suite) else _OF_A_TASK).split()
    listed, fields = {key.rstrip("?"): key for key in keys}, type(value).model_fields
    is_set = {
        name for name, field in fields.items() if getattr(value, name) != field.get_default(call_default_factory=True)
    }
    return {
        name: _written(getattr(value, name, None)) for name in {**listed, **fields} if name in is_set or name in keys
    }
