import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran.emptied import emptied
from gauntlet_workers.fortran.wrapping import MODULE, in_module
from orchestrator.suites.catalog import load_suite
from tests.support import exported, orchestrator, read_lines, write_lines

TASK = {
    "task_id": "Fortran/1",
    "prompt": "! Doubles each.\nfunction twice(x) result(y)",
    "canonical_solution": "integer :: x(:), y(size(x))\ny = 2 * x\nend function twice\nend program Check",
    "test": (
        "program Check\nimplicit none\ncall assert(all(twice([1, 4]) == [2, 8]))\ncontains\n"
        "subroutine assert(condition)\nlogical :: condition\nif (.not. condition) then\n"
        "write(*, *) 'Assertion failed!'\nend if\nend subroutine assert"
    ),
    "entry_point": "twice",
    "instruction": "Write `twice`.",
    "level": "easy",
}
TWICE = "function twice(x) result(y)\ninteger :: x(:), y(size(x))\n{}\nend function twice\n"
RIGHT = TWICE.format("y = 2 * x")
HELPER = "integer function two()\ntwo = 2\nend\n"
FILL = "subroutine fill(y)\ninteger :: y(2)\ny = [2, 8]\nend\n"
INTERFACE = "interface\ninteger function two()\nend function\nend interface\n"


def judged(tmp_path, suite, records):
    write_lines(tmp_path / "responses.jsonl", records)
    orchestrator("submit", tmp_path / "responses.jsonl", "--suite", suite)
    return exported()


@pytest.fixture
def tasks(data):
    return read_lines(data / "mceval" / "Fortran.jsonl")


def test_references_pass_as_completions(tasks, data, tmp_path):
    """`suites check` judges all of them."""
    orchestrator("suites", "fetch", "mceval", "--from", data / "mceval")
    records = [{**task, "completion": task["canonical_solution"]} for task in tasks[::5]]
    assert [line["verdict"] for line in judged(tmp_path, "mceval", records)] == ["passed"] * 10


def test_each_statement_names_the_procedure_that_is_tested(fetched):
    assert [task.id for task in load_suite("mceval").tasks if f" {task.procedure}(" not in task.task] == []


def test_a_body_of_only_stop_passes_none(data, tmp_path):
    path = data / "mceval" / "Fortran.jsonl"
    records = [
        {"task_id": task.id, "code": emptied(task.reference, SourceForm.FREE).replace("\n      return\n", "\nstop\n")}
        for task in load_suite(path).tasks[::5]
    ]
    outcomes = [(line["verdict"], line["reason"]) for line in judged(tmp_path, path, records)]
    assert outcomes == [("wrong_output", "early_stop")] * 10


def test_plausible_wrong_answers_fail(tasks, fetched, tmp_path):
    earnings = tasks[49]["canonical_solution"]
    numbers = "integer, allocatable :: narcissistic_nums(:)\nnarcissistic_nums = [integer :: {}]\nend function"
    records = [
        {"task_id": "Fortran/50", "completion": earnings.replace("+ 500", "+ 50")},
        {"task_id": "Fortran/7", "completion": numbers.format("153, 370, 371")},
        {"task_id": "Fortran/7", "completion": numbers.format("")},
    ]
    outcomes = [(line["verdict"], line["reason"]) for line in judged(tmp_path, "mceval", records)]
    assert outcomes == [("wrong_output", "check_failed")] * 3


def test_every_shape_of_answer(tmp_path):
    demonstration = "program demo\nprint *, twice([1])\n"
    cases = {
        "procedure": ({"code": RIGHT}, "passed"),
        "completion": ({"completion": TASK["canonical_solution"]}, "passed"),
        "module": ({"code": f"module main\nimplicit none\ncontains\n{RIGHT}end module\n"}, "passed"),
        "module and helper": (
            {"code": f"module m\ncontains\n{TWICE.format('call fill(y)')}end\n{FILL}{demonstration}end\n"},
            "passed",
        ),
        "helper": ({"code": HELPER + TWICE.format("y = two() * x")}, "passed"),
        "declared helper": ({"code": TWICE.format("integer, external :: two\ny = two() * x") + HELPER}, "passed"),
        "interface": ({"code": TWICE.format(f"{INTERFACE}y = two() * x") + HELPER}, "passed"),
        "inner helper": ({"code": TWICE.format(f"y = two() * x\ncontains\n{HELPER}")}, "passed"),
        "uses a module": ({"code": f"module m\ncontains\n{HELPER}end\n{RIGHT.replace('(y)', '(y); use m')}"}, "passed"),
        "in a program": ({"code": f"{demonstration}contains\n{RIGHT}end program demo\n"}, "passed"),
        "capitals": ({"code": RIGHT.upper().replace("\n", "\r\n")}, "passed"),
        "reply": ({**TASK, "raw_generation": [f"Here:\n```fortran\n{RIGHT}```\nIt doubles."]}, "passed"),
        "wrong": ({"code": TWICE.format("y = x + 1")}, "wrong_output"),
        "own assert": ({"code": TWICE.format("y = x") + "subroutine assert(c)\nlogical c\nend\n"}, "wrong_output"),
        "misnamed": ({"code": RIGHT.replace("twice", "double")}, "compile_error"),
        "unfinished": ({"code": RIGHT.removesuffix("end function twice\n")}, "compile_error"),
        "broken": ({"code": TWICE.format("y = 2 x")}, "compile_error"),
    }
    write_lines(tmp_path / "tasks.jsonl", [TASK])
    records = [{"task_id": "Fortran/1", "model": name, **record} for name, (record, _) in cases.items()]
    lines = {line["model"]: line for line in judged(tmp_path, tmp_path / "tasks.jsonl", records)}
    assert {name: line["verdict"] for name, line in lines.items()} == {name: own[1] for name, own in cases.items()}
    assert "main.f90:3:" in lines["broken"]["message"]


@pytest.mark.parametrize(
    ("second", "told"),
    [
        ({"hidden_tests": ["x"]}, "`hidden_tests` would not be run"),
        ({"test": "def check(f): pass"}, "not a Fortran program"),
        ({"entry_point": "a b"}, "`procedure`"),
        ({"prompt": None}, "`prompt` is missing"),
    ],
)
def test_a_bad_task_is_refused(tmp_path, second, told):
    (tmp_path / "tasks.json").write_text(json.dumps([TASK, {**TASK, "task_id": "Fortran/2", **second}]))
    with pytest.raises(InputError, match=told):
        load_suite(tmp_path / "tasks.json")


@given(st.lists(st.sampled_from([*RIGHT.split("\n"), *INTERFACE.split("\n"), "module m", "end", "a = '&", "contains"])))
def test_any_text_gets_the_module_once(lines):
    assert in_module("\n".join(lines), "twice").replace(f"end module {MODULE}", "").count(f"module {MODULE}") == 1


def test_a_reply_that_is_a_body_and_then_a_helper(tmp_path):
    body = f"{INTERFACE}integer :: x(:), y(size(x))\ny = two() * x\nend function twice\n{HELPER}"
    suite = write_lines(tmp_path / "Fortran.jsonl", [TASK])
    [line] = judged(tmp_path, suite, [{"task_id": TASK["task_id"], "response": f"```fortran\n{body}```"}])
    assert line["verdict"] == "passed", line
