"""From a project's folder to a suite's."""

import secrets
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from gauntlet_workers.contract import Result, Verdict
from gauntlet_workers.errors import InputError, SetupError
from orchestrator.authoring.from_project.candidates import Candidate, Survey, survey
from orchestrator.authoring.from_project.collect import IGNORED, Collected, LeftBehind, collect
from orchestrator.authoring.from_project.procedures import LeftOut, UnparsableError
from orchestrator.authoring.from_project.seeded_faults import faults
from orchestrator.authoring.from_project.selection import (
    NeedsCleanBuildsError,
    Selected,
    for_writing,
    with_seeded_faults,
)
from orchestrator.authoring.from_project.statement import seeded_fault_statement, write_statement
from orchestrator.authoring.from_project.testing import ProjectTests, first_limits, prove
from orchestrator.authoring.from_project.walk import EXCLUDED
from orchestrator.authoring.from_project.writing import check_destination, write_suite
from orchestrator.dispatch.dispatcher import Dispatcher, Life
from orchestrator.dispatch.session import Needs
from orchestrator.files import inputs
from orchestrator.records.spec import Options, Placement
from orchestrator.runs.progress import ProgressCounter, Watcher
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite
from orchestrator.suites.secret_scan import ALLOWED

_SEEDED_FAULTS = 3  # of one procedure


class TaskKind(StrEnum):
    WRITE = "write"
    REPAIR = "repair"


@dataclass(frozen=True)
class MakeOptions:
    test: str | None
    kind: TaskKind
    limit: int | None
    seed: int
    budget: int  # characters of code around the procedure
    exclude: Sequence[str]


@dataclass(frozen=True)
class Made:
    """A suite with no tasks has not been written."""

    suite: Suite
    kept: int  # procedures
    left_out: list[LeftOut]
    not_tried: int
    unparsed: list[UnparsableError]
    left_behind: Sequence[LeftBehind]
    secrets: Sequence[str]

    @property
    def found(self) -> int:
        return self.kept + len(self.left_out) + self.not_tried


def make_suite(
    folder: Path, out: Path, recipe: MakeOptions, options: Options, placement: Placement, watcher: Watcher
) -> Made:
    check_destination(out)
    collected = collect(folder, recipe.test, recipe.exclude, out)
    found = survey(collected.project, recipe.seed)
    if not found.candidates:
        raise InputError(_nothing_found(folder, found))
    empty = Suite(
        name=inputs.well_formed(out.resolve().name),
        description=f"Procedures of {inputs.well_formed(folder.resolve().name)} to {recipe.kind}, judged by its tests",
        flags=options.flags or (),
        limits=first_limits(options),
        project=collected.project,
        tasks=(),
    )
    needs = Needs([options.but(memory_mib=first_limits(options).memory).rules_for(empty).limits])
    dispatcher: Dispatcher = Dispatcher(_require_verdicts, lambda: watcher.show(progress.snapshot()))
    progress = ProgressCounter(dispatcher)
    with dispatcher.connected(placement, f"make-{secrets.token_hex(4)}", needs, watcher.notify):
        progress.set("running the project's tests", 0, 1)
        proof = dispatcher.start(prove(ProjectTests(empty, options), options, _left_behind(collected)))
        dispatcher.run()
        tests, seconds = proof.result()
        watcher.notify(f"`{tests.project.test}` has passed twice. From clean it takes {seconds:.1f} s of CPU.")
        try:
            selected = _select(dispatcher, progress, found.candidates, tests, recipe)
        except NeedsCleanBuildsError as error:
            dispatcher.fail(error)
            tests = tests.from_clean()
            selected = _select(dispatcher, progress, found.candidates, tests, recipe)
    if not tests.project.incremental:
        watcher.notify("The command does not work on top of an earlier build, so each sample will build everything.")
    selected.sort(key=lambda one: (one.candidate.source.path, one.candidate.procedure.first_line))
    suite = tests.suite.but(tasks=[task for one in selected for task in _tasks(one, recipe)])
    if suite.tasks:
        write_suite(suite, out)
    refused = [
        LeftOut(candidate.task.id, candidate.source.path, candidate.procedure.first_line, why)
        for candidate, why, _ in selected
        if why
    ]
    return Made(
        suite=suite,
        kept=len(selected) - len(refused),
        left_out=[*refused, *found.skipped],
        not_tried=len(found.candidates) - len(selected),
        unparsed=found.unparsed,
        left_behind=collected.left_behind,
        secrets=collected.secrets,
    )


def _require_verdicts(results: Mapping[str, Result]) -> None:
    for result in results.values():
        if result.verdict is Verdict.UNJUDGED:
            raise SetupError(f"the project's tests could not be run: {result.message}")


def _select(
    dispatcher: Dispatcher,
    progress: ProgressCounter,
    candidates: list[Candidate],
    tests: ProjectTests,
    recipe: MakeOptions,
) -> list[Selected]:
    """Under a limit, the first that are kept, whatever the order in which their trials end."""
    waiting, selected, wanted = (
        deque(candidates),
        list[Selected](),
        min(recipe.limit or len(candidates), len(candidates)),
    )

    def keep_one() -> Life[None]:
        while waiting:
            one = waiting.popleft()
            if recipe.kind is TaskKind.WRITE:
                outcome = yield from for_writing(one, tests)
            else:
                seeded = faults(one.procedure, one.source, recipe.seed)
                outcome = yield from with_seeded_faults(one, tests, seeded, 1 if recipe.limit else _SEEDED_FAULTS)
            selected.append(outcome)
            refused = sum(other.why_not is not None for other in selected)
            progress.set("trying procedures", len(selected), min(wanted + refused, len(candidates)))
            if outcome.why_not is None:
                return

    progress.set("trying procedures", 0, wanted)
    dispatcher.run(keep_one() for _ in range(wanted))
    return selected


def _tasks(selected: Selected, recipe: MakeOptions) -> Iterator[Task]:
    task, procedure, source, sources = selected.candidate
    if selected.why_not is None and recipe.kind is TaskKind.WRITE:
        yield task.but(task=write_statement(procedure, source, sources, recipe.budget))
    for number, fault in enumerate(selected.faults, 1):
        statement = seeded_fault_statement(procedure, fault.text, source, sources, recipe.budget)
        yield task.but(id=f"{task.id}/{number}", task=statement, tags=(*task.tags, fault.kind))


def _left_behind(collected: Collected) -> str:
    likely_first = sorted(collected.left_behind, key=lambda one: one.reason != IGNORED)
    names = [one.path for one in likely_first if one.reason not in (EXCLUDED, "version control")]
    hint = f"These stayed behind: {inputs.listed(names)}. If the tests need one, give --exclude '!NAME'."
    blanked = (
        f"What looks like a secret was blanked in {inputs.listed(collected.secrets)}. If it is none, and the tests "
        f"need it, put `{ALLOWED}` in a comment on its line."
    )
    return " ".join([*([hint] if names else []), *([blanked] if collected.secrets else [])])


def _nothing_found(folder: Path, found: Survey) -> str:
    causes = [*map(str, found.unparsed), *(f"{one.file}, line {one.line}: {one.why}" for one in found.skipped)]
    lead = f"{folder} has no Fortran procedure, outside its tests, examples and main programs, that could be a task."
    return "\n".join([lead, *causes[:20]])
