"""Several sessions in one process."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from gauntlet_workers.contract import Case, Job, Limits, Rules, Tests
from orchestrator.dispatch.embedded import EmbeddedSession
from orchestrator.dispatch.session import JobRequest, Needs
from orchestrator.records.spec import Options, Placement
from orchestrator.runs.lifecycle import submit
from orchestrator.runs.progress import Watcher
from orchestrator.store.writer import Store
from orchestrator.submissions.submission import from_files
from tests.support import containers, main, program, slow_work, verdicts, wait_for

PLACEMENT = Placement(jobs=2, sandbox={"kind": "docker"})


def send(session, body):
    tests, rules = Tests(cases=[Case(input="", output=5)]), Rules(limits=Limits(timeout=900, test_timeout=900))
    job = Job(answer=main(program(body)), tests=tests.id, rules=rules, toolchain="")
    session.send(JobRequest(job, tests, ""))
    return job.id


def test_runs_on_several_threads_keep_to_their_own_containers(tmp_path):
    def run(name):
        (responses, suite), expected = slow_work(tmp_path, 6, 0, name)
        with Store() as store:
            return submit(store, from_files([responses], suite, Options()), name, PLACEMENT, Watcher()).id, expected

    with ThreadPoolExecutor(3) as threads:
        for run_id, expected in threads.map(run, "abcd"):
            assert verdicts(run_id) == expected
            assert containers(run_id) == []


def test_closing_a_session_ends_its_jobs_and_its_containers_and_no_others(home):
    gone, staying = secrets.token_hex(6), secrets.token_hex(6)
    with closing(EmbeddedSession(PLACEMENT, staying, Needs(), print)) as session:
        with closing(EmbeddedSession(PLACEMENT, gone, Needs(), print)) as other:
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
