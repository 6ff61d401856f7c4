"""What the kinds of task share that the suite's project judges, by its tests and runs."""

from typing import TYPE_CHECKING, ClassVar

from gauntlet_workers.contract import Kind, Language, Tests
from orchestrator.suites.kinds.program import Task

if TYPE_CHECKING:
    from orchestrator.suites.model import Suite


class TaskInProject(Task):
    kind: ClassVar[Kind] = Kind.PROJECT
    languages: ClassVar[tuple[Language, ...]] = (Language.FORTRAN,)

    def tests_in(self, suite: "Suite") -> Tests:
        return suite.project_tests

    def build_tests(self, suite: "Suite") -> Tests:
        return suite.project_tests

    def _commands(self, suite: "Suite") -> str:
        project = suite.project
        commands = [project.build, project.test, *(run.command for run in project.runs)] if project else []
        return "\n".join(filter(None, commands))

    def _unused_key(self, *more: str) -> str | None:
        for key in ("tests", "libraries", "given", "checker", "baseline", "workloads", *more):
            if getattr(self, key):
                return f": the project's own tests and runs judge it, so `{key}` does nothing. Remove it"
        return None
