"""What every kind of change task is made from, and what they say alike."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gauntlet_workers.contract import Result
from gauntlet_workers.errors import InputError
from orchestrator.authoring.from_project.candidates import Survey
from orchestrator.authoring.from_project.coverage import Coverage
from orchestrator.authoring.from_project.only import Only
from orchestrator.authoring.from_project.procedures import LeftOut, Source
from orchestrator.authoring.from_project.stages import Stages
from orchestrator.authoring.from_project.testing import ProjectTests, count_calls
from orchestrator.suites.kinds import ChangeTask, Task
from orchestrator.suites.kinds.change import PROMPT_CHARS, sources_of


class Chosen(NamedTuple):
    """What came of trying a project's procedures, files, faults or commits."""

    noun: str
    tasks: Sequence[Task]
    kept: int
    left_out: Sequence[LeftOut] = ()
    not_tried: int = 0
    notes: Sequence[str] = ()

    def joined(self, other: "Chosen") -> "Chosen":
        return Chosen(
            "Files and faults",
            [*self.tasks, *other.tasks],
            self.kept + other.kept,
            [*self.left_out, *other.left_out],
            self.not_tried + other.not_tried,
            [*self.notes, *other.notes],
        )


@dataclass
class Bench:
    folder: Path
    stages: Stages
    tests: ProjectTests  # proven
    survey: Survey
    only: Only
    passed: Result  # of the build and the tests

    @cached_property
    def sources(self) -> list[Source]:
        """Those that `--only` chooses, or in which it chooses a procedure."""
        named = {one.source.path for one in self.survey.candidates}
        own = (one for one in self.survey.sources if one.path not in self.tests.project.hidden)
        return [one for one in own if one.path in named or self.only.has_file(one.path)]

    @cached_property
    def counted(self) -> Result:
        files = [source.path for source in self.survey.sources]
        if (result := self.stages.run("finding what is reached", count_calls(self.tests, files))) is None:
            raise InputError(
                "gcov counts no call in the project's tests and runs, so nothing shows which code they can judge. "
                "The build must compile the project's sources with gfortran."
            )
        return result

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.counted.coverage)

    def with_statement(self, task: ChangeTask, told: Iterable[str], needed: Iterable[str], fill: bool) -> ChangeTask:
        """Its prompt shows the `needed` files, or none if they do not fit; and with `fill` all that then still do."""
        start = task.but(editable=()).starting_tree(self.tests.suite)
        room = PROMPT_CHARS if self.stages.recipe.budget is None else self.stages.recipe.budget
        shown = [path for path in dict.fromkeys(needed) if path in start.files]
        room -= sum(len(start.files[path]) for path in shown)
        own = {source.path for source in self.survey.sources}
        others = [path for path in sources_of(start) if path in own or "/" not in path] if fill and room >= 0 else []
        near = {posixpath.dirname(path) for path in shown}
        for path in sorted(others, key=lambda path: (posixpath.dirname(path) not in near, len(start.files[path]))):
            if path not in shown and len(start.files[path]) <= room:
                shown, room = [*shown, path], room - len(start.files[path])
        statement = "\n\n".join([*told, self._how_it_is_judged(task)])
        return task.but(task=statement, shown=tuple(sorted(shown)) if room >= 0 else ())

    def _how_it_is_judged(self, task: ChangeTask) -> str:
        project = self.tests.project
        told = [f"The project is built with `{project.build}`."] * bool(project.build)
        told += [f"Its tests, `{project.test}`, must pass."] * bool(project.test)
        if project.runs:
            others = ", and so must other runs on hidden inputs" * (len(project.runs) > 1)
            told.append(f"`{project.runs[0].command}` must give the right output, but for rounding{others}.")
        with_build = "sources and build files" if project.runs or task.modernise else "sources"
        told.append(
            f"You may change only {', '.join(f'`{path[1:]}`' for path in task.editable)}."
            if task.editable
            else f"You may change, add, rename and remove {with_build}. Edits to tests and input files are dropped."
        )
        return " ".join(told)
