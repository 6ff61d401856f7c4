"""From a project's folder to a suite's."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from gauntlet_workers.errors import InputError
from orchestrator.authoring.from_project.candidates import Candidate, LeftOut, Survey, survey
from orchestrator.authoring.from_project.collect import IGNORED, Collected, LeftBehind, collect
from orchestrator.authoring.from_project.procedures import UnparsableError
from orchestrator.authoring.from_project.seeded_faults import faults
from orchestrator.authoring.from_project.selection import (
    NeedsCleanBuildsError,
    Selected,
    for_writing,
    with_seeded_faults,
)
from orchestrator.authoring.from_project.statement import seeded_fault_statement, write_statement
from orchestrator.authoring.from_project.testing import ProjectTests, first_limits, prove
from orchestrator.authoring.from_project.trials import Trial, await_toolchain, run_trials
from orchestrator.authoring.from_project.walk import EXCLUDED
from orchestrator.authoring.from_project.writing import check_destination, write_suite
from orchestrator.dispatch.scorer import open_scorer
from orchestrator.dispatch.session import Needs, Session
from orchestrator.files import inputs
from orchestrator.records.spec import Options, Placement
from orchestrator.runs.progress import Watcher
from orchestrator.suites.model import Suite, Task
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
    with (
        open_scorer(placement) as scorer,
        closing(scorer.session(f"make-{secrets.token_hex(4)}", needs, watcher.notify)) as session,
    ):
        proof = prove(ProjectTests(empty, options, await_toolchain(session)), options, _left_behind(collected))
        ((tests, seconds),) = run_trials(session, watcher, "running the project's tests", [proof])
        watcher.notify(f"`{tests.project.test}` has passed twice. From clean it takes {seconds:.1f} s of CPU.")
        try:
            selected = _select(session, watcher, found.candidates, tests, recipe)
        except NeedsCleanBuildsError:
            tests = tests.from_clean()
            selected = _select(session, watcher, found.candidates, tests, recipe)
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


def _select(
    session: Session, watcher: Watcher, candidates: list[Candidate], tests: ProjectTests, recipe: MakeOptions
) -> list[Selected]:
    """Under a limit, the first that are kept, whatever the order in which their trials end."""

    def trial(one: Candidate) -> Trial[Selected]:
        if recipe.kind is TaskKind.WRITE:
            return (yield from for_writing(one, tests))
        seeded = faults(one.procedure, one.source, recipe.seed)
        return (yield from with_seeded_faults(one, tests, seeded, 1 if recipe.limit else _SEEDED_FAULTS))

    trials, enough = list(map(trial, candidates)), recipe.limit or len(candidates)
    return run_trials(session, watcher, "trying procedures", trials, enough, lambda outcome: outcome.why_not is None)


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
