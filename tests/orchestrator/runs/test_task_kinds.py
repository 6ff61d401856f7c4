"""Modules, fixed form, libraries, threads, files and checkers, through the real command."""

import pytest

from tests.support import CASES, exported, orchestrator, read_lines

RESPONSES, SUITE = CASES / "tasks" / "responses.jsonl", CASES / "tasks" / "suite.yaml"


@pytest.mark.parametrize("sandbox", ["docker", "bubblewrap"])
@pytest.mark.parametrize("where", ["embedded", "celery"])
def test_each_case_gets_its_verdict(sandbox, where, processes, request):
    options = ["--sandbox", sandbox]
    if where == "celery":
        broker = request.getfixturevalue("broker")
        processes.workers(broker, sandbox=sandbox)
        options += ["--broker", broker.url]
    orchestrator("submit", RESPONSES, "--suite", SUITE, *options)
    surprises = [
        (case["model"], line["verdict"], line["reason"], line["message"])
        for case, line in zip(read_lines(RESPONSES), exported(), strict=True)
        if line["verdict"] not in case["expect"] or line["reason"] != case.get("expect_reason", line["reason"])
    ]
    assert surprises == []


def test_the_reports_show_each_kind_of_test_and_the_option_outranks_the_task():
    orchestrator("submit", RESPONSES, "--suite", SUITE, "--stack", "1m", "--tasks", "deep,files,gcd,divisor")
    reasons = {line["model"]: line["reason"] for line in exported()}
    assert [reasons[name] for name in ("deep", "writes-no-file", "stops-early", "self-checked-wrong")] == [
        "segmentation_fault",
        "missing_file",
        "early_stop",
        "check_failed",
    ]
    assert (
        "file total.txt: input\n[arguments] a.dat\n[file a.dat]\n1 2 3"
        in orchestrator("show", "latest", "files").stdout
    )
    assert "checker decides" in orchestrator("show", "latest", "divisor").stdout
    assert "error stop" not in orchestrator("show", "latest", "gcd").stdout
    assert "a stack of 1 MiB" in orchestrator("report", "--format", "html").stdout
