import csv
import io
import json

import pytest
from scipy.stats import binomtest

from orchestrator.reports.render.export import export_records
from tests.pages import print_report, render


def tagged(suite, *tags):
    return suite.but(tasks=[task.but(tags=own) for task, own in zip(suite.tasks, tags, strict=True)])


@pytest.fixture
def run(make):
    suite = tagged(make.suite(6), ["io", "easy", "io"], ["easy"], ["easy"], ["hard"], [], ["lost"])
    return make.run({"a": list("PPWWPU"), "b": ["PWWW", "P", "U", "PW", "W", "U"]}, suite)


def test_scores_and_exports_always_have_tags(store, run):
    a, b = json.loads(render(store, run, "json"))["scores"]
    assert a["by_tag"] == pytest.approx({"easy": 2 / 3, "hard": 0, "io": 1})
    assert b["by_tag"] == {"easy": 0.625, "hard": 0.5, "io": 0.25}
    assert [line["tags"] for line in export_records(store, run)][3:5] == [["hard"], []]


def test_every_format_has_the_intervals(store, run, printed):
    exact = binomtest(2, 3).proportion_ci()
    own = json.loads(render(store, run, "json", True))["scores"][0]["tag_scores"]
    assert [one["tag"] for one in own] == ["easy", "hard", "io", None]
    assert (own[0]["tasks"], own[0]["low"], own[0]["high"]) == pytest.approx((3, *exact))
    row = next(csv.DictReader(io.StringIO(render(store, run, "csv", True))))
    assert (row["model"], row["tag"], float(row["pass@1_low"])) == ("a", "easy", pytest.approx(exact.low))
    texts = [render(store, run, form, True) for form in ("markdown", "html", "latex")]
    for text in (*texts, printed(print_report, store, run, True)):
        assert all(part in text for part in ("pass@1 by tag on sums", "(9.4-99.2)", "2 to 3", "(no tag)"))
    assert "by tag" not in render(store, run, "markdown")


def test_speed_by_tag(store, make):
    suite = tagged(make.speed_suite(2), ["x"], ["x"])
    make.speed_suite = lambda _: suite
    run = make.timed({"m": list("PP")}, [(1, 0.5, 0.1), (1, 0.125, 0.1)])
    [one] = json.loads(render(store, run, "json", True))["scores"][0]["tag_scores"]
    assert one["speedup_low"] < one["speedup"] == pytest.approx(4)
    assert "Speed-up by tag" in render(store, run, "markdown", True)


def test_a_reader_is_told_where_there_are_no_tags(store, make):
    assert "No judged task of sums has a tag" in render(store, make.run({"m": ["P"]}), "markdown", True)
    assert "no scores to break down" in render(store, make.race(), "markdown", True)
