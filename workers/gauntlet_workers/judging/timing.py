"""Timing programs against each other: a warm-up, then rounds in which each runs once, in a new order every time."""

import random
import time
from collections import defaultdict
from collections.abc import Callable

from gauntlet_workers.contract import EMPTY_PROGRAM, Case, Job, Result, Tests, TimedRun, TimingJob, Timings, Verdict
from gauntlet_workers.grading.times import is_settled
from gauntlet_workers.languages.runner import SavedBinary

FEWEST_ROUNDS, USUAL_ROUNDS, MOST_ROUNDS = 3, 10, 60
_EMPTY = "program empty\nend program empty\n"

RunOnce = Callable[[Job, Tests, SavedBinary], Result]
OnProgress = Callable[[int, int], None]
"""Told of the runs made so far, and of how many are expected in all. It raises to stop the timing."""


def time_programs(job: TimingJob, tests: Tests, run_once: RunOnce, on_progress: OnProgress) -> Timings:
    rounds = _Rounds(job, tests, run_once, on_progress)
    rounds.run(0)
    started, done = time.monotonic(), 0
    while rounds.correct and not rounds.enough(done, time.monotonic() - started):
        done += 1
        rounds.run(done)
    return Timings(runs=tuple(rounds.runs))


class _Rounds:
    def __init__(self, job: TimingJob, tests: Tests, run_once: RunOnce, on_progress: OnProgress) -> None:
        self._job, self._tests, self._run_once, self._on_progress = job, tests, run_once, on_progress
        self._binaries: dict[int, SavedBinary] = defaultdict(SavedBinary)
        self._times: dict[int, list[float]] = defaultdict(list)  # on the last workload, which is the one ranked
        self._last = len(tests.cases) - 1
        self.correct = list(range(len(job.programs)))
        self.runs: list[TimedRun] = []

    def enough(self, rounds: int, seconds: float) -> bool:
        if self._job.repeats is not None:
            return rounds >= self._job.repeats
        if rounds < FEWEST_ROUNDS:
            return False
        if rounds >= MOST_ROUNDS or seconds * (rounds + 1) / rounds > self._job.budget_s:
            return True
        return rounds >= USUAL_ROUNDS and is_settled([self._times[program] for program in self.correct])

    def run(self, number: int) -> None:
        turns = [(program, workload) for program in self.correct for workload in range(self._last + 1)]
        turns.append((EMPTY_PROGRAM, self._last))
        random.Random(number).shuffle(turns)
        rounds_left = max(1, (self._job.repeats or USUAL_ROUNDS) + 1 - number)
        expected = len(self.runs) + rounds_left * len(turns)
        for program, workload in turns:
            if program != EMPTY_PROGRAM and program not in self.correct:
                continue
            self._on_progress(len(self.runs), expected)
            result = self._measure(program, workload)
            self.runs.append(TimedRun(program=program, workload=workload, round=number, result=result))
            if result.verdict is not Verdict.PASSED:
                self.correct = [other for other in self.correct if other != program]
            elif number and workload == self._last:
                self._times[program].append(result.wall_s)

    def _measure(self, program: int, workload: int) -> Result:
        job, case = self._job, self._tests.cases[workload]
        if program == EMPTY_PROGRAM:
            files, tests = {job.rules.language.main_file: _EMPTY}, Tests(cases=(Case(input=case.input, output=""),))
        else:
            files, tests = job.programs[program], self._tests.but(cases=(case,))
        once = Job(files=files, tests=job.tests, rules=job.rules, toolchain=job.toolchain)
        return self._run_once(once, tests, self._binaries[program])
