import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Case, Compare, Scoring, Tests
from gauntlet_workers.grading.compare import Leeway, matches, render
from gauntlet_workers.grading.scales import floors


def passes(printed, *outputs, compare=Compare.TYPED):
    """Whether it passes the last of a task's tests."""
    cases = [Case(input="", output=output) for output in outputs]
    tests = Tests(cases=cases, floors=floors(cases, compare))
    return matches(printed, outputs[-1], Scoring.STRICT, Leeway.for_test(cases[-1], tests), compare)


@pytest.mark.parametrize(
    ("printed", "outputs"),
    [
        ("0", [8.283894e-21]),
        ("0", [8.283894e-21, 4.141947e-23]),
        ("8.29e-21", [8.283894e-21]),
        ("0", [3e-7]),
        ("0", [2.5e-15, 7.1e-15]),
        ("300 0", [[2.0, 4.1e-23], [300.0, 6.2e-21]]),
        ("0", [299792458.0, 6.62607015e-34]),
        ("0 " * 20, [[1.6e-19] * 20]),
    ],
)
def test_a_small_value_must_be_right(printed, outputs):
    assert not passes(printed, *outputs)


@pytest.mark.parametrize(
    ("printed", "outputs"),
    [
        ("8.2838945E-21", [4.1e-23, 8.283894e-21]),
        ("0", [1.0, math.sin(math.pi)]),
        ("-8.74e-8", [1.0, math.sin(math.pi)]),
        ("0", [1.0, math.sin(math.pi) ** 2]),
        ("0", [1e-16]),
        ("-1 0", [[-1.0, math.sin(math.pi)]]),
        ("250 1e-13", [[3.0, 2**-52], [250.0, 3 * 2**-46]]),
        ("1e-7", [0.0]),
        ("0.0123", [0.012345]),
        ("1 " + "0 " * 20, [[1.0, *[1e-30] * 20]]),
    ],
)
def test_rounding_and_four_decimals_are_allowed_for(printed, outputs):
    assert passes(printed, *outputs)


def test_tokens_follow_the_same_scale():
    assert [passes(printed, "8.28e-21\n", compare=Compare.TOKENS) for printed in ("0", "8.28E-21")] == [False, True]


@given(st.lists(st.lists(st.floats(), max_size=14), min_size=1, max_size=4))
def test_the_expected_output_always_passes(outputs):
    assert passes(render(outputs[-1]), *outputs)


@pytest.mark.parametrize(
    ("printed", "expected", "tolerance", "right"),
    [
        ("2.0000000000000004", "2", 1e-6, True),
        ("1999.9995", "2000", 1e-6, True),
        ("2.00001", "2", None, True),
        ("2.00001", "2", 1e-6, False),
        ("3", "2", 1e-6, False),
        ("1000000008", "1000000007", 1e-6, False),
        ("1.0E+09", "1000000007", 1e-6, False),
        ("100000.4", "100000", None, False),
        ("NaN", "2", None, False),
        ("1e999999999", "2", None, False),
    ],
)
def test_a_whole_number_may_stand_for_a_real(printed, expected, tolerance, right):
    assert matches(printed, expected, Scoring.STRICT, tolerance, Compare.TOKENS) is right
