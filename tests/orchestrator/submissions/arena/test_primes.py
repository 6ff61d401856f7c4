import subprocess
from itertools import accumulate
from math import isqrt
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.submissions.arena.primes import LARGEST_BOUND, check_bounds, prime_sum

PROBLEM = Path(__file__).parents[4] / "benchmarks" / "arena" / "prime-sum"
STRATEGIES = yaml.safe_load((PROBLEM / "strategies.yaml").read_text())


def is_prime(n):
    return n > 1 and all(n % d for d in range(2, isqrt(n) + 1))


def test_sums_agree_with_trial_division():
    sums = list(accumulate(n * is_prime(n) for n in range(3000)))
    assert [prime_sum(bound) for bound in range(3000)] == sums


@pytest.mark.parametrize(("bound", "total"), [(10**6, 37550402023), (10**10, 2220822432581729238)])
def test_known_sums(bound, total):
    assert prime_sum(bound) == total


def test_the_largest_bound_is_the_last_whose_sum_fits():
    total = prime_sum(LARGEST_BOUND)
    assert is_prime(LARGEST_BOUND + 1)
    assert total < 2**63 <= total + LARGEST_BOUND + 1


@given(st.integers(0, 2000) | st.integers(0, LARGEST_BOUND))
def test_checks_are_distinct_below_the_bound_and_cheap(bound):
    checks = check_bounds(bound)
    assert checks == sorted(set(checks))
    assert all(2 <= check < bound for check in checks)
    assert sum(checks) <= bound + 2000


@given(st.integers(10**4, LARGEST_BOUND))
def test_checks_hold_a_large_prime_its_like_less_one_and_a_large_square(bound):
    large = [check for check in check_bounds(bound) if check > bound // 10]
    assert any(is_prime(check) for check in large)
    assert any(is_prime(check + 1) for check in large)
    assert any(isqrt(check) ** 2 == check and is_prime(isqrt(check)) for check in large)


MISTAKES = {
    "constant": lambda n: 37550402023,
    "32-bit sum": lambda n: (prime_sum(n) + 2**31) % 2**32 - 2**31,
    "stops short": lambda n: prime_sum(n - 1),
    "runs past": lambda n: prime_sum(n + 1),
    "root left out": lambda n: prime_sum(n) + n * (isqrt(n) ** 2 == n and is_prime(isqrt(n))),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_the_checks_alone_show_each_mistake(mistake):
    assert any(MISTAKES[mistake](check) != prime_sum(check) for check in check_bounds(10**6))


def test_each_of_ten_strategies_is_complete_and_has_an_example():
    assert len(STRATEGIES) == 10
    assert all(list(strategy) == ["name", "description", "style", "constraints"] for strategy in STRATEGIES)
    assert {strategy["name"] for strategy in STRATEGIES} == {path.stem for path in PROBLEM.glob("examples/*.f90")}


@pytest.mark.parametrize("name", [strategy["name"] for strategy in STRATEGIES])
def test_examples_are_correct(name, tmp_path):
    program = tmp_path / name
    subprocess.run(["gfortran", "-O2", "-fcheck=all", PROBLEM / "examples" / f"{name}.f90", "-o", program], check=True)
    for bound in [0, 1, 70000, *check_bounds(70000)]:
        printed = subprocess.run([program], input=f"{bound}\n", capture_output=True, text=True, check=True).stdout
        assert int(printed) == prime_sum(bound)
