import random

import pytest

from orchestrator.arena.ranking import is_settled, rank, told_apart
from orchestrator.store.records import FLOOR, Detail, Row, Timing
from workers.contract import Result, Verdict


def noisy(generator, seconds, repeats):
    """Times with 5% of noise, of which one in twenty was interrupted."""
    return [
        seconds * generator.lognormvariate(0, 0.05) * (generator.uniform(1.5, 4) if generator.random() < 0.05 else 1)
        for _ in range(repeats)
    ]


@pytest.mark.parametrize("repeats", [1, 2, 3, 5, 10, 40])
def test_equal_programs_tie_and_a_tenfold_gap_does_not(repeats):
    generator = random.Random(repeats)

    def share_told_apart(ratio):
        return (
            sum(told_apart(noisy(generator, 0.1, repeats), noisy(generator, 0.1 * ratio, repeats)) for _ in range(500))
            / 500
        )

    assert share_told_apart(1) < (0.12 if repeats == 1 else 0.03)
    assert share_told_apart(10) > 0.9
    if repeats >= 10:
        assert share_told_apart(1.25) > 0.85


def test_a_field_is_settled_when_more_repeats_would_tell_no_more():
    generator = random.Random(1)
    assert is_settled([noisy(generator, 0.1, 10), noisy(generator, 1, 10)])
    assert not is_settled([noisy(generator, 0.1, 4), noisy(generator, 0.108, 4)])
    assert is_settled([noisy(generator, 0.1, 400), noisy(generator, 0.1, 400)])


def ranking(field, bounds=(10,)):
    """`field` maps names to a verdict, or to a time at each bound."""
    entries, timings = [], [Timing(FLOOR, bounds[-1], 1, Result(verdict=Verdict.PASSED, wall_s=0.001))]
    for seq, (name, value) in enumerate(field.items()):
        verdict = value if isinstance(value, Verdict) else Verdict.PASSED
        entries.append(
            Detail(Row(seq, "m", "s", name, 0, "auto", verdict, None, None), None, "", Result(verdict=verdict))
        )
        for bound, seconds in zip(bounds, () if isinstance(value, Verdict) else value, strict=False):
            for number in range(11):
                failed = seconds is None and number == 5
                result = Result(
                    verdict="wrong_output" if failed else "passed", wall_s=(seconds or 0.001) if number else 99
                )
                timings.append(Timing(seq, bound, number, result))
    return rank(entries, timings, bounds)


def test_the_order_is_correct_then_incorrect_then_compile_failures():
    field = {
        "broken": Verdict.COMPILE_ERROR,
        "flaky": [None],
        "slow": [2],
        "a": [1],
        "b": [1.04],
        "c": [1.08],
        "late": Verdict.TIMEOUT,
    }
    standings = ranking(field).standings
    assert [(one.name, one.rank) for one in standings] == [
        ("a", 1),
        ("b", 1),
        ("c", 3),
        ("slow", 4),
        ("flaky", 5),
        ("late", 5),
        ("broken", 7),
    ]
    assert standings[0].median_s == 1  # the warm-up is left out
    assert (standings[4].verdict, standings[4].median_s) == ("wrong_output", None)


def test_growth_and_the_floor():
    found = ranking({"square": [0.101, 10.001], "instant": [0.001, 0.002]}, (10, 100))
    instant, square = found.standings
    assert square.exponent == pytest.approx(2)
    assert (instant.near_floor, square.near_floor, instant.exponent) == (True, False, None)
    assert "instant" in found.warnings[0]
