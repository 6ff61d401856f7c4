"""Whether the project's tests can judge a procedure, and with which faults."""

from enum import StrEnum
from typing import NamedTuple

from gauntlet_workers.contract import Result, Verdict
from orchestrator.authoring.from_project.candidates import Candidate
from orchestrator.authoring.from_project.remarks import complains_more
from orchestrator.authoring.from_project.seeded_faults import SeededFault
from orchestrator.authoring.from_project.stubs import stubs
from orchestrator.authoring.from_project.testing import ProjectTests, flaky, seconds_for
from orchestrator.dispatch.dispatcher import Life

_FAULTS_TRIED = 8


class Why(StrEnum):
    """Why a procedure gives no task."""

    NEVER_CALLED = "no test calls it"
    NOT_BUILT = "the build does not compile its file"
    STOPS = "a test ends the process inside it"
    HAS_COPY = "the build needs another file that holds a copy of it"
    ORIGINAL_FAILS = "the tests fail when it is put back in its place"
    STUB_PASSES = "the tests pass without its body"
    EXITS_WITH_0 = "without its body the tests report a failure, and yet exit with 0"
    NO_STUB = "it does not compile without its body"
    NO_FAULT = "it has no place for a fault"
    FAULTS_PASS = "the tests pass with each fault"


class RebuildsTooLittleError(Exception):
    """An answer in its place needs more of the project's build to run again."""

    def __init__(self, enough: ProjectTests) -> None:
        super().__init__()
        self.enough = enough


class Selected(NamedTuple):
    candidate: Candidate
    why_not: Why | None
    faults: tuple[SeededFault, ...] = ()


def for_writing(candidate: Candidate, tests: ProjectTests) -> Life[Selected]:
    return Selected(candidate, (yield from _tried(candidate, tests))[0])


def with_seeded_faults(
    candidate: Candidate, tests: ProjectTests, faults: list[SeededFault], most: int
) -> Life[Selected]:
    """At most one fault of each kind. The body must matter too, or deleting it would be a repair."""
    if not faults:
        return Selected(candidate, Why.NO_FAULT)
    why, original = yield from _tried(candidate, tests)
    if why:
        return Selected(candidate, why)
    kept: dict[str, SeededFault] = {}
    tried = 0
    for fault in faults:
        if fault.kind not in kept and len(kept) < most and tried < _FAULTS_TRIED:
            tried += 1
            for what in (f"a fault: {fault.kind}", "that fault again"):  # what reads past an array may pass by luck
                result = yield tests.request(candidate.task, fault.text, what, _seconds(original))
                if result.verdict in (Verdict.PASSED, Verdict.COMPILE_ERROR):
                    break
            else:
                kept[fault.kind] = fault
    return Selected(candidate, None if kept else Why.FAULTS_PASS, tuple(kept.values()))


def _tried(candidate: Candidate, tests: ProjectTests) -> Life[tuple[Why | None, Result]]:
    """With the result of the original in its place."""
    original = yield tests.request(candidate.task, candidate.procedure.text, "the original")
    trial = _without_body if _passed(original) else _why_it_fails
    return (yield from trial(candidate, tests, original)), original


def _why_it_fails(candidate: Candidate, tests: ProjectTests, result: Result) -> Life[Why | None]:
    task, original, fuller = candidate.task, candidate.procedure.text, tests.with_more_rebuilding()
    if result.reason in ("early_stop", "stop_code"):
        return Why.STOPS
    if result.reason == "never_called":  # then the tests ran, and no build from clean would change that
        fuller = fuller[:-1]
    elif _passed((yield tests.request(task, original, "the original again"))):
        raise flaky(tests.project.commands, result)
    elif task.replaces.withheld:
        fuller = fuller[:-1]
    for more in fuller:
        if _passed((yield more.request(task, original, "more of the build"))):
            raise RebuildsTooLittleError(more)
    if result.reason == "never_called":
        return Why.NEVER_CALLED
    return Why.HAS_COPY if task.replaces.withheld else Why.ORIGINAL_FAILS


def _without_body(candidate: Candidate, tests: ProjectTests, original: Result) -> Life[Why | None]:
    task, ran = candidate.task, False
    for stub in stubs(candidate.procedure, candidate.source, candidate.sources):
        result = yield tests.request(task, stub, "no body", _seconds(original))
        if result.verdict is Verdict.COMPILE_ERROR and "-Werror" in result.message:  # an unused argument
            task = task.but(flags=("-w",))
            result = yield tests.request(task, stub, "no body")
        if _passed(result):
            return Why.EXITS_WITH_0 if complains_more(result, original) else Why.STUB_PASSES
        ran |= result.verdict is not Verdict.COMPILE_ERROR
    return None if ran else Why.NO_STUB


def _seconds(original: Result) -> float:
    """A wrong body often makes a solver loop, and the suite's own limit has room for a whole build."""
    return seconds_for(max(original.cpu_s, original.wall_s / 2))


def _passed(result: Result) -> bool:
    return result.verdict is Verdict.PASSED
