"""What `suites check` asks of a speed task: workloads that are hidden, long enough, and passed by its own programs."""

import re
from collections.abc import Iterator

from gauntlet_workers.contract import Case, Result, Verdict
from orchestrator.authoring.lint import Finding, Flaw, lint
from orchestrator.scores.speedups import SHORTEST_SECONDS
from orchestrator.suites.examples import examples
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

_OF_EXPECTED_VALUES = (Flaw.INPUT_NOT_TEXT, Flaw.UNPRINTABLE, Flaw.ACCEPTS_ANYTHING, Flaw.ZERO_PASSES)
_TELLING_CHARS = 4  # source code is full of shorter numbers that mean something else


def lint_workloads(suite: Suite) -> Iterator[Finding]:
    timed = [task for task in suite.tasks if task.workloads]
    for task in timed:
        for number, case in enumerate(task.workloads):
            if how := _how_known(case, task, suite):
                yield Finding(task.id, Flaw.WORKLOAD_KNOWN, f"workload {number} {how}")
    as_tests = tuple(task.but(tests=task.workloads, examples=(), example="") for task in timed)
    for finding in lint(suite.but(tasks=as_tests)):
        if finding.flaw in _OF_EXPECTED_VALUES:
            yield Finding(finding.task_id, finding.flaw, finding.detail.replace("test", "workload", 1))


def _how_known(workload: Case, task: Task, suite: Suite) -> str | None:
    def given(case: Case) -> object:
        return str(case.input).split(), case.args, case.files

    for kind, cases in (("example", examples(task)), ("test", task.tests)):
        for number, case in enumerate(cases):
            if given(case) == given(workload):
                return f"is {kind} {number}"
    words = _words(" ".join([*workload.args, str(workload.input), *workload.files.values()]))
    shown = [task.task, task.signature, task.example, suite.prompt.system, suite.prompt.user]
    if len(words.strip()) >= _TELLING_CHARS:
        shown += [task.baseline, *task.given.values()]
    return "is in the prompt" if words.strip() and any(words in _words(text or "") for text in shown) else None


def _words(text: str) -> str:
    """With a blank on either side of each, and numbers without their separators of thousands."""
    joined = re.sub(r"(?<=\d)[,_](?=\d{3}\b)", "", text)
    return " " + " ".join(re.findall(r"\w+(?:\.\w+)*", joined)) + " "


def speed_trials(task: Task) -> Iterator[tuple[Task, str, Flaw]]:
    """The baseline runs on one workload at a time, so that each has its own time."""
    if task.baseline is None:
        return
    yield task, task.baseline, Flaw.BASELINE_FAILS
    for case in task.workloads:
        yield task.but(tests=(case,)), task.baseline, Flaw.WORKLOAD_SHORT
    if task.reference is not None:
        yield task.but(tests=task.workloads), task.reference, Flaw.REFERENCE_FAILS


def place_of(trial: Task, test: int) -> str:
    """What a trial's test is in the suite."""
    case = trial.tests[test] if trial.tests else None
    return f"workload {trial.workloads.index(case)}" if case in trial.workloads else f"test {test}"


def too_short(trial: Task, result: Result) -> Iterator[Finding]:
    """By the smaller of CPU and wall time, since other trials run beside it."""
    seconds = min(result.cpu_s, result.wall_s)
    if result.verdict is Verdict.PASSED and seconds < SHORTEST_SECONDS:
        yield Finding(trial.id, Flaw.WORKLOAD_SHORT, f"{place_of(trial, 0)}: {1000 * seconds:.0f} ms")
