"""A run's entries as every report takes them: in order, with a race's timed runs counted, and with their evidence."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from gauntlet_workers.contract import Case, Result, Verdict
from gauntlet_workers.grading.compare import render
from gauntlet_workers.grading.reasons import describe
from orchestrator.records.runs import Detail, Row, Run
from orchestrator.store.reader import Reader
from orchestrator.suites.model import Suite, Task


class FailedTest(NamedTuple):
    """The test that failed. A Python task's check has no input or expected output apart from its message."""

    title: str
    input: str | None
    expected: str | None
    actual: str


def rows(store: Reader, run: Run) -> list[Row]:
    return [detail.row for detail in details(store, run)] if run.spec.race else store.rows(run)


def details(store: Reader, run: Run, task_id: str | None = None) -> Iterator[Detail]:
    return settled(run, store.details(run, task_id), timed_failures(store, run))


def settled(run: Run, stored: Iterable[Detail], failures: dict[int, Result]) -> Iterator[Detail]:
    """Each sample's extractions in the run's order. A program that failed a timed run has failed."""
    order: dict[str, int] = {name: place for place, name in enumerate(run.spec.extractions)}
    for seq, group in groupby(stored, lambda detail: detail.row.seq):
        for detail in sorted(group, key=lambda detail: order[detail.row.extraction]):
            if detail.row.verdict is Verdict.PASSED and (failure := failures.get(seq)):
                row = detail.row._replace(verdict=failure.verdict, reason=failure.reason)
                detail = detail._replace(row=row, result=failure)
            yield detail


def timed_failures(store: Reader, run: Run) -> dict[int, Result]:
    """The first timed run that each program of a race failed."""
    failures: dict[int, Result] = {}
    if race := run.spec.race:
        answers = dict(zip(race.bounds, race.answers, strict=True))
        for seq, bound, _, result in store.timings(run):
            if result.verdict is not Verdict.PASSED:
                message = f"In a timed run at {bound}, where the answer is {answers[bound]}.\n{result.message}".strip()
                # Its `test` counts the timed run's own tests, not the suite's.
                failures.setdefault(seq, result.but(message=message, test=None))
    return failures


def suites(store: Reader, run: Run) -> dict[str, Suite]:
    return {use.name: store.suite(run, use.name) for use in run.spec.suites}


def meaning(run: Run, reason: str | None) -> str:
    if run.spec.generate_only and reason == "pending":
        return "This run only generates replies. `export --replies` writes them as a file to score."
    return describe(reason or "")


def failed_case(task: Task, result: Result) -> Case | None:
    return task.tests[result.test] if result.test is not None and task.check is None else None


def failed_test(task: Task, result: Result | None) -> FailedTest | None:
    if result is None or result.verdict is Verdict.PASSED:
        return None
    case = failed_case(task, result)
    if case is None or result.test is None:
        title = "Returned value" if task.check else "Output"
        return FailedTest(title, None, None, result.stdout) if result.stdout else None
    given = case.input if isinstance(case.input, str) else json.dumps(case.input)
    return FailedTest(f"Test {result.test + 1} of {len(task.tests)}", given, render(case.output), result.stdout)
