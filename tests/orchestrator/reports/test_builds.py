"""Reports and comparisons of runs with several compilers or profiles."""

import csv
import io
import json

import pytest

from orchestrator.reports.comparison import comparison
from orchestrator.reports.render.show import print_task
from tests.pages import document, print_comparison, print_report, render, render_comparison

BUILDS = {"compilers": ("gfortran", "flang"), "profiles": ("default", "checked")}
TASKS = [["PPP-", "PRC-"], ["PPP-"], ["WWP-"], ["CCC-"], ["PP--"], ["PC.-"]]


def test_passes_everywhere_leaves_out_what_is_not_available_or_not_yet_judged(store, make):
    report = document(store, make.varied({"m": TASKS}, **BUILDS))
    [study] = report["build_study"]
    assert (study["judged"], study["passed"], study["passes_everywhere"]) == (6, 3, (0.5 + 1 + 0 + 0 + 1) / 5)
    assert [(one["task_id"], one["sample"]) for one in study["differing"]] == [("0", 1), ("2", 0), ("5", 0)]
    assert [one["verdict"] for one in study["differing"][0]["results"]] == ["passed", "runtime_error", "compile_error"]
    assert [score["pass_at"].get("1") for score in report["scores"]] == pytest.approx([4 / 6, 2.5 / 6, 2.5 / 4, None])
    assert "extraction_study" not in report
    assert [warning for warning in report["warnings"] if "unjudged" in warning] == [
        "m: 1 sample unjudged (pending), and not counted against it."
    ]


def test_every_format_shows_each_build(store, make, printed):
    run = make.varied({"m": TASKS}, **BUILDS)
    terminal = printed(print_report, store, run, terminal=True)
    assert max(map(len, terminal.splitlines())) <= 80
    for text in (terminal, render(store, run, "markdown"), render(store, run, "html")):
        assert all(part in text for part in ("Passes everywhere", "50.0%", "not available", "disagree on 3 samples"))
    assert "| 2 | 0 | gfortran default, gfortran checked | wrong_output | wrong_value |" in render(
        store, run, "markdown"
    )
    rows = csv.DictReader(io.StringIO(render(store, run, "csv")))
    assert [(row["compiler"], row["profile"], row["available"], row["passes_everywhere"]) for row in rows][2:] == [
        ("flang", "default", "true", "0.5"),
        ("flang", "checked", "false", "0.5"),
    ]
    shown = printed(print_task, store, run, "2")
    assert shown.count("end program") == 1
    assert [line for line in shown.splitlines() if line.startswith("Verdict")] == [
        "Verdict under gfortran default, gfortran checked: wrong_output (wrong_value)",
        "Verdict under flang default: passed",
        "Verdict under flang checked: not available",
    ]


def test_builds_and_strategies_are_studied_apart(store, make):
    run = make.varied({"m": [["CCPP"], ["PCPC"]]}, extractions=("raw", "auto"), profiles=("default", "standard"))
    report = document(store, run)
    assert [(one["extraction"], one["passes_everywhere"], len(one["differing"])) for one in report["build_study"]] == [
        ("raw", 0, 1),
        ("auto", 0.5, 1),
    ]
    assert [[task["task_id"] for task in one["disagreements"]] for one in report["extraction_study"]] == [["0"]] * 2


def test_a_strict_profile_does_not_cast_doubt_on_the_extraction(store, make):
    def warnings(letters):
        return document(store, make.varied({"m": [[letters]] * 3}, profiles=("default", "standard")))["warnings"]

    assert (warnings("PC"), len(warnings("CC"))) == ([], 1)


def test_runs_of_the_same_replies_pair_each_model_with_itself(store, make, printed):
    before = make.varied({"a": [["C"], ["P", "P"]], "b": [["P"], ["W"]], "c": [["P"], ["P"]]}, name="old")
    after = make.varied({"a": [["W"], ["P", "R"]], "b": [["P"], ["W"]], "c": [["U"], ["P"]]}, name="new")
    compared = comparison(store, [before, after])
    assert [(pair.a, pair.b) for pair in compared.pairs] == [(f"{model} (old)", f"{model} (new)") for model in "abc"]
    changed = json.loads(render_comparison(compared, "json"))["changed"]
    assert [[(one["task_id"], one["sample"]) for one in pair["samples"]] for pair in changed] == [
        [("1", 1), ("0", 0)],
        [],
        [],
    ]
    assert [row["changed"] for row in csv.DictReader(io.StringIO(render_comparison(compared, "csv")))] == [
        "1#1 0#0",
        "",
        "",
    ]
    for text in (printed(print_comparison, compared), render_comparison(compared, "markdown")):
        assert all(
            part in text for part in ("changed for 2 of 3 samples", "runtime_error (other)", "No verdict changed")
        )


def test_a_run_with_a_further_model_is_no_rescoring(store, make):
    one, two = {"a": [["P"]]}, {"a": [["P"]], "b": [["W"]]}
    assert len(comparison(store, [make.varied(one), make.varied(two)]).pairs) == 3
    assert len(comparison(store, [make.varied(one, rescored_from="earlier"), make.varied(two)]).pairs) == 1


def test_each_new_build_meets_the_nearest_old_one(store, make):
    before = make.varied({"m": [["PP"]]}, profiles=("default", "checked"), name="old")
    after = make.varied({"m": [["PPC-"]]}, **BUILDS, name="new")
    compared = comparison(store, [before, after])
    assert [(pair.a, pair.b) for pair in compared.pairs] == [
        ("m (old, gfortran, default)", "m (new, gfortran, default)"),
        ("m (old, gfortran, default)", "m (new, flang, default)"),
        ("m (old, gfortran, checked)", "m (new, gfortran, checked)"),
    ]
    assert "m (new, flang, checked) is left out: it is not available." in compared.warnings


def test_other_replies_meet_under_the_same_build_and_list_no_changes(store, make):
    models = {"a": [["PR"]], "b": [["WW"]]}
    runs = [make.varied(models, profiles=("default", "checked"), text=text) for text in ("one", "two")]
    compared = comparison(store, runs)
    assert (len(compared.pairs), compared.changed) == (12, ())
    assert all(("checked" in pair.a) == ("checked" in pair.b) for pair in compared.pairs)
