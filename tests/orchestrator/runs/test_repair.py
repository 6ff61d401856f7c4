import csv
import io
import json
import threading
from functools import partial

import pytest

from tests.servers import ModelServer, completion, refusal
from tests.support import as_json, exported, in_process, wait_for

json_of = partial(as_json, run=in_process)
BUBBLEWRAP = ["--sandbox", "bubblewrap"]
HIDDEN = ("44170", "88340", "SECRET", "secret_name")
CASES = {"examples": [{"input": "3\n", "output": 6}], "tests": [{"input": "44170\n", "output": 88340}]}
DRIVER = "use doubling\ninteger :: secret_name\nread *, secret_name\nprint *, twice(secret_name) ! SECRET\nend\n"
SELF_CHECK = "use doubling\nif (twice(44170) /= 88340) error stop 'SECRET'\nend\n"
CHECKER = "def check(input, output, expected):\n    assert int(output) == expected, 'SECRET'\n    return True\n"


def whole(value):
    return f"read *, n\nprint *, {value}\nend\n"


def module(value, arguments="n"):
    return (
        f"module doubling\ncontains\ninteger function twice({arguments})\ntwice = {value}\nend function\nend module\n"
    )


def procedure(value):
    return f"integer function twice(n)\ntwice = {value}\nend function\n"


PROJECT = {"replaces": {"procedure": "twice", "file": "lib.f90", "first_line": 3, "last_line": 5}}
TASKS = {  # each with its keys, its replies, and their verdicts
    "mended": (CASES, [whole("2 n"), whole("3*n"), whole("2*n")], "compile_error wrong_output passed"),
    "right": (CASES, [whole("n+n")], "passed"),
    "only-hidden": (CASES, [whole(6)], "wrong_output"),
    "only-example": (CASES, [whole("merge(2*n, 0, n > 9)"), whole("2*n")], "passed passed"),
    "hopeless": (CASES, [whole(f"{n} n") for n in range(3)], "compile_error compile_error compile_error"),
    "driven": (
        {**CASES, "driver": DRIVER},
        [module("n", "n, m"), module("n"), module("2*n")],
        "compile_error wrong_output passed",
    ),
    "self-check": ({"driver": SELF_CHECK}, [module("2 n"), module("n")], "compile_error wrong_output"),
    "checked": ({**CASES, "checker": CHECKER}, [whole("n"), whole("2*n")], "wrong_output passed"),
    "project": (PROJECT, [procedure("2 n"), procedure("n")], "compile_error wrong_output"),
    "project-interface": (PROJECT, [procedure("n").replace("(n)", "(n, m)")], "compile_error"),
}


def reply(request):
    said = [message["content"] for message in request["messages"] if message["role"] == "user"]
    task = said[0].split("TASK ")[1].split()[0]
    return f"<think>PONDER {len(said)}</think>```fortran\n{TASKS[task][1][len(said) - 1]}```"


@pytest.fixture
def sweep(tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "lib.f90").write_text(module("n + n"))
    (tmp_path / "project" / "check.f90").write_text(SELF_CHECK)
    project = {"folder": "project", "test": "gfortran -c lib.f90 && gfortran lib.o check.f90 && ./a.out"}
    tasks = [{"id": name, "task": f"TASK {name} Double it.", **keys} for name, (keys, _, _) in TASKS.items()]
    (tmp_path / "suite.yaml").write_text(json.dumps({"name": "double", "project": project, "tasks": tasks}))

    def sweep(server, model=(), **keys):
        models = [{"model": "openai/gpt-4o-mini", "name": "m", "api_base": server.url, "retries": 0, **dict(model)}]
        (tmp_path / "sweep.yaml").write_text(
            json.dumps({"suites": ["suite.yaml"], "repair": 2, "models": models, **keys})
        )
        return tmp_path / "sweep.yaml"

    return sweep


def conversations():
    found = {}
    for line in exported():
        assert line["round"] == len(found.setdefault(line["task_id"], []))
        found[line["task_id"]].append(line["verdict"])
    return {task: " ".join(verdicts) for task, verdicts in found.items()}


@pytest.mark.parametrize("celery", [False, True], ids=["embedded", "celery"])
def test_only_what_the_prompt_shows_is_sent_back_and_a_rerun_asks_nothing(sweep, request, celery):
    where = BUBBLEWRAP
    if celery:
        broker = request.getfixturevalue("broker")
        request.getfixturevalue("processes").workers(broker)
        where = ["--broker", broker.url]
    with ModelServer(reply) as server:
        report = json_of("submit", sweep(server), *where)
        assert conversations() == {task: verdicts for task, (_, _, verdicts) in TASKS.items()}
        assert len(server.requests) == sum(len(replies) for _, replies, _ in TASKS.values())
        for sent in server.requests:
            told = json.dumps([message for message in sent["messages"] if message["role"] != "assistant"])
            assert [word for word in HIDDEN if word in told] == []
            assert "PONDER" not in json.dumps(sent)
        server.requests.clear()
        assert json_of("submit", sweep(server), "--no-cache", *where)["scores"] == report["scores"]
        assert server.requests == []
    (score,) = report["scores"]
    assert score["pass_at"]["1"] == pytest.approx(0.2)
    assert score["pass_after"] == pytest.approx({"0": 0.2, "1": 0.3, "2": 0.5})
    assert [(one["asked"], one["completion_tokens"]) for one in score["repair"]["rounds"]] == [
        (10, 500),
        (7, 350),
        (3, 150),
    ]
    assert sum(one["passed"] for one in score["repair"]["reasons"] if one["verdict"] == "compile_error") == 2


def test_every_report_has_the_rounds_and_show_the_conversation(sweep):
    with ModelServer(reply) as server:
        done = in_process("submit", sweep(server, profile=["default", "checked"]), "--tasks", "mended", *BUBBLEWRAP)
        assert len(server.requests) == 3
        assert "Error:" in server.requests[1]["messages"][-1]["content"]
        assert [message["role"] for message in server.requests[2]["messages"][-4:]] == ["assistant", "user"] * 2
    for text in (
        done.stdout,
        *(in_process("report", "--format", form).stdout for form in ("markdown", "html", "latex")),
    ):
        assert "Repair rounds on double" in text
        assert "What repair mends on double" in text
    rows = list(csv.DictReader(io.StringIO(in_process("report", "--format", "csv").stdout)))
    assert [(row["profile"], row["pass@1"], row["pass_after@2"]) for row in rows] == [
        ("default", "0", "1"),
        ("checked", "0", "1"),
    ]
    shown = in_process("show", "latest", "mended").stdout
    order = [
        "PONDER 1",
        "repair round 1",
        "does not compile",
        "PONDER 2",
        "repair round 2",
        "a wrong result",
        "PONDER 3",
    ]
    assert [shown.index(words) for words in order] == sorted(shown.index(words) for words in order)
    assert [(line["round"], line["reasoning"]) for line in exported()[::2]] == [
        (n, f"PONDER {n + 1}") for n in range(3)
    ]


def test_a_killed_sweep_goes_on_in_mid_conversation(sweep, processes):
    killed = threading.Event()

    def hang_at_the_last_turn(request):
        if len(server.requests) == 3:
            killed.wait(120)
        return reply(request)

    with ModelServer(hang_at_the_last_turn) as server:
        submitter = processes.start("submit", sweep(server), "--tasks", "mended", *BUBBLEWRAP)
        wait_for(lambda: len(server.requests) == 3)
        submitter.kill()
        submitter.wait()
        killed.set()
        in_process("resume", "latest")
        assert len(server.requests) == 4
        assert server.requests[3]["messages"] == server.requests[2]["messages"]
    assert conversations() == {"mended": TASKS["mended"][2]}


def test_a_failed_turn_is_unjudged_until_resume(sweep):
    with ModelServer(lambda request: refusal(400, "no") if len(server.requests) == 2 else reply(request)) as server:
        report = json_of("submit", sweep(server), "--tasks", "checked", *BUBBLEWRAP, status=1)
        assert report["scores"][0]["pass_after"] == {"0": 0, "1": 0, "2": 0}
        assert any("repair of 1 sample" in warning for warning in report["warnings"])
        assert json_of("resume", "latest")["scores"][0]["pass_after"] == {"0": 0, "1": 1, "2": 1}


def test_auto_decides_what_is_asked_among_several_extractions(sweep):
    with ModelServer(reply) as server:
        in_process("submit", sweep(server), "--tasks", "right", "--extract", "raw,auto", *BUBBLEWRAP)
        assert len(server.requests) == 1


def test_an_example_that_the_prompt_leaves_out_is_hidden(sweep):
    with ModelServer(reply) as server:
        in_process("submit", sweep(server, prompt={"user": "{{ task }}"}), "--tasks", "mended", *BUBBLEWRAP)
    assert conversations() == {"mended": "compile_error wrong_output"}


def test_a_dry_run_gives_the_most_that_it_could_cost(sweep):
    with ModelServer(reply) as server:
        (once,), (thrice,) = (json_of("submit", sweep(server, repair=n), "--dry-run")["models"] for n in (0, 2))
        assert server.requests == []
    assert (thrice["requests"], thrice["max_repair_requests"]) == (10, 20)
    assert thrice["max_cost"] > 3 * once["max_cost"] > 0


def test_reasoning_is_kept_with_its_count_and_never_scored(sweep):
    def only_thinks(_):
        status, body, headers = completion(None, "length")
        body["choices"][0]["message"]["reasoning_content"] = f"```fortran\n{whole('2*n')}```"
        body["usage"]["completion_tokens_details"] = {"reasoning_tokens": 47}
        return status, body, headers

    with ModelServer(only_thinks) as server:
        in_process("submit", sweep(server, repair=0), "--tasks", "right", *BUBBLEWRAP)
    (line,) = exported()
    assert (line["verdict"], line["reasoning_tokens"], line["reasoning_tokens_estimated"]) == ("no_code", 47, False)
    assert "2*n" in line["reasoning"]
