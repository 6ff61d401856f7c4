import json

import pytest

from gauntlet_workers.cluster.service import Service
from gauntlet_workers.cluster.state import Caps, ClusterState, Heartbeat
from gauntlet_workers.contract import Case, Job, Limits, Rules, Tests
from gauntlet_workers.errors import SetupError
from tests.support import main, program


def test_the_worker_decides_what_is_safe(in_docker, broker):
    judge, cluster = in_docker.judge, ClusterState(broker.client)
    service = Service(
        [judge], cluster, Heartbeat(name="w", toolchains={judge.compiler: judge.toolchain}, caps=Caps(), slots=1)
    )
    tests = Tests(cases=[Case(input="", output=5)])
    job = Job(answer=main(program("print *, 5")), tests=tests.id, rules=Rules(), toolchain=judge.toolchain.id)
    assert service.serve("t", "run", job.id, job.model_dump_json()) == "dropped: its run has ended"
    assert broker.traces_of("run:") == []
    cluster.open_run("run")
    assert service.serve("t", "run", job.id, job.model_dump_json()) == "handed back"
    cluster.put_tests("run", tests.id, tests.model_dump_json())
    assert service.serve("t", "run", job.id, job.model_dump_json()) == "passed"

    plain = job.model_dump(mode="json")
    forged = [(job.id, json.dumps(plain | {key: "/"}), key) for key in ("mounts", "privileged", "image")]
    forged.append((job.id, json.dumps(plain | {"answer": {"files": {"main.f90": "end"}}}), "match its id"))
    forged.append((job.id, json.dumps(plain | {"answer": {"files": {"../main.f90": "end"}}}), "malformed"))
    for change, cause in (
        ({"rules": Rules(limits=Limits(memory_mib=99_999))}, "--max-memory"),
        ({"rules": Rules(limits=Limits(cpus=64))}, "--max-cpus"),
        ({"rules": Rules(limits=Limits(timeout=99_999))}, "--max-timeout"),
        ({"toolchain": "another"}, "another toolchain"),
    ):
        other = job.but(**change)
        forged.append((other.id, other.model_dump_json(), cause))
    for job_id, body, cause in forged:
        with pytest.raises(SetupError, match=cause):
            service.serve("t", "run", job_id, body)
        assert cluster.read("run", 0)[-1].result.reason == "job_refused"
