import csv
import io
import json

import pytest

from orchestrator.reports.comparison import comparison
from orchestrator.reports.render.export import export_records
from orchestrator.reports.render.show import print_task
from tests.pages import print_comparison, print_report, render, render_comparison


@pytest.fixture
def run(make):
    times = [[0.4, 0.1, 0.2, 0.02], [0.4, 0.025, "T", 0.02], [0.4, 0.4, "W", 0.02]]
    return make.timed({"<quick>": list("PPP"), "=slow": list("PPP")}, times)


def test_every_format_has_the_score(store, run, printed):
    for text in (printed(print_report, store, run), render(store, run, "markdown"), render(store, run, "html")):
        assert all(part in text for part in ("4.00x", "1.26x", "66.7%", "20.0%", "references reach 20.0x", "cut off"))
    quick, _ = json.loads(render(store, run, "json"))["scores"]
    assert (quick["speedup"], quick["speed"]["at_least"]["10"]) == pytest.approx((4, 1 / 3))
    line, _ = csv.DictReader(io.StringIO(render(store, run, "csv")))
    assert [float(line[key]) for key in ("speedup", "at_least_3x", "share_of_reference")] == pytest.approx(
        [4, 2 / 3, 0.2]
    )


def test_the_chart_has_a_dot_for_each_task_on_a_logarithmic_axis(store, run):
    page = render(store, run, "html")
    strip = page.partition("<h2>Speed-ups on sums</h2>")[2].partition("</svg>")[0]
    assert "&lt;quick&gt; <b>4.00x</b>" in strip and "<quick>" not in page
    assert [piece.partition("%")[0] for piece in strip.split('<circle cx="')[1:]] == ["0.0", "40.76", "81.52"]
    assert page.count('<circle class="ring" cx="88.08%"') == 3


def test_each_sample_has_its_speed_up_and_interval(store, run, printed):
    lines = list(export_records(store, run))
    assert [line["speedup"] for line in lines] == pytest.approx([4, 16, 1, 2, 0.8 / 6, None])
    assert lines[0]["timing"]["low"] < 4 < lines[0]["timing"]["high"] and "timing" not in lines[5]
    shown = [printed(print_task, store, run, task, width=200) for task in "012"]
    assert "Speed-up 4.00x (3.91-4.09): 200 ms against the baseline's 800 ms." in shown[0]
    assert "Cut off after 6.00 s" in shown[1]
    assert "Workload 2 of 2: input" in shown[2] and "800 80" in shown[2]


def test_a_run_without_speed_tasks_says_nothing_of_speed(store, make):
    run = make.run({"m": ["P"]})
    assert "Speed" not in render(store, run, "markdown") + render(store, run, "html")
    assert json.loads(render(store, run, "json"))["scores"][0]["speedup"] is None


def test_compare_gives_the_ratio_on_common_tasks(store, make, run, printed):
    other = make.timed({"other": list("PP")}, [[1, 0.5, 0.1], [1, 0.5, 0.1]])
    found = comparison(store, [run, other])
    pair = next(pair for pair in found.speed_pairs if (pair.a, pair.b) == ("<quick>", "other"))
    assert (pair.tasks, pair.a_speedup, pair.b_speedup, pair.ratio) == pytest.approx((2, 8, 2, 4))
    assert pair.low < 1 < pair.high and pair.p_holm >= pair.p_value > 0.05
    assert "8.00x" in printed(print_comparison, found) and "8.00x" in render_comparison(found, "markdown")
    assert len(json.loads(render_comparison(found, "json"))["speed_pairs"]) == 3
    assert "4" in [line["speed_ratio"] for line in csv.DictReader(io.StringIO(render_comparison(found, "csv")))]
