"""Real workers, real Celery and real Redis, and each way in which they fail."""

import json
import signal
import subprocess
import tempfile
from pathlib import Path

import requests

from tests.servers import PASSWORD, EngineRelay, RedisServer
from tests.support import (
    as_json,
    containers,
    free_port,
    orchestrator,
    query,
    slow_work,
    stored,
    verdicts,
    wait_for,
)


class Underway:
    """A run through Celery that has some results, and jobs in flight."""

    def __init__(self, tmp_path, processes, broker, count=24, seconds=0.4):
        self.files, self.expected = slow_work(tmp_path, count, seconds)
        self.broker = broker
        self.submitter = processes.start("submit", *self.files, "--broker", broker.url)
        self.reaches(2)

    def reaches(self, results):
        wait_for(lambda: stored()[1] >= results or self.submitter.poll() is not None)
        assert self.submitter.poll() is None, self.submitter.log

    def ends_undisturbed(self):
        self.submitter.finish()
        assert verdicts() == self.expected
        assert query("SELECT count(*), count(DISTINCT job) FROM results") == [(len(self.expected),) * 2]
        wait_for(lambda: not self.broker.traces_of(stored()[0].id))


def test_a_submitter_that_has_no_docker(processes, broker, home, tmp_path):
    nothing = {"DOCKER_HOST": f"unix://{tmp_path}/none.sock", "PATH": str(tmp_path), "ORCHESTRATOR_BROKER": broker.url}
    files, expected = slow_work(tmp_path, 12, 0)
    submitter = processes.start("submit", *files, env=nothing)
    submitter.says("No worker is listening")
    (worker,) = processes.workers(broker, 1, "--verbose", sandbox="docker")
    submitter.finish()
    assert verdicts() == expected
    run = stored()[0]
    assert broker.traces_of(run.id) == []
    wait_for(lambda: not containers(run.id))
    doctor = orchestrator("doctor", env=nothing).stdout
    assert "ok     worker" in doctor
    seen = submitter.log + worker.log + doctor + orchestrator("report", "--format", "json").stdout
    assert PASSWORD not in seen
    assert PASSWORD.encode() not in (home / "store.sqlite").read_bytes()


def test_a_worker_killed_in_mid_job(tmp_path, processes, broker):
    (doomed,) = processes.workers(broker, sandbox="docker")
    run = Underway(tmp_path, processes, broker)
    status = wait_for(lambda: (found := as_json("status"))["rate"] and found)
    assert status["seconds_left"] > 0
    assert len(status["workers"]) == 1
    doomed.kill()
    processes.workers(broker, sandbox="docker")
    run.ends_undisturbed()
    wait_for(lambda: all(found["State"] == "created" for found in containers(stored()[0].id)))


def test_redis_killed_while_workers_are_partly_busy(tmp_path, processes, broker):
    (worker,) = processes.workers(broker, jobs=8)
    files, expected = slow_work(tmp_path, 3, 12)
    submitter = processes.start("submit", *files, "--test-timeout", 20, "--broker", broker.url)
    for _ in range(2):
        wait_for(lambda: any(heartbeat.holding for heartbeat in broker.workers()))
        broker.kill_and_restart()
        wait_for(lambda: any(client["cmd"] == "brpop" for client in broker.client.client_list()) or worker.poll())
    submitter.finish()
    assert verdicts() == expected
    assert worker.poll() is None, worker.log
    orchestrator("submit", *slow_work(tmp_path, 2, 0, "later")[0], "--broker", broker.url)


def test_redis_killed_and_then_back_but_empty(tmp_path, processes, broker):
    processes.workers(broker)
    run = Underway(tmp_path, processes, broker, 40)
    broker.kill_and_restart()
    run.reaches(12)
    broker.come_back_empty()
    run.ends_undisturbed()
    assert "does not answer" in run.submitter.log


def test_the_submitter_killed_and_resumed(tmp_path, processes, broker):
    processes.workers(broker)
    run = Underway(tmp_path, processes, broker)
    run.submitter.kill()
    wait_for(lambda: any(broker.client.xlen(key) for key in broker.client.keys("gauntlet:run:*:results")))
    assert "password is not stored" in orchestrator("resume", status=2).stderr
    run.submitter = processes.start("resume", "--broker", broker.url)
    run.ends_undisturbed()


def test_the_engine_lost_to_a_worker(tmp_path, processes, broker):
    with tempfile.TemporaryDirectory() as short:  # a socket's path is limited to 107 bytes
        relay = EngineRelay(Path(short, "docker.sock"))
        relay.open()
        try:
            processes.workers(broker, sandbox="docker", env={"DOCKER_HOST": f"unix://{relay.path}"})
            run = Underway(tmp_path, processes, broker)
            relay.cut()
            run.submitter.says("its sandbox does not work")
            relay.open()
            run.ends_undisturbed()
            wait_for(lambda: not [found for found in containers(stored()[0].id) if found["State"] == "running"])
        finally:
            relay.cut()


def test_jobs_delivered_twice(tmp_path, processes, broker):
    processes.workers(broker, jobs=1)
    run = Underway(tmp_path, processes, broker, 12)
    for _ in range(2):
        for queue, messages in wait_for(broker.queued).items():
            for message in map(json.loads, messages):
                message["properties"]["delivery_tag"] += "-again"
                broker.client.rpush(queue, json.dumps(message))
    run.ends_undisturbed()


def test_sigterm_drains_a_worker(tmp_path, processes, broker):
    (worker,) = processes.workers(broker, 1, "--verbose", jobs=1)
    files, expected = slow_work(tmp_path, 2, 5)
    submitter = processes.start("submit", *files, "--broker", broker.url)
    worker.says("received")
    wait_for(lambda: any(heartbeat.holding for heartbeat in broker.workers()))
    worker.send_signal(signal.SIGTERM)
    worker.finish()
    wait_for(lambda: stored()[1] >= 1)
    assert broker.workers() == []
    processes.workers(broker)
    submitter.finish()
    assert verdicts() == expected


def test_a_short_run_is_not_starved_by_a_long_one_and_cancel_clears_redis(tmp_path, processes, broker):
    processes.workers(broker)
    long = Underway(tmp_path, processes, broker, 600, 0.2)
    first = stored()[0].id
    files, expected = slow_work(tmp_path, 6, 0, "short")
    orchestrator("submit", *files, "--broker", broker.url)
    assert verdicts() == expected
    assert sum(map(len, broker.queued().values())) < 30
    assert long.submitter.poll() is None
    orchestrator("cancel", first)
    long.submitter.finish(1)
    wait_for(lambda: not broker.traces_of(first))
    assert all(got in (wanted, "unjudged") for got, wanted in zip(verdicts(first), long.expected, strict=True))

    again = processes.start("resume", first, "--broker", broker.url)
    wait_for(broker.queued)
    again.kill()
    again.wait()
    assert broker.traces_of(first)
    orchestrator("cancel", first, "--broker", broker.url)
    wait_for(lambda: not broker.traces_of(first))


def test_workers_that_differ_are_named_and_limits_above_their_caps_are_refused(tmp_path, processes, broker):
    processes.workers(broker, 1, "--max-memory", "600", jobs=3)
    processes.workers(broker, 1, "--max-memory", "600", jobs=1, sandbox="docker")
    old = broker.workers()[0].model_dump() | {"name": "old", "slots": 99}
    outdated = old["toolchains"]["gfortran"] | {"judge": "0.0.1"}
    broker.client.set("gauntlet:worker:old", json.dumps(old | {"toolchains": {"gfortran": outdated}}))
    files, expected = slow_work(tmp_path, 8, 0)
    notices = orchestrator("submit", *files, "--broker", broker.url).stderr
    assert "Not using worker old: it runs version 0.0.1" in notices
    assert "it has docker, and this run uses bubblewrap" in notices
    assert verdicts() == expected
    assert len({json.loads(body)["worker"] for (body,) in query("SELECT body FROM results")}) == 1
    assert (
        "--max-memory 600" in orchestrator("submit", *files, "--broker", broker.url, "--memory", "1g", status=2).stderr
    )
    typo = orchestrator("submit", *files, "--broker", broker.url, "--flags", "-fnonsense", status=2)
    assert "even a correct program fails" in typo.stderr
    assert [run["state"] for run in as_json("runs")] == ["complete"]  # the two that were refused left nothing


def test_a_broker_that_is_absent_or_refuses(tmp_path, broker):
    files, _ = slow_work(tmp_path, 1)
    absent = f"redis://:{PASSWORD}@127.0.0.1:{free_port()}"
    for url, status, cause in (
        (absent, 1, "cannot be reached"),
        (broker.url.replace(PASSWORD, f"{PASSWORD}x"), 1, "refused the password"),
        (f"redis://:{PASSWORD}/x@127.0.0.1", 2, "percent-encoded"),
        (f"amqp://user:{PASSWORD}@127.0.0.1", 2, "is not a broker's address"),
    ):
        for command in (["submit", *files], ["worker", "--sandbox", "bubblewrap"]):
            message = orchestrator(*command, "--broker", url, status=status).stderr
            assert cause in message
            assert PASSWORD not in message
    assert as_json("runs") == []
    assert "FAILED no worker takes jobs" in orchestrator("doctor", "--broker", broker.url, status=1).stdout
    assert "needs a login" in orchestrator("flower", "--broker", broker.url, status=2).stderr


def test_tls_works_and_checks_the_certificate(tmp_path, processes):
    certificate = tmp_path / "redis.crt"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*make.split(), "-keyout", tmp_path / "redis.key", "-out", certificate], check=True, capture_output=True
    )
    files, expected = slow_work(tmp_path, 4, 0)
    with RedisServer(tls_folder=tmp_path) as broker:
        untrusted = f"rediss://:{PASSWORD}@127.0.0.1:{broker.tls_port}/0"
        assert "certificate" in orchestrator("submit", *files, "--broker", untrusted, status=1).stderr
        broker.url, port = f"{untrusted}?ssl_ca_certs={certificate}", free_port()
        processes.start("flower", "--broker", broker.url, "--port", port, env={"FLOWER_BASIC_AUTH": "a:b"})
        processes.workers(broker)
        orchestrator("submit", *files, "--broker", broker.url)
        assert verdicts() == expected
        wait_for(lambda: _flower_workers(port))


def _flower_workers(port):
    try:
        return requests.get(f"http://127.0.0.1:{port}/api/workers?refresh=1", auth=("a", "b"), timeout=30).json()
    except requests.ConnectionError:
        return None


def test_a_run_that_moves_off_the_broker_takes_its_results_along(tmp_path, processes):
    with RedisServer() as broker:
        broker.client.config_set("protected-mode", "no", "requirepass", "")  # a password would not be stored
        broker.url = broker.url.replace(f":{PASSWORD}@", "")
        (worker,) = processes.workers(broker)
        name = broker.workers()[0].name
        run = Underway(tmp_path, processes, broker, 12)
        run.submitter.send_signal(signal.SIGSTOP)
        wait_for(lambda: sum(map(broker.client.xlen, broker.client.keys("gauntlet:run:*:results"))) > 1)
        run.submitter.kill()
        worker.kill()
        before = stored()[1]
        orchestrator("resume", "--sandbox", "bubblewrap")
        assert verdicts() == run.expected
        assert query(f"SELECT count(*) FROM results WHERE body LIKE '%{name}%'")[0][0] > before
        assert broker.traces_of(stored()[0].id) == []
