"""Real LiteLLM, against a server of our own."""

import json
import threading
import time
from collections import Counter

import pytest
import yaml

from tests.servers import ModelServer, completion, refusal
from tests.support import as_json, exported, in_process, orchestrator, program, query, stored, verdicts, wait_for

RIGHT = "Here it is:\n```fortran\n" + program("integer :: n\nread *, n\nprint *, 2 * n") + "```\n"
KEY = "sk-test-4417-0123456789abcdef"


@pytest.fixture
def sweep(tmp_path):
    tests = [{"input": "44170\n", "output": 88340}]
    tasks = [{"id": f"t{n}", "task": f"Double it ({n}).", "tests": tests, "reference": "! unseen"} for n in range(3)]
    (tmp_path / "double.json").write_text(json.dumps({"tasks": tasks}))

    def write(server, *models, **fields):
        entries = [{"model": "openai/m", "api_base": server.url, "concurrency": 1, **model} for model in models or [{}]]
        (tmp_path / "sweep.yaml").write_text(yaml.safe_dump({"suites": ["double.json"], "models": entries, **fields}))
        return ["submit", tmp_path / "sweep.yaml", "--sandbox", "bubblewrap"]

    return write


def test_replies_are_generated_once(sweep, tmp_path):
    model = {"name": "mine", "model": "openai/gpt-4o", "temperature": 0, "seed": 7, "extra": {"top_p": 0.5}}
    with ModelServer(lambda _: RIGHT) as server, ModelServer(lambda _: RIGHT) as moved:
        (estimate,) = as_json(*sweep(server, model, samples=2), "--dry-run", run=in_process)["models"]
        assert (estimate["requests"], estimate["cached"], server.requests) == (6, 0, [])
        assert estimate["max_cost"] > 0
        first = orchestrator(*sweep(server, model, samples=2), env={"OPENAI_API_KEY": KEY})
        assert "temperature 0" in first.stderr
        assert verdicts() == ["passed"] * 6
        assert Counter(request["seed"] for request in server.requests) == {7: 3, 8: 3}
        assert {(request["top_p"], request["max_tokens"]) for request in server.requests} == {(0.5, 16_384)}
        assert not any(word in json.dumps(server.requests) for word in (KEY, "44170", "88340", "unseen"))
        assert query("SELECT count(*) FROM replies WHERE cost > 0 AND completion_tokens = 50 AND seconds > 0") == [(6,)]

        study = as_json(*sweep(moved, model, samples=2), "--extract", "all", run=in_process)
        assert moved.requests == []
        passes = {score["extraction"]: score["pass_at"]["1"] for score in study["scores"]}
        assert passes == {"raw": 0, "prompt+body": 0, "first_fence": 1, "all_fences": 1, "smart": 1, "auto": 1}

        nothing = {"PATH": str(tmp_path), "DOCKER_HOST": f"unix://{tmp_path}/none.sock"}
        in_process(*sweep(moved, model, samples=3), "--generate-only", env=nothing)
        assert [request["seed"] for request in moved.requests] == [9, 9, 9]
    orchestrator("export", "--replies", "-o", tmp_path / "replies.jsonl")
    elsewhere = {"ORCHESTRATOR_HOME": str(tmp_path / "elsewhere")}
    (score,) = as_json("submit", tmp_path / "replies.jsonl", "--suite", tmp_path / "double.json", env=elsewhere)[
        "scores"
    ]
    assert (score["model"], score["verdicts"]) == ("mine", {"passed": 9})


def test_providers_fail(sweep, home):
    healed, seen = threading.Event(), Counter()

    def answer(request):
        name = request["model"]
        seen[name] += 1
        if healed.is_set():
            return RIGHT
        if name == "hangs" and seen[name] == 1:
            healed.wait(30)
        script = {
            "limited": refusal(429, "slow down", **{"Retry-After": "3"}) if seen[name] == 1 else RIGHT,
            "flaky": refusal(500, "oops") if seen[name] <= 2 else RIGHT,
            "down": refusal(500, "oops"),
            "locked": refusal(401, f"bad key {request['key']}"),
            "unknown": refusal(404, "no such model"),
            "picky": refusal(400, "too long") if "(1)" in request["prompt"] else RIGHT,
            "silent": completion(None, "length"),
            "aborts": completion(RIGHT[:50], "abort"),
            "refuses": completion(None, "content_filter"),
            "cut": completion(RIGHT[:50], "length"),
        }
        return script.get(name, RIGHT)

    names = ["limited", "flaky", "down", "locked", "unknown", "picky", "silent", "cut", "aborts", "refuses", "hangs"]
    models = [{"name": name, "model": f"openai/{name}", "retries": 2, "api_key_env": "MY_KEY"} for name in names]
    models[-1]["request_timeout"], models[2]["retries"], models[-3]["retries"] = 5, 1, 0
    with ModelServer(answer) as server:
        done = orchestrator(*sweep(server, *models), env={"MY_KEY": f"{KEY}\r\n"}, status=1)
        found = {name: [line["verdict"] for line in exported() if line["model"] == name] for name in names}
        assert found == {
            **dict.fromkeys(["limited", "flaky", "hangs"], ["passed"] * 3),
            **dict.fromkeys(["down", "locked", "unknown", "aborts"], ["unjudged"] * 3),
            "picky": ["passed", "unjudged", "passed"],
            **dict.fromkeys(["silent", "refuses"], ["no_code"] * 3),
            "cut": ["compile_error"] * 3,
        }
        assert {line["reason"] for line in exported() if line["model"] == "silent"} == {"cut_off"}
        assert {line["reason"] for line in exported() if line["model"] == "refuses"} == {"refusal"}
        assert [seen[name] for name in ("locked", "unknown", "down", "picky")] == [1, 1, 6, 3]
        limited = [request["at"] for request in server.requests if request["model"] == "limited"]
        assert limited[1] - limited[0] >= 3
        assert server.requests[0]["key"] == f"Bearer {KEY}"
        assert "Stopped asking locked" in done.stderr
        assert KEY not in done.stdout + done.stderr + orchestrator("report", "--format", "html").stdout
        assert KEY.encode() not in (home / "store.sqlite").read_bytes()

        healed.set()
        before = len(server.requests)
        assert as_json("resume", env={"MY_KEY": KEY})["complete"]
        assert len(server.requests) - before == 13


def test_scoring_runs_beside_generation_and_a_kill_loses_no_reply(sweep, processes):
    released = threading.Event()

    def answer(_):
        if len(server.requests) == 5:
            released.wait(120)
        return RIGHT

    with ModelServer(answer) as server:
        submitter = processes.start(*sweep(server, samples=3))
        wait_for(lambda: stored()[1] == 4 and len(server.requests) == 5)
        submitter.kill()
        submitter.wait()
        released.set()
        in_process(*sweep(server, samples=3))
        assert len(server.requests) == 10
        in_process(*sweep(server, samples=3))
        assert len(server.requests) == 10
    assert verdicts() == ["passed"] * 9


def test_fortran_humaneval_is_asked_in_its_own_words(sweep, data, fetched):
    task = json.loads((data / "fortran-humaneval" / "benchmark.json").read_text())[2]
    with ModelServer(lambda _: RIGHT) as server:
        in_process(*sweep(server, suites=["fortran-humaneval"], tasks="2"), "--generate-only")
    ((system, user),) = [request["messages"] for request in server.requests]
    assert system["content"] == (data / "fortran-humaneval" / "system_prompt.txt").read_text()
    assert (
        user["content"] == f"{task['task']} \n Pseudocode Signature: {task['signature']} \n Example: {task['example']}"
    )


def test_a_dry_run_warns_and_prices_the_models_own_limit(sweep):
    models = [
        {"name": "starved", "model": "openai/o3", "max_tokens": 4096},
        {"name": "free", "model": "openai/o3", "max_tokens": None},
        {"name": "unlisted", "max_tokens": None},
    ]
    with ModelServer(lambda _: RIGHT) as server:
        done = in_process(*sweep(server, *models), "--dry-run", "--json")
    starved, free, unlisted = (model["max_cost"] for model in json.loads(done.stdout)["models"])
    assert (free > starved > 0, unlisted, server.requests) == (True, None, [])
    assert done.stderr.count("Warning") == done.stderr.count("starved reasons") == 1


def test_a_later_range_of_samples_is_scored(sweep):
    with ModelServer(lambda _: RIGHT) as server:
        (score,) = as_json(*sweep(server, samples=2, first_sample=5, tasks="0"), run=in_process)["scores"]
    assert ([request["seed"] for request in server.requests], score["verdicts"]) == ([5, 6], {"passed": 2})


def test_finished_replies_under_a_limit_of_4096_are_not_bought_again(sweep):
    def answer(request):
        return (
            completion(RIGHT[:20], "length") if request["max_tokens"] == 4096 and "(1)" in request["prompt"] else RIGHT
        )

    with ModelServer(answer) as server:
        in_process(*sweep(server, {"max_tokens": 4096}), "--generate-only")
        assert as_json(*sweep(server), "--dry-run", run=in_process)["models"][0]["requests"] == 1
        in_process(*sweep(server))
    assert ["(1)" in request["prompt"] for request in server.requests[3:]] == [True]
    assert verdicts() == ["passed"] * 3


def test_a_sweep_stops_at_its_max_cost_and_can_be_resumed(sweep):
    model, each = {"model": "openai/gpt-4o", "concurrency": 4}, 0.00075
    with ModelServer(lambda _: RIGHT) as server:
        stopped = in_process(*sweep(server, model, samples=4, max_cost=4.5 * each), status=1)
        assert (len(server.requests), "max_cost" in stopped.stderr) == (5, True)
        assert Counter(line["reason"] for line in exported()) == {None: 5, "over_budget": 7}
        in_process("resume", status=1)
        in_process("resume", "--max-cost", 7.5 * each, status=1)
        assert len(server.requests) == 8
        first = stored()[0].id
        in_process(*sweep(server, model, samples=4, max_cost=1))
        assert (len(server.requests), stored()[0].id, verdicts()) == (12, first, ["passed"] * 12)


def test_two_submitters_pay_once_for_each_reply(sweep, processes):
    def answer(_):
        wait_for(lambda: len(server.requests) > 1)  # each has one request at a time, so both have begun
        time.sleep(0.05)
        return RIGHT

    with ModelServer(answer) as server:
        command = [*sweep(server, samples=10), "--generate-only"]
        for submitter in [processes.start(*command, "--name", name) for name in "ab"]:
            submitter.finish()
    assert len(server.requests) == 30
    assert [len(in_process("export", name, "--replies").stdout.splitlines()) for name in "ab"] == [30, 30]


def test_a_repair_round_that_overflows_the_context_is_the_last(sweep):
    def answer(request):
        too_long = refusal(400, "This model's maximum context length is 4096 tokens")
        return too_long if len(request["messages"]) > 4 else "```fortran\nprint *, (\nend\n```"

    with ModelServer(answer) as server:
        assert as_json(*sweep(server, {"max_tokens": 100}, repair=4, tasks="0"), run=in_process)["complete"]
        in_process("resume")
    assert (len(server.requests), verdicts()) == (3, ["compile_error"] * 2)


def test_max_cost_stops_a_model_with_no_price_and_a_price_holds_for_stored_replies(sweep):
    with ModelServer(lambda _: "Nothing.") as server:
        model = {"model": "openai/private"}
        stopped = in_process(*sweep(server, model, samples=2, max_cost=5), "--generate-only", status=1)
        assert (len(server.requests), "Give it a `price`" in stopped.stderr) == (1, True)
        priced = sweep(server, model | {"price": {"input": 2000, "output": 1000}}, samples=2, max_cost=5)
        (usage,) = json.loads(in_process(*priced, "--generate-only", "--json").stdout)["usage"]
        assert usage["cost"] == 0.25 * usage["replies"] == 0.25 * len(server.requests) > 0.25
