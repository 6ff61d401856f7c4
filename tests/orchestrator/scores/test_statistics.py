from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from orchestrator.scores.statistics import (
    Paired,
    interval,
    paired,
    paired_p_value,
    pass_at_k,
    sampling_p_value,
    tasks_needed,
)

SCORE = st.floats(0, 1) | st.sampled_from([0.0, 0.2, 1.0])
TRIALS = 400
LEAST_COVERAGE = 0.92  # 95% less three standard errors of so many trials


def test_pass_at_k_is_the_share_of_draws_with_a_pass():
    for samples in range(1, 8):
        for passed in range(samples + 1):
            for k in range(1, samples + 1):
                share = np.mean([min(draw) < passed for draw in combinations(range(samples), k)])
                assert pass_at_k(samples, passed, k) == pytest.approx(share)


def test_pass_at_k_holds_for_many_samples():
    assert pass_at_k(5000, 3, 2000) == pytest.approx(stats.hypergeom.sf(0, 5000, 3, 2000))
    assert pass_at_k(10, 1, 1) == 0.1


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (pass_at_k, (3, 1, 4)),
        (pass_at_k, (3, 4, 1)),
        (pass_at_k, (3, 1, 0)),
        (interval, ([1.5],)),
        (interval, ([float("nan")],)),
        (paired, ([1.0], [1.0, 0.0])),
        (paired, ([1.0], [-1.0])),
    ],
)
def test_meaningless_arguments_are_refused(function, arguments):
    with pytest.raises(ValueError):
        function(*arguments)


def test_no_tasks_say_nothing():
    assert interval([]) == (0, 1)
    assert paired([], []) == Paired(0, -1, 1, 1)


@pytest.mark.parametrize("tasks", [1, 10, 164, 20_000])
def test_whole_scores_give_the_clopper_pearson_interval(tasks):
    for solved in {0, 1, tasks // 4, tasks // 2, tasks - 1, tasks}:
        exact = stats.binomtest(solved, tasks).proportion_ci()
        assert interval([1.0] * solved + [0.0] * (tasks - solved)) == pytest.approx(tuple(exact), abs=1e-9)


@pytest.mark.parametrize(("only_a", "only_b"), [(1, 0), (6, 0), (10, 3), (3, 10), (7, 7), (60, 2), (400, 350)])
def test_whole_scores_give_the_exact_mcnemar_test(only_a, only_b):
    agreed = [1.0] * 30 + [0.0] * 20
    result = paired([1.0] * only_a + [0.0] * only_b + agreed, [0.0] * only_a + [1.0] * only_b + agreed)
    assert result.p_value == pytest.approx(stats.binomtest(only_a, only_a + only_b).pvalue, rel=1e-9)
    assert result.difference == pytest.approx((only_a - only_b) / (only_a + only_b + 50))


def test_many_fractional_scores_give_nearly_the_t_intervals():
    random = np.random.default_rng(1)
    chance = random.beta(0.5, 0.7, 1000)
    a, b = random.binomial(10, chance) / 10, random.binomial(10, chance * 0.98) / 10
    assert interval(a.tolist()) == pytest.approx(tuple(stats.ttest_1samp(a, 0).confidence_interval()), abs=0.001)
    result, student = paired(a.tolist(), b.tolist()), stats.ttest_rel(a, b)
    assert (result.low, result.high) == pytest.approx(tuple(student.confidence_interval()), abs=0.001)
    assert result.p_value == pytest.approx(student.pvalue, rel=0.2)


@pytest.mark.parametrize("tasks", [10, 164])
@pytest.mark.parametrize("samples", [1, 10])
@pytest.mark.parametrize("shape", [(0.02, 1), (1, 30), (0.3, 0.5), (2, 2), (1, 0.03)], ids=str)
def test_the_interval_covers_the_true_score(tasks, samples, shape):
    random = np.random.default_rng(2)
    runs = random.binomial(samples, random.beta(*shape, (TRIALS, tasks))) / samples
    low, high = np.array([interval(run) for run in runs.tolist()]).T
    truth = shape[0] / sum(shape)
    assert np.mean((low <= truth) & (truth <= high)) >= LEAST_COVERAGE


@pytest.mark.parametrize("tasks", [10, 164])
@pytest.mark.parametrize("samples", [1, 10])
@pytest.mark.parametrize(("shape", "kept"), [((0.4, 0.6), 1), ((0.4, 0.6), 0.8), ((0.05, 1), 0.5), ((1, 0.03), 0.97)])
def test_the_paired_interval_covers_the_true_difference(tasks, samples, shape, kept):
    random = np.random.default_rng(3)
    chance = random.beta(*shape, (TRIALS, tasks))
    weaker = chance * (random.random(chance.shape) < kept)  # fails outright on a few tasks: the hard, skewed case
    a, b = (random.binomial(samples, p) / samples for p in (chance, weaker))
    truth = (1 - kept) * shape[0] / sum(shape)
    assert np.mean([r.low <= truth <= r.high for r in map(paired, a.tolist(), b.tolist())]) >= LEAST_COVERAGE


@given(st.lists(SCORE, min_size=1, max_size=40))
def test_the_interval_holds_the_mean_and_has_width(scores):
    low, high = interval(scores)
    assert 0 <= low <= np.mean(scores) <= high <= 1
    assert high - low > 0.01


@given(st.lists(st.tuples(SCORE, SCORE), min_size=1, max_size=40))
def test_a_comparison_is_symmetric_and_agrees_with_itself(pairs):
    a, b = zip(*pairs, strict=True)
    result = paired(a, b)
    assert paired(b, a) == Paired(-result.difference, -result.high, -result.low, result.p_value)
    assert -1 <= result.low <= result.difference <= result.high <= 1
    assert (result.p_value < 0.05) == (result.low > 0 or result.high < 0)


def test_the_sampling_test_is_mantel_and_haenszels_and_knows_who_leads():
    tasks = [((1, 1), (1, 0))] * 30 + [((1, 0), (1, 1))] * 15 + [((1, 1), (1, 1))] * 9
    assert sampling_p_value(tasks) == pytest.approx(stats.binomtest(15, 45).pvalue, rel=0.05)
    assert sampling_p_value([(b, a) for a, b in tasks]) == 1
    chi_squared = stats.chi2_contingency([[30, 10], [25, 35]]).statistic * 99 / 100
    assert sampling_p_value([((40, 30), (60, 25))]) == pytest.approx(stats.chi2.sf(chi_squared, 1))


@pytest.mark.parametrize(("samples", "gap"), [(1, 1), (1, 2.5), (5, 1), (5, 2.5)])
def test_so_many_tasks_as_are_said_to_be_needed_show_the_gap_about_four_times_in_five(samples, gap):
    random = np.random.default_rng(4)

    def scores(tasks):
        ease = random.normal(0, 1.5, tasks) + random.normal([[gap / 2], [-gap / 2]], 0.7, (2, tasks))
        return random.binomial(samples, 1 / (1 + np.exp(-ease))) / samples

    needed = tasks_needed(np.subtract(*scores(20_000)).tolist(), 0.05)
    assert 0.7 < np.mean([paired_p_value(*scores(needed).tolist()) < 0.05 for _ in range(TRIALS)]) < 0.93
