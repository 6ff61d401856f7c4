"""The timing that follows a run's tests: the answers that passed are timed beside their task's baseline, in batches.

A race is one batch of all its entrants, with a warm-up, an empty program, and no cut-off.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from gauntlet_workers.contract import EMPTY_PROGRAM, Contest, JobResult, Result, TimedRun, TimingJob, Timings, Verdict
from gauntlet_workers.grading.doubts import baseline_fault, of_workload
from orchestrator.dispatch.dispatcher import Life
from orchestrator.dispatch.session import JobRequest
from orchestrator.records.runs import Run
from orchestrator.records.timings import Batch, TimedAnswer, Times
from orchestrator.records.variants import Build
from orchestrator.store.writer import Store
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

BATCH_SIZE = 8
"""Answers in one job. More would save little of the baseline's time, and lose more work with a worker."""
_BUDGET_SECONDS, _BUDGET_SECONDS_AN_ANSWER = 20, 7
_OUT_OF_TIME = ("cpu_time", "wall_time")

Entries = list[tuple[int, int]]


@dataclass(frozen=True)
class Timing:
    """One batch to be timed. Its programs are the baseline, the answers, the reference, and the answers' flags."""

    run: Run
    suite: Suite
    task: Task
    build: Build
    answers: Mapping[str, Entries]  # by program, since equal ones are timed once
    reference: bool

    def life(self, store: Store) -> Life[None]:
        self.save(store, (yield self.request))

    @cached_property
    def _flags_alone(self) -> list[str]:
        return [self.task.flags_alone(program, self.suite) for program in self.answers]

    @cached_property
    def _programs(self) -> list[str]:
        """All but the baseline."""
        parts = [part for part in dict.fromkeys(self._flags_alone) if part and part not in self.answers]
        return [*self.answers, *([self.task.reference or ""] * self.reference), *parts]

    @property
    def request(self) -> JobRequest:
        task, race = self.task, self.run.spec.race
        baseline, tests = task.baseline_answer(self.suite), task.workloads_in(self.suite)
        programs = [*filter(None, [baseline]), *(task.answer(program, self.suite) for program in self._programs)]
        rules = next(use for use in self.run.spec.suites if use.name == self.suite.name).rules_for(task, self.build)
        # Threads gain nothing unless each has a core. What is forbidden has been looked for, and a baseline may use it.
        cores = rules.limits.busy_cores if task.threads or task.ranks else 0
        limits = rules.limits.but(cpus=max(rules.limits.cpus, cores))
        job = TimingJob(
            contest=Contest.SPEEDUP if race is None else Contest.LAST if race.bounds else Contest.TOTAL,
            programs=tuple(programs),
            tests=tests.id,
            rules=rules.but(forbid=(), limits=limits),
            toolchain="",
            repeats=race.repeats if race else None,
            budget_s=race.budget_s
            if race
            else _BUDGET_SECONDS + _BUDGET_SECONDS_AN_ANSWER * (len(self._programs) - self.reference),
        )
        return JobRequest(job, tests, f"{self.suite.name} task {task.id}, timing {len(programs)} programs")

    def save(self, store: Store, answer: JobResult) -> None:
        """An answer that fails a workload has failed. One that is cut off has passed them all before, untimed."""
        runs, first = (
            answer.runs if isinstance(answer, Timings) else (),
            int(bool(self.task.baseline_answer(self.suite))),
        )
        baseline, floor = self._times(runs, 0) if first else Times(), self._times(runs, EMPTY_PROGRAM)
        if isinstance(answer, Result):
            baseline = Times(failure=answer)
        elif floor.failure:
            baseline = Times(failure=floor.failure.but(verdict=Verdict.UNJUDGED, reason="sandbox_fault"))
        timed, failures = [], dict[tuple[int, int], Result]()
        for number, entries in enumerate(self.answers.values(), first):
            if baseline.failure:
                failures |= dict.fromkeys(entries, _not_timed(baseline.failure))
            else:
                times, part = self._times(runs, number), self._flags_alone[number - first]
                alone = self._times(runs, first + self._programs.index(part)) if part else None
                timed.append(TimedAnswer(entries=tuple(entries), times=times, flags_alone=alone))
                failures |= dict.fromkeys(entries, self._failure(times.failure)) if times.failure else {}
        batch = Batch(
            suite=self.suite.name,
            task_id=self.task.id,
            worker=answer.worker if isinstance(answer, Result) else runs[0].result.worker,
            baseline=baseline,
            reference=self._times(runs, first + len(timed)) if self.reference and not baseline.failure else None,
            answers=tuple(timed),
            build=self.build,
            floor=floor if self.run.spec.race else None,
        )
        store.save_batch(self.run, batch, failures)

    def _times(self, runs: Sequence[TimedRun], program: int) -> Times:
        own, is_race = [run for run in runs if run.program == program], self.run.spec.race is not None
        compile_s = next((run.result.compile_s for run in own[::-1] if run.result.compile_s is not None), None)
        if failed := next((run for run in own if run.result.verdict is not Verdict.PASSED), None):
            if program and not is_race and failed.result.reason in _OUT_OF_TIME:
                return Times(cut_off_s=sum(run.result.wall_s for run in own if run.round == failed.round))
            return Times(compile_s=compile_s, failure=failed.result.but(test=failed.workload))
        counted = [run for run in own if run.round or not is_race]
        workloads = sorted({run.workload for run in counted})
        results = [[run.result for run in counted if run.workload == workload] for workload in workloads]
        return Times(
            wall_s=tuple(tuple(one.wall_s for one in rounds) for rounds in results),
            cpu_s=tuple(tuple(one.cpu_s for one in rounds) for rounds in results),
            peak_kib=tuple(max(one.peak_kib for one in rounds) for rounds in results),
            compile_s=compile_s,
        )

    def _failure(self, failure: Result) -> Result:
        """A suite's workloads are hidden. A race's bounds are drawn anew each time, and may be told."""
        if not (self.run.spec.race and self.run.spec.race.bounds):
            return of_workload(failure, failure.test or 0, self.task.workloads_in(self.suite).timed)
        case = self.task.workloads[failure.test or 0]
        place = f"In a timed run at {str(case.input).strip()}, where the answer is {case.output}."
        return failure.but(message=f"{place}\n{failure.message}".strip(), test=None)


def _not_timed(fault: Result) -> Result:
    """What answers get that could not be timed, through no fault of theirs. `fault.test` counts workloads."""
    if fault.verdict is Verdict.UNJUDGED:
        return fault.but(test=None)
    return Result(verdict=Verdict.UNJUDGED, reason="baseline_fails", message=baseline_fault(fault))


def plan_timing(store: Store, run: Run, suites: Mapping[str, Suite]) -> list[Timing]:
    """What this run has not timed yet, beside a baseline built the same way. Another run's times are never used."""
    race, variants = run.spec.race, run.spec.variants
    speed_tasks = {(use.name, task_id) for use in run.spec.suites for task_id in use.speed_tasks}
    batches = [] if race else store.batches(run)  # a race is timed whole, or not at all
    timed = {entry for batch in batches for one in batch.answers if not one.times.failure for entry in one.entries}
    with_reference = {(batch.suite, batch.task_id, batch.build) for batch in batches if batch.reference}
    untimed: dict[tuple[str, str, Build], set[tuple[int, int]]] = defaultdict(set)
    for row in store.rows(run) if race or speed_tasks else ():
        if (race or (row.suite, row.task_id) in speed_tasks) and row.verdict is not Verdict.UNJUDGED:
            entries = untimed[row.suite, race.problem if race else row.task_id, row.variant.build]
            if row.verdict is Verdict.PASSED and (entry := (row.seq, variants.index(row.variant))) not in timed:
                entries.add(entry)
    timings = []
    for (name, task_id, build), entries in untimed.items():
        suite, programs = suites[name], defaultdict[str, Entries](list)
        task = race.timed_task(suite.tasks[0]) if race else suite.by_id[task_id]
        for row, _, program, _ in store.details(run, {seq for seq, _ in entries}):
            if (entry := (row.seq, variants.index(row.variant))) in entries:
                programs[program or ""].append(entry)
        # Timed even where nothing passed: a model's share of its speed is over all tasks.
        reference = task.reference is not None and (name, task_id, build) not in with_reference
        answers, size = list(programs.items()), len(programs) + 1 if race else BATCH_SIZE
        for first in range(0, max(len(answers), reference), size):
            timings.append(
                Timing(run, suite, task, build, dict(answers[first : first + size]), reference and not first)
            )
    return timings
