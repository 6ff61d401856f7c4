"""Podman by its command, and by a socket that stands in for Docker's."""

import json
import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import docker
import pytest

from gauntlet_workers.contract import Limits
from gauntlet_workers.errors import InputError, SandboxLostError, SetupError
from gauntlet_workers.sandbox.backends import image, podman_image
from gauntlet_workers.sandbox.backends.containers import OWNER_LABEL, RUN_LABEL, labels_for
from gauntlet_workers.sandbox.backends.podman import PodmanBackend
from gauntlet_workers.sandbox.choice import SandboxChoice, open_backend
from gauntlet_workers.sandbox.session import Sandbox, SandboxOutOfMemoryError, Stage
from tests.support import slow_work, stored, wait_for
from tests.workers.sandbox.engines import interfaces, podman, podman_containers, small_system

WRITABLE = "find / -path /proc -prune -o -path /sys -prune -o -type d -writable -print"


def printed(backend, command):
    with closing(Sandbox(backend, Limits(), "printed")) as sandbox:
        return sandbox.build([Stage({}, [command.split()])], 60)[0].stdout.decode()


def open_podman():
    return open_backend(SandboxChoice(kind="podman"), print)


@pytest.fixture(scope="module")
def by_command():
    return open_podman()


@pytest.fixture(scope="module")
def address(by_command):
    with tempfile.TemporaryDirectory() as folder:  # short enough for a socket
        command = ["podman", "system", "service", "--time=0", f"unix://{folder}/socket"]
        with subprocess.Popen(command, cwd=folder) as service:
            try:
                wait_for(Path(folder, "socket").exists)
                yield command[-1]
            finally:
                service.terminate()


@pytest.fixture
def by_socket(address, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", address)
    return open_backend(SandboxChoice(), print)


@pytest.fixture(params=["by_command", "by_socket"])
def backend(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def run():
    return secrets.token_hex(6)


def test_a_container_is_locked_down_and_goes_with_its_stream(backend, run):
    with closing(Sandbox(backend, Limits(memory_mib=200, cpus=0.5), run)):
        (found,) = json.loads(podman("inspect", *podman_containers(run)))
    host = found["HostConfig"]
    assert host["Memory"] == host["MemorySwap"] == 232 << 20
    assert (host["NanoCpus"], host["PidsLimit"], host["ReadonlyRootfs"]) == (500_000_000, 64, True)
    assert (found["BoundingCaps"], host["SecurityOpt"]) == (["CAP_SETGID", "CAP_SETUID"], ["no-new-privileges"])
    assert (host["NetworkMode"], host["LogConfig"]["Type"], found["Mounts"]) == ("none", "none", [])
    assert podman_containers(run) == []


def test_the_socket_gives_no_network_and_nothing_more_to_write_to(by_socket):
    assert by_socket.name == "docker/podman"
    assert interfaces(by_socket) == ["lo"]
    assert printed(by_socket, WRITABLE) == "/sandbox/scratch\n"
    with pytest.raises(InputError, match="takes no --runtime"):
        open_backend(SandboxChoice(runtime="runsc"), print)


def test_a_supervisor_killed_for_memory_is_told_from_one_that_somebody_killed(backend, run):
    with closing(Sandbox(backend, Limits(memory_mib=64), run)) as sandbox, pytest.raises(SandboxOutOfMemoryError):
        sandbox.build([Stage({"main.f90": "!" * (60 << 20)}, [])], 10)
    with closing(Sandbox(backend, Limits(), run)) as sandbox:
        podman("kill", *podman_containers(run))
        with pytest.raises(SandboxLostError):
            sandbox.build([Stage({}, [["true"]])], 10)
    assert podman_containers(run) == []


def test_a_sandbox_of_the_socket_ends_when_its_owner_is_killed(by_socket, tmp_path, processes):
    submitter = processes.start("submit", *slow_work(tmp_path, 1, seconds=9)[0], "--jobs", 1)
    submitter.says("Sandbox: docker/podman")
    run = wait_for(lambda: stored()[0])
    wait_for(lambda: podman("ps", "--quiet", "--filter=status=running", f"--filter=label={RUN_LABEL}={run.id}"))
    submitter.kill()
    wait_for(lambda: not podman_containers(run.id), 30)


def test_the_sweep_takes_only_what_a_dead_process_left(by_command, run):
    with subprocess.Popen(["true"]) as dead:
        dead.wait()
    ours = labels_for(run)[OWNER_LABEL]
    for name, owner in {"dead": ours.replace(f"/{os.getpid()}", f"/{dead.pid}"), "alive": ours}.items():
        labels = [f"--label={OWNER_LABEL}={owner}", f"--label={RUN_LABEL}={run}"]
        podman("create", "--network=none", f"--name={name}-{run}", *labels, by_command.image)
    try:
        by_command.sweep()
        assert podman("ps", "-a", "--format={{.Names}}", f"--filter=label={RUN_LABEL}={run}") == f"alive-{run}\n"
    finally:
        podman("rm", *podman_containers(run))


def test_a_sites_settings_open_nothing(by_command, tmp_path, monkeypatch):
    settings = tmp_path / "containers.conf"
    monkeypatch.setenv("CONTAINERS_CONF", str(settings))
    settings.write_text('[containers]\nnetns = "host"\npidns = "host"\nipcns = "host"\nutsns = "host"\ninit = true\n')
    assert interfaces(open_podman()) == ["lo"]
    settings.write_text(f'[containers]\nvolumes = ["{tmp_path}:/home:ro"]\n')
    with pytest.raises(SetupError, match="Podman mounts /home in every container"):
        open_podman()


def test_controllers_that_only_the_scheduler_may_use_are_done_without(by_command, tmp_path, monkeypatch):
    real = shutil.which("podman")
    refuse = 'case "$*" in *--memory=*) echo "Error: creating cgroup: Permission denied" >&2; exit 126;; esac'
    (tmp_path / "podman").write_text(f'#!/bin/sh\n{refuse}\nexec {real} "$@"\n')
    (tmp_path / "podman").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert printed(open_podman(), "ls /sys/fs/cgroup") == ""


def test_a_user_with_no_subordinate_ids_runs_no_program_as_root(by_command):
    host = json.loads(podman("info", "--format=json"))["host"]
    host["idMappings"] = {name: [{"container_id": 0, "host_id": 1000, "size": 1}] for name in ("uidmap", "gidmap")}
    backend = PodmanBackend(["podman"], by_command.image, None, host)
    assert printed(backend, "grep -E ^(Uid|CapPrm) /proc/self/status").split() == [
        "Uid:",
        *["61184"] * 4,
        "CapPrm:",
        "0" * 16,
    ]
    assert printed(backend, WRITABLE) == "/sandbox/scratch\n"


def test_podman_builds_the_image_where_there_is_no_docker(tmp_path, monkeypatch, run):
    base, dockerfile = f"localhost/base-{run}", tmp_path / "Dockerfile"
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    monkeypatch.setattr(image, "sandbox_files", lambda: [dockerfile])
    start = "ARG BASE\nFROM ${BASE}\nARG COMPILER\n"
    recipe, names = image.Recipe(base, "other"), [base]
    podman("import", shutil.make_archive(tmp_path / "base", "tar", small_system(tmp_path / "files")), base)
    try:
        dockerfile.write_text(start + 'RUN echo "no $COMPILER here" >&2; false\n')
        with pytest.raises(SetupError, match=r"(?s)could not be built.* no other here.*podman load"):
            podman_image.ensure_image(["podman"], [recipe], print)
        dockerfile.write_text(start + "LABEL built=$COMPILER\n")
        built = podman_image.ensure_image(["podman"], [recipe], print)
        names.insert(0, recipe.tag)
        assert podman("inspect", "--format={{.Labels.built}}", built) == "other\n"
    finally:
        podman("rmi", "--no-prune", *names)


def test_the_socket_sets_cpus_though_it_denies_a_quota_as_on_cgroup_v2(address, monkeypatch, run):
    monkeypatch.setenv("DOCKER_HOST", address)
    info = docker.APIClient.info
    monkeypatch.setattr(docker.APIClient, "info", lambda self: info(self) | {"CpuCfsQuota": False})
    with closing(Sandbox(open_backend(SandboxChoice(), print), Limits(cpus=0.5), run)):
        (found,) = json.loads(podman("inspect", *podman_containers(run)))
    assert found["HostConfig"]["NanoCpus"] == 500_000_000
