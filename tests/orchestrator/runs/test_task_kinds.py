"""Modules, fixed form, libraries, threads, files and checkers, through the real command."""

import json

import pytest

from gauntlet_workers.errors import InputError
from orchestrator import Scorer
from tests.support import CASES, exported, orchestrator, program, read_lines, write_lines

RESPONSES, SUITE = CASES / "tasks" / "responses.jsonl", CASES / "tasks" / "suite.yaml"


@pytest.mark.parametrize(("sandbox", "where"), [("docker", "celery"), ("bubblewrap", "embedded")])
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


def test_ranks_and_coarrays_in_a_suite(tmp_path):
    images = program("n = this_image()\ncall co_sum(n)\nif (this_image() == 1) print *, n")
    ranks = program(
        "use mpi\ncall mpi_init(i)\ncall mpi_comm_rank(mpi_comm_world, k, i)\nprint *, k\ncall mpi_finalize(i)"
    )
    tasks = [
        {"id": "ranks", "ranks": 2, "reference": ranks, "tests": [{"output": [0, 1]}]},
        {"id": "images", "ranks": 3, "libraries": ["coarrays"], "reference": images, "tests": [{"output": 6}]},
        {"id": "one image", "libraries": ["coarrays"], "reference": images, "tests": [{"output": 1}]},
    ]
    (tmp_path / "suite.json").write_text(json.dumps({"tasks": [{"task": "Add.", **task} for task in tasks]}))
    answers = write_lines(tmp_path / "a.jsonl", [{"task_id": task["id"], "code": task["reference"]} for task in tasks])
    orchestrator("submit", answers, "--suite", tmp_path / "suite.json", "--compiler", "all")
    assert [line["reason"] for line in exported()] == [None, "not_available"] * 3
    with Scorer(max_ranks=2) as scorer, pytest.raises(InputError, match="needs --max-ranks 3"):
        scorer.score([{"code": images, "suite": tmp_path / "suite.json", "task_id": "images"}])
