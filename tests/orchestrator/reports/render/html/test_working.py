"""Working in the page: its address, links, keys and layout. It is opened from disk."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from gauntlet_workers.contract import Case, Language, Result, Verdict
from orchestrator.extraction import Strategy
from orchestrator.generation.reply import Ending, Reply
from orchestrator.records.episodes import Call, Episode, Turn
from orchestrator.records.runs import Planned
from orchestrator.records.samples import Form, Sample
from orchestrator.records.variants import Variant
from orchestrator.reports.comparison import comparison
from orchestrator.reports.report import load_report
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite
from tests.pages import render

STRATEGIES = {
    "org/a+b c": {"raw": ["CC", "CC", "CC"], "auto": ["PW", "WW", "PP"]},
    "other": {"raw": ["CC", "CP", "CC"], "auto": ["CR", "PP", "WU"]},
}
LONG = "program long\n" + "".join(f"  x{n} = {n}\n" for n in range(2, 150)) + "end program\n"


def state(tab):
    return {key: value for key, (value,) in parse_qs(urlsplit(tab.url).fragment).items()}


def title(tab):
    return tab.locator("#viewer-title")


def is_closed(tab):
    expect(tab.locator("#viewer")).to_be_hidden()
    tab.wait_for_url(lambda url: "task=" not in url)


def cell(tab, name):
    return tab.locator(f'#grid .cell[title^="{name}"]')


@pytest.fixture(scope="module")
def study(shared):
    return render(shared.store, shared.run(STRATEGIES), "html")


@pytest.fixture(scope="module")
def crowd(shared):
    """Ten models on two suites that share their ids, with unjudged and missing samples."""
    suites = [shared.suite(30, name) for name in ("sums", "more")]
    suites[1] = suites[1].but(
        tasks=[task.but(tags=[("odd", "even")[n % 2 == 0]]) for n, task in enumerate(suites[1].tasks)]
    )
    samples, planned = [], []
    for suite in suites:
        for model, task, number in ((m, t, n) for m in range(10) for t in range(30) for n in range(2)):
            letter = "P" if (7 * task + number) % 30 < 3 * model + 1 else "WCRTU."[(task + model + number) % 6]
            program = f"print *, '{suite.name} {model} {task} {number}'\nend\n"
            if result := shared.results[letter]:
                planned.append(Planned(len(samples), Variant(Strategy.AUTO), program, None, result))
            samples.append(Sample(f"provider/model-{model}", suite.name, str(task), number, Form.PROGRAM, program))
    return shared.create(suites, samples, planned)


@pytest.fixture(scope="module")
def crowded(shared, crowd):
    return render(shared.store, crowd, "html")


def test_the_address_holds_the_sample_and_the_filters_and_back_closes_it(study, visit):
    tab = visit(study)
    tab.select_option("#verdict", "wrong_output")
    cell(tab, "0, org").click()
    expect(title(tab)).to_have_text("Task 0: org/a+b c (auto)")
    assert state(tab).items() >= {"task": "0", "model": "org/a+b c", "sample": "1"}.items()
    sent = visit(study, at="#" + urlsplit(tab.url).fragment)
    tab.reload()
    for one in (tab, sent):
        expect(one.locator("#sample .program")).to_contain_text("sample 1")
        one.locator("#next").click()
        expect(title(one)).to_contain_text("Task 1")
        one.go_back()
        is_closed(one)
        expect(one.locator("#verdict")).to_have_value("wrong_output")
        expect(one.locator("#grid")).to_be_in_viewport()
        one.go_forward()
        expect(title(one)).to_contain_text("Task 1")
        one.locator("#close").dblclick()
        is_closed(one)
        assert one.url.startswith("file:")


TYPED = [
    ("#task=2&model=other", "Task 2: other (auto)", None),
    ("#task=1&model=org/a+b c&variant=raw", "Task 1: org/a+b c (raw)", None),
    ("#task=1&list=99.x&item=7", "Task 1: org/a+b c (auto)", None),
    ("#task=9&model=other", None, 'no task "9"'),
    ("#task=1&model=<b>", None, 'no model "<b>"'),
    ("#task=1&model=other&sample=7", None, 'no sample "7"'),
    ("#task=1&suite=more", None, 'no task "1" in suite "more"'),
    ("#verdict=%zz&at=%5B", None, 'no verdict "%zz"'),
]


def test_an_address_that_is_typed(study, visit):
    tab = visit(study)
    file = tab.url
    for address, opened, unknown in TYPED:
        for before in ("about:blank", file):  # the page is loaded at the address, or is already open
            tab.goto(before)
            tab.goto(file + address)
            if opened:
                expect(title(tab)).to_have_text(opened)
            else:
                expect(tab.locator("#unknown")).to_contain_text(unknown)
                expect(tab.locator("#unknown")).to_be_in_viewport()
                expect(tab.locator("#viewer")).to_be_hidden()
                tab.locator("#clear").click()
                expect(tab.locator("#unknown")).to_be_hidden()


def test_next_task_passes_each_odd_id_once(store, make, visit):
    ids = ["a+b", "a b", "0", "x&y=#1", "%41", "\u6a21/0", "folder/"]
    tab = visit(render(store, make.run({"m": ["P"] * len(ids)}, make.suite(ids)), "html"))
    tab.locator("#grid .cell").first.click()
    for task in ids:
        expect(title(tab)).to_have_text(f"Task {task}: m")
        tab.keyboard.press("ArrowRight")
    expect(tab.locator("#next")).to_be_disabled()


def test_each_suite_has_rows_for_its_own_models_and_arrows_keep_to_one(store, make, visit):
    owners = [("a", "sums"), ("b", "sums"), ("b", "more")]
    samples = [Sample(model, suite, "0", 0, Form.PROGRAM, "end") for model, suite in owners]
    tab = visit(render(store, make.create([make.suite(1), make.suite(1, "more")], samples), "html"))
    expect(tab.locator("#grid th[scope=row]")).to_have_text(["a", "b", "b"])
    tab.locator("#grid .cell").last.press("ArrowLeft")
    expect(tab.locator("#grid .cell").nth(1)).to_be_focused()


def test_a_run_without_samples_leaves_nothing_out(store, make):
    assert 'id="left-out"' not in render(store, make.create([make.suite(1)], []), "html")


def test_many_warnings_come_after_the_conclusions_and_are_folded(shared, crowd, crowded, visit):
    tab = visit(crowded)
    expect(tab.locator("#conclusions li").first).to_be_in_viewport()
    assert tab.locator("main > .warnings").bounding_box()["height"] < 400
    tab.get_by_text("more warnings").click()
    for warning in load_report(shared.store, crowd).warnings:
        assert warning in tab.locator("main > .warnings").inner_text()


def test_a_judged_sample_is_set_beside_before_an_unjudged_one(store, make, visit):
    tab = visit(render(store, make.run({"a": ["W"], "b": ["U"], "c": ["W"]}), "html"), at="#task=0&model=a")
    tab.locator("#beside").click()
    expect(title(tab)).to_have_text("Task 0: a beside c")


def test_the_grid_follows_a_window_that_was_resized_behind_a_sample_and_keeps_its_focus(store, make, visit):
    tab = visit(render(store, make.run({"m": ["P"] * 30}), "html"))
    cell(tab, "5, m").click()
    expect(title(tab)).to_have_text("Task 5: m")
    tab.set_viewport_size({"width": 700, "height": 800})
    tab.keyboard.press("Escape")
    expect(tab.locator(".band")).to_have_count(2)
    expect(cell(tab, "5, m")).to_be_focused()


def test_boxes_and_grid_agree_after_leaving_and_coming_back(study, visit):
    tab = visit(study)
    tab.select_option("#strategy", label="raw")
    tab.fill("#search", "1")
    tab.goto("data:text/html,elsewhere")
    tab.go_back()
    expect(tab.locator("#strategy option:checked")).to_have_text("raw")
    expect(tab.locator("#search")).to_have_value("1")
    expect(cell(tab, "1, org")).to_have_attribute("title", re.compile("2 compile_error"))
    expect(tab.locator("#grid .cell")).to_have_count(2)


def test_a_filter_stays_while_a_task_is_typed_and_words_are_found_in_any_order(store, make, visit):
    tab = visit(render(store, make.run({"m": ["W" if n in (5, 116) else "P" for n in range(120)]}), "html"))
    tab.select_option("#verdict", "wrong_output")
    tab.locator("#search").press_sequentially("1")
    expect(tab.locator("#verdict option:checked")).to_have_text("wrong_output (0)")
    tab.locator("#search").press_sequentially("16")
    expect(tab.locator("#verdict")).to_have_value("wrong_output")
    for search, found in (("116", 1), ("116. ADD", 1), ("task add", 2), ("5, 116, 7", 2), ("add nothing", 0)):
        tab.fill("#search", search)
        expect(tab.locator("#grid .cell")).to_have_count(found)
    tab.locator("#clear").click()
    expect(tab.locator("#grid .cell")).to_have_count(120)


def test_two_models_are_compared_as_compare_does(store, make, visit):
    run = make.run({"a": list("PPPPPPPWW"), "b": list("WWWWWWWWP")})
    (pair,) = comparison(store, [run]).pairs
    tab = visit(render(store, run, "html"))
    figures = ["+66.7", f"{100 * pair.low:+.1f} to {100 * pair.high:+.1f}", "0.070"]  # McNemar's, for 7 against 1
    expect(tab.locator("#comparison table").first.locator("td")).to_contain_text(figures)
    alone = tab.locator("#comparison table").last.locator("tbody tr")
    expect(alone.first.get_by_role("link")).to_have_text(list("0123456"))
    alone.last.get_by_role("link", name="8").click()
    expect(title(tab)).to_have_text("Task 8: b")


def test_a_task_that_only_one_solves_opens_on_its_solution(store, make, visit):
    tab = visit(render(store, make.run({"a": ["WCP"], "b": ["WWW"]}), "html"))
    tab.locator("#comparison").get_by_role("link", name="0").click()
    expect(tab.locator("#sample .badge")).to_have_text("passed")


def test_any_two_of_ten_models_are_compared(shared, crowd, crowded, visit):
    a, b = "provider/model-2 (more)", "provider/model-7 (more)"
    (pair,) = [one for one in comparison(shared.store, [crowd]).pairs if {one.a, one.b} == {a, b}]
    tab = visit(crowded)
    expect(tab.locator("#comparison")).to_contain_text("pass@1 of 10 models on sums")
    tab.select_option("#side-a", a)
    tab.select_option("#side-b", b)
    tab.reload()
    expect(tab.locator("#pair")).to_contain_text(f"{100 * pair.difference:+.1f} points on {pair.tasks} common tasks")
    expect(tab.locator("#pair a")).to_have_text([*pair.only_a, *pair.only_b])
    tab.locator("#pair a").last.click()
    expect(tab.locator("#sample .program")).to_contain_text(f"more 7 {pair.only_b[-1]} ")


def test_a_reason_leads_to_as_many_samples_as_it_counts(crowded, visit):
    tab = visit(crowded)
    row = tab.locator("#reasons tr", has_text="sandbox_fault").first
    counts = [int(text) for text in row.locator("td.series").all_inner_texts()]
    for link, count in ((row.get_by_role("link").first, sum(counts)), (row.get_by_role("link").last, counts[-1])):
        link.click()
        expect(tab.locator("#matches")).to_contain_text(re.compile(f"^{count} of 1,200 samples"))
        expect(tab.locator("#matches")).to_be_in_viewport()
    tab.locator("#grid .cell:enabled").first.click()
    expect(tab.locator("#sample")).to_contain_text("the engine went away")
    tab.go_back()
    passed = tab.locator('#scores td[data-title="Passed"] a').first
    passed.click()
    expect(tab.locator("#matches")).to_contain_text(re.compile(f"^{passed.inner_text().split('/')[0]} of "))
    tab.locator("#tags").get_by_role("link", name="odd").click()
    expect(tab.locator("#matches")).to_contain_text("300 of 1,200 samples, in 15 of 60 tasks: suite more; tag odd")


def test_every_task_in_a_table_opens_its_samples_and_no_link_leads_nowhere(store, make, visit):
    runs = [
        make.run(STRATEGIES),
        make.varied({"m": [["CP"], ["PP", "PW"]]}, profiles=("standard", "default")),
        make.timed({"m": list("PP"), "n": list("PW")}, [[0.4, 0.1, 0.2, 0.02], [0.4, 0.1, 0.05]]),
        make.race(),
    ]
    for run in runs:
        tab = visit(render(store, run, "html"))
        named = tab.locator('td.name:is([data-title="Task"], [data-title="Strategy"])')
        assert 0 < named.count() == named.locator("a").count()
        for link in tab.locator("td a").all():
            link.dispatch_event("click")
            expect(tab.locator("#unknown")).to_be_hidden()
            if task := state(tab).get("task"):
                expect(title(tab)).to_contain_text(f"Task {task}:")
                tab.go_back()
                is_closed(tab)
            else:
                assert tab.locator("#grid .cell:enabled").count()


def test_one_click_leads_to_the_next_task_another_model_or_strategy_or_two_programs(study, visit):
    tab = visit(study, at="#task=0&model=other")
    expect(tab.locator("#previous")).to_be_disabled()
    for name, opened in (("Next task", "1: other (auto)"), ("raw", "1: other (raw)"), ("org/a", "1: org/a+b c (raw)")):
        tab.locator("#viewer").get_by_role("button", name=name).click()
        expect(title(tab)).to_have_text(f"Task {opened}")
    tab.locator("#beside").click()
    programs = tab.locator("#sample .program pre")
    expect(programs).to_have_count(2)
    tab.locator(".pane").last.get_by_role("button", name="other").click()
    tab.keyboard.press("ArrowRight")
    tab.reload()
    expect(programs).to_contain_text(["sample 4", "sample 10"])
    left, right = (one.bounding_box() for one in programs.all())
    assert left["y"] == right["y"] < 700 and left["x"] + left["width"] < right["x"]


@pytest.mark.parametrize("width", [1200, 390])
def test_a_long_wrong_answer_wraps_and_its_first_wrong_value_is_in_view(store, make, visit, width):
    suite = Suite(name="sums", tasks=[Task(id="0", task="Count.", tests=[Case(input="a[s]b", output=[*range(300)])])])
    printed = "".join(f"{-1 if n in (250, 260) else n:12}" for n in range(300))
    wrong = Result(verdict=Verdict.WRONG_OUTPUT, reason="wrong_value", test=0, stdout=printed)
    tab = visit(render(store, make.run({"m": ["W"]}, suite, results={"W": wrong}), "html"), width, "#task=0&model=m")
    expect(tab.locator("#sample mark")).to_have_text(["250", "-1"])
    expect(tab.locator(".difference")).to_have_text("Value 251 of 300 is -1, and should be 250.")
    for mark in tab.locator("#sample mark").all():
        expect(mark).to_be_in_viewport()
    assert tab.locator(".test pre").evaluate_all("all => all.every(pre => pre.scrollWidth <= pre.clientWidth)")
    expect(tab.locator("#sample")).to_contain_text("[s] stands for a blank")


@pytest.mark.parametrize("width", [1200, 390])
@pytest.mark.parametrize(
    ("language", "message"),
    [
        (
            Language.FORTRAN,
            "main.f90:3:1:\n\nWarning: Old\n" + "".join(f"main.f90:{n}:1:\n\nError: Bad\n" for n in range(120, 142)),
        ),
        (Language.PYTHON, '  File "program.py", line 120\n    x120 = 120\n    ^\nSyntaxError: Bad'),
    ],
    ids=["fortran", "python"],
)
def test_the_statement_and_the_first_errors_line_are_on_the_first_screen(store, make, visit, language, message, width):
    suite = make.suite(1, language=language)
    suite = suite.but(tasks=[suite.tasks[0].but(task="Add them up. " * 300)])
    error = Result(verdict=Verdict.COMPILE_ERROR, reason="other", message=message)
    run = make.run({f"provider/model-{n}": ["C" * 20] for n in range(10)}, suite, results={"C": error}, text=LONG)
    tab = visit(render(store, run, "html"), width, "#task=0&model=provider/model-9")
    expect(tab.locator(".statement")).to_be_in_viewport(ratio=1)
    expect(tab.locator(".blamed")).to_have_text(["x120 = 120"] * 2)
    expect(tab.locator(".blamed").first).to_be_in_viewport(ratio=1)
    expect(tab.locator(".first-error")).to_contain_text(re.compile("Line 120: .*Bad"))


def test_the_grid_is_one_tab_stop_with_arrows_and_page_down_scrolls_the_sample(store, make, visit):
    tab = visit(render(store, make.run({"a": ["P"] * 164, "b": ["W"] * 164}, text=LONG), "html"))
    focused = tab.locator(":focus")
    tab.locator("#clear").focus()
    second = len(tab.locator(".band").first.locator("th[scope=col]").all())  # the first task of the second band
    moves = [("Tab", "0, a"), ("ArrowRight", "1, a"), ("ArrowDown", "1, b"), ("ArrowLeft", "0, b")]
    moves += [("ArrowDown", f"{second}, a"), ("ArrowLeft", f"{second - 1}, a"), ("End", "163, a"), ("Home", "0, a")]
    for key, name in moves:
        tab.keyboard.press(key)
        expect(focused).to_have_attribute("title", re.compile(f"^{name}:"))
    behind = tab.evaluate("scrollY")
    for key, opened in (("Enter", "Task 0: a"), ("ArrowRight", "Task 1: a")):
        tab.keyboard.press(key)
        expect(title(tab)).to_have_text(opened)
    tab.locator("#viewer").get_by_role("button", name="b", exact=True).click()
    expect(title(tab)).to_have_text("Task 1: b")
    tab.keyboard.press("PageDown")
    expect(tab.locator(".statement")).not_to_be_in_viewport()
    assert tab.evaluate("scrollY") == behind
    tab.keyboard.press("Escape")
    is_closed(tab)
    expect(focused).to_have_attribute("title", re.compile("^1, b:"))
    tab.keyboard.press("Tab")
    expect(tab.locator("#grid :focus")).to_have_count(0)


def test_on_a_phone_every_figure_is_in_view_and_the_main_one_comes_first(store, make, crowded, visit):
    timed = make.timed({"provider/" + "long-" * 12: list("PP")}, [[0.4, 0.1, 0.02], [0.4, 0.1, 0.05]])
    named = make.run({"provider/" + "long-" * 12 + end: list("PW") for end in "ab"})
    runs = [(make.race(), "ranking", "10.6 ms"), (timed, "speed", "4.00x"), (named, "scores", "%")]
    for html, section, main in [
        (crowded, "scores", "%"),
        *((render(store, run, "html"), *rest) for run, *rest in runs),
    ]:
        tab = visit(html, width=390)
        row = tab.locator(f"#{section} tbody tr").first
        expect(row.locator(".main")).to_contain_text(main)
        tops = row.locator("td.figure:not(.main)").evaluate_all("all => all.map(td => td.getBoundingClientRect().top)")
        assert row.locator(".main").bounding_box()["y"] < min(tops)
        assert row.bounding_box()["height"] < 110
        tab.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
        assert tab.locator(".figures td > *").evaluate_all(
            "all => all.every(one => one.getBoundingClientRect().right < 390)"
        )


def test_a_program_is_copied_and_a_double_click_leaves_the_sample_open(store, make, visit):
    run = make.run({"m": ["P"] * 40}, text=LONG)
    tab = visit(render(store, run, "html"), width=1500, permissions=["clipboard-read", "clipboard-write"])
    for name in ("39, m", "0, m", "20, m"):  # the second click lands on the backdrop, or inside
        cell(tab, name).dblclick(delay=50)
        tab.get_by_role("button", name="Copy").click()
        expect(tab.locator(".copy")).to_have_text("Copied")
        assert tab.evaluate("navigator.clipboard.readText()") == LONG
        tab.mouse.click(5, 400)
        is_closed(tab)


def test_mixed_cells_are_explained_and_a_printed_page_names_its_filter(study, visit):
    tab = visit(study, at="#verdict=wrong_output&only=other&search=add")
    expect(tab.locator("#key")).to_contain_text("each verdict fills its share")
    tab.emulate_media(media="print")
    expect(tab.locator(".filters")).to_be_hidden()
    assert tab.locator("#matches").inner_text().endswith('verdict wrong_output; model other; variant auto; task "add".')


def test_the_winner_is_linked(store, make, visit):
    tab = visit(render(store, make.race(), "html"))
    tab.get_by_role("link", name="Winner").click()
    expect(tab.locator("#won").get_by_role("button", name="Copy")).to_be_in_viewport()
    tab.locator("#won").get_by_role("link", name="sieve-again").click()
    expect(title(tab)).to_have_text("Task sieve-again: files")


def test_a_speed_task_shows_its_speed_ups_and_its_baseline_beside_the_answer(store, make, visit):
    tab = visit(render(store, make.timed({"m": ["P"]}, [[0.4, 0.1, 0.02]]), "html"))
    cell(tab, "0, m: passed 4.00x").click()
    tab.locator("#beside").click()
    expect(tab.locator("#sample .program pre")).to_contain_text(["sample 0", "slow 0"])


def test_an_episode_is_shown_as_text(store, make, visit):
    attack = "<img src=x onerror='window.ran=1'>"
    calls = [Call(command=f"echo {attack}", output=attack), Call(command="never")]
    turns = [
        Turn(role="user", text="Add."),
        Turn(text=attack, reasoning="Hm.", calls=calls, prompt_tokens=1200, cost=0.5),
    ]
    store.add_episodes({"e": Episode(Reply("end", None, 1200, 5, 0.5, 1, steps=1, ending=Ending.STEPS), turns)})
    planned = [Planned(0, Variant(Strategy.AUTO), "end", None, make.results["P"])]
    run = make.create([make.suite(1)], [Sample("m", "sums", "0", 0, Form.PROGRAM, "end", request="e")], planned)
    tab = visit(render(store, run, "html"), width=390)
    tab.locator("#grid .cell").click()
    expect(tab.locator(".episode")).to_have_text(
        "The episode ended at its limit of steps, after 1 command. It cost $0.5000."
    )
    expect(tab.locator(".turn h3")).to_have_text(["Step 1", "Output", "Not run"])
    expect(tab.locator(".turn .heard")).to_have_text(attack)
    expect(tab.locator(".turn .note")).to_have_text("The model (tokens: 1,200 in; $0.5000)")
