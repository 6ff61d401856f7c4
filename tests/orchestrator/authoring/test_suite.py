import json
from collections import defaultdict

import pytest

from orchestrator.authoring.lint import lint
from orchestrator.authoring.workloads import lint_workloads
from orchestrator.suites.catalog import load_suite
from tests.support import as_json, exported, orchestrator, program, read_lines, real_responses, verdicts, write_lines


def faults(report):
    found = defaultdict(set)
    for finding in report["findings"]:
        if finding["fault"]:
            found[finding["kind"]].add(finding["task_id"])
    return dict(found)


def test_the_native_suite_is_sound():
    report = as_json("suites", "check", "fortran-native")
    assert (report["tasks"], report["findings"]) == (40, [])


def test_the_verified_suite_is_sound(fetched):
    report = as_json("suites", "check", "fortran-humaneval-verified")
    assert (report["tasks"], faults(report)) == (164, {})
    assert "no_reference" not in {finding["kind"] for finding in report["findings"]}


@pytest.mark.parametrize(("name", "every"), [("fortran-native", 1), ("fortran-humaneval-verified", 4)])
def test_references_pass_when_checked_and_optimised(fetched, tmp_path, name, every):
    lines = [{"task_id": task.id, "code": task.reference} for task in load_suite(name).tasks[::every]]
    orchestrator("submit", write_lines(tmp_path / "all.jsonl", lines), "--suite", name, "--flags", "-fcheck=all -O2")
    assert verdicts() == ["passed"] * len(lines)


@pytest.mark.parametrize(("name", "tasks"), [("fortran-library", 24), ("mceval", 50)])
def test_a_suite_with_drivers_is_sound(fetched, name, tasks):
    report = as_json("suites", "check", name)
    assert (report["tasks"], report["findings"]) == (tasks, [])


def test_the_speed_suite_is_sound():
    """test_speed_suite.py runs every task's reference and baseline."""
    suite = load_suite("fortran-speed")
    assert [*lint(suite), *lint_workloads(suite)] == []
    report = as_json("suites", "check", "fortran-speed", "--tasks", "gravity,read-table")
    assert (report["tasks"], report["findings"]) == (2, [])


def test_the_originals_faults_are_seen_without_a_reference(data):
    found = faults(as_json("suites", "check", real_responses(data)[1], status=1))
    assert found["input_not_text"] == {"95"}
    assert found["input_prefix"] == {"160", "161", "162", "163"}
    assert found["constant_passes"] == {"34", "38", "50"}
    assert {"87", "112"} <= found["unprintable"]
    assert "90" in found["accepts_anything"]
    assert {"14", "23"} <= found["empty_input"]


def test_the_verified_suite_passes_what_only_the_data_failed(data, fetched, tmp_path):
    real = read_lines(real_responses(data)[0])
    lines = [{"task_id": task, "code": real[task]["code"]} for task in (14, 23, 71, 90, 119, 161, 163)]
    orchestrator("submit", write_lines(tmp_path / "some.jsonl", lines), "--suite", "fortran-humaneval-verified")
    assert {int(line["task_id"]) for line in exported() if line["verdict"] == "passed"} == {14, 23, 119, 161, 163}


def test_each_fault_of_a_users_suite_is_named(tmp_path):
    double = program("integer :: n\nread *, n\nprint *, 2 * n")

    def task(name, *pairs, **fields):
        tests = [{"input": f"{given}\n", "output": wanted} for given, wanted in pairs]
        return {"id": name, "task": "Double it.", "reference": double, "tests": tests, **fields}

    tasks = [
        task("sound", (1, 2), (3, 6), examples=[{"input": "5\n", "output": 10}], example="Input: 4 | Output: 8"),
        task("wrong", (1, 2), (3, 7)),
        task("example", (1, 2), (3, 6), example="Input: 4 | Output: 9"),
        task("constant", (1, 2)),
        task("echo", (1, 1), (3, 3), reference=None),
        task("twice", (1, 2), (1, 3), reference=None),
        task("blank", (1, ["", "a"]), (2, ["b"]), reference=None),
    ]
    (tmp_path / "mine.json").write_text(json.dumps({"tasks": tasks}))
    assert faults(as_json("suites", "check", tmp_path / "mine.json", status=1)) == {
        "reference_fails": {"wrong"},
        "example_disagrees": {"example"},
        "constant_passes": {"constant"},
        "echo_passes": {"echo"},
        "contradiction": {"twice"},
        "unprintable": {"blank"},
    }
    some = orchestrator("suites", "check", tmp_path / "mine.json", "--tasks", "0,echo", status=1)
    assert "1 of 2 tasks have faults" in some.stdout


def test_a_python_check_that_a_lazy_function_passes(tmp_path):
    task = {"task_id": "t", "prompt": "def f(x):\n", "entry_point": "f", "canonical_solution": "    return x > 0\n"}
    (tmp_path / "mine.jsonl").write_text(json.dumps({**task, "test": "def check(f):\n    assert f(2)\n"}))
    found = faults(as_json("suites", "check", tmp_path / "mine.jsonl", status=1))
    assert found == {"constant_passes": {"t"}, "echo_passes": {"t"}}


def test_weak_checkers_and_drivers_are_found(tmp_path):
    module = "module m\ncontains\nsubroutine double(n)\n!$omp single\nn = 2 * n\n!$omp end single\nend\nend\n"
    double = program("integer :: n\nread *, n\nprint *, 2 * n")

    def checked(name, condition):
        checker = f"def check(input, output, expected):\n    return {condition}\n"
        return {"id": name, "checker": checker, "reference": double, "tests": [{"input": "1\n"}]}

    def driven(name, check, reference=module, **fields):
        return {"id": name, "driver": f"use m\nn = 2\n{check}\nend\n", "reference": reference, "threads": 2, **fields}

    tasks = [
        checked("strict", "int(output) % 2 == 0"),
        checked("lax", "all(int(word) % 2 == 0 for word in output.split())"),
        driven("sound", "call double(n)\nif (n /= 4) error stop"),
        driven("prints", "call double(n)\nprint *, n", tests=[{"output": 4}]),
        driven("only complains", "call double(n)\nif (n /= 4) print *, 'FAIL'"),
        driven("one line", "call double(n)", "module m\ncontains\nsubroutine double(n); n = 2 * n\nend\nend\n"),
        driven("calls nothing", "", reference=None),
    ]
    (tmp_path / "mine.json").write_text(json.dumps({"tasks": [{"task": "Double it.", **task} for task in tasks]}))
    assert faults(as_json("suites", "check", tmp_path / "mine.json", status=1)) == {
        "checker_accepts_empty": {"lax"},
        "empty_answer_passes": {"only complains", "one line", "calls nothing"},
    }
