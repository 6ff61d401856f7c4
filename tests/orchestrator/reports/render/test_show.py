import pytest

from gauntlet_workers.contract import Check, Language, Result, Verdict
from gauntlet_workers.errors import InputError
from orchestrator.reports.render.show import print_task
from orchestrator.suites.kinds import FunctionTask
from orchestrator.suites.model import Suite


def test_reply_program_and_failing_test(store, make, printed):
    output = printed(print_task, store, make.run({"m": ["P", "W"]}, finish=[1]), "1")
    parts = [
        "Add, task 1.",
        "m, sample 0 (cut off at the token limit)",
        "Reply\nHere it is:",
        "2    print *, 'sample 1'",
        "Verdict: wrong_output (wrong_value)",
        "Test 2 of 2: input\n40 2",
        "Expected output\n42 true",
        "Actual output\n   41",
    ]
    places = [output.index(part) for part in parts]
    assert places == sorted(places)


def test_the_program_is_highlighted_on_a_terminal(store, make, printed):
    output = printed(print_task, store, make.run({"m": ["C"]}), "0", terminal=True, colour=True)
    assert "mprogram \x1b[0m" in output
    assert "has no IMPLICIT type" in output


def test_model_and_sample_choose(store, make, printed):
    output = printed(print_task, store, make.run({"a": ["PP"], "b": ["PC"]}), "0", "b", 1)
    assert [line for line in output.splitlines() if ", sample" in line] == ["b, sample 1"]


def test_strategies_that_agree_are_shown_once(store, make, printed):
    output = printed(print_task, store, make.run({"m": {"raw": ["C"], "smart": ["P"], "auto": ["P"]}}), "0")
    assert output.count("Reply\n") == 1
    assert "extracted by raw\n" in output
    assert "extracted by smart, auto\n" in output


def test_python_task_by_its_number(store, make, printed):
    check = Check(prelude="", code="", entry_point="f")
    suite = Suite(
        name="py", language=Language.PYTHON, tasks=(FunctionTask(id="HumanEval/3", task="def f(x):", check=check),)
    )
    wrong = Result(verdict=Verdict.WRONG_OUTPUT, message="f(1)\nassert f(1) == 2", stdout="3", test=4)
    output = printed(print_task, store, make.run({"m": ["W"]}, suite, results={"W": wrong}), "3")
    assert "assert f(1) == 2" in output
    assert "Returned value\n3" in output


@pytest.mark.parametrize("colour", [True, False])
def test_model_text_stays_text_and_whole(store, make, printed, colour):
    hostile = "\x1b]52;c;x\x07[/bold]" + "y" * 300
    result = Result(verdict=Verdict.RUNTIME_ERROR, message=hostile, stdout=hostile, test=0)
    run = make.run({hostile[:20]: ["R"]}, text=f"! {hostile}\n", results={"R": result})
    output = printed(print_task, store, run, "0", terminal=True, colour=colour)
    assert output.replace("\n", "").count("\\x1b]52;c;x\\x07[/bold]" + "y" * 300) == 4  # a test's output is wrapped
    assert "\x1b]" not in output


def test_a_reply_that_was_only_generated(store, make, printed):
    output = printed(print_task, store, make.generated(), "0")
    assert "Reply\nwhole" in output
    assert "only generates replies" in output


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["9"], "no task '9'.*0, 1"),
        (["1"], "no response to task"),
        (["0", "x"], "only from 'm'"),
        (["0", "m", 2], "0 to 1"),
    ],
)
def test_what_is_not_there_is_bad_input(store, make, printed, arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        printed(print_task, store, make.run({"m": ["PP"]}, make.suite(2)), *arguments)
