"""A scorer's life: many callers, cancelled calls, spares, a lost engine, forks and kills."""

import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import docker
import pytest

from gauntlet_workers.host.lock import give_up, reserve_host
from gauntlet_workers.sandbox.backends.containers import OWNER_LABEL
from gauntlet_workers.sandbox.session import Sandbox, SandboxOutOfMemoryError
from orchestrator import InputError, Scorer, SetupError
from orchestrator.dispatch import embedded
from tests.items import begin, cancel, containers_of, item, sleeper, verdicts_of
from tests.servers import EngineRelay
from tests.support import ROOT, wait_for

PRELUDE = "import os, sys, time\nfrom orchestrator import Scorer\nfrom tests.items import *\n"


@contextmanager
def script(text):
    command = ["env", "--default-signal=INT", sys.executable, "-u", "-c", PRELUDE + text]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def test_threads_and_tasks_each_get_their_own_results_and_nothing_is_stored(scorer, home):
    def batch(number):
        return [item(f"print *, min(n, {passed})") for passed in (number % 4, 4)]

    async def tasks():
        return await asyncio.gather(*(scorer.ascore(batch(number), partial=True) for number in range(6)))

    with ThreadPoolExecutor(6) as threads:
        threaded = threads.map(lambda number: scorer.score(batch(number), partial=True), range(6))
        for results in (asyncio.run(tasks()), threaded):
            assert [[one.tests_passed for one in call] for call in results] == [[n % 4, 4] for n in range(6)]
    assert scorer.score([]) == []
    assert not home.exists()


def test_a_small_call_passes_a_large_one_and_cancelling_frees_the_slots(scorer):
    async def until(waiting, running):
        await asyncio.to_thread(wait_for, lambda: scorer.stats()[:2] == (waiting, running))

    async def calls():
        stuck = begin(scorer, [sleeper() for _ in range(5)])
        await until(3, 2)
        large = begin(scorer, [item() for _ in range(300)])
        await until(303, 2)
        small = begin(scorer, [item()])
        await until(304, 2)
        await cancel(stuck)
        assert verdicts_of(await asyncio.wait_for(small, 120)) == ["passed"]
        assert scorer.stats().waiting > 200
        await cancel(large)
        await until(0, 0)

    asyncio.run(calls())
    assert verdicts_of(scorer.score([item()])) == ["passed"]


def test_a_job_that_two_calls_want_outlives_the_one_that_is_cancelled(scorer):
    async def calls():
        shared = [item("call sleep(1)\nprint *, n", tests=[{"input": "1", "output": 1}])]
        first, second = (begin(scorer, shared) for _ in range(2))
        await asyncio.to_thread(wait_for, lambda: scorer.stats().running == 2 or second.done())
        await cancel(first)
        return await asyncio.wait_for(second, 120)

    assert verdicts_of(asyncio.run(calls())) == ["passed"]


def test_it_does_not_wait_for_a_race(scorer):
    with reserve_host(give_up):
        assert verdicts_of(asyncio.run(asyncio.wait_for(scorer.ascore([item()]), 120))) == ["passed"]


def test_a_spare_takes_over_and_closing_ends_calls_and_containers():
    scorer = Scorer(jobs=1, sandbox="docker", no_cache=True).start()
    warm = wait_for(lambda: len(found := containers_of(os.getpid())) == 3 and found)
    with closing(scorer), ThreadPoolExecutor(1) as thread:
        flood = item("do\nprint *, repeat('x', 9999)\nend do")
        assert verdicts_of(scorer.score([flood])) == ["output_limit"]
        wait_for(lambda: len(warm & containers_of(os.getpid())) == 2)
        (result,) = scorer.score([item("call execute_command_line('grep hostname /proc/self/mountinfo')")])
        assert any(container in result.stdout for container in warm)
        assert scorer.stats().cache_bytes == 0
        stuck = thread.submit(scorer.score, [sleeper()])
        wait_for(lambda: scorer.stats().running)
        scorer.close()
        assert containers_of(os.getpid()) == set()
        for call in (stuck.result, lambda: scorer.score([item()]), scorer.start):
            with pytest.raises(SetupError, match="closed"):
                call()


def test_start_finds_flags_that_build_nothing():
    with Scorer(jobs=1, sandbox="bubblewrap", flags=["-fnonsense"]) as scorer, pytest.raises(InputError, match="-fnon"):
        scorer.start()


def test_it_outlives_the_engine(tmp_path, monkeypatch):
    relay = EngineRelay(tmp_path / "engine.sock")
    monkeypatch.setenv("DOCKER_HOST", f"unix://{relay.path}")
    with Scorer(jobs=1, sandbox="docker") as scorer, ThreadPoolExecutor(1) as thread:
        with pytest.raises(SetupError, match="no Docker engine"):
            scorer.score([item()])
        relay.open()
        assert verdicts_of(scorer.score([item()])) == ["passed"]
        relay.cut()
        once = item()
        with monkeypatch.context() as impatient:
            impatient.setattr(embedded, "OUTAGE_SECONDS", 0)
            (result,) = scorer.score([once])
        assert (result.verdict, result.reason, result.reward) == ("unjudged", "sandbox_fault", None)
        monkeypatch.setattr(embedded, "OUTAGE_SECONDS", 300)
        waiting = thread.submit(scorer.score, [once, item("print *, 0")])
        with pytest.raises(TimeoutError):
            waiting.result(1)
        relay.open()
        assert verdicts_of(waiting.result(120)) == ["passed", "wrong_output"]
    relay.cut()


def test_a_test_that_takes_its_sandbox_with_it_is_the_last(monkeypatch, scorer):
    def run(sandbox, tests, *rest, real=Sandbox.run):
        if any(test.stdin == b"2\n" for test in tests):
            sandbox.spent = True
            raise SandboxOutOfMemoryError
        return real(sandbox, tests, *rest)

    monkeypatch.setattr(Sandbox, "run", run)
    (result,) = scorer.score([item()], partial=True)
    assert (result.verdict, result.test, result.reward) == ("memory_limit", 1, 0.25)


@pytest.mark.parametrize("sandbox", ["docker", "bubblewrap"])
def test_a_forked_child_scores_and_leaves_the_parent_whole(sandbox):
    with script(f"""
scorer = Scorer(jobs=1, sandbox={sandbox!r}).start()
where = "call execute_command_line('readlink /proc/self/ns/pid')"
before = scorer.score([item(where)])[0].stdout
from gauntlet_workers.contract import tasks as contract
import threading
real, hashing = contract.digest, threading.Event()
contract.digest = lambda text: (hashing.set(), time.sleep(1), "")[2]  # another thread is in the midst of a call
threading.Thread(target=lambda: contract.Tests().id).start()
hashing.wait()
contract.digest = real
if (child := os.fork()) == 0:
    with scorer:
        print(*verdicts_of(scorer.score([item()])), scorer.score([item(where)])[0].stdout != before)
    sys.exit()
print(os.waitpid(child, 0)[1], scorer.score([item(where)])[0].stdout == before)
""") as process:
        assert process.communicate(timeout=200)[0] == "passed True\n0 True\n"
        assert (process.returncode, containers_of(process.pid)) == (0, set())


@pytest.mark.parametrize("taker", ["main_thread", "current_thread"])
def test_ctrl_c_frees_the_call_and_the_scorer_goes_on_whichever_thread_takes_the_signal(taker):
    with script(f"""
import signal, threading
from tests.support import wait_for
scorer = Scorer(jobs=1, sandbox="bubblewrap")
def interrupt():
    wait_for(lambda: scorer.stats().running)
    signal.pthread_kill(threading.{taker}().ident, signal.SIGINT)
threading.Thread(target=interrupt).start()
try:
    scorer.score([sleeper(), sleeper()])
except KeyboardInterrupt:
    print(*verdicts_of(scorer.score([item()])), *scorer.stats()[:2])
""") as process:
        assert process.communicate(timeout=200)[0] == "passed 0 0\n"


def test_a_killed_process_leaves_nothing_though_its_child_lives(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with script("""
import docker
scorer = Scorer(jobs=1, sandbox="docker")
scorer.score([item()])
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
docker.APIClient.start = lambda *_: (print("created"), time.sleep(800))
scorer.score([item(limits={"memory": 100})])
""") as process:
        assert process.stdout.readline().startswith("created")
        with closing(docker.from_env()) as client:
            listed = client.api.containers(all=True, filters={"label": OWNER_LABEL})
        assert {"created", "running"} <= {one["State"] for one in listed if one["Id"] in containers_of(process.pid)}
        process.kill()
        wait_for(lambda: not containers_of(process.pid), 60)
    assert list(tmp_path.iterdir()) == []
