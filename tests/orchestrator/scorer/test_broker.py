"""A scorer whose programs are judged by workers."""

import asyncio
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from gauntlet_workers.cluster.state import INTERACTIVE_SECONDS, RACING
from gauntlet_workers.host.lock import give_up, reserve_host
from orchestrator import Scorer, SetupError
from tests.items import begin, cancel, item, sleeper, verdicts_of
from tests.support import free_port, wait_for


def test_a_broker_that_does_not_answer_is_told_at_the_start():
    with Scorer(broker=f"redis://127.0.0.1:{free_port()}") as scorer, pytest.raises(SetupError, match="be reached"):
        scorer.start()


def test_it_waits_for_a_worker_and_outlasts_bad_tasks_a_race_and_a_restart(broker, processes):
    with ThreadPoolExecutor(1) as thread, Scorer(broker=broker.url, partial=True).start() as scorer:

        def score(*items):
            return thread.submit(scorer.score, items).result(120)

        early = thread.submit(scorer.score, [item(), item("print *, 2")])
        wait_for(lambda: scorer.stats().waiting == 2)
        processes.workers(broker, jobs=1)
        assert [one.reward for one in early.result(120)] == [1, 0.25]
        assert (scorer.stats().workers, scorer.stats().slots) == (1, 1)

        results = score(item(limits={"memory": "64g"}), item(flags=["-fnonsense"]), item())
        assert [one.reason for one in results] == ["job_refused", "job_refused", None]

        with reserve_host(give_up):
            wait_for(lambda: broker.workers()[0].paused == RACING)
            assert verdicts_of(score(item(), item())) == ["passed", "passed"]

        keys = broker.client.keys("gauntlet:run:*")
        assert keys
        assert all(0 < broker.client.ttl(key) <= INTERACTIVE_SECONDS + 1 for key in keys)  # as after SIGKILL

        broker.kill_and_restart()
        assert verdicts_of(score(item())) == ["passed"]

        async def cancelled():
            call = begin(scorer, [sleeper() for _ in range(9)])
            await asyncio.to_thread(wait_for, lambda: scorer.stats().running == 2 and broker.workers()[0].holding)
            await cancel(call)
            await asyncio.to_thread(wait_for, lambda: scorer.stats()[:2] == (0, 0) and not broker.queued())

        asyncio.run(cancelled())
    assert broker.traces_of("scorer-") == []


def test_it_follows_workers_to_another_toolchain_and_forgets_the_old_results(broker, processes):
    first, stuck = item(), item("call sleep(2)\nprint *, n", tests=[{"input": "1", "output": 1}])
    (old,) = processes.workers(broker, jobs=1)
    with ThreadPoolExecutor(1) as thread, Scorer(broker=broker.url) as scorer:
        assert verdicts_of(scorer.score([first])) == ["passed"]
        old.send_signal(signal.SIGSTOP)
        in_flight = thread.submit(scorer.score, [stuck])
        wait_for(lambda: scorer.stats().running)
        old.kill()
        wait_for(lambda: old.poll() is not None)
        broker.client.delete(*broker.client.keys("gauntlet:worker:*"))
        processes.workers(broker, jobs=1, sandbox="docker")
        assert verdicts_of([*in_flight.result(120), *scorer.score([first])]) == ["passed", "passed"]
        assert scorer.stats().cache_hits == 0
