"""Whether a procedure gives a task, and with which faults."""

from typing import NamedTuple

from gauntlet_workers.contract import Result, Verdict
from orchestrator.authoring.from_project.candidates import Candidate
from orchestrator.authoring.from_project.objections import Objection, Why
from orchestrator.authoring.from_project.seeded_faults import SeededFault
from orchestrator.authoring.from_project.strength import Strength, Trials
from orchestrator.authoring.from_project.testing import ProjectTests, flaky
from orchestrator.dispatch.dispatcher import Life

_FAULTS_TRIED = 8
NEVER_CALLED = Objection(Why.NEVER_CALLED, "Add a test or a run that calls it.")


class RebuildsTooLittleError(Exception):
    """An answer in its place needs more of the project's build to run again."""

    def __init__(self, enough: ProjectTests) -> None:
        super().__init__()
        self.enough = enough


class Selected(NamedTuple):
    candidate: Candidate
    objection: Objection | None
    strength: Strength | None = None
    faults: tuple[SeededFault, ...] = ()


def for_writing(candidate: Candidate, tests: ProjectTests, seed: int) -> Life[Selected]:
    return (yield from _tried((yield from Trials.begin(candidate, tests)), seed))


def with_seeded_faults(
    candidate: Candidate, tests: ProjectTests, seed: int, faults: list[SeededFault], most: int
) -> Life[Selected]:
    """At most one fault of each kind. The judge must be as strict as for writing, or deleting could be a repair."""
    if not faults:
        return Selected(candidate, Objection(Why.NO_FAULT))
    trials = yield from Trials.begin(candidate, tests)
    if (selected := (yield from _tried(trials, seed))).objection:
        return selected
    kept: dict[str, SeededFault] = {}
    tried = 0
    for fault in faults:
        if fault.kind not in kept and len(kept) < most and tried < _FAULTS_TRIED:
            tried += 1
            for what in (f"a fault: {fault.kind}", "that fault again"):  # what reads past an array may pass by luck
                if (yield from trials.of(fault.text, what)).verdict in (Verdict.PASSED, Verdict.COMPILE_ERROR):
                    break
            else:
                kept[fault.kind] = fault
    objection = Objection(
        Why.FAULTS_PASS, f"Add a test that depends on line {faults[0].line} of {candidate.source.path}."
    )
    return selected._replace(objection=None if kept else objection, faults=tuple(kept.values()))


def _tried(trials: Trials, seed: int) -> Life[Selected]:
    if not _passed(trials.original):
        return Selected(trials.candidate, (yield from _why_it_fails(trials.candidate, trials.tests, trials.original)))
    strength = yield from trials.strength(seed)
    return Selected(trials.candidate, strength.objection, strength)


def _why_it_fails(candidate: Candidate, tests: ProjectTests, result: Result) -> Life[Objection]:
    task, original, fuller = candidate.task, candidate.procedure.text, tests.with_more_rebuilding()
    if result.reason in ("early_stop", "stop_code"):
        return Objection(Why.STOPS)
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
        return NEVER_CALLED
    return Objection(Why.HAS_COPY if task.replaces.withheld else Why.ORIGINAL_FAILS)


def _passed(result: Result) -> bool:
    return result.verdict is Verdict.PASSED
