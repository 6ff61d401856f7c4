"""The page, in headless Chromium."""

import random
import re

import pytest
from playwright.sync_api import expect

from gauntlet_workers.contract import Result, Verdict
from orchestrator.extraction import Strategy
from orchestrator.records.runs import Planned
from orchestrator.records.samples import Form, Sample
from orchestrator.records.variants import Variant
from orchestrator.reports.render.html.page import page
from orchestrator.reports.report import load_report
from tests.pages import render

HOSTILE = "</script></title></pre>\"'><img src=x onerror=window.ran=1><script>window.ran=1</script><!--{{7*7}}"


def test_filter_and_drill_down_to_a_compiler_message(store, make, visit):
    clash = Result(verdict=Verdict.COMPILE_ERROR, reason="name_clash", message="main.f90:2:3:\n\nError: 'n' twice")
    run = make.run({"a": ["PP", "CW", "PX"], "b": ["PW", "RP", "PP"]}, results={"X": clash})
    tab = visit(render(store, run, "html"))
    cells = tab.locator("#grid .cell:enabled")
    expect(cells).to_have_count(6)
    tab.select_option("#verdict", "compile_error")
    expect(cells).to_have_count(2)
    expect(tab.locator("#reason option")).to_have_text(["all", "other (1)", "name_clash (1)"])
    tab.select_option("#reason", "name_clash")
    expect(tab.locator("#matches")).to_contain_text("1 of 12 samples")
    cells.click()
    expect(tab.locator("#viewer-title")).to_have_text("Task 2: a")
    expect(tab.locator("#sample")).to_contain_text("Error: 'n' twice")
    expect(tab.locator("#sample .program .blamed")).to_have_text("print *, 'sample 5'")
    expect(tab.locator("#sample .keyword").first).to_have_text("program")
    tab.keyboard.press("Escape")
    expect(tab.locator("#viewer")).to_be_hidden()
    tab.select_option("#verdict", "")
    tab.select_option("#reason", "")
    tab.select_option("#model", label="a")
    tab.fill("#search", "1")
    cells.click()
    tab.get_by_role("button", name="sample 1").click()
    expect(tab.locator("#sample .test pre")).to_have_text(["40 2", "42 true", "41"])
    expect(tab.locator("#sample")).to_contain_text("Here it is:")


@pytest.mark.parametrize("bypass_csp", [False, True], ids=["as-mailed", "escaping-alone"])
def test_hostile_text_stays_text(store, make, visit, bypass_csp):
    results = {
        "R": Result(verdict=Verdict.RUNTIME_ERROR, reason=HOSTILE, message=HOSTILE, stdout=HOSTILE, test=0),
        "U": Result(verdict=Verdict.UNJUDGED, reason="request_failed", message=HOSTILE),
    }
    models = {HOSTILE: {"raw": ["RP", "PPU"], "auto": ["RR", "PPU"]}}
    scored = make.run(models, make.suite([HOSTILE, "__proto__"], HOSTILE), text=HOSTILE, results=results, name=HOSTILE)
    for run, times in ((scored, 5), (make.race(HOSTILE, text=HOSTILE), 1)):
        tab = visit(render(store, run, "html"), bypass_csp=bypass_csp)
        expect(tab.get_by_role("cell", name=HOSTILE, exact=True).first).to_be_visible()
        tab.locator("#grid .cell").first.click()
        expect(tab.locator("#sample")).to_contain_text(HOSTILE)
        assert tab.locator("#sample").text_content().count(HOSTILE) >= times
        assert tab.locator("img").count() == 0
        assert tab.locator("script:not([type])").count() == 1


def test_scores_curves_and_the_extraction_study(store, make, visit):
    tab = visit(render(store, make.run({"m": {"raw": ["CC", "CC"], "auto": ["PW", "PP"]}}), "html"))
    expect(tab.locator("#scores tbody tr").first).to_contain_text(re.compile(r"auto.*75\.0% \(.*100\.0%", re.DOTALL))
    expect(tab.locator(".series circle title")).to_contain_text(["m (auto): pass@1 75.0%", "m (raw): pass@2 0.0%"])
    expect(tab.locator("#extraction tbody tr").first.locator("td")).to_have_text(["m", "0.0%", "75.0%", "75.0"])
    expect(tab.locator("#making")).to_contain_text("GNU Fortran 12.2.0")
    expect(tab.locator("#grid .compile_error")).to_have_count(0)
    tab.select_option("#strategy", label="raw")
    expect(tab.locator("#grid .compile_error")).to_have_count(2)


def test_a_sample_opens_under_each_build(store, make, visit):
    tab = visit(render(store, make.varied({"m": [["CP"], ["PP"]]}, profiles=("standard", "default")), "html"))
    expect(tab.locator("#builds details tbody td")).to_have_text(["0", "0", "standard", "compile_error", "other"])
    expect(tab.locator("#grid .passed")).to_have_count(2)
    tab.locator("#grid .cell").first.click()
    tab.locator(".variants .chip", has_text="standard").click()
    expect(tab.locator("#viewer-title")).to_have_text("Task 0: m (standard)")
    expect(tab.locator("#sample")).to_contain_text("has no IMPLICIT type")


def test_race(store, make, visit):
    tab = visit(render(store, make.race(), "html"))
    expect(tab.locator(".strips .median")).to_have_count(3)
    expect(tab.locator(".series polyline")).to_have_count(3)
    expect(tab.locator("#winner")).to_contain_text("sample 0")
    tab.locator("#grid .wrong_output").click()
    expect(tab.locator("#sample")).to_contain_text("In a timed run at 100000")


def test_cost_and_replies_of_a_run_that_only_generates(store, make, visit):
    tab = visit(render(store, make.generated(), "html"))
    expect(tab.locator("#cost")).to_contain_text("$0.3750")
    tab.locator("#grid .cell").nth(1).click()
    expect(tab.locator("#sample")).to_contain_text("cut off at the token limit")


def test_nothing_sticks_out_on_a_phone(store, make, visit):
    scored = make.run({f"provider/{'long-name' * 8}{n}": ["PWCRT"] * 40 for n in range(3)})
    for run in (scored, make.race("provider/" + "x" * 60)):
        tab = visit(render(store, run, "html"), width=360)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360


def test_what_does_not_fit_is_left_out_evenly_and_the_page_says_so(store, make, visit):
    noise = random.Random(1)
    samples = [
        Sample("m", "sums", str(t), n, Form.PROGRAM, noise.randbytes(1500).hex()) for t in range(4) for n in range(60)
    ]
    wrong, right = Result(verdict=Verdict.WRONG_OUTPUT), Result(verdict=Verdict.PASSED)
    planned = [
        Planned(seq, Variant(Strategy.AUTO), s.text, None, wrong if s.number == 59 else right)
        for seq, s in enumerate(samples)
    ]
    report = load_report(store, make.create([make.suite(4)], samples, planned))
    whole, small = page(store, report), page(store, report, budget=50_000)
    assert 'id="left-out"' not in whole
    assert len(small) < 120_000 < len(whole)
    tab = visit(small)
    expect(tab.locator("#left-out")).to_contain_text("232 of 240 samples")
    tab.locator("#grid .cell").last.click()
    tab.get_by_role("button", name="sample 59").click()
    expect(tab.locator("#sample")).to_contain_text(samples[-1].text)
    tab.get_by_role("button", name="sample 58").click()
    expect(tab.locator("#sample")).to_contain_text("left out")


def test_a_sample_of_a_speed_task_shows_its_speed_up_or_the_workload_that_it_failed(store, make, visit):
    tab = visit(render(store, make.timed({"m": list("PP")}, [[0.4, 0.1, 0.02], [0.4, "W", 0.05]]), "html"))
    expect(tab.locator("#speed .strips circle.ring")).to_have_count(2)
    for cell, text in enumerate(["Speed-up 4.00x", "Workload 2 of 2: input"]):
        tab.locator("#grid button").nth(cell).click()
        expect(tab.locator("#sample")).to_contain_text(text)
        tab.locator("#close").click()
        expect(tab.locator("#viewer")).to_be_hidden()
