"""The jobs that decide whether a model is asked again. They hold only the examples that its prompt shows."""

from collections.abc import Sequence
from typing import NamedTuple

from gauntlet_workers.contract import Case, Tests
from gauntlet_workers.grading.scales import floors
from orchestrator.records.turns import COMPILES, PASSES_EXAMPLES
from orchestrator.suites.model import Suite, Task

_EMPTY_DRIVER = {"driver.f90": "program gauntlet_nothing\nend program\n"}


class Checks(NamedTuple):
    examples: Sequence[Case]
    tests: dict[int, Tests]  # in the order in which they are tried. Those of COMPILES are for a job that only builds


def _floors(task: Task, examples: Sequence[Case]) -> tuple[tuple[float, float], ...]:
    return floors((*task.tests, *task.workloads, *examples), task.test_set.compare)


def checks_for(suite: Suite, task: Task, shown: Sequence[Case]) -> Checks:
    if task.replaces:
        return Checks((), {COMPILES: suite.project_tests})
    whole = task.test_set
    driven = task.driver is not None
    # A driver with no tests is itself the hidden test, and a Python function's `check` runs no example.
    examples = shown if task.tests and task.check is None else ()
    tests = {}
    if driven or not examples:  # so that the compiler's messages cannot quote the driver
        tests[COMPILES] = Tests(given=whole.given, driver=_EMPTY_DRIVER if driven else {})
    if examples:
        tests[PASSES_EXAMPLES] = whole.but(cases=examples, workloads=(), floors=_floors(task, examples))
    return Checks(examples, tests)
