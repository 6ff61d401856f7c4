"""`scripts/cluster join`, in a copy whose Docker and installers are stand-ins."""

import os
import shutil
import subprocess

import pytest

from tests.support import ROOT

DOCKER = """echo "$*" >>calls
case "$*" in
*SecurityOptions*) echo "$OPTIONS" ;;
*"ps -a -q"*) printf 'good\\nbad\\n' ;;
inspect*RestartCount*) printf 'healthy 0\\n%s\\n' "$STATE" ;;
inspect*) printf 'healthy good\\nunhealthy bad\\n' ;;
esac"""


@pytest.fixture
def join(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    shutil.copytree(ROOT / "images" / "service", tmp_path / "images" / "service")
    (tmp_path / "calls").touch()
    stand_ins = {"bin/docker": DOCKER, "scripts/setup": "", ".tools/uv/bin/uv": "", ".venv/bin/python": "echo secret"}
    for name, body in stand_ins.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)

    def run(host, state="healthy 0", options="[name=seccomp]"):
        environment = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "STATE": state, "OPTIONS": options}
        environment["ORCHESTRATOR_BROKER"] = f"redis://{host}"
        done = subprocess.run([tmp_path / "scripts/cluster", "join"], env=environment, capture_output=True, text=True)
        return done.returncode, done.stderr, (tmp_path / "calls").read_text()

    return run


@pytest.mark.parametrize(
    "host",
    [
        *(":sesame@127.0.0.1:6379/0", "me:sesame@LocalHost/0", "127.8.0.1", "localhost.?password=sesame"),
        *(":sesame@[::1]:6379/0", "[0:0:0:0:0:0:0:1]", "[::ffff:127.0.0.1]:1", "0.0.0.0:6379", "[::]", "a.localhost"),
    ],
)
def test_a_loopback_address_is_refused_before_anything_starts(join, host):
    status, said, calls = join(host)
    assert (status, calls) == (1, "")
    assert "a loopback address" in said
    assert "scripts/cluster up" in said
    assert "sesame" not in said


@pytest.mark.parametrize("host", [":localhost@head.test:6379/0", "localhost.test", "127.a.test", "[2001:db8::1]:1"])
def test_another_address_starts_workers(join, host):
    status, said, calls = join(host)
    assert status == 0, said
    assert "up --detach --no-deps --scale worker=1 worker" in calls
    assert "stop" not in calls


def test_a_worker_that_keeps_restarting_is_stopped(join):
    status, said, calls = join("head.test", state="starting 3")
    assert status == 1
    assert "has been stopped" in said
    assert calls.splitlines()[-1] == "stop bad"


@pytest.mark.parametrize(
    ("options", "network"), [("[name=seccomp]", "host"), ("[name=seccomp name=userns]", "default")]
)
def test_a_build_has_the_hosts_network_unless_userns_remap_forbids_it(join, options, network):
    assert join("head.test", options=options)[2].count(f"build --network {network} ") == 2
