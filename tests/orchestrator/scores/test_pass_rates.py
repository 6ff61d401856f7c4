from itertools import combinations
from statistics import fmean

import pytest
from scipy.stats import binomtest

from orchestrator.scores.pass_rates import scores_of


def scores(store, run):
    return scores_of(run, store.rows(run))


def test_pass_at_k_is_the_share_of_all_draws_that_hold_a_pass(store, make):
    tasks = ["PWCR", "WWWW", "PPTP", "CPPN"]
    [score] = scores(store, make.run({"m": tasks}))
    drawn = {k: fmean(fmean("P" in draw for draw in combinations(task, k)) for task in tasks) for k in range(1, 5)}
    assert score.pass_at == pytest.approx(drawn)
    assert all(low <= score.pass_at[k] <= high for k, (low, high) in score.intervals.items())
    assert score.intervals.keys() == score.pass_at.keys()


def test_the_task_is_the_unit_of_the_interval(store, make):
    [score] = scores(store, make.run({"m": ["P" * 10] * 3 + ["W" * 10] * 9}))
    assert score.intervals[1] == pytest.approx(tuple(binomtest(3, 12).proportion_ci()), abs=1e-6)


def test_each_task_weighs_the_same_and_k_stops_at_the_fewest_samples(store, make):
    [score] = scores(store, make.run({"m": ["PPPPPP", "WW"]}))
    assert score.pass_at == {1: 0.5, 2: 0.5}


def test_the_number_of_samples_is_always_a_k(store, make):
    [score] = scores(store, make.run({"m": ["P" + "W" * 12]}))
    assert score.pass_at[13] == 1


def test_unjudged_samples_are_shown_and_never_counted(store, make):
    [score] = scores(store, make.run({"m": ["PU.", "WPU", "U.."]}, make.suite(5)))
    assert score.pass_at == {1: 0.75}
    assert (score.tasks, score.tasks_with_samples, score.tasks_in_suite) == (2, 3, 5)
    assert (score.samples, score.judged, score.unjudged) == (9, 3, 6)
    assert score.reasons == {"sandbox_fault": 3, "pending": 3, "wrong_value": 1}


def test_nothing_judged_is_no_score_rather_than_zero(store, make):
    [score] = scores(store, make.run({"m": ["U", "."]}))
    assert (score.tasks, score.pass_at, score.intervals) == (0, {}, {})


def test_one_reason_under_two_verdicts_is_kept_apart(store, make):
    [score] = scores(store, make.run({"m": ["CCR"]}))
    assert score.reasons == {"other": 3}
    assert score.reasons_by_verdict == {"compile_error": {"other": 2}, "runtime_error": {"other": 1}}


def test_models_and_extractions_come_in_the_order_of_the_run(store, make):
    run = make.run({"z": {"raw": ["C"], "auto": ["P"]}, "a": {"raw": ["P"], "auto": ["W"]}}, finish=[1])
    found = [(score.model, score.extraction, score.pass_at[1], score.cut_off) for score in scores(store, run)]
    assert found == [("z", "raw", 0, 0), ("z", "auto", 1, 0), ("a", "raw", 1, 1), ("a", "auto", 0, 1)]


def test_a_run_that_only_generates_has_no_scores(store, make):
    assert scores(store, make.generated()) == []
