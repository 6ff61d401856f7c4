"""From a speed task's times to speed-ups, and from those to a model's score. What failed or is slower counts as 1."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, geometric_mean

from gauntlet_workers.contract import Result, Verdict
from gauntlet_workers.grading.times import speedup, total
from orchestrator.records.runs import Row, Run
from orchestrator.records.timings import Batch, TimedAnswer, Times
from orchestrator.records.variants import Build
from orchestrator.scores.statistics import student

THRESHOLDS = (1.5, 3, 10)
FEWEST_TASKS = 3
"""With fewer, an interval over tasks spans orders of magnitude, or is narrow by accident."""
SHORTEST_SECONDS = 0.05
"""A baseline's time on a workload. Below it, an answer ten times faster is mostly the start of its process."""

TaskKey = tuple[str, str, Build]  # a suite, a task's id, and how its programs were built


@dataclass(frozen=True)
class Measured:
    """One program beside the baseline. A time is the sum, over the workloads, of the median wall time."""

    speedup: float  # of one that was cut off, an upper bound
    low: float | None  # 95%. None after a single round
    high: float | None
    seconds: float
    baseline_s: float
    rounds: int
    cut_off: bool
    worker: str
    flags_alone: float | None = None  # the speed-up by only its changes to a project's build files

    @property
    def counted(self) -> float:
        return 1.0 if self.cut_off else max(1.0, self.speedup)


@dataclass(frozen=True)
class SpeedScore:
    speedup: float  # the geometric mean over tasks, each of which is the geometric mean of its samples
    low: float | None  # 95%, with the task as the unit. None unless tasks differ
    high: float | None
    tasks: int
    samples: int
    at_least: dict[float, float]  # the share of samples that are so many times faster
    reference_speedup: float | None  # over those of the tasks that have a reference
    share_of_reference: float | None  # the score on those same tasks, over the references'
    by_task: dict[str, float] = field(repr=False)


class Speeds:
    """All that was timed in a run."""

    def __init__(self, run: Run, batches: Sequence[Batch]) -> None:
        self.batches, self._variants = batches, run.spec.variants
        self.tasks = {(use.name, task_id) for use in run.spec.suites for task_id in use.speed_tasks}
        self.references: dict[TaskKey, Measured] = {}
        self._answers: dict[tuple[int, int], tuple[Batch, TimedAnswer]] = {}
        for batch in (batch for batch in batches if batch.baseline.wall_s):
            if batch.reference and (measured := _measured(batch, batch.reference)):
                self.references[batch.suite, batch.task_id, batch.build] = measured
            self._answers |= {entry: (batch, one) for one in batch.answers for entry in one.entries}
        sound = {(batch.suite, batch.task_id, batch.build) for batch in batches if not batch.baseline.failure}
        self._untimable = {(batch.suite, batch.task_id, batch.build) for batch in batches} - sound

    def failure_of(self, row: Row) -> Result | None:
        """The timed run that an entry failed."""
        found = self._found(row) if row.verdict not in (Verdict.PASSED, Verdict.UNJUDGED) else None
        return found[1].times.failure if found else None

    def of(self, row: Row) -> Measured | None:
        """None unless the entry passed a speed task, and has been timed."""
        if row.verdict is not Verdict.PASSED or (found := self._found(row)) is None:
            return None
        batch, answer = found
        whole, part = _measured(batch, answer.times), answer.flags_alone and _measured(batch, answer.flags_alone)
        return replace(whole, flags_alone=part.speedup) if whole and part else whole

    def counted(self, row: Row) -> float | None:
        """What an entry adds to its model's score, if anything.

        Where the baseline fails, what passed the tests is unjudged. The rest must not then be all that counts.
        """
        task = row.suite, row.task_id
        if task not in self.tasks or (*task, row.variant.build) in self._untimable or row.verdict is Verdict.UNJUDGED:
            return None
        if row.verdict is not Verdict.PASSED:
            return 1.0
        measured = self.of(row)
        return measured.counted if measured else None

    def score(self, rows: Sequence[Row]) -> SpeedScore | None:
        """Of one model, suite and variant."""
        samples: dict[str, list[float]] = defaultdict(list)
        for row in rows if self.tasks else ():
            if (value := self.counted(row)) is not None:
                samples[row.task_id].append(value)
        if not samples:
            return None
        by_task = {task_id: geometric_mean(values) for task_id, values in samples.items()}
        values = [value for own in samples.values() for value in own]
        low, high = interval_of(by_task.values())
        suite, build = rows[0].suite, rows[0].variant.build
        tuned = {task: found.counted for task in by_task if (found := self.references.get((suite, task, build)))}
        return SpeedScore(
            speedup=geometric_mean(by_task.values()),
            low=low,
            high=high,
            tasks=len(by_task),
            samples=len(values),
            at_least={times: fmean(value >= times for value in values) for times in THRESHOLDS},
            reference_speedup=_mean(tuned.values()),
            share_of_reference=_mean(by_task[task] / best for task, best in tuned.items()),
            by_task=by_task,
        )

    def _found(self, row: Row) -> tuple[Batch, TimedAnswer] | None:
        return None if row.round else self._answers.get((row.seq, self._variants.index(row.variant)))


def interval_of(speedups: Iterable[float]) -> tuple[float, float] | tuple[None, None]:
    """95%, for the geometric mean of tasks' speed-ups. There is none unless they differ."""
    logs = [math.log(value) for value in speedups]
    spread = student(logs) if len(set(logs)) > 1 else None
    return (max(1.0, math.exp(spread.low)), math.exp(spread.high)) if spread else (None, None)


def too_short(batch: Batch) -> list[int]:
    """The positions of the workloads that the baseline does too quickly for them to be timed."""
    return [n for n, times in enumerate(batch.baseline.wall_s) if total([times]) < SHORTEST_SECONDS]


def _mean(values: Iterable[float]) -> float | None:
    found = list(values)
    return geometric_mean(found) if found else None


def _measured(batch: Batch, times: Times) -> Measured | None:
    if times.failure:
        return None
    if times.cut_off_s is not None:
        baseline_s = total(batch.baseline.wall_s)
        return Measured(baseline_s / times.cut_off_s, None, None, times.cut_off_s, baseline_s, 0, True, batch.worker)
    value, low, high = speedup(batch.baseline.wall_s, times.wall_s)
    seconds = total(times.wall_s)
    return Measured(value, low, high, seconds, value * seconds, len(times.wall_s[0]), False, batch.worker)
