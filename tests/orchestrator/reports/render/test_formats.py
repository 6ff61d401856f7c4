import csv
import io
import json

import pytest
from markdown_it import MarkdownIt

from gauntlet_workers.contract import Result, Verdict
from gauntlet_workers.errors import InputError
from orchestrator.generation.reply import Reply
from orchestrator.records.runs import State
from tests.pages import document, render


def sheet(store, run):
    return list(csv.DictReader(io.StringIO(render(store, run, "csv"))))


def test_json_holds_the_contract(store, make):
    run = make.run({"m": list("PCCW")})
    found = json.loads(render(store, run, "json"))
    assert found == document(store, run)
    assert (found["format"], found["run"], found["complete"]) == (1, run.id, True)
    expected = {
        "model": "m",
        "suite": "sums",
        "extraction": "auto",
        "tasks": 4,
        "samples": 4,
        "pass_at": {"1": 0.25},
        "verdicts": {"passed": 1, "compile_error": 2, "wrong_output": 1},
    }
    assert {key: found["scores"][0][key] for key in expected} == expected
    assert found["toolchain"]["compiler"] == "GNU Fortran 12.2.0"
    assert found["settings"]["suites"][0]["rules"]["limits"]["memory_mib"] == 512


@pytest.mark.parametrize("state", [State.INCOMPLETE, State.CANCELLED])
def test_only_a_complete_run_is_complete(store, make, state):
    assert document(store, make.run({"m": ["P"]}, state=state))["complete"] is False


def test_json_of_a_race_has_the_ranking_in_place_of_scores(store, make):
    found = document(store, make.race())
    assert "scores" not in found
    assert [(entry["rank"], entry["name"], entry["verdict"], entry["median_s"]) for entry in found["ranking"][2:]] == [
        (3, "trial", "passed", pytest.approx(0.5035)),
        (4, "overflow", "wrong_output", None),
        (5, "broken", "compile_error", None),
    ]
    assert len(found["ranking"][0]["wall_s"]) == 5
    assert [entry["peak_is_upper_bound"] for entry in found["ranking"][:2]] == [True, False]


def test_json_has_no_infinity(store, make):
    run = make.generated()
    store.save_reply("request 2", Reply("late", "stop", 1, 1, float("inf"), 1))
    store.take_up_reply(run, 2, 0, "request 2")
    [usage] = json.loads(render(store, run, "json"))["usage"]
    assert (usage["replies"], usage["cost"], usage["cut_off"]) == (3, None, 1)


def test_strategies_disagree_on_a_reply_even_where_their_totals_agree(store, make):
    run = make.run({"m": {"raw": ["PC", "UP", "CW"], "auto": ["CP", "PP", "WW"]}})
    [study] = document(store, run)["extraction_study"]
    assert study["disagreements"] == [{"task_id": "0", "passes": {"raw": 1, "auto": 1}}]
    assert study["spread"] == 0


def test_csv_is_one_rectangle_of_plain_numbers(store, make):
    first, second = sheet(store, make.run({"=cmd()": ["PC", "CR"], 'a,"b"': ["P", "W"]}))
    assert (first["model"], second["model"]) == ("'=cmd()", 'a,"b"')
    assert (first["pass@1"], first["pass@2"], second["pass@2"]) == ("0.25", "0.5", "")
    assert float(first["pass@1_low"]) < 0.25 < float(first["pass@1_high"])
    assert (first["compile_error"], first["runtime_error:other"], second["runtime_error:other"]) == ("2", "1", "0")


def test_csv_of_a_race_and_of_replies(store, make):
    ranks = [
        (row["rank"], row["model"], row["correct"], bool(row["median_s@1000"])) for row in sheet(store, make.race())
    ]
    assert ranks[2:4] == [("3", "-", "true", True), ("4", "-", "false", False)]
    assert [(row["completion_tokens"], row["cost"]) for row in sheet(store, make.generated())] == [("1234", "0.375")]


def test_markdown_has_the_tables_and_no_markup_of_a_models(store, make):
    name = "1. <img src=x> | [a](http://b) **c**\n# d"
    foreign = Result(verdict=Verdict.COMPILE_ERROR, reason="foreign_syntax")
    scored = make.run({name: list("PFU"), "b": list("PPP")}, name=name, results={"F": foreign})
    pages = [render(store, run, "markdown") for run in (scored, make.race(name, text="```\n<img src=x>\n"))]
    html = "".join(MarkdownIt().enable("table").render(page) for page in pages)
    assert "<td>1. &lt;img src=x&gt; | [a](http://b) **c**\\n# d</td>" in html
    assert not any(tag in html for tag in ("<img", "<a ", "<ol", "<strong>c<"))
    assert all(part in html for part in ("<strong>50.0%</strong> (1.3-98.7)", "<code>while</code>", "GNU Fortran"))


@pytest.mark.parametrize("format", ["json", "markdown", "csv", "html"])
def test_a_run_with_no_result_yet_renders(store, make, format):
    run = make.run({"waiting": {"raw": ["..", "."], "auto": ["..", "."]}}, state=State.INCOMPLETE)
    assert "waiting" in render(store, run, format)


def test_unknown_format(store, make):
    with pytest.raises(InputError, match="pdf"):
        render(store, make.run({"m": ["P"]}), "pdf")
