"""A speed task's follow-up work: the answers that passed its tests are timed beside its baseline, in batches."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from gauntlet_workers.contract import Compiler, Contest, Result, Rules, TimedRun, TimingJob, Toolchain, Verdict
from gauntlet_workers.grading.doubts import baseline_fault, of_workload
from orchestrator.dispatch.session import Answer, JobRequest
from orchestrator.records.runs import Run
from orchestrator.records.timings import Batch, TimedAnswer, Times
from orchestrator.records.variants import Build
from orchestrator.store.reader import PAGE
from orchestrator.store.writer import Store
from orchestrator.suites.model import Suite, Task

BATCH_SIZE = 8
"""Answers in one job. More would save little of the baseline's time, and lose more work with a worker."""
_BUDGET_SECONDS, _BUDGET_SECONDS_AN_ANSWER = 20, 7
_OUT_OF_TIME = ("cpu_time", "wall_time")

Entries = list[tuple[int, int]]


def timing_rules(rules: Rules) -> Rules:
    """Threads gain nothing unless each has a core. What is forbidden has been looked for, and a baseline may use it."""
    return rules.but(forbid=(), limits=rules.limits.but(cpus=max(rules.limits.cpus, rules.limits.threads or 0)))


def baseline_failure(result: Result) -> Result:
    """What answers get that could not be timed, through no fault of theirs. `result.test` counts workloads."""
    if result.verdict is Verdict.UNJUDGED:
        return result.but(test=None)
    return Result(verdict=Verdict.UNJUDGED, reason="baseline_fails", message=baseline_fault(result))


def workload_failure(task: Task, failure: Result) -> Result:
    return of_workload(failure, failure.test or 0, len(task.workloads))


def times_of(program: int, runs: Sequence[TimedRun], may_be_cut_off: bool = False) -> Times:
    own = [run for run in runs if run.program == program]
    if own and (last := own[-1]).result.verdict is not Verdict.PASSED:
        if may_be_cut_off and last.result.verdict is Verdict.TIMEOUT and last.result.reason in _OUT_OF_TIME:
            return Times(cut_off_s=sum(run.result.wall_s for run in own if run.round == last.round))
        return Times(failure=last.result.but(test=last.workload))
    workloads = sorted({run.workload for run in own})
    return Times(wall_s=tuple(tuple(run.result.wall_s for run in own if run.workload == n) for n in workloads))


class SpeedTiming:
    """A request to time one batch, and how its answer is stored."""

    def __init__(
        self,
        run: Run,
        suite: Suite,
        task: Task,
        answers: Mapping[str, Entries],
        reference: bool,
        build: Build,
        toolchain: Toolchain,
    ) -> None:
        self._run, self._suite, self._task, self._build = run, suite.name, task, build
        self._entries, self._has_reference = list(answers.values()), reference
        programs = [task.baseline or "", *answers, *([task.reference or ""] if reference else [])]
        use = next(use for use in run.spec.suites if use.name == suite.name)
        job = TimingJob(
            contest=Contest.SPEEDUP,
            programs=tuple(task.files_of(program, suite.language) for program in programs),
            tests=task.workload_set.id,
            rules=timing_rules(use.rules_for(task, build)),
            toolchain=toolchain.id,
            repeats=None,
            budget_s=_BUDGET_SECONDS + _BUDGET_SECONDS_AN_ANSWER * len(answers),
        )
        self._programs = len(programs)
        label = f"{suite.name} task {task.id}, timing {len(programs)} programs"
        self.request = JobRequest(job, task.workload_set, label)

    def save(self, store: Store, answer: Answer) -> None:
        """An answer that fails a workload has failed. One that is cut off has passed them all before, untimed."""
        if isinstance(answer, Result):
            worker, times = answer.worker, [Times(failure=answer)]
        else:
            worker = answer.runs[0].result.worker
            times = [times_of(n, answer.runs, may_be_cut_off=n > 0) for n in range(self._programs)]
        if fault := times[0].failure:
            unjudged = baseline_failure(fault)
            failures = {entry: unjudged for entries in self._entries for entry in entries}
            reference, answers = None, []
        else:
            timed = [TimedAnswer(entries=tuple(own), times=times[n]) for n, own in enumerate(self._entries, 1)]
            failed = [
                (one.entries, workload_failure(self._task, one.times.failure)) for one in timed if one.times.failure
            ]
            failures = {entry: result for entries, result in failed for entry in entries}
            reference, answers = times[-1] if self._has_reference else None, timed
        batch = Batch(
            suite=self._suite,
            task_id=self._task.id,
            worker=worker,
            baseline=times[0],
            reference=reference,
            answers=tuple(answers),
            build=self._build,
        )
        store.save_batch(self._run, batch, failures)


def plan_speed(
    store: Store, run: Run, suites: Mapping[str, Suite], toolchains: Mapping[Compiler, Toolchain]
) -> Iterator[SpeedTiming]:
    """What this run has not timed yet, beside a baseline built the same way. Another run's times are never used."""
    speed_tasks = {(use.name, task_id) for use in run.spec.suites for task_id in use.speed_tasks}
    if not speed_tasks:
        return
    batches, variants = store.batches(run), run.spec.variants
    timed = {entry for batch in batches for one in batch.answers if not one.times.failure for entry in one.entries}
    with_reference = {(batch.suite, batch.task_id, batch.build) for batch in batches if batch.reference}
    untimed: dict[tuple[str, str, Build], set[tuple[int, int]]] = defaultdict(set)
    for row in store.rows(run):
        if (row.suite, row.task_id) in speed_tasks and row.verdict is not Verdict.UNJUDGED:
            entries = untimed[row.suite, row.task_id, row.variant.build]
            if row.verdict is Verdict.PASSED and (entry := (row.seq, variants.index(row.variant))) not in timed:
                entries.add(entry)
    for (name, task_id, build), entries in untimed.items():
        suite = suites[name]
        task, answers = suite.by_id[task_id], list(_by_program(store, run, entries).items())
        # Timed even where nothing passed: a model's share of its speed is over all tasks.
        reference = task.reference is not None and (name, task_id, build) not in with_reference
        for first in range(0, max(len(answers), reference), BATCH_SIZE):
            batch = dict(answers[first : first + BATCH_SIZE])
            yield SpeedTiming(run, suite, task, batch, reference and not first, build, toolchains[build.compiler])


def _by_program(store: Store, run: Run, entries: set[tuple[int, int]]) -> dict[str, Entries]:
    """Equal programs are timed once."""
    seqs, variants = sorted({seq for seq, _ in entries}), run.spec.variants
    programs: dict[str, Entries] = defaultdict(list)
    for first in range(0, len(seqs), PAGE):
        for row, _, program, _ in store.details_of(run, seqs[first : first + PAGE]):
            if (entry := (row.seq, variants.index(row.variant))) in entries:
                programs[program or ""].append(entry)
    return programs
