"""Which runs a speed job makes. The programs and the clock are simulated: a program's text is its seconds."""

import random
from bisect import bisect
from collections import Counter, defaultdict
from itertools import accumulate
from types import SimpleNamespace

import pytest

from gauntlet_workers.contract import Case, Contest, Limits, Result, Rules, Tests, TimingJob, Verdict
from gauntlet_workers.grading.times import speedup
from gauntlet_workers.judging import timing
from tests.support import main


@pytest.fixture
def timed(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(timing, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def timed(*seconds, noise=0.0, budget=1000, repeats=None, threads=None, slowdown=lambda now: 1):
        chance, clock.now = random.Random(1), 0.0

        def run_once(job, tests, saved):
            wanted = float(job.answer.text) * chance.gauss(1, noise) * slowdown(clock.now)
            limit = job.rules.limits.test_timeout
            clock.now += (used := min(wanted, limit))
            return Result(verdict=Verdict.TIMEOUT if wanted > limit else Verdict.PASSED, wall_s=used, cpu_s=used)

        job = TimingJob(
            contest=Contest.SPEEDUP,
            programs=[main(str(one)) for one in seconds],
            tests="",
            rules=Rules(limits=Limits(threads=threads)),
            toolchain="",
            repeats=repeats,
            budget_s=budget,
        )
        tests = Tests(cases=[Case(input=str(n), output=n) for n in range(2)])
        return timing.time_programs(job, tests, run_once, lambda *_: None).runs

    return timed


def rounds(runs):
    return [count / 2 for _, count in sorted(Counter(run.program for run in runs).items())]


def test_steady_times_need_seven_rounds_and_a_slower_answer_three(timed):
    assert rounds(timed(0.5, 0.5, 0.05, 1.0)) == [7, 7, 7, 3]


def test_noise_brings_more_rounds_until_the_budget_ends_but_never_under_three(timed):
    assert 20 <= rounds(timed(0.5, 0.5, noise=0.15))[0] <= 60
    assert rounds(timed(0.5, 0.5, noise=0.15, budget=15)) == [7, 7]
    assert rounds(timed(0.5, 0.5, budget=1)) == [3, 3]
    assert rounds(timed(0.5, 0.5, 1.0, budget=1, repeats=6)) == [6, 6, 6]


def shared_core(seed):
    """1.7 times slower for half of the time, in spells of about a second."""
    chance = random.Random(seed)
    changes = list(accumulate(chance.expovariate(1) for _ in range(100)))
    return lambda now: 1.7 if (bisect(changes, now) + seed) % 2 else 1


@pytest.mark.parametrize("true", [1, 1.2])
def test_a_core_with_a_fast_and_a_slow_state_does_not_move_a_speed_up(timed, true):
    def misses(**how):
        for seed in range(100):
            runs = timed(0.1, 0.1 / true, noise=0.02, budget=27, slowdown=shared_core(seed), **how)
            times = defaultdict(lambda: ([], []))
            for run in runs:
                times[run.program][run.workload].append(run.result.wall_s)
            yield abs(speedup(times[0], times[1]).value / true - 1) > 0.07

    assert sum(misses()) <= 1
    assert sum(misses(repeats=15)) > 10  # as a fixed number of rounds would


@pytest.mark.parametrize(
    ("baseline", "threads", "cut_off"), [(0.5, None, 1.5), (0.5, 2, 3), (0.01, None, 1), (9, None, 27)]
)
def test_a_slow_answer_is_stopped_once(timed, baseline, threads, cut_off):
    (run,) = (run for run in timed(baseline, 1000, baseline, threads=threads) if run.program == 1)
    assert (run.result.verdict, run.result.wall_s) == (Verdict.TIMEOUT, cut_off)


def test_nothing_is_timed_beside_a_baseline_that_fails(timed):
    assert [(run.program, run.result.verdict) for run in timed(11, 0.1)] == [(0, Verdict.TIMEOUT)]


def test_all_programs_run_a_workload_before_any_runs_the_next_in_changing_order(timed):
    later = [run for run in timed(0.5, 0.4, 0.3) if run.round]
    assert [run.workload for run in later] == [0, 0, 0, 1, 1, 1] * 6
    assert {run.program for run in later[::3]} == {0, 1, 2}
