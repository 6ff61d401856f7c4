import pytest

from gauntlet_workers.contract import EMPTY_PROGRAM, Result, Verdict
from orchestrator.records.runs import Detail, Row, Timing
from orchestrator.scores.ranking import rank


def ranking(field, bounds=(10,)):
    """`field` maps names to a verdict, or to a time at each bound."""
    entries, timings = [], [Timing(EMPTY_PROGRAM, bounds[-1], 1, Result(verdict=Verdict.PASSED, wall_s=0.001))]
    for seq, (name, value) in enumerate(field.items()):
        verdict = value if isinstance(value, Verdict) else Verdict.WRONG_OUTPUT if None in value else Verdict.PASSED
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
