"""The real Compose stack, brought up by its own script."""

import os
import secrets
import subprocess
from contextlib import closing
from types import SimpleNamespace

import docker
import pytest
import requests

from orchestrator.rewards import trl_reward
from tests.support import (
    ROOT,
    free_port,
    orchestrator,
    program,
    query,
    real_responses,
    slow_work,
    stored,
    upstream_verdicts,
    verdicts,
    wait_for,
)


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    file, project = tmp_path_factory.mktemp("compose") / "env", f"gauntlet-test-{secrets.token_hex(3)}"
    ports = {name: free_port() for name in ("REDIS_PORT", "REDIS_TLS_PORT", "FLOWER_PORT")}
    settings = {"COMPOSE_PROJECT_NAME": project, "WORKER_OPTIONS": "--jobs 1", **ports}
    file.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))

    def cluster(*arguments):
        environment = {**os.environ, "CLUSTER_ENV_FILE": str(file)}
        done = subprocess.run(
            [ROOT / "scripts" / "cluster", *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    with closing(docker.from_env()) as client:
        try:
            cluster("up", "2")
            written = dict(line.split("=", 1) for line in file.read_text().splitlines())
            yield SimpleNamespace(
                url=cluster("url").strip(),
                flower=f"http://127.0.0.1:{ports['FLOWER_PORT']}",
                login=tuple(written["FLOWER_LOGIN"].split(":")),
                serve=f"http://127.0.0.1:{written['SERVE_PORT']}",
                token=written["ORCHESTRATOR_TOKEN"],
                password=written["REDIS_PASSWORD"],
                file=file,
                logs=lambda: cluster("logs"),
                network=client.networks.get(f"{project}_default"),
                containers=client.containers.list(filters={"label": f"com.docker.compose.project={project}"}),
            )
        finally:
            cluster("down", "--volumes")


def test_it_is_closed_by_default(stack):
    assert len(stack.containers) == 5
    assert {bound["HostIp"] for one in stack.containers for port in one.ports.values() for bound in port or ()} == {
        "127.0.0.1"
    }
    assert stack.file.stat().st_mode & 0o777 == 0o600
    assert requests.get(f"{stack.flower}/api/tasks", timeout=30).status_code == 401
    assert (
        "refused the password"
        in orchestrator("doctor", "--broker", stack.url.replace(stack.password, ""), status=1).stdout
    )


def test_the_real_responses_pass_through_it_and_show_in_flower(stack, data):
    orchestrator("submit", *real_responses(data), "--broker", stack.url)
    assert verdicts() == upstream_verdicts(data)
    run = stored()[0].id

    def finished():
        tasks = requests.get(f"{stack.flower}/api/tasks", auth=stack.login, timeout=30).json()
        found = {
            task["args"]: task["result"] for name, task in tasks.items() if name.startswith(run) and task["result"]
        }
        return found if len(found) == 164 else None

    shown = wait_for(finished)
    for task, verdict in enumerate(upstream_verdicts(data)):
        assert verdict in shown[f"responses, benchmark task {task}, sample 0"]
    workers = requests.get(f"{stack.flower}/api/workers?refresh=1", auth=stack.login, timeout=30)
    assert len(workers.json()) == 2
    pages = "".join(
        requests.get(f"{stack.flower}/{page}", auth=stack.login, timeout=30).text for page in ("broker", "tasks")
    )
    assert 'data-column="args"' in pages
    assert 'data-column="result"' in pages
    assert stack.password not in workers.text + pages + stack.logs()


def test_the_server_scores_through_the_workers(stack):
    reward = trl_reward(stack.serve, token=stack.token, suite="fortran-native")
    replies = [f"```fortran\n{program(f'print *, {n}')}```" for n in (7, 8, 9)]
    tests = [{"input": "", "output": 7}]
    assert reward(completions=replies, tests=[tests, tests, None], task_id=[None, None, "tridiagonal-solve"]) == [
        1,
        0,
        0,
    ]
    assert requests.post(f"{stack.serve}/v1/score", json={"items": []}, timeout=30).status_code == 401
    (server,) = [one for one in stack.containers if one.labels["com.docker.compose.service"] == "serve"]
    assert {(mount["Destination"], mount["RW"]) for mount in server.attrs["Mounts"]} == {
        ("/suites", False),
        ("/tls", False),
    }
    assert stack.token not in stack.logs()


def test_workers_cut_off_and_reconnected(stack, tmp_path, processes):
    """Each is a container, with a network namespace of its own."""
    workers = [one for one in stack.containers if one.labels["com.docker.compose.service"] == "worker"]
    files, expected = slow_work(tmp_path, 24, 0.4)
    submitter = processes.start("submit", *files, "--broker", stack.url)
    wait_for(lambda: stored()[1] >= 2)
    for worker in workers:
        stack.network.disconnect(worker)
    submitter.says("No worker is listening")
    for worker in workers:
        stack.network.connect(worker)
    submitter.finish()
    assert verdicts() == expected
    assert query("SELECT count(*) FROM results") == [(24,)]
    for worker in workers:
        worker.reload()
        assert worker.attrs["RestartCount"] == 0
