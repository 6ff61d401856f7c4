"""Whether a bundle's records make one run. A checksum shows only that the file is as its writer left it."""

from collections.abc import Iterator
from itertools import chain

from gauntlet_workers.contract import Case, Result
from orchestrator.bundles.lines import BundleFile
from orchestrator.records.bundle import (
    BatchRecord,
    Record,
    RunRecord,
    SampleRecord,
    SuiteRecord,
    TaskRecord,
    TimingRecord,
)
from orchestrator.records.spec import SuiteUse
from orchestrator.records.timings import Batch, Times
from orchestrator.store.migrations import race_batch
from orchestrator.store.transfer import Content
from orchestrator.suites.kinds import ProjectTask, Task
from orchestrator.suites.model import Suite

_LARGEST = 1e12


class CheckedRun:
    """A bundle's head, and its contents, each checked against what came before it."""

    def __init__(self, bundle: BundleFile) -> None:
        self._bundle, self._records, self._line = bundle, bundle.records(), 1
        self._suites: dict[str, Suite] = {}
        self._tasks: list[tuple[str, str]] = []  # of each sample
        self._seen: set[tuple[object, ...]] = set()
        head = self._next()
        if not isinstance(head, RunRecord):
            raise self._fault("it does not begin with a run")
        spec = head.settings
        self._need(head.name != "latest", "no run can have the name `latest`")
        for values in ([use.name for use in spec.suites], spec.extractions, spec.compilers, spec.profiles):
            self._need(0 < len(set(values)) == len(values), "a list of suites or variants is empty, or has one twice")
        self.head, self._variants = head, len(spec.variants)

    def contents(self) -> Iterator[Content]:
        for use in self.head.settings.suites:
            self._suites[use.name] = self._suite(use)
            yield self._suites[use.name]
        timings, batches = [], []
        while record := self._next():
            match record:
                case SampleRecord():
                    self._check_sample(record)
                    yield record
                case TimingRecord() if self.head.settings.race:
                    timings.append((record.sample, record.bound, record.round, dict(record.result)))
                case BatchRecord():
                    batches.append(record.batch)
                case _:
                    raise self._fault(f"a {record.kind} is out of place")
        if timings:
            beside = [batch.model_dump() for batch in batches]
            batches = [Batch(**race_batch(self.head.settings.model_dump(), timings, beside))]
        for batch in batches:
            self._check_batch(batch)
            yield BatchRecord(kind="batch", batch=batch)
        self._need(bool(self._tasks), "the run has no samples")

    def _suite(self, use: SuiteUse) -> Suite:
        start, tasks = self._next(), []
        if not isinstance(start, SuiteRecord):
            raise self._fault(f"the suite {use.name:.80} is missing")
        for _ in range(use.tasks):
            if not isinstance(record := self._next(), TaskRecord):
                raise self._fault(f"tasks of {use.name:.80} are missing")
            tasks.append(record.task)
        suite = start.suite.but(tasks=tasks)
        # Suites are shared by their digests, so a false one would put these tests into the user's own runs.
        stated = (use.name, use.digest, use.stored_as or use.digest, use.rules.language, use.speed_tasks)
        found = (
            suite.name,
            suite.digest,
            suite.key,
            suite.language,
            tuple(task.id for task in tasks if task.is_timed),
        )
        self._need(found == stated, f"the suite {use.name:.80} is not the one that the run's settings name")
        self._need(0 < len(suite.by_id) == len(tasks), "a suite has no tasks, or two with one id")
        files = suite.project.files if suite.project else {}
        left_out = suite.project is not None and suite.original is not None and not files
        self._need(
            left_out or all(one.replaces.file in files for one in tasks if isinstance(one, ProjectTask)),
            "a project lacks a file",
        )
        return suite

    def _check_sample(self, sample: SampleRecord) -> None:
        task = self._task(sample.suite, sample.task_id)
        self._once("sample", sample.model, sample.suite, sample.task_id, sample.number)
        self._tasks.append((sample.suite, sample.task_id))
        for round_, one in enumerate(sample.tries):
            self._need((one.message is None) == (round_ == 0), "each try but the first must have a message")
            self._need(one.usage is not None or one.reasoning is None, "a try has reasoning, and no usage")
            variants = [outcome.variant for outcome in one.outcomes]
            scored = {variant for variant in variants if isinstance(variant, int)}
            fits = len(set(variants)) == len(variants) and all(variant < self._variants for variant in scored)
            self._need(fits and (round_ > 0 or len(scored) == self._variants), "its outcomes are not the variants'")
            for outcome in one.outcomes:
                if outcome.result:
                    self._check_result(outcome.result, task.tests if outcome.variant in scored else ())
                if outcome.result and outcome.result.workload:
                    self._check_result(outcome.result.workload, task.workloads)

    def _check_batch(self, batch: Batch) -> None:
        race, task_id = self.head.settings.race, batch.task_id
        if race and task_id == race.problem and self._tasks:  # a race's suite has a copy of its task for each entrant
            task_id = self._tasks[0][1]
        task = self._task(batch.suite, task_id)
        for seq, variant in chain.from_iterable(answer.entries for answer in batch.answers):
            known = 0 <= seq < len(self._tasks) and 0 <= variant < self._variants
            fits = known and (race is not None or self._tasks[seq] == (batch.suite, task_id))
            self._need(fits, "a time is of no sample of its task")
        timed = [*filter(None, [batch.reference, batch.floor]), *(answer.times for answer in batch.answers)]
        timed += [answer.flags_alone for answer in batch.answers if answer.flags_alone]
        for times in (batch.baseline, *timed):
            self._check_amounts(times.cut_off_s, times.compile_s, *times.peak_kib, *chain(*times.wall_s, *times.cpu_s))
            self._need(
                all(times.wall_s) and (len(times.peak_kib) == len(times.wall_s) or not race or times is batch.baseline),
                "a time is missing",
            )
            if times.failure:
                self._check_result(times.failure, task.workloads)
            elif (
                not (race and race.bounds) and times is not batch.floor and (times.wall_s or not batch.baseline.failure)
            ):
                self._need(_gives_a_ratio(times, batch.baseline), "a timed program lacks a time, or has one of 0")

    def _check_result(self, result: Result, cases: tuple[Case, ...]) -> None:
        self._check_amounts(result.compile_s, result.wall_s, result.cpu_s, result.peak_kib, result.test)
        if cases and result.test is not None:
            known = result.test < len(cases) and result.file in (None, *cases[result.test].output_files)
            self._need(known, "a result names a test that its task lacks")

    def _check_amounts(self, *amounts: float | None) -> None:
        self._need(all(0 <= (amount or 0) <= _LARGEST for amount in amounts), "a time, size or position is impossible")

    def _task(self, suite: str, task_id: str) -> Task:
        known = suite in self._suites and task_id in self._suites[suite].by_id
        self._need(known, f"there is no task {task_id:.80} in a suite {suite:.80}")
        return self._suites[suite].by_id[task_id]

    def _once(self, *key: object) -> None:
        self._need(key not in self._seen, f"a {key[0]} comes twice")
        self._seen.add(key)

    def _next(self) -> Record | None:
        self._line, record = next(self._records, (self._line, None))
        return record

    def _need(self, holds: bool, fault: str) -> None:
        if not holds:
            raise self._fault(fault)

    def _fault(self, fault: str) -> Exception:
        return self._bundle.refusal(f"is inconsistent at line {self._line}: {fault}. Export it again.")


def _gives_a_ratio(times: Times, baseline: Times) -> bool:
    if times.cut_off_s is not None:
        return times.cut_off_s > 0 and times is not baseline
    return len(times.wall_s) == len(baseline.wall_s) > 0 and all(own and min(own) > 0 for own in times.wall_s)
