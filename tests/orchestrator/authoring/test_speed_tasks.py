import pytest
import yaml

from gauntlet_workers.contract import Case
from orchestrator.authoring.workloads import lint_workloads
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite
from tests.support import as_json, program

ECHO = program("read *, n\nprint *, n + 1")


def findings(workload, **fields):
    defaults = {"task": "Add one.", "baseline": ECHO, "tests": [Case(input="5 6\n", output=6)]}
    workloads = [Case(input="77 78\n", output=78), Case(**{"output": 1} | workload)]
    task = Task(id="t", workloads=workloads, **defaults | fields)
    return [(one.flaw.name, one.detail) for one in lint_workloads(Suite(name="s", tasks=[task]))]


@pytest.mark.parametrize(
    ("given", "fields", "how"),
    [
        (" 5\n6", {}, "is test 0"),
        ("8\n", {"examples": [Case(input="8\n", output=9)]}, "is example 0"),
        ("8\n", {"example": "Input: 8 | Output: 9"}, "is example 0"),
        ("1000000\n", {"task": "N is at most 1,000,000."}, "is in the prompt"),
        ("40\n", {"task": "It is timed at n = 40."}, "is in the prompt"),
        ("2048 7\n", {"baseline": "! try 2048, 7"}, "is in the prompt"),
        ("2048\n", {"given": {"a.f90": "n = 2048"}}, "is in the prompt"),
    ],
)
def test_a_workload_that_an_answer_can_know(given, fields, how):
    assert findings({"input": given}, **fields) == [("WORKLOAD_KNOWN", f"workload 1 {how}")]


@pytest.mark.parametrize(
    ("workload", "fields"),
    [
        ({"input": "1000000 4417\n"}, {"task": "N is at most 1,000,000, and a seed follows."}),
        ({"input": "100\n"}, {"task": "N is at most 1000, or 100.5."}),
        ({"input": "1\n"}, {}),
        ({"input": "5 6\n", "args": ["--large"]}, {}),
    ],
)
def test_a_workload_that_is_hidden(workload, fields):
    assert findings(workload, **fields) == []


def test_a_workload_whose_result_needs_no_work():
    assert findings({"input": "9\n", "output": 1e-9}, tolerance=1e-4) == [("ZERO_PASSES", "workload 1: 1e-09")]


def test_the_baseline_and_the_reference_are_run_on_tests_and_workloads(tmp_path):
    def cases(*numbers):
        return [{"input": f"{n}\n", "output": n + 1} for n in numbers]

    def wrong_at(number):
        return program(f"read *, n\nprint *, merge(0, n + 1, n == {number})")

    spins = program("read *, n\ndo\ncall cpu_time(t)\nif (t > 0.06 .or. n < 99) exit\nend do\nprint *, n + 1")
    programs = {
        "sound": (spins, ECHO),
        "short": (ECHO, ECHO),
        "on a test": (spins.replace("n + 1", "max(n, 3) + 1"), ECHO),
        "on a workload": (spins.replace("n + 1", "min(n, 700) + 1"), wrong_at(700)),
    }
    tasks = [
        {"id": name, "task": "Add.", "baseline": slow, "reference": tuned, "tests": cases(2, 3)}
        | {"workloads": cases(700, 800)}
        for name, (slow, tuned) in programs.items()
    ]
    (tmp_path / "suite.yaml").write_text(yaml.safe_dump({"name": "s", "tasks": tasks}))
    report = as_json("suites", "check", tmp_path, "--sandbox", "bubblewrap", status=1)
    assert [
        (one["task_id"], one["kind"], one["fault"], one["detail"].partition(":")[0]) for one in report["findings"]
    ] == [
        ("short", "workload_short", False, "workload 0"),
        ("short", "workload_short", False, "workload 1"),
        ("on a test", "baseline_fails", True, "wrong_output in test 0"),
        ("on a workload", "baseline_fails", True, "wrong_output in workload 1"),
        ("on a workload", "reference_fails", True, "wrong_output in workload 0"),
    ]
