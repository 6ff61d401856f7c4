"""The adapters, called as TRL and verl call them, on a local scorer and on a real server."""

import importlib.util
import json
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from orchestrator import InputError, SetupError, rewards, score
from orchestrator.files.inputs import MAX_REPLY_CHARS
from orchestrator.rewards import compute_score, scorers, trl_reward
from tests.serving import ADD, SUBTRACT, TESTS, fenced, serving, sleeper
from tests.support import ROOT, wait_for

LOCAL = {"sandbox": "bubblewrap", "jobs": 2}


@pytest.fixture(autouse=True)
def _no_scorer_is_left(monkeypatch):
    monkeypatch.delenv("ORCHESTRATOR_URL", raising=False)
    monkeypatch.delenv("ORCHESTRATOR_TOKEN", raising=False)
    yield
    scorers.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    options = ("--suite", "fortran-native", "--max-queue", 3, "--max-body", 5)
    with serving(tmp_path_factory.mktemp("serve"), *options, token="sesame") as started:
        yield started


@pytest.fixture(params=["local", "server"])
def settings(request):
    return LOCAL if request.param == "local" else {"url": request.getfixturevalue("server").url, "token": "sesame"}


@pytest.fixture
def scripted():
    """The URL of a stand-in for a server, and the list of the answers that it will give."""
    script = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            status, body = script.pop(0) if script else (503, {"error": "no engine"})
            self.send_response(status)
            self.send_header("Retry-After", "7")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as stand_in:
        threading.Thread(target=stand_in.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{stand_in.server_port}", script
        stand_in.shutdown()


def results(*rewards):
    rest = {"verdict": "", "reason": None, "message": "the engine went away", "tests_passed": 0, "tests": 1}
    return 200, {"results": [{"reward": one, **rest} for one in rewards]}


def test_trl(settings):
    """The batch is larger than the server's queue, and one reply is larger than its limit on a body."""
    reward = pickle.loads(pickle.dumps(trl_reward(suite="fortran-native", partial=True, **settings)))
    reference = (ROOT / "benchmarks/suites/fortran-native/references/tridiagonal-solve.f90").read_text()
    replies = [fenced(ADD), fenced(SUBTRACT), "x" * 2 * MAX_REPLY_CHARS, fenced(reference), "", "42"]
    tests = [test | {"args": None} for test in TESTS]
    given = reward(
        prompts=["Add."] * 6,
        completions=[[{"role": "assistant", "content": reply}] for reply in replies],
        completion_ids=[[1]] * 6,
        tests=[tests, tests, tests, None, tests, None],
        task_id=["own", None, None, "tridiagonal-solve", None, None],
        code=[ADD] * 6,
        language=["python"] * 6,
        trainer_state=object(),
        log_metric=print,
    )
    assert given == [1, pytest.approx(2 / 3), 0, 1, 0, None]
    assert reward.__name__ == "fortran"
    assert trl_reward(column="truth", **settings)(completions=[fenced(ADD)], truth=[json.dumps(TESTS)]) == [1]
    with pytest.raises(InputError, match="needs one of the columns"):
        reward(prompts=["Add."], completions=[ADD], test=[TESTS])
    with pytest.raises(InputError, match="no tests"):
        reward(prompts=["Add."], completions=[ADD], tests=[[]])


def test_verl(settings):
    spec = importlib.util.spec_from_file_location("custom_module", rewards.__file__)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    function = pickle.loads(pickle.dumps(module.compute_score))

    def scored(code, truth, source="codecontests"):
        verls = {"extra_info": {"index": np.int64(3)}, "reward_router_address": None, "memory_limit_mb": 1024}
        return function(data_source=source, solution_str=fenced(code), ground_truth=truth, **verls, **settings)

    truth = json.dumps({"inputs": ["1 2\n", "4 5\n"], "outputs": ["3\n", "9\n"]})
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(scored, [ADD, SUBTRACT, ADD.replace("'(i0)'", "*")], [truth] * 3)) == [1, 0, 1]
    assert scored(ADD, "tridiagonal-solve", np.str_("fortran-native")) == 0


def test_a_forked_child_scores_and_leaves_its_parent_working(settings):
    script = f"""
import os, sys
from orchestrator.rewards import trl_reward
reward = trl_reward(**{settings!r})
def works(mark): return reward(completions=[{ADD!r} + f"! {{mark}}"], tests=[{TESTS!r}]) == [1]
assert works(1)
if not os.fork(): sys.exit(not works(2))
assert os.wait()[1] == 0 and works(3)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=240)


def test_a_busy_server_is_waited_for(server, monkeypatch):
    monkeypatch.setenv("ORCHESTRATOR_URL", server.url)
    monkeypatch.setenv("ORCHESTRATOR_TOKEN", "sesame\n")
    before = server.metric("requests_total", status="429")
    with ThreadPoolExecutor() as threads:
        threads.submit(server.score, *[{"code": sleeper(1.5, n), "tests": TESTS[:1]} for n in range(3)])
        wait_for(lambda: server.metric("queue_items"))
        assert compute_score("", ADD, TESTS) == 1
    assert server.metric("requests_total", status="429") > before


def test_retry_after_is_honoured_and_a_batch_that_is_crowded_out_is_split(scripted, monkeypatch):
    url, script = scripted
    script += [*[(429, {})] * 6, results(1), (503, {}), results(0)]
    pauses = []
    monkeypatch.setattr("orchestrator.rewards.remote.time.sleep", pauses.append)
    assert trl_reward(url)(completions=[ADD] * 2, tests=[TESTS] * 2) == [1, 0]
    assert sum(7 <= pause < 9 for pause in pauses) == 5


def test_a_fault_is_never_a_reward_of_zero(scripted, server, caplog, tmp_path, monkeypatch):
    url, script = scripted
    script += [results(None, 1), results(None), results()]
    assert trl_reward(url)(completions=[ADD] * 2, tests=[TESTS] * 2) == [None, 1]
    assert "1 of 2 completions were not judged" in caplog.text
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    for settings, said in [
        ({"url": url}, "the engine went away"),
        ({"url": url}, "no result for each item"),
        ({"url": url, "patience": 0.2}, "no engine"),
        ({"url": server.url, "token": "wrong"}, "401"),
        ({"sandbox": "docker"}, "Docker"),
    ]:
        with pytest.raises(SetupError, match=said):
            compute_score("", ADD, TESTS, **settings)
        assert said in caplog.messages[-1]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"url": "127.0.0.1:1"}, "must look like"),
        ({"url": "http://127.0.0.1:1", "test_timeout": 2}, "cannot go with"),
        ({"token": "x"}, "is for a server"),
        ({"timout": 2}, "did you mean `timeout`"),
    ],
)
def test_wrong_settings_are_refused_before_training_begins(settings, said):
    with pytest.raises(InputError, match=said):
        trl_reward(**settings)


def test_a_slow_batch_is_waited_for_and_a_silent_server_is_not(server):
    reward = trl_reward(server.url, token="sesame", patience=1)
    assert reward(completions=[sleeper(3)], tests=[TESTS[:1]]) == [1]
    server.process.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(SetupError, match="said nothing for 1 s"):
            reward(completions=[ADD], tests=[TESTS])
    finally:
        server.process.send_signal(signal.SIGCONT)


@pytest.mark.parametrize(
    ("variable", "value", "said"),
    [
        ("ORCHESTRATOR_RUNTIME", "nonesuch", "no runtime 'nonesuch'"),
        ("ORCHESTRATOR_BASE_IMAGE", "Not An Image", "Not An Image"),
        ("ORCHESTRATOR_BROKER", "nonesuch", "not a broker's address"),
        ("DOCKER_HOST", "unix:///nonesuch.sock", "no Docker engine"),
    ],
)
def test_the_environment_chooses_the_sandbox_and_bubblewrap_must_be_asked_for(monkeypatch, variable, value, said):
    monkeypatch.setenv(variable, value)
    with pytest.raises((InputError, SetupError), match=said):
        compute_score("", ADD, TESTS)
    if variable != "DOCKER_HOST":
        with pytest.raises((InputError, SetupError), match=said):
            score({"tridiagonal-solve": ADD}, "fortran-native")
