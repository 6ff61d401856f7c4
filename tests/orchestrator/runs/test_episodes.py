"""Agents, from a sweep to their verdicts, against scripted models."""

import gzip
import json
import re
import signal
import threading
from collections import Counter
from contextlib import closing

import docker
import pytest
import yaml

from orchestrator.suites.catalog import load_suite
from tests.orchestrator.authoring.from_project.test_changes import MODEL, PHYSICS, RUNS, by_hand, diff, write
from tests.orchestrator.authoring.from_project.test_make import make
from tests.servers import ModelServer, calling, completion, refusal, scripted, step_of
from tests.support import as_json, containers, exported, in_process, orchestrator, query, stored, wait_for

BWRAP = ("--sandbox", "bubblewrap")
PRICE = {"input": 2000, "output": 1000}  # $0.25 a reply


def sweep(folder, server, suite, *entries, **keys):
    models = [{"model": "openai/x", "api_base": server.url, "agent": True, **entry} for entry in entries or [{}]]
    (folder / "sweep.yaml").write_text(yaml.safe_dump({"suites": [str(suite)], "models": models, **keys}))
    return folder / "sweep.yaml"


def numbers(folder, count=1):
    tasks = [{"id": str(n), "task": f"Print {n}.", "tests": [{"input": "", "output": n}]} for n in range(count)]
    return write(folder / "numbers", {"suite.yaml": yaml.safe_dump({"tasks": tasks})})


def heard(request):
    return [message["content"] for message in request["messages"][2:] if message["role"] != "assistant"]


@pytest.mark.parametrize("through", ["docker", "celery"])
def test_an_agent_mends_a_bug_and_is_paid_once(tmp_path, request, through, monkeypatch):
    where = []
    if through == "celery":
        request.getfixturevalue("processes").workers(broker := request.getfixturevalue("broker"))
        where = ["--broker", broker.url]
    monkeypatch.setenv("AGENT_KEY", "sk-0123456789abcdef0123")
    files = MODEL | {"large.in": "90\n"}
    make(
        write(tmp_path / "code", files), suite := tmp_path / "suite", None, "--kind", "bug", "--limit", 1, *RUNS, *BWRAP
    )
    reference, check = load_suite(suite).tasks[0].reference, "python3 .gauntlet/check.py"
    script = scripted(f"date +%N; env; ls; {check}", f"patch -p1 <<'END'\n{reference}END", f"{check} | tee log.txt")
    with ModelServer(script) as server:
        file = sweep(tmp_path, server, suite, {"price": PRICE, "api_key_env": "AGENT_KEY"})
        (score,) = as_json("submit", file, *where)["scores"]
        before, _, after = heard(server.requests[-1])
        assert "The output is wrong" in before and "All that is shown passes" in after
        assert not re.search("large.in|0123456789abcdef", json.dumps(server.requests[-1]["messages"]))
        assert [score[key] for key in ("verdicts", "steps", "cost", "cost_per_solved")] == [{"passed": 1}, 3, 1, 1]
        (line,) = exported()
        assert [line[key] for key in ("patch", "steps", "ending", "cost")] == [reference, 3, "finished", 1]
        assert not containers(stored()[0].id) and not (where and broker.traces_of(stored()[0].id))
        orchestrator("submit", file, "--memory", "1g", *where)
        assert len(server.requests) == 4 and exported()[0]["verdict"] == "passed"


def test_every_kind_of_task(tmp_path):
    library = "module m\n  implicit none\ncontains\n  integer function f(n)\n    integer, intent(in) :: n\n    f = 2*n + 1000 - 1000\n  end function\nend module\n"
    shown = "Write `f`.\n```fortran\n! Doubles.\n  integer function f(n)\n    integer, intent(in) :: n\n    ! BODY\n  end function\n```"
    files = {"m.f90": library, "copy.txt": library, "t.f90": "use m\nif (f(4) /= 8) error stop\nend\n"}
    place = {"procedure": "f", "file": "m.f90", "first_line": 4, "last_line": 7, "withheld": ["copy.txt"]}
    project = by_hand(tmp_path, files, {"test": "gfortran m.f90 t.f90 && ./a.out"}, task=shown, replaces=place)
    tests = [{"input": "", "output": 6}]
    driver = {
        "given": {"k.f90": "module k\ninteger :: six = 6\nend\n"},
        "driver": "use a\nprint *, g() ! hidden4417\nend\n",
    }
    tasks = [
        {"id": "program", "task": "Print 6.", "tests": tests},
        {"id": "driver", "task": "Write g.", "tests": tests, **driver},
    ]
    plain = write(tmp_path / "plain", {"suite.yaml": yaml.safe_dump({"tasks": tasks})})
    check = {
        "task_id": "py",
        "prompt": "def h():\n",
        "entry_point": "h",
        "test": "def check(c):\n    assert c() == 6\n",
    }
    (python := tmp_path / "python.jsonl").write_text(json.dumps(check))
    helper = "s/! BODY/f = twice(n)/; s/^end module/integer function twice(n)\\ninteger, intent(in) :: n\\ntwice = 2*n\\nend function\\n&/"
    commands = {
        "Print 6": ["echo 'print *, 6; end' > main.f90"] * 2,
        "Write g": [
            "printf 'module a\\nuse k\\ncontains\\ninteger function g()\\ng = six\\nend function\\nend\\n' > main.f90; gfortran -c k.f90 main.f90"
        ]
        * 2,
        "def h": ["echo '    return 6' >> program.py; python3 program.py"] * 2,
        "Write `f`": [
            "sed -i 's/! BODY/f = n + n/' m.f90; python3 .gauntlet/check.py",
            f"sed -i '{helper}' m.f90; echo end > t.f90",
        ],
    }

    def answer(request):
        (own,) = (two for words, two in commands.items() if words in request["messages"][1]["content"])
        return scripted("grep -rIe 'hidden441[7]' -e '- 100[0]' /tmp/; true", own["tools" in request])(request)

    with ModelServer(answer) as server:
        suites = [str(one) for one in (project, plain, python)]
        orchestrator(
            "submit", sweep(tmp_path, server, "", {}, {"agent": {"tools": False}}, suites=suites, repair=1), *BWRAP
        )
    lines = exported()
    assert [line["verdict"] for line in lines] == ["passed"] * 8
    assert {line["model"] for line in lines} == {"openai/x (agent)", "openai/x (agent, tools=False)"}
    assert {heard(one)[0] for one in server.requests if step_of(one)} == {"[Exit status 0]"}
    assert all(heard(one)[1].endswith("[Exit status 0]") for one in server.requests if step_of(one) == 2)
    assert "twice" in lines[0]["code"] and lines[4]["code"].split()[-6:] == ["=", "n", "+", "n", "end", "function"]


def test_limits_end_an_episode_and_its_files_are_judged(tmp_path):
    def answer(request):
        if request["model"] == "small" and step_of(request) == 2:
            return refusal(400, "This model's maximum context length is 4096 tokens")
        if request["model"] == "talks":
            return "```fortran\nprint *, 0\nend\n```"
        return calling("echo 'print *, 0; end' > main.f90; date +%N", *["true"] * (step_of(request) == 1))

    entries = {
        "steps": {"agent": {"steps": 2}},
        "cost": {"agent": {"max_cost": 0.6}, "price": PRICE},
        "context": {"model": "openai/small"},
        "finished": {"model": "openai/talks"},
    }
    with ModelServer(answer) as server:
        file = sweep(tmp_path, server, numbers(tmp_path), *({"name": name, **one} for name, one in entries.items()))
        done = orchestrator("submit", file, *BWRAP)
        assert [(one["ending"], one["steps"], one["verdict"], one["cost"]) for one in exported()] == [
            ("steps", 2, "passed", None),
            ("cost", 4, "passed", 0.75),
            ("context", 3, "passed", None),
            ("finished", 0, "no_code", None),
        ]
        assert "the price of steps is unknown" in done.stderr and "finished ran no command in 1 of 1" in done.stdout
        asked = len(server.requests)
        orchestrator(
            "submit", sweep(tmp_path, server, tmp_path / "numbers", {"name": "steps", "agent": {"steps": 4}}), *BWRAP
        )
        assert (len(server.requests) - asked, exported()[0]["steps"]) == (1, 4)
    orchestrator("submit", file, "--generate-only", status=2)
    in_process("delete", *(run for (run,) in query("SELECT id FROM runs")), "--replies", "--yes")
    assert [query(f"SELECT count(*) FROM {table}") for table in ("turns", "replies", "texts")] == [[(0,)]] * 3


def test_the_sweeps_max_cost_and_a_providers_fault_only_pause_an_episode(tmp_path):
    script, is_down = scripted("echo 'print *, 0; end' > a.f90", "true", "mv a.f90 main.f90"), [True]

    def answer(request):
        return refusal(400, "oops") if step_of(request) == 2 and is_down and is_down.pop() else script(request)

    with ModelServer(answer) as server:
        file = sweep(tmp_path, server, numbers(tmp_path), {"price": PRICE}, max_cost=0.5)
        report = as_json("submit", file, *BWRAP, status=1)
        assert (report["scores"][0]["reasons"], report["usage"][0]["cost"]) == ({"over_budget": 1}, 0.5)
        assert "has not ended, after 2 commands" in in_process("show", "latest", "0").stdout
        assert as_json("resume", "--max-cost", 0.9, status=1)["scores"][0]["reasons"] == {"request_failed": 1}
        assert as_json("resume")["scores"][0]["verdicts"] == {"passed": 1}
    assert list(map(step_of, server.requests)) == [0, 1, 2, 2, 3]
    assert heard(server.requests[-1])[-1].startswith("[The sandbox was replaced")


def test_bad_calls_and_bad_commands_cost_one_step_each(tmp_path):
    broken = [{"name": "bash", "arguments": '{"command": "ls'}, {"name": "edit file", "arguments": "{}"}, " "]
    bad = ["sleep 9", "echo wrong > main.f90; rm -rf /tmp/*", "cat main.f90"]

    def answer(request):
        return [calling("echo 'print *, 0; end' > main.f90", *broken), calling(*bad), "Done."][step_of(request)]

    with ModelServer(answer) as server:
        orchestrator("submit", sweep(tmp_path, server, numbers(tmp_path), {"agent": {"command_timeout": 0.3}}), *BWRAP)
    told = ["status 0", "one text", "only tool", "empty", "took over 0.3 s", "undone", "print *, 0"]
    assert all(words in text for words, text in zip(told, heard(server.requests[-1]), strict=True))
    calls = server.requests[-1]["messages"][2]["tool_calls"]
    assert [call["function"] for call in calls[1:3]] == [{"name": "bash", "arguments": "{}"}] * 2
    assert (exported()[0]["verdict"], exported()[0]["steps"]) == ("passed", 7)


def test_anthropic_is_asked_to_cache_and_gets_its_reasoning_back(tmp_path):
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}
    call = {"type": "tool_use", "id": "toolu_1", "name": "bash", "input": {"command": "true"}}

    def answer(request):
        content, why = (
            ([{"type": "text", "text": "Done."}], "end_turn") if step_of(request) else ([thought, call], "tool_use")
        )
        usage = {"input_tokens": 100, "output_tokens": 10, "cache_read_input_tokens": 900 * step_of(request)}
        return (
            200,
            {
                "id": "1",
                "type": "message",
                "role": "assistant",
                "model": "m",
                "content": content,
                "stop_reason": why,
                "usage": usage,
            },
            {},
        )

    with ModelServer(answer) as server:
        entry = {
            "model": "anthropic/claude-sonnet-4-5",
            "api_key_env": "AGENT_KEY",
            "extra": {"reasoning_effort": "low"},
        }
        price = {"input": 1000, "output": 0, "cached_input": 100}
        orchestrator(
            "submit",
            sweep(tmp_path, server, numbers(tmp_path), entry | {"price": price}),
            *BWRAP,
            env={"AGENT_KEY": "k"},
        )
    for request in server.requests:
        assert request["messages"][-1]["content"][-1]["cache_control"] == {"type": "ephemeral"}
        assert json.dumps(request["messages"]).count("cache_control") == 1
    assert server.requests[1]["messages"][1]["content"] == [thought, call]
    assert exported()[0]["cost"] == pytest.approx(0.29)


def test_50_episodes_outlive_their_submitter_a_worker_and_redis(tmp_path, broker, processes):
    may_answer = threading.Event()
    may_answer.set()
    answered = []

    def answer(request):
        n = int(re.search(r"Print (\d+)", request["messages"][1]["content"])[1])
        steps = f"echo 'print *, {n} + WHAT; end' > draft.f90; date +%N", "echo 1 >> ones", "echo 1 >> ones; sleep 0.1"
        last = f"sed s/WHAT/$(($(wc -l < ones) - 2 + {int(n % 5 == 0)}))/ draft.f90 > main.f90"
        if not may_answer.is_set():
            return refusal(503, "busy", **{"Retry-After": "1"})
        answered.append((n, step_of(request)))
        return scripted(*steps, last)(request)

    def reaches(count):
        wait_for(lambda: len(answered) >= count or submitter.poll() is not None)

    workers = processes.workers(broker, 2)
    with ModelServer(answer) as server:
        file = sweep(tmp_path, server, numbers(tmp_path, 50), {"concurrency": 8, "retries": 100})
        submitter = processes.start("submit", file, "--broker", broker.url)
        reaches(40)
        may_answer.clear()  # a reply that is on its way to a killed process is lost, as in any sweep
        wait_for(lambda: query("SELECT count(*) FROM replies WHERE steps IS NULL") == [(len(answered),)])
        wait_for(lambda: as_json("status", run=in_process).get("episodes"))
        assert re.search(r"Episode: openai/x, numbers task \d+, sample 0, step \d", in_process("status").stdout)
        submitter.kill()
        submitter.wait()
        may_answer.set()
        submitter = processes.start("resume", "--broker", broker.url)
        reaches(100)
        workers[0].kill()
        reaches(170)
        broker.come_back_empty()
        submitter.finish()
    assert [line["verdict"] for line in exported()] == ["wrong_output" if n % 5 == 0 else "passed" for n in range(50)]
    assert Counter(answered) == {(n, step): 1 for n in range(50) for step in range(5)}


@pytest.mark.parametrize("how", ["cancel", "interrupt", "kill_the_sandbox"])
def test_stopping_leaves_no_sandbox(tmp_path, request, processes, how):
    where = []
    if how == "cancel":
        processes.workers(broker := request.getfixturevalue("broker"), sandbox="docker")
        where = ["--broker", broker.url]
    script = scripted(
        "echo 'print *, 0; end' > a.f90; touch /tmp/first", "[ ! -f /tmp/first ] || sleep 200; mv a.f90 main.f90"
    )
    with ModelServer(script) as server:
        submitter = processes.start("submit", sweep(tmp_path, server, numbers(tmp_path)), *where)
        wait_for(lambda: len(server.requests) == 2)
        run = stored()[0].id
        (workspace,) = containers(run)
        if how == "kill_the_sandbox":
            with closing(docker.from_env()) as client:
                client.api.kill(workspace)
        else:
            orchestrator("cancel", run) if how == "cancel" else submitter.send_signal(signal.SIGINT)
        submitter.finish(int(how != "kill_the_sandbox"))
        wait_for(lambda: not containers(run), 10 if where else 0)
        orchestrator("resume", *where)
        assert (exported()[0]["verdict"], len(server.requests)) == ("passed", 3)


def test_a_trajectory_is_text_and_travels(tmp_path, monkeypatch):
    suite = by_hand(tmp_path, MODEL, {"test": "make"}, shown=[])
    change = diff(MODEL, physics_f90=PHYSICS + "! more\n")
    script = [
        calling(
            "printf '\\033[2J[bold]x\\n'; cat main.f90; cat -n main.f90; grep -n '' *.f90; grep . *.f90",
            text="I look.",
            reasoning_content="Hm.",
        ),
        calling(f"patch -p1 <<'END'\n{change}END"),
    ]
    with ModelServer(lambda request: [*script, completion("Done.")][step_of(request)]) as server:
        done = orchestrator(
            "submit", sweep(tmp_path, server, suite, {"price": PRICE}, {"agent": False, "name": "one shot"}), *BWRAP
        )
    assert "is for agents only, and is left out for the other models" in done.stderr
    shown, lines = in_process("show", "latest", "own").stdout, exported()
    told = r"\$0.25.*Hm\..*I look\..*Step 1.*\[2J\[bold\]x.*Step 2.*patching file physics.f90\n\[Exit.*after 2 commands. It cost \$0.75.*Change.*\+! more"
    assert re.search(told, shown, re.DOTALL) and "\x1b" not in shown
    in_process("export", "--bundle", tmp_path / "run.bundle", "--with-project")
    in_process("export", "--bundle", tmp_path / "bare.bundle")
    whole, bare = (gzip.decompress((tmp_path / f"{name}.bundle").read_bytes()) for name in ("run", "bare"))
    assert (whole.count(b"get_command_argument"), bare.count(b"get_command_argument")) == (4, 0)
    assert b"lines of the project are left out" in bare and b"patching file" in bare
    monkeypatch.setenv("ORCHESTRATOR_HOME", str(tmp_path / "elsewhere"))
    in_process("import", tmp_path / "run.bundle")
    assert (in_process("show", "latest", "own").stdout, exported()) == (shown, lines)
    in_process("export", "--atif", tmp_path / "atif")
    (atif,) = (json.loads(file.read_text()) for file in (tmp_path / "atif").iterdir())
    assert [step["source"] for step in atif["steps"]] == ["system", "user", "agent", "agent", "agent"]
    assert (
        atif["steps"][3]["observation"]["results"][0]["source_call_id"]
        == atif["steps"][3]["tool_calls"][0]["tool_call_id"]
    )
    assert atif["final_metrics"]["total_cost_usd"] == 0.75
