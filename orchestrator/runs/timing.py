"""Timing a race: one job at a time on one worker, a warm-up first, and the entries shuffled anew in every round."""

import random
import secrets
import time
from collections import defaultdict
from collections.abc import Callable

from gauntlet_workers.contract import Case, Job, Result, Tests, Verdict
from gauntlet_workers.grading.times import is_settled
from orchestrator.dispatch.session import Dispatcher, JobRequest, TimingLostError
from orchestrator.records.runs import EMPTY_PROGRAM, Run, Timing
from orchestrator.runs.progress import Meter
from orchestrator.store.writer import Store

FEWEST_ROUNDS, USUAL_ROUNDS, MOST_ROUNDS = 3, 10, 60
_EMPTY = "program empty\nend program empty\n"


def time_race(store: Store, run: Run, dispatcher: Dispatcher, meter: Meter, notify: Callable[[str], None]) -> bool:
    """Time the entries that passed their checks. False if a fault of ours left one untimed."""
    while True:
        store.clear_timings(run)
        try:
            return _Heat(store, run, dispatcher, meter).run()
        except TimingLostError as lost:
            notify(f"Worker {lost} is gone. The whole race will be timed again on another.")


class _Heat:
    """One attempt to time the whole field."""

    def __init__(self, store: Store, run: Run, dispatcher: Dispatcher, meter: Meter) -> None:
        assert run.spec.race is not None
        self._store, self._run, self._dispatcher, self._meter = store, run, dispatcher, meter
        self._race = run.spec.race
        self._id = secrets.token_hex(4)  # no time of an earlier heat can be taken for one of this
        self._field = {
            entry.row.seq: (entry.program or "", f"{entry.row.model}, {entry.row.task_id}, sample {entry.row.sample}")
            for entry in store.details(run)
            if entry.row.verdict is Verdict.PASSED
        }
        self._times: dict[int, list[float]] = defaultdict(list)  # at the largest bound
        self._complete = True

    def run(self) -> bool:
        self._meter.begin("timing", 0)
        self._round(0)
        started, rounds = time.monotonic(), 0
        while self._field and not self._enough(rounds, time.monotonic() - started):
            rounds += 1
            self._round(rounds)
        self._meter.total = self._meter.done
        self._meter.tick(last=True)
        return self._complete

    def _enough(self, rounds: int, seconds: float) -> bool:
        if self._race.repeats is not None:
            return rounds >= self._race.repeats
        if rounds < FEWEST_ROUNDS:
            return False
        if rounds >= MOST_ROUNDS or seconds * (rounds + 1) / rounds > self._race.budget_s:
            return True
        return rounds >= USUAL_ROUNDS and is_settled([self._times[seq] for seq in self._field])

    def _round(self, number: int) -> None:
        turns = [(seq, bound) for seq in self._field for bound in self._race.bounds]
        turns += [(EMPTY_PROGRAM, self._race.bounds[-1])] if turns else []
        random.Random(number).shuffle(turns)
        rounds_left = max(1, (self._race.repeats or USUAL_ROUNDS) + 1 - number)
        self._meter.total = self._meter.done + rounds_left * len(turns)
        for seq, bound in turns:
            if seq == EMPTY_PROGRAM or seq in self._field:
                result = self._await(self._order(seq, bound, number))
                self._store.save_timing(self._run, Timing(seq, bound, number, result))
                self._complete &= result.verdict is not Verdict.UNJUDGED
                if result.verdict is not Verdict.PASSED:
                    self._field.pop(seq, None)
                elif number and bound == self._race.bounds[-1]:
                    self._times[seq].append(result.wall_s)
            self._meter.advance(1)

    def _order(self, seq: int, bound: int, number: int) -> JobRequest:
        assert self._run.toolchain is not None
        program, label = (_EMPTY, "the empty program") if seq == EMPTY_PROGRAM else self._field[seq]
        answer = "" if seq == EMPTY_PROGRAM else self._race.answers[self._race.bounds.index(bound)]
        tests = Tests(cases=(Case(input=f"{bound}\n", output=answer),))
        job = Job(
            program=program,
            tests=tests.id,
            rules=self._run.spec.suites[0].rules,
            toolchain=self._run.toolchain.id,
            repeat=f"{self._id}.{seq}.{number}",
        )
        return JobRequest(job, tests, f"{label}, bound {bound}, {f'repeat {number}' if number else 'warm-up'}")

    def _await(self, order: JobRequest) -> Result:
        self._dispatcher.send(order)
        result = None
        while result is None:
            result = self._dispatcher.collect(0.5).get(order.job.id)
            self._dispatcher.acknowledge()
            self._meter.tick()
        return result
