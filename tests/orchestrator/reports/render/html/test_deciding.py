"""The page as a reader uses it who must decide something."""

import re

import pytest
from playwright.sync_api import expect

from gauntlet_workers.contract import Result, Verdict
from orchestrator.extraction import Strategy
from orchestrator.reports.leaderboard import leaderboard
from tests.pages import render, render_leaderboard

PASSES = {"elm": 2, "fir": 12, "oak": 29, "pine": 30, "yew": 23}
COSTS = {"elm": 0, "fir": 0.002, "oak": 0.01, "pine": 0.3}
OVERFLOW = "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).map(one => one.textContent)"


def passing(number):
    return list("P" * number + "W" * (30 - number))


def rows(tab, table):
    return tab.locator(".card", has=tab.locator("h2", has_text=table)).locator("tbody tr")


def column(tab, table, title):
    return rows(tab, table).locator(f'td[data-title="{title}"]')


def walked(tab):
    """The titles that "Next task" leads through."""
    titles, title = [], tab.locator("#viewer-title")
    expect(tab.locator("#sample .badge")).to_be_visible()
    while True:
        titles.append(title.inner_text().removeprefix("Task "))
        if tab.locator("#next").is_disabled():
            return titles
        tab.keyboard.press("ArrowRight")
        expect(title).not_to_have_text(f"Task {titles[-1]}")


@pytest.fixture(scope="module")
def pages(shared):
    make, store = shared, shared.store
    suite = make.suite(30)
    suite = suite.but(tasks=[one.but(tags=["io" if n > 24 else "sums"]) for n, one in enumerate(suite.tasks)])
    five = make.asked({name: passing(n) for name, n in PASSES.items()}, COSTS, suite, name="march")
    many = {f"provider/a-model-with-a-long-name-{n}": passing(22 + n) for n in range(8)}
    eight = make.asked(many, {name: 0.01 * (1 + n) for n, name in enumerate(many)}, suite, name="april")
    strong = {one: ["PPP", "PWP", "PPP", "WPP"] for one in Strategy} | {"raw": ["PPP", "PWC", "PPP", "WCC"]}
    runs = {
        "five": five,
        "eight": eight,
        "study": make.run({"strong": strong, "weak": {one: ["WWP", "WWW", "WWW", "WWW"] for one in Strategy}}),
        "race": make.race(times={"broken": "C", "trial": 0.5, "overflow": "W", "sieve": 0.01, "formula": 1e-5}),
        "speed": make.timed({"quick": list("PP"), "slow": list("PW")}, [[0.4, 0.002, 0.8, 0.02], [0.4, 0.06, 0.05]]),
    }
    board = render_leaderboard(leaderboard(store, [five, eight]), "html")
    return {"board": board} | {name: render(store, run, "html") for name, run in runs.items()}


def test_five_models_are_named_in_sentences_and_plotted_against_their_cost(pages, visit):
    tab = visit(pages["five"])
    expect(tab.locator("main > :first-child li")).to_contain_text(
        ["pine scores highest", "cannot tell oak (96.7%) from pine", "yew (76.7%), fir", "the cheapest is oak"]
    )
    expect(tab.locator("#value .ends li")).to_have_text(["pine", "oak", "fir", "elm"])
    expect(tab.locator("#value .note").first).to_contain_text("for want of a price: yew")
    dots = tab.locator("#value circle").evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    assert [dot["x"] for dot in dots] == sorted((dot["x"] for dot in dots), reverse=True)
    assert [dot["y"] for dot in dots] == sorted(dot["y"] for dot in dots)
    expect(column(tab, "Score and cost", "Cost a task")).to_have_text(
        ["$0.3000", "$0.0100", "unknown", "$0.0020", "$0"]
    )
    expect(column(tab, "pass@1 on common", "A")).to_have_text(["pine"] * 4 + ["oak"] * 3 + ["yew"] * 2 + ["fir"])
    expect(tab.locator("#comparison .note").first).to_contain_text("pine is ahead of yew, fir and elm. oak is ahead of")


def test_a_leaderboard_says_why_it_differs_and_gives_weakest_tags_and_the_way_to_a_run(pages, visit):
    tab = visit(pages["board"])
    expect(tab.locator("#conclusions")).to_contain_text(
        re.compile(r"alone tells pine from yew \(run march\).*more pairs")
    )
    row = rows(tab, "Ranking").filter(has_text="yew")
    expect(row.locator('[data-title="Weakest tags"]')).to_have_text("io 0.0%")
    row.get_by_role("link", name="march").click()
    expect(tab.locator("tr:target")).to_contain_text(re.compile(r"^(\S+)march.*orchestrator report \1 -o"))
    expect(tab.locator("tr:target")).to_be_in_viewport()


def test_eight_models_have_a_row_and_a_label_each(pages, visit):
    tab = visit(pages["eight"])
    expect(tab.locator("#conclusions li").first).to_contain_text("name-7 scores highest")
    expect(rows(tab, "pass@1 of 8 models")).to_have_count(8)
    boxes = tab.locator("#value .ends li").evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    assert len(boxes) == 8 and all(box["height"] >= 16 for box in boxes)


def test_equal_lines_are_merged_and_labelled_at_their_ends(pages, visit):
    tab = visit(pages["study"])
    labels, lines = tab.locator("#scores .ends li"), tab.locator("#scores g.series")
    expect(labels).to_have_text([re.compile(r"^strong \(.*smart / auto\)$"), "strong (raw)", "weak"])
    colours = lines.locator("polyline").evaluate_all("all => all.map(one => getComputedStyle(one).stroke)")
    assert colours[0] == colours[1] != colours[2] and len(colours) == 3
    end, label = lines.last.locator("circle").last.bounding_box(), labels.last.bounding_box()
    assert abs(end["y"] - label["y"]) < 10 and 0 < label["x"] - end["x"] < 40


def test_a_disagreement_opens_on_its_sample_and_next_walks_that_list_whatever_the_filter(pages, visit):
    tab = visit(pages["study"], at="#search=0&only=weak")
    tab.locator("#extraction summary").click()
    column(tab, "Strategies disagree", "raw").get_by_role("link").first.click()
    expect(tab.locator("#sample .badge")).to_have_text("compile_error")
    expect(tab.locator(".samples [aria-pressed=true]")).to_have_text("2")
    tab.reload()
    assert walked(tab) == ["1: strong (raw)", "3: strong (raw)"]
    expect(tab.locator(".samples [aria-pressed=true]")).to_have_text("1")


def test_next_walks_the_tasks_that_only_one_solves_and_those_on_which_builds_disagree(store, make, visit):
    models = {"a": [["CP"], ["PP"], ["PP"], ["WP"]], "b": [["WW"], ["PP"], ["WW"], ["PP"]]}
    tab = visit(render(store, make.varied(models, profiles=("standard", "default")), "html"), at="#verdict=passed")
    tab.locator("#builds details").get_by_role("link").first.click()
    assert walked(tab) == ["0: a (standard)", "3: a (standard)"]
    tab.go_back()
    rows(tab, "only one solves").filter(has_text="0, 2").get_by_role("link").first.click()
    expect(tab.locator("#viewer-title")).to_contain_text("default")
    assert walked(tab) == ["0: a (default)", "2: a (default)"]


def test_a_race_is_walked_by_rank_and_each_entry_has_its_time_or_its_failure(pages, visit):
    tab = visit(pages["race"])
    expect(tab.locator("#conclusions")).to_contain_text("overflow and broken are not correct")
    expect(column(tab, "by bound", "Growth")).to_have_text(["too fast to tell", "too fast to tell", "n^1.00"])
    expect(tab.locator("#ranking")).to_contain_text("Raise the bounds")
    tab.locator('#grid .cell[title^="sieve"]').click()
    expect(tab.locator(".place")).to_have_text("Rank 2 of 5, with a median time of 10.6 ms at 100,000.")
    assert walked(tab) == [f"{name}: files" for name in ("sieve", "trial", "overflow", "broken")]
    expect(tab.locator(".place")).to_have_text("Rank 5 of 5. It has no time, since it is not correct.")
    expect(tab.locator(".diagnostic")).to_contain_text("has no IMPLICIT type")


def test_a_priced_repair_run(store, make, visit):
    models = {"paid": ["CP", "CCP", "CCC", "CP"], "own": list("WWWP"), "agent": list("PWWW")}
    tab = visit(render(store, make.asked(models, {"paid": 0.01, "agent": 0.5}, agents=["agent"], repair=2), "html"))
    expect(tab.locator("#conclusions li")).to_contain_text(["paid scores highest", "First try 0%; 75% after 2 rounds"])
    expect(column(tab, "Scores on", "After 2 rounds")).to_contain_text(["25.0%", "-", "75.0%"])
    expect(column(tab, "Repair rounds", "Model")).to_have_text(["paid"] * 3 + ["own"] * 3)
    expect(column(tab, "Repair rounds", "Gain")).to_have_text(["-", "+50.0", "+25.0", "-", "+0.0", "+0.0"])
    expect(column(tab, "Repair rounds", "Cost")).to_have_text(["$0.0400", "$0.0400", "$0.0200", "unknown", "-", "-"])
    expect(column(tab, "Score and cost", "Cost a task")).to_have_text(["$0.0250", "$0.5000", "unknown"])
    expect(column(tab, "Score and cost", "Steps")).to_have_text(["-", "7", "-"])


def test_extraction_is_blamed_only_where_the_reasons_point_at_it(store, make, visit):
    reasons = {"D": "undeclared_name", "F": "not_fortran"}
    results = {letter: Result(verdict=Verdict.COMPILE_ERROR, reason=reason) for letter, reason in reasons.items()}
    tab = visit(render(store, make.run({"careless": ["DDD"], "chatty": ["FFD"]}, results=results), "html"))
    careless, chatty = tab.locator("main > .warnings li").all_inner_texts()
    assert careless == "careless: nearly everything fails to compile (3 of 3): undeclared_name (3)."
    assert "The extraction may be at fault" in chatty


def test_two_speed_tasks_are_too_few_and_a_failed_or_slower_answer_counts_as_1(pages, visit):
    tab = visit(pages["speed"])
    expect(tab.locator("#conclusions")).to_contain_text("Two speed tasks are too few")
    expect(column(tab, "Speed on", "Speed-up")).to_have_text(["36.5x", "1.00x"])
    expect(tab.locator("#speed .note").first).to_contain_text(re.compile("Two tasks are too few.*Of reference: the"))
    expect(column(tab, "Speed-up on common", "95% interval")).to_have_text(["-"])
    answers = column(tab, "Speed-ups by task", "slow")
    expect(answers).to_have_text([re.compile(r"0\.50x .* slower"), "failed"])
    answers.get_by_role("link").first.click()
    expect(tab.locator(".timing")).to_contain_text("It counts as 1.")
    tab.locator("#next").click()
    expect(tab.locator("#sample .badge")).to_have_text("wrong_output")


def test_on_a_tablet_and_a_phone_the_result_is_in_view_and_only_a_sure_one_is_bold(store, make, visit):
    models = {f"provider/a-model-with-a-long-name-{n}": passing(n) for n in (3, 28, 29)}
    tab = visit(render(store, make.run(models), "html"))
    for width in (390, 768, 900, 1024):
        tab.set_viewport_size({"width": width, "height": 800})
        assert tab.locator(".scroll").evaluate_all(OVERFLOW) == []
        expect(column(tab, "pass@1 on common", "p (Holm)").first).to_be_visible()
        leads = column(tab, "pass@1 on common", "A - B")
        assert leads.evaluate_all("all => all.map(one => getComputedStyle(one).fontWeight > 500)") == [0, 1, 1]


@pytest.mark.parametrize("name", ["eight", "study"])
def test_on_paper_nothing_is_folded_parted_or_shrunk(pages, visit, name):
    tab = visit(pages[name], width=700)  # A4
    tab.emulate_media(media="print")
    assert tab.locator("html, .scroll, .card").evaluate_all(OVERFLOW) == []  # or Chromium would shrink the page
    assert tab.locator("main table").evaluate_all("all => all.every(one => one.checkVisibility())")
    styles = "(all, key) => all.map(one => getComputedStyle(one)[key])"
    assert set(tab.locator(".card:has(> .chart, > .rows)").evaluate_all(styles, "breakInside")) == {"avoid"}
    sizes = tab.locator("main :is(th, td, small, li, p, text, button)").evaluate_all(styles, "fontSize")
    assert min(float(size.removesuffix("px")) for size in sizes) >= 11
