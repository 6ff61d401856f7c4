import pytest

from gauntlet_workers.contract import EMPTY_PROGRAM, Result, TimedRun, Timings, Verdict
from orchestrator.records.samples import Form
from orchestrator.records.spec import Race
from orchestrator.runs.timing import plan_timing
from orchestrator.scores.ranking import rank
from orchestrator.scores.speedups import Speeds


@pytest.fixture
def ranking(make, store):
    def ranking(field, bounds=(10,)):
        """`field` maps names to the letter of a verdict, or to a time at each bound."""
        race = Race(problem="prime-sum", bounds=bounds, answers=bounds, repeats=10, budget_s=10)
        letters = [value if isinstance(value, str) else "P" for value in field.values()]
        run = make.run({"m": letters}, make.suite(field, "prime-sum"), race=race, form=Form.PROGRAM)
        timed = enumerate(value for value in field.values() if not isinstance(value, str))
        runs = []
        for program, times in (*timed, (EMPTY_PROGRAM, [0.001] * len(bounds))):
            for workload, seconds in enumerate(times):
                for number in range(11):
                    verdict = Verdict.WRONG_OUTPUT if seconds is None and number == 5 else Verdict.PASSED
                    result = Result(verdict=verdict, wall_s=(seconds or 0.001) if number else 99)
                    runs.append(TimedRun(program=program, workload=workload, round=number, result=result))
        (timing,) = plan_timing(store, run, store.suites(run))
        timing.save(store, Timings(runs=runs))
        return rank(list(store.details(run)), race, Speeds(run, store.batches(run)))

    return ranking


def test_the_order_is_correct_then_incorrect_then_compile_failures(ranking):
    field = {
        "broken": "C",
        "flaky": [None],
        "slow": [2],
        "a": [1],
        "b": [1.04],
        "c": [1.08],
        "late": "T",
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


def test_growth_and_the_floor(ranking):
    found = ranking({"square": [0.101, 10.001], "instant": [0.001, 0.002]}, (10, 100))
    instant, square = found.standings
    assert square.exponent == pytest.approx(2)
    assert (instant.near_floor, square.near_floor, instant.exponent) == (True, False, None)
    assert "instant" in found.warnings[0]
