"""Whether the project's tests can judge a procedure, and with which faults."""

from enum import StrEnum
from typing import NamedTuple

from gauntlet_workers.contract import Result, Verdict
from orchestrator.authoring.from_project.candidates import Candidate
from orchestrator.authoring.from_project.seeded_faults import SeededFault
from orchestrator.authoring.from_project.stubs import stubs
from orchestrator.authoring.from_project.testing import ProjectTests, unsteady
from orchestrator.dispatch.dispatcher import Life

_FAULTS_TRIED = 8


class Why(StrEnum):
    """Why a procedure gives no task."""

    NEVER_CALLED = "no test calls it"
    STOPS = "a test ends the process inside it"
    HAS_COPY = "the build needs another file that holds a copy of it"
    ORIGINAL_FAILS = "the tests fail when it is put back in its place"
    STUB_PASSES = "the tests pass without its body"
    NO_STUB = "it does not compile without its body"
    NO_FAULT = "it has no place for a fault"
    FAULTS_PASS = "the tests pass with each fault"


class NeedsCleanBuildsError(Exception):
    """The project's build goes wrong when it starts from an earlier one."""


class Selected(NamedTuple):
    candidate: Candidate
    why_not: Why | None
    faults: tuple[SeededFault, ...] = ()


def for_writing(candidate: Candidate, tests: ProjectTests) -> Life[Selected]:
    why = (yield from _with_original(candidate, tests)) or (yield from _without_body(candidate, tests))
    return Selected(candidate, why)


def with_seeded_faults(
    candidate: Candidate, tests: ProjectTests, faults: list[SeededFault], most: int
) -> Life[Selected]:
    """At most one fault of each kind. The body must matter too, or deleting it would be a repair."""
    if not faults:
        return Selected(candidate, Why.NO_FAULT)
    if why := (yield from for_writing(candidate, tests)).why_not:
        return Selected(candidate, why)
    kept: dict[str, SeededFault] = {}
    tried = 0
    for fault in faults:
        if fault.kind not in kept and len(kept) < most and tried < _FAULTS_TRIED:
            tried += 1
            for _ in range(2):  # what reads past an array's end may pass by luck
                result = yield tests.request(candidate.task, fault.text, f"a fault: {fault.kind}")
                if result.verdict in (Verdict.PASSED, Verdict.COMPILE_ERROR):
                    break
            else:
                kept[fault.kind] = fault
    return Selected(candidate, None if kept else Why.FAULTS_PASS, tuple(kept.values()))


def _with_original(candidate: Candidate, tests: ProjectTests) -> Life[Why | None]:
    task, original = candidate.task, candidate.procedure.text
    result = yield tests.request(task, original, "the original")
    if result.verdict is Verdict.PASSED:
        return None
    if result.reason == "never_called":
        return Why.NEVER_CALLED
    if result.reason in ("early_stop", "stop_code"):
        return Why.STOPS
    if _passed((yield tests.request(task, original, "the original again"))):
        raise unsteady(tests.project.test, result)
    if task.replaces.withheld:
        return Why.HAS_COPY
    if tests.project.incremental and _passed((yield tests.from_clean().request(task, original, "a clean build"))):
        raise NeedsCleanBuildsError
    return Why.ORIGINAL_FAILS


def _without_body(candidate: Candidate, tests: ProjectTests) -> Life[Why | None]:
    task, ran = candidate.task, False
    for stub in stubs(candidate.procedure, candidate.source, candidate.sources):
        result = yield tests.request(task, stub, "no body")
        if result.verdict is Verdict.COMPILE_ERROR and "-Werror" in result.message:  # an unused argument
            task = task.but(flags=("-w",))
            result = yield tests.request(task, stub, "no body")
        if _passed(result):
            return Why.STUB_PASSES
        ran |= result.verdict is not Verdict.COMPILE_ERROR
    return None if ran else Why.NO_STUB


def _passed(result: Result) -> bool:
    return result.verdict is Verdict.PASSED
