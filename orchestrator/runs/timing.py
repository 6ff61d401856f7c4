"""The timing that follows a run's tests. In a race, one job times all the programs that passed."""

from collections.abc import Mapping
from typing import Protocol

from gauntlet_workers.contract import EMPTY_PROGRAM, Compiler, Contest, Result, TimedRun, TimingJob, Toolchain, Verdict
from orchestrator.dispatch.session import Answer, JobRequest
from orchestrator.records.runs import Run, Timing
from orchestrator.records.spec import Race
from orchestrator.records.timings import Batch, TimedAnswer
from orchestrator.runs.speed import baseline_failure, plan_speed, times_of, timing_rules, workload_failure
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite


class FollowUp(Protocol):
    request: JobRequest

    def save(self, store: Store, answer: Answer) -> None: ...


class RaceTiming:
    """A request to time a race, and how its answer is stored. A task's baseline runs last in the field, unranked."""

    def __init__(
        self, run: Run, race: Race, suite: Suite, programs: dict[int, str], toolchains: Mapping[Compiler, Toolchain]
    ) -> None:
        self._run, self._race, self._seqs = run, race, list(programs)
        [self._build] = run.spec.builds
        self._task = task = race.timed_task(suite.tasks[0])  # entrants' tasks differ only in their statements
        field = [*programs.values(), *([task.baseline] if task.baseline else [])]
        job = TimingJob(
            contest=Contest.LAST if race.bounds else Contest.TOTAL,
            programs=tuple(task.files_of(program, suite.language) for program in field),
            tests=task.workload_set.id,
            rules=timing_rules(run.spec.suites[0].rules_for(task, self._build)),
            toolchain=toolchains[self._build.compiler].id,
            repeats=race.repeats,
            budget_s=race.budget_s,
        )
        self.request = JobRequest(job, task.workload_set, f"{race.problem}, timing {len(programs)} programs")

    def save(self, store: Store, answer: Answer) -> None:
        """A program that fails a timed run has failed: that becomes its result."""
        if fault := answer if isinstance(answer, Result) else self._fault(answer.runs):
            store.save_timings(self._run, [], dict.fromkeys(self._seqs, fault))
            return
        assert not isinstance(answer, Result)
        timings, failures = [], {}
        for run in (run for run in answer.runs if run.program < len(self._seqs)):
            seq = EMPTY_PROGRAM if run.program == EMPTY_PROGRAM else self._seqs[run.program]
            bound = self._race.bounds[run.workload] if self._race.bounds else run.workload
            timings.append(Timing(seq, bound, run.round, run.result))
            if run.result.verdict is not Verdict.PASSED:
                failures[seq] = self._failure(run)
        store.save_timings(self._run, timings, failures, self._batch(answer.runs) if self._task.baseline else None)

    def _fault(self, runs: tuple[TimedRun, ...]) -> Result | None:
        """No ranking is sound if the empty program or the baseline fails, and that is no entrant's fault."""
        for run in (run for run in runs if run.result.verdict is not Verdict.PASSED):
            if run.program == EMPTY_PROGRAM:
                return Result(verdict=Verdict.UNJUDGED, reason="sandbox_fault", message=run.result.message)
            if run.program == len(self._seqs):
                return baseline_failure(run.result.but(test=run.workload))
        return None

    def _failure(self, run: TimedRun) -> Result:
        if not self._race.bounds:
            return workload_failure(self._task, run.result.but(test=run.workload))
        case = self._task.workloads[run.workload]
        place = f"In a timed run at {str(case.input).strip()}, where the answer is {case.output}."
        return run.result.but(message=f"{place}\n{run.result.message}".strip(), test=None)  # not one of the tests

    def _batch(self, runs: tuple[TimedRun, ...]) -> Batch:
        counted = [run for run in runs if run.round or run.result.verdict is not Verdict.PASSED]
        *answers, baseline = (times_of(program, counted) for program in range(len(self._seqs) + 1))
        return Batch(
            suite=self._run.spec.suites[0].name,
            task_id=self._race.problem,
            worker=runs[0].result.worker,
            baseline=baseline,
            reference=None,
            answers=tuple(TimedAnswer(entries=((s, 0),), times=t) for s, t in zip(self._seqs, answers, strict=True)),
            build=self._build,
        )


def plan_timing(
    store: Store, run: Run, suites: Mapping[str, Suite], toolchains: Mapping[Compiler, Toolchain]
) -> list[FollowUp]:
    """What a run needs timed once all its entries have results. A race is timed whole, or not at all."""
    if run.spec.race is None:
        return list(plan_speed(store, run, suites, toolchains))
    passed = {entry.row.seq: entry.program or "" for entry in store.details(run) if entry.row.verdict is Verdict.PASSED}
    return [RaceTiming(run, run.spec.race, suites[run.spec.suites[0].name], passed, toolchains)] if passed else []
