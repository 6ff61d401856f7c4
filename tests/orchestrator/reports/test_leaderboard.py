import csv
import io
import json

import pytest

from gauntlet_workers.contract import Case, Scoring
from gauntlet_workers.errors import InputError
from orchestrator.generation.config import Generation, ModelEntry
from orchestrator.records.runs import State
from orchestrator.records.spec import Options
from orchestrator.reports.comparison import comparison
from orchestrator.reports.leaderboard import leaderboard
from orchestrator.suites.model import Prompt
from tests.pages import print_comparison, print_leaderboard, render_comparison, render_leaderboard


def passing(number, of=12):
    return list("P" * number + "W" * (of - number))


def places(board):
    return [(place.rank, place.side.label, place.group) for place in board.places]


def test_marks_follow_the_corrected_test_of_compare(store, make):
    runs = [make.run({"c": passing(0)}), make.run({"a": passing(12), "b": passing(6)})]
    whole = leaderboard(store, runs)
    # Six tasks apart is p = 0.031, which the correction for three pairs doubles.
    assert places(whole.boards[0]) == [(1, "a", "a"), (2, "b", "ab"), (3, "c", "b")]
    assert [place.tied_with for place in whole.boards[0].places] == [("b",), ("a", "c"), ("b",)]
    ours, theirs = ({frozenset((p.a, p.b)): p.p_holm for p in one.pairs} for one in (whole, comparison(store, runs)))
    assert ours == pytest.approx(theirs)
    assert whole.warnings == []


def test_only_shared_tasks_count_and_a_name_in_two_runs_is_two_rows(store, make, printed):
    suite = make.suite(5)
    suite = suite.but(tasks=[task.but(tags=["all"]) for task in suite.tasks])
    runs = [make.run({"m": list("PWWPP")}, suite, name="old"), make.run({"m": list("PPWU")}, suite, name="new")]
    whole = leaderboard(store, runs, by_tag=True)
    document = json.loads(render_leaderboard(whole, "json"))
    assert document["boards"] == [{"board": "sums", "tasks": ["0", "1", "2"], "left_out": ["3", "4"]}]
    assert [(one["label"], one["pass_at"]["1"], one["by_tag"]) for one in document["scores"]] == [
        ("m (new)", 2 / 3, {"all": 2 / 3}),
        ("m (old)", 1 / 3, {"all": 1 / 3}),
    ]
    for one in (whole, leaderboard(store, runs)):
        rows = csv.DictReader(io.StringIO(render_leaderboard(one, "csv")))
        assert [(row["run_name"], row["tasks"], row["pass@1"][:4]) for row in rows] == [
            ("new", "3", "0.66"),
            ("old", "3", "0.33"),
        ]
    texts = [render_leaderboard(whole, form) for form in ("markdown", "html", "latex")]
    for text in (*texts, printed(print_leaderboard, whole)):
        assert all(part in text for part in ("3 shared tasks", "2 of 5 tasks", "m (new) lacks 2", "66.7", "by tag"))


def test_unlike_settings(store, make):
    def asked(**settings):
        return Generation(models=(ModelEntry(model="openai/x", name="m", **settings),))

    suite = make.suite(2)
    other = suite.but(tasks=[suite.tasks[0], suite.tasks[1].but(tests=[Case(input="0 0", output=0)])])
    runs = [
        make.run({"m": list("PW")}, generation=asked()),
        make.run(
            {"m": {"raw": ["PW", "PP"]}},
            other,
            generation=asked(temperature=0.8, max_tokens=9, prompt=Prompt(system="Be brief.")),
            options=Options(scoring=Scoring.UPSTREAM, flags=("-O2",), memory_mib=64),
            compiler="GNU Fortran 15",
            state=State.INCOMPLETE,
        ),
        make.run({"file": list("PP")}),
    ]
    told = "\n".join(leaderboard(store, runs).warnings)
    causes = "scoring,set of compiler flags,limit memory_mib,compiler,extraction,prompt,setting temperature"
    for cause in (*causes.split(","), "setting max_tokens", "number of samples of a task"):
        assert told.count(f"The {cause} differs") == 1
    assert all(part in told for part in ("tests differ", "in 1 of 2 tasks", "is incomplete", "came from files"))
    assert "machine" not in told


def test_like_variants_meet(store, make):
    both = [make.run({name: {"raw": ["C"], "auto": ["P"]}}) for name in "ab"]
    assert [board.name for board in leaderboard(store, both).boards] == ["sums (raw)", "sums (auto)"]
    whole = leaderboard(store, [both[0], make.run({"c": ["P"]})])
    assert [places(board) for board in whole.boards] == [[(1, "a (auto)", "a"), (1, "c", "a")]]
    assert whole.warnings[0].endswith("in common: a (raw).")


def test_a_renamed_suite_is_the_same_and_one_with_only_the_same_ids_is_not(store, make):
    first, renamed = make.run({"a": ["P"]}), make.run({"b": ["W"]}, make.suite(1, "benchmark"))
    suite = make.suite(1, "products")
    other = make.run(
        {"c": ["P"]}, suite.but(tasks=[suite.tasks[0].but(task="Multiply.", tests=[Case(input="", output=1)])])
    )
    whole = leaderboard(store, [first, renamed, other, make.run({"d": ["U"]})])
    assert [places(board) for board in whole.boards] == [[(1, "a", "a"), (2, "b", "a")]]
    assert any(warning.endswith("in common: c, d.") for warning in whole.warnings)
    for second in (other, make.run({"e": ["", "P"]})):
        with pytest.raises(InputError, match="share no task"):
            leaderboard(store, [first, second])
    with pytest.raises(InputError, match="is a race"):
        leaderboard(store, [first, make.race()])


def test_speed_has_its_own_order(store, make):
    steady = make.timed({"steady": list("PP")}, [(1, 0.5, 0.1)] * 2)
    quick = make.timed({"quick": list("PW")}, [(1, 0.0625, 0.1), (1, 0.1)])
    scores = json.loads(render_leaderboard(leaderboard(store, [quick, steady]), "json"))["scores"]
    assert [(one["model"], one["speed_rank"], round(one["speedup"], 6)) for one in scores] == [
        ("steady", 2, 2),
        ("quick", 1, 4),
    ]


def test_comparing_many_gives_a_row_for_each_and_keeps_the_pairs_for_scripts(store, make, printed):
    compared = comparison(store, [make.run({f"model-{n}": passing(n)[: 12 - (n < 5)] for n in range(13)})])
    document = json.loads(render_comparison(compared, "json"))
    assert (list(document), len(document["pairs"])) == (["format", "runs", "pairs", "warnings", "conclusions"], 78)
    assert render_comparison(compared, "csv").count("\n") == 79
    text = printed(print_comparison, compared)
    rows = [line.split() for line in text.splitlines() if line.startswith("model-") and "%" in line]
    assert [row[0] for row in rows] == [f"model-{n}" for n in reversed(range(13))]
    assert "-50.0" in rows[6]
    assert (text.count("Warning"), text.count("\n") < 40) == (1, True)
    assert render_comparison(compared, "markdown").count("\n") < 45
