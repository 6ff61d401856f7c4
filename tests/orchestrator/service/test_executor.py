"""Agnostics' protocol, spoken as its client speaks it."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from tests.serving import ADD, SUBTRACT, sleeper
from tests.support import ROOT, orchestrator, program

CASES = [{"input": "1 0", "output": "1\n"}, {"input": "1 2\n", "output": "3 \n\n"}]
PADDED = ADD.replace("'(i0)'", "*")


def request(code, cases=CASES, **more):
    return json.dumps({"code": code, "test_cases": cases, "lang": None, "timeout_s": 60} | more)


def answers(lines, *options, **keywords):
    done = orchestrator("executor", *options, input="\n".join(lines), **keywords)
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_each_line_gets_its_answer_and_the_last_needs_no_line_end():
    long = [{"input": "", "output": "7\n" * 5000}]
    bad = [
        "{",
        "[]",
        "[" * 100_000,
        request(ADD, []),
        request(ADD, timeout_s=0),
        request(None),
        request(ADD, lang="lua"),
    ]
    lines = [
        request(ADD),
        request(SUBTRACT),
        request(PADDED),
        request("nonsense"),
        request(""),
        request(program("print '(a)', 'so far'\nstop 3")),
        request(program("do i = 1, 5000\nprint '(i0)', 7\nend do"), long),
        " \r",
        *bad,
        request(ADD + "! \ud800", lang="fortran"),
    ]
    right, wrong, padded, broken, empty, stopped, large, *refused, last = answers(lines, "--sandbox", "bubblewrap")
    assert right == large == last == {"result": "success", "stdout": "", "stderr": ""}
    assert (wrong["result"], wrong["expected"], wrong["got"]) == ("fail:wrong-output", "3 \n\n", "-1\n")
    assert padded["result"] == "fail:wrong-output"
    assert [(one["result"], one["exit_code"]) for one in (broken, empty, stopped)] == [
        ("fail:error", n) for n in (1, 1, 3)
    ]
    assert "Error" in broken["stderr"]
    assert (stopped["stdout"].strip(), stopped["stderr"].strip()) == ("so far", "STOP 3")
    assert [(one["result"], bool(one["details"])) for one in refused] == [("fail:other", True)] * len(bad)


def test_another_comparison():
    assert answers([request(PADDED)], "--sandbox", "bubblewrap", "--compare", "tokens")[0]["result"] == "success"


def test_the_clock_of_the_first_request_starts_with_the_process():
    script = "import time; time.sleep(0.5); from orchestrator.service.executor import _age; print(_age())"
    began = time.monotonic()
    age = float(subprocess.check_output([sys.executable, "-c", script]))
    assert 0.5 < age < time.monotonic() - began + 0.02


def test_a_fault_of_ours_is_not_blamed_on_the_program(tmp_path):
    missing = {"DOCKER_HOST": f"unix://{tmp_path}/none.sock"}
    (answer,) = answers([request(ADD)], "--sandbox", "docker", env=missing, status=1)
    assert answer["result"] == "fail:other"
    assert "Docker" in answer["details"]


def test_the_documented_container_tool(tmp_path):
    (script,) = re.findall(r"^```bash\n(#!/bin/sh\n.*?)^```", (ROOT / "docs/training.md").read_text(), re.S | re.M)
    tool, cid = tmp_path / "podman-hpc", tmp_path / "cid"
    tool.write_text(script)
    tool.chmod(0o755)
    assert subprocess.check_output([tool, "ps", "-q", "--filter", "ancestor=image"]) == b""
    command = [tool, "run", "--rm", "-i", "--memory", "1G", "--cidfile", cid, "image"]
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | path
    ) as run:

        def ask(line):
            print(line, file=run.stdin, flush=True)
            return json.loads(run.stdout.readline())["result"]

        assert ask(request(ADD)) == "success"
        # Each test is well within the limit. All of them together are not, and the client waits no longer.
        began = time.monotonic()
        assert (
            ask(request(sleeper(1), [{"input": str(n), "output": "1"} for n in range(60)], timeout_s=3))
            == "fail:timeout"
        )
        assert time.monotonic() - began < 30
        assert ask(request(SUBTRACT)) == "fail:wrong-output"
        subprocess.check_call([tool, "kill", "--signal", "SIGKILL", cid.read_text()])
        assert run.wait(60) == -9


def test_a_program_that_no_worker_took_has_not_timed_out(broker):
    (answer,) = answers([request(ADD, timeout_s=1)], "--broker", broker.url, status=1)
    assert (answer["result"], answer["details"]) == ("fail:other", "no sandbox or worker took the program within 1 s.")
