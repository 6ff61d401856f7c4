import csv
import io
import json

import pytest
from markdown_it import MarkdownIt

from orchestrator.records.runs import State
from orchestrator.reports.comparison import comparison
from orchestrator.reports.leaderboard import leaderboard
from orchestrator.reports.render.latex.escape import escaped
from orchestrator.reports.text import dollars
from tests.pages import document, print_report, render, render_comparison, render_leaderboard


def passing(number, of=60):
    return list("P" * number + "W" * (of - number))


@pytest.fixture
def said(store):
    return lambda run: "\n".join(document(store, run)["conclusions"])


def test_a_run_a_leaderboard_and_a_comparison_agree(store, make):
    models = {"poor": passing(20), "dear": passing(50), "fair": passing(49)}
    costs = {"poor": 0.001, "dear": 0.5, "fair": 0.02}
    parts = [make.asked({name: own}, costs) for name, own in models.items()]
    expected = document(store, whole := make.asked(models, costs))["conclusions"]
    assert expected[:4] == [
        "dear scores highest: it passes 83.3% of 60 tasks, 1.7 points more than fair. For its price, choose fair.",
        "These tasks cannot tell fair (81.7%) from dear.",
        "poor (33.3%) is clearly behind dear.",
        "Of dear and fair, the cheapest is fair, at $0.0200 a task, against $0.5000 a task for dear. "
        "On this evidence, fair is the one to choose.",
    ]
    others = [render_comparison(comparison(store, runs), "json") for runs in ([whole], parts)]
    others.append(render_leaderboard(leaderboard(store, parts[::-1]), "json"))
    assert [json.loads(text)["conclusions"] for text in others] == [expected] * 3


def test_they_come_first_in_every_format_and_a_name_stays_text(store, make, printed):
    run = make.run({"1. <b>": list("PWU")})
    first = document(store, run)["conclusions"][0]
    assert first == "1. <b> passes 50.0% of 2 tasks."
    assert printed(print_report, store, run).splitlines()[1] == f"- {first}"
    html = MarkdownIt().render(render(store, run, "markdown"))
    assert html.splitlines()[1:3] == ["<ul>", "<li>1. &lt;b&gt; passes 50.0% of 2 tasks.</li>"]
    assert escaped(first, True) in render(store, run, "latex").partition(r"\end{table}")[0]


@pytest.mark.parametrize(
    ("models", "parts"),
    [
        ({"a": ["U"], "b": ["."]}, ["No sample has been judged"]),
        ({"a": ["P", ""], "b": ["", "P"]}, ["No task has been judged for all"]),
        ({"a": ["W"], "b": ["C"]}, ["No model passes any of 1 task."]),
        ({"b": list("PP"), "a": list("PP")}, ["a and b tie", "prices of a and b are unknown", "Only harder tasks"]),
        ({"a": passing(8, 10), "b": passing(5, 10)}, ["cannot tell b", "about 30 tasks would show it"]),
        ({"a": ["PPPPP"] * 5, "b": ["PWWWW"] * 5}, ["a is probably best", "b (20.0%) is probably behind", "about 10"]),
        ({"a": ["P" * 20] * 3 + ["W" * 20] * 2, "b": ["W" * 20] * 3 + ["P" * 20] * 2}, ["cannot tell b"]),
        ({"a": passing(9, 9), "b": passing(0, 9), "c": ["P"]}, ["a is best", "c (1 task) is left out"]),
        ({"a": list("PPW"), "b": list("PWU")}, ["100.0% of 2 tasks", "leaves out 1 task"]),
        (
            {"a": {"raw": ["C"], "auto": ["P"]}, "b": {"raw": ["P"], "auto": ["W"]}},
            ["a scores highest", "under auto", "a passes 0.0% (raw). b passes more under raw."],
        ),
    ],
)
def test_what_is_said(make, said, models, parts):
    text = said(make.run(models))
    assert [part for part in parts if part not in text] == [], text


def test_an_unfinished_run_and_its_weakest_tag(make, said):
    suite = make.suite(6)
    suite = suite.but(tasks=[task.but(tags=["all", "io" if n > 3 else "sums"]) for n, task in enumerate(suite.tasks)])
    text = said(make.run({"m": list("PPPWWC")}, suite, state=State.INCOMPLETE))
    assert "weakest on tasks tagged io (0.0% of 2 tasks). Its most frequent failure is wrong_value, in 2 of 3" in text
    assert text.endswith("is not finished, so these conclusions may change.")


def test_each_suite_has_its_own(store, make):
    other = make.suite(["x"], "more")
    runs = [make.run({"a": ["P"], "b": ["W"]}), make.run({"a": ["W"], "b": ["P"]}, other)]
    first, *rest = comparison(store, runs).summary.said
    assert first == "No model leads on every suite."
    assert [point[:17] for point in rest if "highest" in point] == ["On sums: a scores", "On more: b scores"]


def test_costs_are_for_the_same_work_and_unknown_ones_are_never_zero(store, make, said):
    run = make.asked({"many": ["PPPW"] * 2, "few": ["P", "W"], "own": ["P", "W"]}, {"many": 0.01, "few": 0.02})
    text = said(run)
    assert "the cheapest with a known price is many, at $0.0100 a task, against $0.0200" in text
    assert 'The price of own is unknown. The setting "price"' in text and "to choose." not in text
    rows = csv.DictReader(io.StringIO(render(store, run, "csv")))
    costs = [(row["cost"], row["cost_per_task"], row["cost_per_solved"][:6]) for row in rows]
    assert costs == [("0.08", "0.01", "0.0133"), ("0.04", "0.02", "0.04"), ("", "", "")]
    assert [dollars(cost) for cost in (None, 0, 0.000012)] == ["unknown", "$0", "$0.000012"]


def test_a_cheap_model_is_not_advised_on_too_few_tasks(make, said):
    text = said(make.asked({"a": list("PPPW"), "b": list("PWWW")}, {"a": 1, "b": 0.1}))
    assert "the cheapest is b" in text and "too few tasks to choose by" in text and "to choose." not in text


def test_speed_decides_among_those_that_pass_as_often(make, said):
    times = [[1, 0.5, 0.05 + task / 1000, 0.01] for task in range(4)]
    text = said(make.timed({"slow": list("PPPP"), "quick": list("PPPP")}, times))
    assert text.startswith("quick is best, by speed: its speed-up is 19.4x on 4 speed tasks, against 2.00x for slow.")
    assert "quick gains least on task 3" in text


@pytest.mark.parametrize(("others", "best"), [(7, "quick is best, by speed"), (0, "slow is best: it passes")])
def test_in_a_mixed_suite_passing_comes_first(make, said, others, best):
    times = [[1, 0.5, 0.05 + task / 1000, 0.01] for task in range(4)]
    models = {"slow": list("PPPP") + passing(8, 8), "quick": list("PPPP") + passing(others, 8)}
    text = said(make.timed(models, times))
    assert text.startswith(best)
    assert ("That of quick is 19.4x, but it passes less often" in text) == (not others)


def test_the_same_replies_are_not_rivals(store, make):
    runs = [make.run({"a": list("PP"), "b": list("PW")}), make.run({"a": list("WW"), "b": list("PW")})]
    first, second, *_ = comparison(store, runs).summary.said
    assert first.endswith(f"the newest, {runs[1].id}.") and second.startswith("b scores highest")
