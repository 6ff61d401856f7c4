"""The session alone, on real Redis, with the test in the place of a worker."""

import json
from contextlib import closing

from gauntlet_workers.cluster.state import Caps, ClusterState, Heartbeat
from gauntlet_workers.contract import Case, Compiler, Job, Limits, Rules, Tests, Toolchain
from gauntlet_workers.judging.version import judge_version
from orchestrator.dispatch.celery import session as cluster
from orchestrator.dispatch.session import JobRequest, Needs
from orchestrator.records.spec import Placement
from tests.support import main, wait_for


def test_a_job_that_is_always_lost_ends_unjudged_and_its_tests_stay_out_of_the_queue(broker, monkeypatch):
    monkeypatch.setattr(cluster, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(cluster, "LOST_SECONDS", 0.1)
    toolchain = Toolchain(judge=judge_version(), sandbox="docker", machine="", libc="", compiler="", python="")
    heartbeat = Heartbeat(name="swallower", toolchains={Compiler.GFORTRAN: toolchain}, caps=Caps(), slots=1)
    tests = Tests(cases=[Case(input="x" * 100_000, output=1)])
    job = Job(answer=main("end"), tests=tests.id, rules=Rules(), toolchain=toolchain.id)
    swallowed = []

    def step():
        ClusterState(broker.client).send_heartbeat(heartbeat)
        results = session.collect(0.05)
        swallowed.extend(broker.client.rpop(heartbeat.queue_for(Compiler.GFORTRAN), 10) or [])
        return results

    with closing(cluster.CelerySession(Placement(broker=broker.url), "r", Needs([Limits()]), print)) as session:
        session.send(JobRequest(job, tests, "<b>model</b>, task 1"))
        result = wait_for(step)[job.id]
    assert (result.verdict, result.reason) == ("unjudged", "job_lost")
    assert len(swallowed) == cluster.MAX_ATTEMPTS
    assert max(map(len, swallowed)) < 5000
    message = json.loads(swallowed[0])
    assert message["content-type"] == "application/json"
    assert message["headers"]["argsrepr"] == "?b?model?/b?, task 1"
