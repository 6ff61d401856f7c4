import csv
import io
import json

import pytest
from scipy.stats import binomtest

from gauntlet_workers.contract import Scoring
from gauntlet_workers.errors import InputError
from orchestrator.records.spec import Options
from orchestrator.reports.comparison import comparison
from tests.pages import print_comparison, render_comparison


def names(compared):
    return [(pair.a, pair.b) for pair in compared.pairs]


def test_two_models_on_their_common_tasks(store, make):
    compared = comparison(store, [make.run({"a": list("PPPPPPPWPWPP"), "b": list("WWWCCCRPPWU")})])
    [pair] = compared.pairs
    assert (pair.tasks, pair.a_pass_at_1, pair.b_pass_at_1) == (10, 0.8, 0.2)
    assert (pair.only_a, pair.only_b) == (tuple("0123456"), ("7",))
    assert pair.low < pair.difference == pytest.approx(0.6)
    assert pair.p_value == pair.p_holm == pytest.approx(binomtest(1, 8).pvalue)
    assert compared.warnings == ("a against b: 2 tasks judged for only one of them left out.",)


def test_holm_correction(store, make):
    run = make.run({"a": list("P" * 12), "b": list("P" * 7 + "W" * 5), "c": list("W" * 12)})
    found = comparison(store, [run]).pairs
    assert [pair.p_value for pair in found] == pytest.approx([2**-4, 2**-11, 2**-6])
    assert [pair.p_holm for pair in found] == pytest.approx([2**-4, 3 * 2**-11, 2 * 2**-6])


def test_runs_that_differ_are_compared_with_warnings(store, make):
    first = make.run({"m": list("PW")}, name="old")
    options = Options(scoring=Scoring.UPSTREAM, flags=("-O2",))
    second = make.run({"m": {"raw": list("PP")}}, make.suite(2, "other"), compiler="GNU Fortran 15", options=options)
    compared = comparison(store, [first, second])
    assert names(compared) == [("m (old, sums, auto)", f"m ({second.id}, other, raw)")]
    warnings = "\n".join(compared.warnings)
    assert all(f"The {what} differs" in warnings for what in ("suite", "scoring", "compiler", "extraction"))
    assert "none against -O2" in warnings


def test_like_runs_give_no_warning(store, make):
    compared = comparison(store, [make.run({"m": list("PW")}, name="same") for _ in range(2)])
    assert compared.warnings == ()
    assert compared.pairs[0].a != compared.pairs[0].b


def test_unequal_samples_are_warned_of(store, make):
    [warning] = comparison(store, [make.run({"a": ["PWWW"], "b": ["W"]})]).warnings
    assert "favour the one with more" in warning


def test_models_meet_under_the_same_extraction_and_one_model_meets_itself(store, make):
    own = {"raw": ["C"], "auto": ["P"]}
    assert names(comparison(store, [make.run({"a": own, "b": own})])) == [
        ("a (raw)", "b (raw)"),
        ("a (auto)", "b (auto)"),
    ]
    assert names(comparison(store, [make.run({"a": own})])) == [("a (raw)", "a (auto)")]


def test_nothing_to_compare(store, make):
    single = make.run({"m": ["P"]})
    apart = make.run({"a": ["P", ""], "b": ["", "P"]})
    for runs in ([single], [single, single], [apart], [single, make.race()], [single, make.generated()]):
        with pytest.raises(InputError, match="to compare"):
            comparison(store, runs)


def test_every_format_has_the_figures(store, make, printed):
    long = "provider/" + "x" * 60
    compared = comparison(store, [make.run({"=a": list("W" * 8), long: list("P" * 7 + "W")})])
    assert json.loads(render_comparison(compared, "json"))["pairs"][0]["only_b"] == list("0123456")
    [row] = csv.DictReader(io.StringIO(render_comparison(compared, "csv")))
    assert (row["a"], row["difference"], row["only_b"]) == ("'=a", "-0.875", "0 1 2 3 4 5 6")
    assert f"{long} is ahead" in render_comparison(compared, "markdown")
    output = printed(print_comparison, compared, terminal=True)
    assert all(part in output for part in (f"(2) {long}", "+87.5", "0.016", "0, 1, 2, 3, 4, 5, 6"))
    assert max(map(len, output.splitlines())) <= 80


def test_strategies_are_not_rivals_of_two_models(store, make):
    strategies = ("raw", "first_fence", "all_fences", "smart", "auto")
    run = make.run({"a": dict.fromkeys(strategies, "P" * 7), "b": dict.fromkeys(strategies, "W" * 7)})
    assert [pair.p_holm for pair in comparison(store, [run]).pairs] == [pytest.approx(2 / 2**7)] * 5
