"""The timing that follows a run's tests. In a race, one job times all the programs that passed."""

from collections.abc import Mapping
from typing import Protocol

from gauntlet_workers.contract import EMPTY_PROGRAM, Case, Result, Tests, TimingJob, Toolchain, Verdict
from orchestrator.dispatch.session import Answer, JobRequest
from orchestrator.records.runs import Run, Timing
from orchestrator.records.spec import Race
from orchestrator.runs.speed import plan_speed
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite


class FollowUp(Protocol):
    request: JobRequest

    def save(self, store: Store, answer: Answer) -> None: ...


class RaceTiming:
    """A request to time a race, and how its answer is stored."""

    def __init__(self, run: Run, race: Race, programs: dict[int, str], toolchain: Toolchain) -> None:
        self._run, self._race, self._seqs = run, race, list(programs)
        rules = run.spec.suites[0].rules
        workloads = zip(race.bounds, race.answers, strict=True)
        tests = Tests(cases=tuple(Case(input=f"{bound}\n", output=answer) for bound, answer in workloads))
        job = TimingJob(
            programs=tuple({rules.language.main_file: program} for program in programs.values()),
            tests=tests.id,
            rules=rules,
            toolchain=toolchain.id,
            repeats=race.repeats,
            budget_s=race.budget_s,
        )
        self.request = JobRequest(job, tests, f"{race.problem}, timing {len(programs)} programs")

    def save(self, store: Store, answer: Answer) -> None:
        """A program that fails a timed run has failed: that becomes its result."""
        if isinstance(answer, Result):
            store.save_timings(self._run, [], dict.fromkeys(self._seqs, answer))
            return
        timings, failures = [], {}
        for run in answer.runs:
            seq = EMPTY_PROGRAM if run.program == EMPTY_PROGRAM else self._seqs[run.program]
            bound, expected = self._race.bounds[run.workload], self._race.answers[run.workload]
            timings.append(Timing(seq, bound, run.round, run.result))
            if run.result.verdict is not Verdict.PASSED:
                message = f"In a timed run at {bound}, where the answer is {expected}.\n{run.result.message}".strip()
                failures[seq] = run.result.but(message=message, test=None)  # `test` would count workloads, not tests
        # Without the empty program's time no ranking is sound, and its failure is nobody's fault.
        if fault := failures.pop(EMPTY_PROGRAM, None):
            unjudged = Result(verdict=Verdict.UNJUDGED, reason="sandbox_fault", message=fault.message)
            timings, failures = [], dict.fromkeys(self._seqs, unjudged)
        store.save_timings(self._run, timings, failures)


def plan_timing(store: Store, run: Run, suites: Mapping[str, Suite], toolchain: Toolchain) -> list[FollowUp]:
    """What a run needs timed once all its entries have results. A race is timed whole, or not at all."""
    if run.spec.race is None:
        return list(plan_speed(store, run, suites, toolchain))
    passed = {entry.row.seq: entry.program or "" for entry in store.details(run) if entry.row.verdict is Verdict.PASSED}
    return [RaceTiming(run, run.spec.race, passed, toolchain)] if passed else []
