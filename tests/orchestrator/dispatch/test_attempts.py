"""The dispatcher alone, on real Redis, with the test in the place of a worker."""

import json
from contextlib import closing

from orchestrator.dispatch import cluster
from orchestrator.dispatch.dispatcher import Order
from orchestrator.dispatch.roster import Roster
from tests.support import wait_for
from workers.cluster.board import Advert, Board, Caps
from workers.cluster.broker import Broker
from workers.contract import Case, Job, Limits, Rules, Tests, Toolchain
from workers.judge import judge_version


def test_a_job_that_is_always_lost_ends_unjudged_and_its_tests_stay_out_of_the_queue(broker, monkeypatch):
    monkeypatch.setattr(cluster, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(cluster, "LOST_SECONDS", 0.1)
    toolchain = Toolchain(judge=judge_version(), sandbox="docker", machine="", libc="", compiler="", python="")
    advert = Advert(name="swallower", toolchain=toolchain, caps=Caps(), slots=1)
    tests = Tests(cases=[Case(input="x" * 100_000, output=1)])
    job = Job(program="end", tests=tests.id, rules=Rules(), toolchain=toolchain.id)
    swallowed = []

    def step():
        Board(broker.client).advertise(advert)
        results = dispatcher.collect(0.05)
        swallowed.extend(broker.client.rpop(advert.queue, 10) or [])
        return results

    roster = Roster([Limits()], None, None, print)
    with closing(cluster.ClusterDispatcher("r", Broker(broker.url), roster, print)) as dispatcher:
        dispatcher.send(Order(job, tests, "<b>model</b>, task 1"))
        result = wait_for(step)[job.id]
    assert (result.verdict, result.reason) == ("unjudged", "job_lost")
    assert len(swallowed) == cluster.MAX_ATTEMPTS
    assert max(map(len, swallowed)) < 5000
    message = json.loads(swallowed[0])
    assert message["content-type"] == "application/json"
    assert message["headers"]["argsrepr"] == "?b?model?/b?, task 1"
