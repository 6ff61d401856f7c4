"""From a project's folder to a suite's."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gauntlet_workers.contract import ProjectRun, digest
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.project_names import is_fortran
from orchestrator.authoring.from_project import remarks
from orchestrator.authoring.from_project.candidates import Survey, survey
from orchestrator.authoring.from_project.changes.bench import Bench, Chosen
from orchestrator.authoring.from_project.changes.history import require_repository
from orchestrator.authoring.from_project.changes.making import change_tasks, check_recipe
from orchestrator.authoring.from_project.collect import collect
from orchestrator.authoring.from_project.journal import journal
from orchestrator.authoring.from_project.only import Only
from orchestrator.authoring.from_project.procedures import LeftOut, UnparsableError
from orchestrator.authoring.from_project.remedies import remedy
from orchestrator.authoring.from_project.runs.hiding import HiddenNumbers, hidden_files
from orchestrator.authoring.from_project.runs.recording import RunSummary
from orchestrator.authoring.from_project.selection import Selected
from orchestrator.authoring.from_project.stages import MakeOptions, Stages, TaskKind
from orchestrator.authoring.from_project.statement import BY_RUNS, BY_TESTS, StatementWriter
from orchestrator.authoring.from_project.strength import Strength
from orchestrator.authoring.from_project.testing import ProjectTests, first_limits, require_verdicts
from orchestrator.authoring.from_project.walk import LeftBehind
from orchestrator.authoring.from_project.writing import write_suite
from orchestrator.dispatch.dispatcher import Dispatcher
from orchestrator.dispatch.session import Needs
from orchestrator.files import inputs
from orchestrator.files.folders import check_destination
from orchestrator.records.spec import Options, Placement
from orchestrator.runs.progress import ProgressCounter, Watcher
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

USUAL_BUDGET = 12_000


@dataclass(frozen=True)
class Made:
    """A suite with no tasks has not been written."""

    suite: Suite
    noun: str  # of what is counted here
    kept: int
    left_out: list[LeftOut]
    not_tried: int
    unparsed: list[UnparsableError]
    left_behind: Sequence[LeftBehind]
    secrets: Sequence[str]
    skipped_tests: Sequence[str]  # lines of the tests' output, as are these
    ignored_failures: Sequence[str]
    strength: Mapping[str, Strength]  # by task
    runs: Sequence[RunSummary]
    notes: Sequence[str]

    @property
    def hidden(self) -> Sequence[str]:
        return self.suite.project.hidden if self.suite.project else ()

    @property
    def found(self) -> int:
        return self.kept + len(self.left_out) + self.not_tried


def make_suite(
    folder: Path, out: Path, recipe: MakeOptions, options: Options, placement: Placement, watcher: Watcher
) -> Made:
    check_destination(out)
    check_recipe(recipe)
    if recipe.kind is TaskKind.HISTORY:
        require_repository(folder)
    dispatcher: Dispatcher = Dispatcher(require_verdicts, lambda: watcher.show(progress.snapshot()))
    progress = ProgressCounter(dispatcher)

    def show(stage: str, done: int, total: int) -> None:
        progress.set(stage, done, total)
        watcher.show(progress.snapshot())

    show("reading the project", 0, 1)
    collected = collect(folder, recipe.test, recipe.exclude, out, recipe.build, _runs(recipe))
    project = collected.project.but(hidden=hidden_files(collected.project, recipe.hide))
    only = Only(recipe.only, folder)
    only.note_files(filter(is_fortran, project.files) if recipe.kind.is_change else ())
    found = survey(project, recipe.seed, only, partial(show, "reading sources"))
    if not (found.candidates or (recipe.kind.is_change and found.sources)):
        raise InputError(_nothing_found(folder, found))
    project_name = inputs.well_formed(folder.resolve().name)
    judges = " and ".join(["tests"] * bool(project.test) + ["runs"] * bool(project.runs))
    about = f"Tasks of the kind{'s' * (len(recipe.kinds) > 1)} {', '.join(recipe.kinds)} in {project_name}"
    about = about if recipe.kind.is_change else f"Procedures of {project_name} to {recipe.kind}"
    empty = Suite(
        name=inputs.well_formed(out.resolve().name),
        description=f"{about}, judged by its {judges}",
        flags=options.flags or (),
        ranks=recipe.ranks,
        threads=recipe.threads,
        limits=first_limits(options),
        project=project,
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
            advise = partial(remedy, replace(collected, project=project), recipe.ranks, toolchain.image is None)
            proven, runs = stages.prove(tests, options, advise)
            strength = dict[str, Strength]()
            if recipe.kind.is_change:
                tests, chosen = change_tasks(Bench(folder, stages, proven.tests, found, only, proven.passed))
            else:
                tests, chosen = _procedure_tasks(stages, proven.tests, found, strength)
            suite = tests.suite.but(tasks=chosen.tasks)
            if suite.tasks:
                write_suite(suite, out)
    return Made(
        suite=suite,
        noun=chosen.noun,
        kept=chosen.kept,
        left_out=list(chosen.left_out),
        not_tried=chosen.not_tried,
        unparsed=found.unparsed,
        left_behind=collected.left_behind,
        secrets=collected.secrets,
        skipped_tests=remarks.skips(proven.passed),
        ignored_failures=remarks.failures(proven.passed),
        strength=strength,
        runs=runs,
        notes=chosen.notes,
    )


def _procedure_tasks(
    stages: Stages, tests: ProjectTests, found: Survey, strength: dict[str, Strength]
) -> tuple[ProjectTests, Chosen]:
    """Fills in `strength`."""
    recipe, runs = stages.recipe, tests.project.runs
    budget = USUAL_BUDGET if recipe.budget is None else recipe.budget
    writer = StatementWriter(budget, BY_RUNS if runs else BY_TESTS, HiddenNumbers(runs).censored)
    reached, unreached = stages.reached(tests, found.candidates)
    tests, tried = stages.select(tests, reached, writer)
    selected = sorted([*unreached, *tried], key=_place)
    tasks = [(task, one.strength) for one in selected for task in _tasks(one, recipe, writer)]
    strength |= {task.id: own for task, own in tasks if own}
    refused = [
        LeftOut(candidate.task.id, candidate.source.path, candidate.procedure.first_line, *objection)
        for candidate, objection, *_ in selected
        if objection
    ]
    kept, not_tried = len(selected) - len(refused), len(found.candidates) - len(selected)
    return tests, Chosen("Procedures", [task for task, _ in tasks], kept, [*refused, *found.skipped], not_tried)


def _runs(recipe: MakeOptions) -> list[ProjectRun]:
    if (recipe.outputs or recipe.ignore) and not recipe.run:
        raise InputError("--outputs and --ignore are for runs. Give one with --run.")
    if not all(map(str.strip, recipe.run)):
        raise InputError("--run is empty. Give a command that runs the program.")
    return [inputs.validate(ProjectRun, {"command": one, "ignore": recipe.ignore}, "--run") for one in recipe.run]


def _place(selected: Selected) -> tuple[str, int]:
    return selected.candidate.source.path, selected.candidate.procedure.first_line


def _tasks(selected: Selected, recipe: MakeOptions, writer: StatementWriter) -> Iterator[Task]:
    task, procedure, source, sources = selected.candidate
    if selected.objection is None and recipe.kind is TaskKind.WRITE:
        yield task.but(task=writer.to_write(procedure, source, sources).text)
    for number, fault in enumerate(selected.faults, 1):
        statement = writer.to_repair(procedure, fault.text, source, sources).text
        yield task.but(id=f"{task.id}/{number}", task=statement, tags=(*task.tags, fault.kind))


def _nothing_found(folder: Path, found: Survey) -> str:
    causes = [*map(str, found.unparsed), *(f"{one.file}, line {one.line}: {one.why}" for one in found.skipped)]
    lead = f"{folder} has no Fortran procedure, outside its tests and examples, that could be a task."
    return "\n".join([lead, *causes[:20]])
