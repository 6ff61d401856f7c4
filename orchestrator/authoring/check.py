"""`suites check`: the lint, and then what only running programs can show."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gauntlet_workers.contract import Language, Verdict
from gauntlet_workers.errors import SetupError
from orchestrator.authoring.from_project.check_strength import strength_of
from orchestrator.authoring.from_project.objections import Why
from orchestrator.authoring.from_project.strength import Strength
from orchestrator.authoring.lint import Finding, Flaw, lint
from orchestrator.authoring.workloads import lint_workloads, place_of, speed_trials, too_short
from orchestrator.records.samples import Form, Sample
from orchestrator.records.spec import Options, Placement
from orchestrator.records.variants import DEFAULT_BUILD
from orchestrator.runs.lifecycle import submit
from orchestrator.runs.progress import Watcher
from orchestrator.store.writer import Store
from orchestrator.submissions.submission import from_samples
from orchestrator.suites.examples import examples
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

_MUST_PASS = (Flaw.REFERENCE_FAILS, Flaw.BASELINE_FAILS, Flaw.EXAMPLE_DISAGREES)
_OF_THE_TASK = {"bad_driver": Flaw.BAD_DRIVER, "bad_checker": Flaw.BAD_CHECKER}
_SILENT = {Language.FORTRAN: "      implicit none\n      end\n", Language.PYTHON: "pass\n"}


class Checked(NamedTuple):
    findings: list[Finding]
    strength: dict[str, Strength]  # of a project's tasks


def check_suite(suite: Suite, options: Options, placement: Placement, watcher: Watcher) -> Checked:
    findings = _findings(suite, options, placement, watcher)
    strength = strength_of(suite, options, placement, watcher)
    for task_id, (why, advice) in ((name, one.objection) for name, one in strength.items() if one.objection):
        flaw = Flaw.NAN_PASSES if why is Why.NAN_PASSES else Flaw.WEAK_JUDGE
        findings.append(Finding(task_id, flaw, f"{why}. {advice}".strip()))
    return Checked(findings, strength)


def _findings(suite: Suite, options: Options, placement: Placement, watcher: Watcher) -> list[Finding]:
    findings = [*lint(suite), *lint_workloads(suite)]
    trials = [trial for task in suite.tasks if not task.left_out for trial in _trials(task, suite)]
    if not trials:
        return findings
    tasks = tuple(task.untimed().but(id=str(n), reference=None) for n, (task, _, _) in enumerate(trials))
    derived = suite.but(tasks=tasks)
    samples = (Sample("check", suite.name, str(n), 0, Form.PROGRAM, code) for n, (_, code, _) in enumerate(trials))
    # A store of its own: a check is no run of the user's, and must not rest on cached results.
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
        run = submit(store, from_samples(samples, derived, options), None, placement, watcher)
        for row, _, _, result in store.details(run):
            task, _, flaw = trials[row.seq]
            under = "" if run.spec.builds == [DEFAULT_BUILD] else f"under {row.variant.build}, "
            if not row.available:
                findings.append(Finding(task.id, Flaw.NOT_AVAILABLE, str(row.variant.build)))
                continue
            if result and result.reason in _OF_THE_TASK:
                findings.append(Finding(task.id, _OF_THE_TASK[result.reason], result.message[:300]))
                continue
            if result is None or result.verdict is Verdict.UNJUDGED:
                raise SetupError(f"task {task.id} could not be checked: {result.message if result else 'no result'}")
            if flaw is Flaw.WORKLOAD_SHORT:
                findings += too_short(task, result) if row.variant == run.spec.variants[0] else ()
                flaw = Flaw.BASELINE_FAILS
            if (result.verdict is Verdict.PASSED) != (flaw in _MUST_PASS):
                test = "" if result.test is None else f" in {place_of(task, result.test)}"
                evidence = (result.message or result.stdout).strip()
                detail = f"{under}{result.verdict}{test}: {evidence[:200]}".removesuffix(": ")
                findings.append(Finding(task.id, flaw, detail))
    return list(dict.fromkeys(findings))


def _trials(task: Task, suite: Suite) -> Iterator[tuple[Task, str, Flaw]]:
    """Tests, a program to run on them, and the flaw that a surprise would show."""
    if task.reference is not None:
        yield task, task.reference, Flaw.REFERENCE_FAILS
        if task.tests and (shown := examples(task)):
            yield task.but(tests=shown), task.reference, Flaw.EXAMPLE_DISAGREES
    yield from speed_trials(task)
    if task.checker is not None:
        alone = Task(**{name: getattr(task, name) for name in Task.model_fields}).but(given={})
        yield alone, _SILENT[suite.language], Flaw.CHECKER_ACCEPTS_EMPTY
    yield from ((task, answer, Flaw[flaw.upper()]) for answer, flaw in task.idle_answers(suite).items())
