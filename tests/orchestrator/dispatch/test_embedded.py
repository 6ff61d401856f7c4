"""One scorer, and the clients that come and go in its life."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from gauntlet_workers.contract import Case, Job, Limits, Rules, Tests
from orchestrator.dispatch.scorer import open_scorer
from orchestrator.dispatch.session import JobRequest, Needs
from orchestrator.records.spec import Options, Placement
from orchestrator.runs.lifecycle import submit
from orchestrator.runs.progress import Watcher
from orchestrator.store.writer import Store
from orchestrator.submissions.submission import from_files
from tests.support import containers, program, slow_work, verdicts, wait_for


@pytest.fixture
def scorer():
    with open_scorer(Placement(jobs=2, sandbox={"kind": "docker"})) as opened:
        yield opened


def send(session, body):
    tests, rules = Tests(cases=[Case(input="", output=5)]), Rules(limits=Limits(timeout=900, test_timeout=900))
    job = Job(files={"main.f90": program(body)}, tests=tests.id, rules=rules, toolchain=session.toolchain().id)
    session.send(JobRequest(job, tests, ""))
    return job.id


def test_runs_on_several_threads_share_one_scorer(scorer, tmp_path):
    def run(name):
        (responses, suite), expected = slow_work(tmp_path, 6, 0, name)
        with Store() as store:
            return submit(store, from_files([responses], suite, Options()), name, scorer, Watcher()).id, expected

    with ThreadPoolExecutor(3) as threads:
        for run_id, expected in threads.map(run, "abcd"):
            assert verdicts(run_id) == expected
            assert containers(run_id) == []


def test_closing_a_session_ends_its_jobs_and_its_containers_and_no_others(scorer, home):
    gone, staying = secrets.token_hex(6), secrets.token_hex(6)
    with closing(scorer.session(staying, Needs(), print)) as session:
        with closing(scorer.session(gone, Needs(), print)) as other:
            send(other, "call sleep(800)")
            job = send(session, "print *, 5")
            assert wait_for(lambda: session.collect(1))[job].verdict == "passed"
            session.acknowledge()
            (kept,) = containers(staying)
            wait_for(lambda: containers(gone))
        assert containers(gone) == []
        job = send(session, "print *, 6")
        assert wait_for(lambda: session.collect(1))[job].verdict == "wrong_output"
        assert [found["Id"] for found in containers(staying)] == [kept["Id"]]
    assert not home.exists()
