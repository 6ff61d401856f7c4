import math
import random

import pytest

from gauntlet_workers.grading.times import speedup
from orchestrator.reports.report import load_report
from orchestrator.scores.statistics import student

# For each task: the baseline, the answers that passed, and the reference.
TIMES = [[0.4, 0.1, 0.025, 0.02], [0.4, 0.8, "T", 0.1], [0.4, "W", 0.2]]
SAMPLES = ["PP", "PP", "PC"]


def test_a_failed_slower_or_cut_off_answer_counts_as_one(store, make):
    report = load_report(store, make.timed({"m": SAMPLES}, TIMES))
    (score,) = report.scores
    assert score.speed.by_task == pytest.approx({"0": 8, "1": 1, "2": 1})
    assert (score.speedup, score.pass_at[1]) == pytest.approx((2, 2 / 3))
    assert score.speed.at_least == pytest.approx({1.5: 2 / 6, 3: 2 / 6, 10: 1 / 6})
    assert score.speed.reference_speedup == pytest.approx(160 ** (1 / 3))
    assert score.speed.share_of_reference == pytest.approx(2 / 160 ** (1 / 3))
    measured = [report.speeds.of(row) for row in report.rows]
    assert [one and one.speedup for one in measured] == pytest.approx([4, 16, 0.5, 0.8 / 6, None, None])
    assert report.warnings == []


def test_a_task_weighs_the_same_however_many_samples_it_has(store, make):
    (score,) = load_report(store, make.timed({"m": ["PPP", "P"]}, [[1, 0.25, 0.25, 0.25, 1], [1, 1, 1]])).scores
    assert score.speedup == pytest.approx(2)


def test_what_is_unjudged_or_not_yet_timed_is_left_out(store, make):
    (score,) = load_report(store, make.timed({"m": ["PU", "PP"]}, [[1, 0.25, 1], [1, "U", 0.25, 1]])).scores
    assert (score.speedup, score.speed.samples) == (pytest.approx(4), 2)
    (score,) = load_report(store, make.run({"m": ["P"]}, make.speed_suite(1))).scores
    assert score.speed is None


def test_a_task_whose_baseline_fails_counts_for_no_model(store, make):
    report = load_report(store, make.timed({"a": ["P", "P"], "b": ["P", "W"]}, [[1, 0.5, 0.5, 0.1], ["T", 1, 1]]))
    assert [score.speed.by_task for score in report.scores] == [pytest.approx({"0": 2})] * 2
    assert (
        "Task 1 of sums could not be timed: its baseline fails workload 2 with timeout (cpu_time)." in report.warnings
    )


def test_a_short_workload_draws_a_warning(store, make):
    (warning,) = load_report(store, make.timed({"m": ["P", "P"]}, [[0.06, 0.001, 0.001], [0.04, 0.04, 0.04]])).warnings
    assert warning.startswith("Too short to time: 1 (workload 1, 2).")


@pytest.mark.parametrize("rounds", [3, 5, 15])
def test_a_speed_ups_interval_holds_the_true_value_despite_interrupted_runs(rounds):
    chance = random.Random(rounds)

    def times(seconds):
        noise = lambda: chance.gauss(1, 0.05) * (3 if chance.random() < 0.05 else 1)  # noqa: E731
        return [[size * seconds * noise() for _ in range(rounds)] for size in (1, 2)]

    found = [speedup(times(0.4), times(0.1)) for _ in range(1000)]
    assert 0.93 < sum(one.low < 4 < one.high for one in found) / 1000 < 0.995


def test_the_interval_holds_the_ratio_within_rounds_when_the_medians_fall_in_different_states():
    found = speedup([[1.0] * 7 + [1.7] * 8], [[1.0] * 8 + [1.7] * 7])
    assert found.value == 1.7
    assert found.low == pytest.approx(1)


def test_only_the_rounds_that_both_ran_are_compared():
    assert speedup([[1, 1, 1, 5, 5, 5, 5]], [[0.5] * 3]).value == 2
    assert speedup([[1, 2]], [[4]]) == (0.25, None, None)


def test_students_interval_agrees_with_the_tables():
    found = student([1, 2, 3, 4, 5])
    assert (found.high - 3) / math.sqrt(0.5) == pytest.approx(2.7764, abs=1e-4)
    assert (found.low + found.high, found.p_value) == pytest.approx((6, 0.01324), abs=1e-5)
    assert student([0, 2]).high == pytest.approx(13.7062, abs=1e-4)
    assert (student([0, 0]).p_value, student([1])) == (1, None)
