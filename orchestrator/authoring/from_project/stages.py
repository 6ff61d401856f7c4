"""The stages of `suites make` that need a sandbox."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from gauntlet_workers.contract import Condition, Result
from orchestrator.authoring.from_project.candidates import Candidate
from orchestrator.authoring.from_project.copies import Copies
from orchestrator.authoring.from_project.coverage import Coverage
from orchestrator.authoring.from_project.journal import Journal
from orchestrator.authoring.from_project.objections import Objection, Why
from orchestrator.authoring.from_project.runs import recording
from orchestrator.authoring.from_project.runs.hiding import HiddenNumbers, hidden_files
from orchestrator.authoring.from_project.runs.recording import RunSummary
from orchestrator.authoring.from_project.seeded_faults import faults
from orchestrator.authoring.from_project.selection import (
    NEVER_CALLED,
    RebuildsTooLittleError,
    Selected,
    for_writing,
    with_seeded_faults,
)
from orchestrator.authoring.from_project.statement import StatementWriter
from orchestrator.authoring.from_project.testing import ProjectTests, Proven, count_calls, prove, with_time_limit
from orchestrator.dispatch.dispatcher import Dispatcher, Life, Value
from orchestrator.records.spec import Options

_SEEDED_FAULTS = 3  # of one procedure


class TaskKind(StrEnum):
    WRITE = "write"
    REPAIR = "repair"
    BUG = "bug"
    HISTORY = "history"
    SPEED = "speed"
    MODERNISE = "modernise"

    @property
    def is_change(self) -> bool:
        return self not in (TaskKind.WRITE, TaskKind.REPAIR)


@dataclass(frozen=True)
class MakeOptions:
    test: str | None
    kinds: Sequence[TaskKind]
    limit: int | None
    seed: int
    budget: int | None  # characters of code that a prompt shows
    exclude: Sequence[str]
    only: Sequence[str]
    build: str | None
    ranks: int | None
    run: Sequence[str] = ()
    outputs: Sequence[str] = ()
    ignore: Sequence[str] = ()
    hide: Sequence[str] = ()
    threads: int | None = None
    faults: Sequence[int] = ()  # the tasks take these numbers in turn
    hint: str | None = None

    @property
    def kind(self) -> TaskKind:
        """The first. Only change tasks on today's project may be of several kinds."""
        return self.kinds[0]


@dataclass(frozen=True)
class Stages:
    dispatcher: Dispatcher
    journal: Journal
    show: Callable[[str, int, int], None]
    notify: Callable[[str], None]
    recipe: MakeOptions

    def prove(
        self, tests: ProjectTests, options: Options, remedy: Callable[[Result], str]
    ) -> tuple[Proven, list[RunSummary]]:
        """The build and the tests first, and then the runs."""
        runs, files = tests.project.runs, self.recipe.outputs or ["*"]
        proven = self.run(
            "building and testing the project", prove(tests.but(project=tests.project.but(runs=())), options, remedy)
        )
        passed = f"The tests have passed {proven.times} times." if tests.project.test else "The project builds."
        self.notify(f"{passed} From clean, that takes {proven.clean_s:.1f} s of CPU.")
        if not runs:
            return proven._replace(tests=with_time_limit(proven.tests, options, proven.clean_s, proven.passed)), []
        tests = proven.tests.but(project=proven.tests.project.but(runs=runs))
        base, found = (
            self.run("recording the runs", recording.baseline(tests, files, remedy)),
            dict[Condition, Result](),
        )
        self.show("measuring their tolerances", 0, 1)
        self.dispatcher.run(map(self.journal.recording, recording.variants(base, files, found)))
        measured = recording.expected_runs(base, found)
        project = base.tests.project.but(runs=[run for run, _ in measured])
        project = project.but(
            hidden=hidden_files(project, self.recipe.hide, HiddenNumbers(project.runs).holders(project))
        )
        tests = with_time_limit(base.tests.but(project=project), options, proven.clean_s, base.result)
        self.run("checking the runs", recording.confirm(tests, remedy))
        return proven._replace(tests=tests), [report for _, report in measured]

    def reached(self, tests: ProjectTests, candidates: list[Candidate]) -> tuple[list[Candidate], list[Selected]]:
        """Those that the tests may call, and the others."""
        files = sorted({one.source.path for one in candidates})
        if not (counted := self.run("finding what the tests call", count_calls(tests, files))):
            self.notify("No call could be counted with gcov, so each procedure is tried by itself.")
            return candidates, []
        coverage = Coverage(counted.coverage)
        calls = [(one, coverage.calls(one.procedure)) for one in candidates]
        built = {one.source.path for one, count in calls if count is not None}
        unreached = [
            Selected(one, NEVER_CALLED if one.source.path in built else Objection(Why.NOT_BUILT))
            for one, count in calls
            if not count
        ]
        return [one for one, count in calls if count], unreached

    def select(
        self, tests: ProjectTests, candidates: list[Candidate], writer: StatementWriter
    ) -> tuple[ProjectTests, list[Selected]]:
        """With the least of the build that must run again for every one."""
        copies = Copies(tests.project.files)
        while True:
            try:
                selected = self._select(tests, candidates, copies, writer)
                break
            except RebuildsTooLittleError as error:
                self.dispatcher.fail(error)
                tests = error.enough
        if not tests.project.incremental:
            self.notify("The build does not work on top of an earlier one, so each sample will build everything.")
        elif tests.project.build and tests.project.rebuild != "":
            self.notify(f"Each sample will build with `{tests.project.rebuild or tests.project.build}`.")
        return tests, selected

    def _select(
        self, tests: ProjectTests, candidates: list[Candidate], copies: Copies, writer: StatementWriter
    ) -> list[Selected]:
        lives = (self._try(one.without(copies), tests, writer) for one in candidates)
        return self.each("trying procedures", lives, len(candidates), lambda one: one.objection is None)

    def each(
        self, stage: str, lives: Iterable[Life[Value]], count: int, is_kept: Callable[[Value], bool] | None = None
    ) -> list[Value]:
        """What `count` lives come to, in their order. With `is_kept`, only the first are tried, until the limit is
        reached, whatever the order in which their trials end."""
        waiting, found, begun = iter(lives), dict[int, Value](), 0
        wanted = min(self.recipe.limit or count, count) if is_kept else count

        def needed() -> int:
            refused = sum(not is_kept(one) for one in found.values()) if is_kept else 0
            return min(wanted + refused, count)

        def live() -> Life[None]:
            nonlocal begun
            while (at := begun) < needed():
                begun += 1
                found[at] = yield from next(waiting)
                self.show(stage, len(found), needed())

        self.show(stage, 0, wanted)
        # No more at once than keep the slots busy, so that trials end at a steady rate.
        slots = self.dispatcher.session.slots() if self.dispatcher.session else 0
        self.dispatcher.run(self.journal.recording(live()) for _ in range(2 * max(slots, 1)))
        return [found[at] for at in sorted(found)]

    def _try(self, one: Candidate, tests: ProjectTests, writer: StatementWriter) -> Life[Selected]:
        recipe, (_, procedure, source, sources) = self.recipe, one
        if recipe.kind is TaskKind.WRITE:
            objection = writer.to_write(procedure, source, sources).objection
            return Selected(one, objection) if objection else (yield from for_writing(one, tests, recipe.seed))
        if objection := writer.to_repair(procedure, procedure.text, source, sources).objection:
            return Selected(one, objection)
        seeded, most = faults(procedure, source, recipe.seed), 1 if recipe.limit else _SEEDED_FAULTS
        return (yield from with_seeded_faults(one, tests, recipe.seed, seeded, most))

    def run(self, stage: str, life: Life[Value]) -> Value:
        self.show(stage, 0, 1)
        end = self.dispatcher.start(self.journal.recording(life))
        self.dispatcher.run()
        return end.result()
