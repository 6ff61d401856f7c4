"""Timing programs against each other: rounds in which each runs once on each workload, in a new order every time.

Every run is a new process, of a binary that is kept outside the sandbox, in a folder that has been wiped. So nothing
passes from one run to the next.
"""

import math
import random
import time
from collections import defaultdict
from collections.abc import Callable

from gauntlet_workers.contract import (
    EMPTY_PROGRAM,
    Answer,
    Case,
    Contest,
    Job,
    Result,
    Tests,
    TimedRun,
    TimingJob,
    Timings,
    Verdict,
)
from gauntlet_workers.grading.times import CUT_OFF, is_settled, paired_speedup, speedup
from gauntlet_workers.judging.leases import SavedBinary

FEWEST_ROUNDS, USUAL_ROUNDS, MOST_ROUNDS = 3, 10, 60
USUAL_SPEED_ROUNDS = 7  # the spread of fewer is often small by luck
_PRECISION = 1.04  # of a speed-up that needs no more rounds
_PATIENCE = 1 / 3  # the share of the budget, or of the rounds, for which only that precision will do
_WIDEST_GAP = 0.05  # between a speed-up and its paired estimate, allowed in proportion to what has been spent
_SHORTEST_CUT_OFF_SECONDS = 1.0
_EMPTY = Answer(files={"main.f90": "program empty\nend program empty\n"})

RunOnce = Callable[[Job, Tests, SavedBinary], Result]
OnProgress = Callable[[int, int], None]
"""Told of the runs made so far, and of how many are expected in all. It raises to stop the timing."""


def time_programs(job: TimingJob, tests: Tests, run_once: RunOnce, on_progress: OnProgress) -> Timings:
    stopwatch = _Stopwatch(job, tests, run_once, on_progress)
    if job.contest is Contest.SPEEDUP:
        _measure_speedups(job, stopwatch)
    else:
        _race(job, stopwatch)
    return Timings(runs=tuple(stopwatch.runs))


class _Stopwatch:
    def __init__(self, job: TimingJob, tests: Tests, run_once: RunOnce, on_progress: OnProgress) -> None:
        self._job, self._tests, self._run_once, self._on_progress = job, tests, run_once, on_progress
        self._binaries: dict[int, SavedBinary] = defaultdict(SavedBinary)
        self.rules = job.rules
        self.workloads = range(tests.timed)
        self.times: dict[int, list[list[float]]] = defaultdict(lambda: [[] for _ in self.workloads])
        self.failed: set[int] = set()
        self.runs: list[TimedRun] = []

    def run(self, number: int, turns: list[tuple[int, int]], rounds_left: int) -> None:
        """Each turn is a program and a workload. A program that has failed takes no more."""
        expected = len(self.runs) + max(1, rounds_left) * len(turns)
        for program, workload in turns:
            if program in self.failed:
                continue
            self._on_progress(len(self.runs), expected)
            result = self._measure(program, workload)
            self.runs.append(TimedRun(program=program, workload=workload, round=number, result=result))
            if result.verdict is Verdict.PASSED:
                self.times[program][workload].append(result.wall_s)
            elif program != EMPTY_PROGRAM:
                self.failed.add(program)

    def _measure(self, program: int, workload: int) -> Result:
        job, tests, runs = self._job, self._tests, None
        answer = _EMPTY if program == EMPTY_PROGRAM else job.programs[program]
        if tests.project:
            runs = (workload + 1,)
        elif program == EMPTY_PROGRAM:
            tests = Tests(cases=(Case(input=tests.cases[workload].input, output=""),))
        else:
            tests = tests.but(cases=(tests.cases[workload],))
        once = Job(answer=answer, tests=job.tests, rules=self.rules, toolchain=job.toolchain, runs=runs)
        return self._run_once(once, tests, self._binaries[program])

    def clock(self) -> float:
        """Seconds. Of a project only the runs count: its builds and copies would use up any budget."""
        return sum(run.result.wall_s for run in self.runs) if self._tests.project else time.monotonic()


def _race(job: TimingJob, watch: _Stopwatch) -> None:
    """A warm-up, then rounds until the ranking is clear. The empty program runs in each."""

    def correct() -> list[int]:
        return [program for program in range(len(job.programs)) if program not in watch.failed]

    def run(number: int) -> None:
        turns = [(program, workload) for program in correct() for workload in watch.workloads]
        turns.append((EMPTY_PROGRAM, watch.workloads[-1]))
        random.Random(number).shuffle(turns)
        watch.run(number, turns, (job.repeats or USUAL_ROUNDS) + 1 - number)

    def ranked(program: int) -> list[float]:
        times = watch.times[program] if job.contest is Contest.TOTAL else watch.times[program][-1:]
        return [sum(round_) for round_ in zip(*times, strict=True)][1:]

    def enough(rounds: int, seconds: float) -> bool:
        if job.repeats is not None:
            return rounds >= job.repeats
        if rounds < FEWEST_ROUNDS:
            return False
        if rounds >= MOST_ROUNDS or seconds * (rounds + 1) / rounds > job.budget_s:
            return True
        return rounds >= USUAL_ROUNDS and is_settled([ranked(program) for program in correct()])

    run(0)
    started, done = time.monotonic(), 0
    while correct() and not enough(done, time.monotonic() - started):
        done += 1
        run(done)


def _measure_speedups(job: TimingJob, watch: _Stopwatch) -> None:
    """Program 0 is the baseline. It runs beside the others for as long as any of their speed-ups is in doubt."""
    started, field = watch.clock(), list(range(1, len(job.programs)))
    watch.run(0, [(0, workload) for workload in watch.workloads], USUAL_SPEED_ROUNDS * len(job.programs))
    if watch.failed:
        return
    watch.rules = job.rules.but(limits=job.rules.limits.but(test_timeout=_cut_off_seconds(job, watch.runs)))
    for number in range(job.repeats or MOST_ROUNDS):
        began, order = watch.clock(), random.Random(number)
        programs = [0, *field] if number else field
        # A workload at a time, so that a drift of the machine's speed meets all programs alike.
        turns = [(one, workload) for workload in watch.workloads for one in order.sample(programs, len(programs))]
        watch.run(number, turns, (job.repeats or USUAL_SPEED_ROUNDS) - number)
        spent = max((watch.clock() - started) / job.budget_s, (number + 1) / MOST_ROUNDS)
        field = [one for one in field if one not in watch.failed and (job.repeats or _in_doubt(watch, one, spent))]
        over_budget = 2 * watch.clock() - began - started > job.budget_s
        if not field or 0 in watch.failed or (over_budget and not job.repeats and number + 1 >= FEWEST_ROUNDS):
            return


def _cut_off_seconds(job: TimingJob, baseline: list[TimedRun]) -> float:
    """CPU time for one run. Whatever needs more, on all its threads, is slower than the baseline on all workloads."""
    limits = job.rules.limits
    times = [max(run.result.wall_s, run.result.cpu_s) for run in baseline]
    seconds = CUT_OFF * max(*times, sum(times) / 2) * max(limits.busy_cores, math.ceil(limits.cpus))
    return min(max(seconds, _SHORTEST_CUT_OFF_SECONDS), limits.timeout)


def _in_doubt(watch: _Stopwatch, program: int, spent: float) -> bool:
    """How much slower than the baseline a program is does not matter: it counts as 1.

    On a noisy host the interval may never get narrow. Then it is enough that the paired estimate agrees.
    """
    baseline, answer = watch.times[0], watch.times[program]
    rounds, found = len(answer[0]), speedup(baseline, answer)
    if found.low is None or found.high is None:
        latest = [run.result for run in watch.runs if run.program == program]
        # By CPU time, since one run's wall time may hold a wait for a core.
        used = sum(result.cpu_s for result in latest) / watch.rules.limits.busy_cores
        return used < max(CUT_OFF * sum(times[0] for times in baseline), _SHORTEST_CUT_OFF_SECONDS)
    if rounds >= FEWEST_ROUNDS and found.high < 1 / _PRECISION**3:
        return False
    precise = max(found.high / found.value, found.value / found.low) <= _PRECISION
    gap = abs(math.log(found.value / paired_speedup(baseline, answer)))
    return rounds < USUAL_SPEED_ROUNDS or not (precise or (spent >= _PATIENCE and gap < _WIDEST_GAP * spent))
