"""From a project's folder to a suite's."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gauntlet_workers.contract import Result, Verdict, digest
from gauntlet_workers.errors import InputError, SetupError
from orchestrator.authoring.from_project import remarks
from orchestrator.authoring.from_project.candidates import Survey, survey
from orchestrator.authoring.from_project.collect import collect
from orchestrator.authoring.from_project.journal import journal
from orchestrator.authoring.from_project.only import Only
from orchestrator.authoring.from_project.procedures import LeftOut, UnparsableError
from orchestrator.authoring.from_project.remedies import remedy
from orchestrator.authoring.from_project.selection import (
    Selected,
)
from orchestrator.authoring.from_project.stages import MakeOptions, Stages, TaskKind
from orchestrator.authoring.from_project.statement import seeded_fault_statement, write_statement
from orchestrator.authoring.from_project.testing import ProjectTests, first_limits
from orchestrator.authoring.from_project.walk import LeftBehind
from orchestrator.authoring.from_project.writing import check_destination, write_suite
from orchestrator.dispatch.dispatcher import Dispatcher
from orchestrator.dispatch.session import Needs
from orchestrator.files import inputs
from orchestrator.records.spec import Options, Placement
from orchestrator.runs.progress import ProgressCounter, Watcher
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite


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
    skipped_tests: Sequence[str]  # lines of the tests' output, as are these
    ignored_failures: Sequence[str]

    @property
    def found(self) -> int:
        return self.kept + len(self.left_out) + self.not_tried


def make_suite(
    folder: Path, out: Path, recipe: MakeOptions, options: Options, placement: Placement, watcher: Watcher
) -> Made:
    check_destination(out)
    dispatcher: Dispatcher = Dispatcher(_require_verdicts, lambda: watcher.show(progress.snapshot()))
    progress = ProgressCounter(dispatcher)

    def show(stage: str, done: int, total: int) -> None:
        progress.set(stage, done, total)
        watcher.show(progress.snapshot())

    show("reading the project", 0, 1)
    collected = collect(folder, recipe.test, recipe.exclude, out, recipe.build)
    found = survey(collected.project, recipe.seed, Only(recipe.only, folder), partial(show, "reading sources"))
    if not found.candidates:
        raise InputError(_nothing_found(folder, found))
    empty = Suite(
        name=inputs.well_formed(out.resolve().name),
        description=f"Procedures of {inputs.well_formed(folder.resolve().name)} to {recipe.kind}, judged by its tests",
        flags=options.flags or (),
        ranks=recipe.ranks,
        limits=first_limits(options),
        project=collected.project,
        tasks=(),
    )
    tests = ProjectTests(empty, options).with_least_rebuilding()
    needs = Needs([tests.as_they_are("").job.rules.limits])
    with dispatcher.connected(placement, f"make-{secrets.token_hex(4)}", needs, watcher.notify):
        (toolchain,) = dispatcher.toolchains(needs.compilers).values()
        with journal(digest(f"{tests.suite.project_tests.id} {toolchain.id}")) as done:
            if done.results:
                watcher.notify(f"Going on from the {len(done.results):,} results of an earlier try.")
            stages = Stages(dispatcher, done, show, watcher.notify, recipe)
            proven = stages.prove(tests, options, partial(remedy, collected, recipe.ranks, toolchain.image is None))
            reached, unreached = stages.reached(proven.tests, found.candidates)
            tests, tried = stages.select(proven.tests, reached)
            selected = sorted([*unreached, *tried], key=_place)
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
        skipped_tests=remarks.skips(proven.passed),
        ignored_failures=remarks.failures(proven.passed),
    )


def _require_verdicts(results: Mapping[str, Result]) -> None:
    for result in results.values():
        if result.verdict is Verdict.UNJUDGED:
            raise SetupError(f"the project's tests could not be run: {result.message}")


def _place(selected: Selected) -> tuple[str, int]:
    return selected.candidate.source.path, selected.candidate.procedure.first_line


def _tasks(selected: Selected, recipe: MakeOptions) -> Iterator[Task]:
    task, procedure, source, sources = selected.candidate
    if selected.why_not is None and recipe.kind is TaskKind.WRITE:
        yield task.but(task=write_statement(procedure, source, sources, recipe.budget))
    for number, fault in enumerate(selected.faults, 1):
        statement = seeded_fault_statement(procedure, fault.text, source, sources, recipe.budget)
        yield task.but(id=f"{task.id}/{number}", task=statement, tags=(*task.tags, fault.kind))


def _nothing_found(folder: Path, found: Survey) -> str:
    causes = [*map(str, found.unparsed), *(f"{one.file}, line {one.line}: {one.why}" for one in found.skipped)]
    lead = f"{folder} has no Fortran procedure, outside its tests and examples, that could be a task."
    return "\n".join([lead, *causes[:20]])
