import io
import json
import os
import secrets
import subprocess
from contextlib import closing

import docker
import pytest

from gauntlet_workers.contract import Limits
from gauntlet_workers.sandbox import pool
from gauntlet_workers.sandbox.backends import engine, image
from gauntlet_workers.sandbox.backends.containers import OWNER_LABEL, RUN_LABEL, labels_for
from gauntlet_workers.sandbox.session import Sandbox, SandboxOutOfMemoryError, Stage
from tests.support import containers, orchestrator, program, slow_work, wait_for

HONEST = program("print *, 5")


@pytest.fixture
def client():
    with closing(docker.from_env()) as connected:
        yield connected


@pytest.fixture
def run():
    return secrets.token_hex(6)


def ids(run):
    return {found["Id"] for found in containers(run)}


def test_a_container_is_locked_down(in_docker, client, run):
    in_docker(HONEST, 5, run=run, memory_mib=200, cpus=0.5)
    found = client.api.inspect_container(ids(run).pop())
    host = found["HostConfig"]
    assert host["Memory"] == host["MemorySwap"] == 232 << 20
    assert (host["NanoCpus"], host["PidsLimit"], host["ReadonlyRootfs"]) == (500_000_000, 64, True)
    assert (host["CapDrop"], host["SecurityOpt"], host["Privileged"]) == (["ALL"], ["no-new-privileges"], False)
    assert found["Mounts"] == []
    assert found["Config"]["NetworkDisabled"]
    assert found["NetworkSettings"]["SandboxKey"] == ""  # the engine spent no time on a network


def test_a_container_serves_one_run_until_a_limit_or_its_quota(in_docker, run, monkeypatch):
    monkeypatch.setattr(pool, "MAX_PROGRAMS", 3)
    in_docker(HONEST, 5, run=run)
    first = ids(run)
    in_docker(HONEST, 5, run=f"{run}-other")
    in_docker(HONEST, 5, run=run)
    assert len(first) == 1
    assert ids(run) == first != ids(f"{run}-other")
    in_docker(HONEST, 5, run=run)
    wait_for(lambda: not ids(run))
    in_docker(program("do\nprint *, repeat('x', 9999)\nend do"), 5, run=f"{run}-other")
    wait_for(lambda: not ids(f"{run}-other"))
    in_docker(HONEST, 5, run=run, fresh_containers=True)
    wait_for(lambda: not ids(run))


def test_a_container_that_dies_costs_a_retry_and_no_verdict(in_docker, client, run):
    in_docker(HONEST, 5, run=run)
    client.api.kill(ids(run).pop())
    assert in_docker(HONEST, 5, run=run).verdict == "passed"


@pytest.mark.parametrize("lost", [None, "oom"])
def test_a_supervisor_killed_for_memory_is_told_from_a_fault(in_docker, run, monkeypatch, lost):
    events = docker.APIClient.events
    monkeypatch.setattr(
        docker.APIClient, "events", lambda *a, **k: (one for one in events(*a, **k) if one["Action"] != lost)
    )
    sandbox = Sandbox(in_docker.judge.backend, Limits(memory_mib=64), run)
    with closing(sandbox), pytest.raises(SandboxOutOfMemoryError):
        sandbox.build([Stage({"main.f90": "!" * (60 << 20)}, [])], 10)


def test_the_sweep_takes_only_what_a_dead_process_left(in_docker, client, run):
    backend = in_docker.judge.backend
    with subprocess.Popen(["true"]) as dead:
        dead.wait()
    ours = labels_for(run)[OWNER_LABEL]
    owners = {"dead": ours.replace(f"/{os.getpid()}", f"/{dead.pid}"), "alive": ours, "far": "elsewhere/1/2"}
    made = {
        name: client.api.create_container(backend.image, labels={OWNER_LABEL: owner, RUN_LABEL: run})["Id"]
        for name, owner in owners.items()
    }
    try:
        backend.sweep()
        wait_for(lambda: made["dead"] not in ids(run))
        assert ids(run) == {made["alive"], made["far"]}
    finally:
        for left in ids(run):
            client.api.remove_container(left, force=True)


def test_the_image_is_named_by_its_content(tmp_path, monkeypatch):
    file = tmp_path / "supervisor.py"
    monkeypatch.setattr(image, "sandbox_files", lambda: [file])
    file.write_text("one")
    before = image.Recipe("base").tag
    assert image.Recipe("base").tag == before != image.Recipe("other").tag
    file.write_text("two")
    assert image.Recipe("base").tag != before


def test_a_broken_image_is_one_message_and_no_score(in_docker, client, tmp_path, run):
    dockerfile = io.BytesIO(f"FROM {in_docker.judge.backend.image}\nRUN rm /usr/bin/gfortran\n".encode())
    tag = image.Recipe(run).tag
    client.images.build(fileobj=dockerfile, tag=tag, rm=True, network_mode="none")
    try:
        done = orchestrator("submit", *slow_work(tmp_path, 2)[0], "--base-image", run, status=1)
    finally:
        client.images.remove(tag, force=True)
    assert "gfortran does not run" in done.stderr
    assert "docker rmi" in done.stderr
    assert done.stdout == ""


def test_an_unknown_runtime_is_refused(tmp_path):
    assert (
        "no runtime 'nonesuch'"
        in orchestrator("submit", *slow_work(tmp_path, 1)[0], "--runtime", "nonesuch", status=2).stderr
    )


def test_without_an_engine(tmp_path):
    files, _ = slow_work(tmp_path, 1)
    nowhere = {"DOCKER_HOST": f"unix://{tmp_path}/none.sock"}
    assert (
        "no Docker engine answers"
        in orchestrator("submit", *files, "--sandbox", "docker", env=nowhere, status=1).stderr
    )
    assert "FAILED no Docker engine" in orchestrator("doctor", "--sandbox", "docker", env=nowhere, status=1).stdout
    assert "Using the bubblewrap sandbox" in orchestrator("submit", *files, env=nowhere).stderr
    neither = orchestrator("submit", *files, env={**nowhere, "PATH": str(tmp_path)}, status=1)
    assert "no sandbox is available" in neither.stderr


def test_doctor_proves_the_kernels_limits_only_where_they_exist():
    with_docker = orchestrator("doctor", "--sandbox", "docker").stdout
    assert "ok     the kernel caps the sandbox's memory" in with_docker
    assert "ok     the kernel holds a program to --cpus" in with_docker
    assert "weaker not proven: the kernel caps" in orchestrator("doctor", "--sandbox", "bubblewrap").stdout


def test_a_full_pool_gives_up_the_sandbox_that_was_idle_longest(in_docker, run):
    clients = [pool.Client(f"{run}-{n}") for n in range(3)]
    with closing(pool.Pool(in_docker.judge.backend, capacity=2)) as sandboxes:
        for n in (0, 1, 0, 2):
            with sandboxes.lease(pool.PoolKey(clients[n], Limits())):
                pass
        wait_for(lambda: [len(ids(client.name)) for client in clients] == [1, 0, 1])
    assert [ids(client.name) for client in clients] == [set()] * 3


@pytest.mark.parametrize("config", [{"credsStore": "nonesuch"}, {"credHelpers": {"registry.invalid": "nonesuch"}}])
def test_a_missing_credential_helper_stops_no_build(in_docker, tmp_path, monkeypatch, run, config):
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "Dockerfile").write_text(f"ARG BASE\nFROM ${{BASE}}\nLABEL test={run}\n")
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setattr(image, "sandbox_files", lambda: [tmp_path / "Dockerfile"])
    with closing(docker.from_env()) as client:
        built = client.images.get(engine.ensure_image(client, image.Recipe(engine.default_base(client)), print))
        client.images.remove(built.id, force=True)
    assert built.labels["test"] == run
