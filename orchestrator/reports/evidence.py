"""What a report shows of one failure: the meaning of its reason, and the test that failed."""

import json
import shlex
from typing import NamedTuple

from gauntlet_workers.contract import Case, Compare, Kind, Result, Scoring, Verdict
from gauntlet_workers.grading.compare import Leeway, render
from gauntlet_workers.grading.reasons import describe
from orchestrator.records.runs import Run
from orchestrator.reports.difference import Difference, Span, first_difference
from orchestrator.reports.text import clipped, printable
from orchestrator.suites.kinds import Task


class FailedTest(NamedTuple):
    """The test that failed. A Python task's check has no input or expected output apart from its message."""

    title: str
    input: str | None
    expected: str | None
    actual: str
    difference: Difference | None = None


class Marked(NamedTuple):
    """A text in three printable pieces, of which the second is to stand out."""

    before: str
    mark: str
    after: str


def marked(text: str, span: Span | None, limit: int) -> Marked:
    """A text of over `limit` characters is clipped on either side of the span, which stays."""
    if span is None:
        return Marked(printable(clipped(text, limit)), "", "")
    pieces = text[: span[0]], text[slice(*span)], text[span[1] :]
    return Marked(*(printable(clipped(piece, limit if len(text) <= limit else limit // 2)) for piece in pieces))


def scoring_of(run: Run, suite: str) -> Scoring:
    return next(use.rules.scoring for use in run.spec.suites if use.name == suite)


def meaning(run: Run, reason: str | None) -> str:
    if run.spec.generate_only and reason == "pending":
        return "This run only generates replies. `export --replies` writes them as a file to score."
    return describe(reason or "")


def failed_case(task: Task, result: Result) -> Case | None:
    return task.cases[result.test] if result.test is not None and task.cases else None


def failed_workload(task: Task, failure: Result, scoring: Scoring) -> FailedTest | None:
    """From a timed run's own result. It is for people: no prompt may hold it."""
    return failed_test(task.but(tests=task.workloads), failure, scoring, "Workload")


def failed_test(task: Task, result: Result | None, scoring: Scoring, noun: str = "Test") -> FailedTest | None:
    if result is None or result.verdict is Verdict.PASSED:
        return None
    case = failed_case(task, result)
    if case is None or result.test is None:
        title = "Returned value" if task.kind is Kind.FUNCTION else "Output"
        return FailedTest(title, None, None, result.stdout) if result.stdout else None
    given = case.input if isinstance(case.input, str) else json.dumps(case.input)
    if case.args or case.files:
        parts = [f"[arguments] {shlex.join(case.args)}"] if case.args else []
        parts += [f"[file {name}]\n{text.rstrip()}" for name, text in case.files.items()]
        given = "\n".join([*parts, *([f"[standard input]\n{given}"] if given else [])])
    title = f"{noun} {result.test + 1} of {len(task.tests)}"
    if result.file is not None:
        title, expected = f"{title}, file {result.file}", case.output_files[result.file]
    elif task.checker or case.any_output:
        return FailedTest(title, given, "(the task's checker decides)" if task.checker else "(any)", result.stdout)
    else:
        expected = case.output
    difference, compare = None, task.compare or Compare.TYPED
    if result.verdict is Verdict.WRONG_OUTPUT and result.stdout:
        tolerance = Leeway.for_test(case, task.test_set)
        difference = first_difference(result.stdout, expected, scoring, tolerance, compare)
    return FailedTest(title, given, render(expected, compare), result.stdout, difference)
