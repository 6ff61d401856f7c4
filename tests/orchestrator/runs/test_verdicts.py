"""Answers that are easy to misjudge, from the command to the export."""

from tests.support import CASES, exported, orchestrator, read_lines, write_lines


def test_each_case_gets_its_verdict_and_reason():
    folder = CASES / "verdicts"
    orchestrator("submit", folder / "responses.jsonl", folder / "suite.yaml")
    found = {line["model"]: (line["verdict"], line["reason"]) for line in exported()}
    cases = read_lines(folder / "responses.jsonl")
    assert found == {case["model"]: (*case["expect"], case.get("expect_reason")) for case in cases}


def test_exceptions_with_our_names_are_the_programs_fault_through_celery(tmp_path, processes, broker):
    names = ["job_refused", "job_lost", "bad_task_input", "pending", "cut_off"]
    task = {"task_id": "t", "prompt": "def f():\n", "entry_point": "f", "test": "def check(f):\n    assert f()\n"}
    programs = [{"task_id": "t", "code": f"class {n}(Exception): pass\ndef f(): raise {n}\n"} for n in names]
    files = write_lines(tmp_path / "responses.jsonl", programs), write_lines(tmp_path / "suite.jsonl", [task])
    processes.workers(broker)
    report = orchestrator("submit", *files, "--broker", broker.url).stdout
    assert [(line["verdict"], line["reason"]) for line in exported()] == [
        ("runtime_error", f"raised_{name}") for name in names
    ]
    assert "at fault" not in " ".join(report.split())
