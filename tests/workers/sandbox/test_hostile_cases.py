"""The hostile cases, through the command line."""

import json
import os
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from gauntlet_workers.sandbox.backends.image_folder import images_folder
from gauntlet_workers.sandbox.choice import SandboxChoice, open_backend
from tests.support import (
    CASES,
    COMMAND,
    ROOT,
    orchestrator,
    read_lines,
    real_responses,
    stored,
    upstream_verdicts,
    verdicts,
    write_lines,
)
from tests.workers.sandbox.engines import APPTAINER, CONDA_PYTHON, KINDS, podman_containers

RESPONSES, SUITE = CASES / "hostile" / "responses.jsonl", CASES / "hostile" / "benchmark.json"
ARGUMENTS = ["submit", RESPONSES, SUITE, "--jobs", "1", "--test-timeout", "2", "--timeout", "4"]
NOBODY = 65534


def surprises(found, cases):
    return [(case["name"], got) for got, case in zip(found, cases, strict=True) if got not in case["expect_one_of"]]


def as_nobody(needed):
    """A prefix that runs a command as another user, with a way through whatever private folders hold `needed`."""
    if os.geteuid() != 0:
        return []
    view = ["bwrap", "--dev-bind", "/", "/"]
    closed = {path: [up for up in (path, *path.parents) if not up.stat().st_mode & 1] for path in needed}
    for folder in sorted({ups[-1] for ups in closed.values() if ups}):
        view += ["--tmpfs", str(folder)]
    for path in sorted(path for path, ups in closed.items() if ups):
        view += ["--dir", str(path)]
        for entry in path.iterdir():
            view += ["--bind", str(entry), str(path / entry.name)]
    return [*view, "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


@pytest.mark.parametrize("python", CONDA_PYTHON or [sys.executable], ids=lambda path: Path(path).parts[-3])
def test_bubblewrap_needs_no_root(tmp_path, monkeypatch, python):
    packages = [ROOT, ROOT / "workers", sysconfig.get_path("purelib")]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, packages)))
    own = tmp_path / "own"
    own.mkdir()
    own.chmod(0o777)
    monkeypatch.setenv("ORCHESTRATOR_HOME", str(own / "store"))
    monkeypatch.setenv("ORCHESTRATOR_LOCKS", str(own / "locks"))
    prefix = as_nobody({ROOT, Path(sys.prefix), Path(sys.base_prefix), tmp_path})
    for arguments in (["doctor"], ARGUMENTS):
        done = subprocess.run(
            [*prefix, python, *COMMAND[1:], *arguments, "--sandbox", "bubblewrap"], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
    assert (own / "store" / "store.sqlite").stat().st_uid != 0
    assert surprises(verdicts(), read_lines(RESPONSES)) == []

    with socket.socket(socket.AF_UNIX) as closed:
        monkeypatch.chdir(own)
        closed.bind("docker.sock")
        (own / "docker.sock").chmod(0)
        command = [*prefix, "env", f"DOCKER_HOST=unix://{own}/docker.sock", *COMMAND, *ARGUMENTS, "--sandbox", "docker"]
        assert "no right to Docker's socket" in subprocess.run(command, capture_output=True, text=True).stderr

    # Such a user's programs own the scratch folder.
    codes = ["call chmod('.', '000')\ncall sleep(1)\nprint *, 6\nend", "open(9, file='x')\nprint *, 5\nend"]
    locking = write_lines(tmp_path / "own" / "locking.jsonl", [{"id": 0, "code": code} for code in codes])
    subprocess.run([*prefix, *COMMAND, "submit", locking, SUITE, "--jobs", "1", "--sandbox", "bubblewrap"], check=True)
    assert verdicts() == ["wrong_output", "passed"]


@pytest.mark.parametrize("kind", APPTAINER)
def test_apptainer_needs_no_root(tmp_path, monkeypatch, kind):
    open_backend(SandboxChoice(kind=kind), print)  # makes the image
    own = tmp_path / "own"
    own.mkdir()
    own.chmod(0o777)
    for name in ("ORCHESTRATOR_HOME", "ORCHESTRATOR_LOCKS"):
        monkeypatch.setenv(name, str(own / name))
    monkeypatch.setenv("ORCHESTRATOR_IMAGES", str(images_folder()))
    monkeypatch.setenv("HOME", str(own))
    prefix = as_nobody({ROOT, Path(sys.prefix), Path(sys.base_prefix), images_folder(), tmp_path})
    done = subprocess.run([*prefix, *COMMAND, "doctor", "--sandbox", kind], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "ok     a program is not root" in done.stdout


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "bubblewrap"])  # which has them above
def test_among_the_real_responses_they_change_nothing(data, tmp_path, kind):
    responses, benchmark = real_responses(data)
    hostile = read_lines(RESPONSES)
    (tmp_path / "all.json").write_text(json.dumps(json.loads(benchmark.read_text()) + json.loads(SUITE.read_text())))
    lines = [{"id": n, "code": line["code"]} for n, line in enumerate(read_lines(responses) + hostile)]
    lines = lines[:82:8] + lines[164:] + lines[88:164:8]  # in their order, since some look for what the last one left
    mixed = write_lines(tmp_path / "mixed.jsonl", lines)
    # Linux hands a child its parent's peak, so a small process in between does the measuring.
    measure = (
        "import resource as r, subprocess as s, sys; s.run(sys.argv[1:]); print(r.getrusage(r.RUSAGE_CHILDREN)[2])"
    )
    command = [*COMMAND, "submit", mixed, tmp_path / "all.json", *ARGUMENTS[3:], "--sandbox", kind]
    done = subprocess.run([sys.executable, "-c", measure, *command], capture_output=True, text=True, check=True)
    found = [verdict for _, verdict in sorted(zip((line["id"] for line in lines), verdicts(), strict=True))]
    assert found[:21] == upstream_verdicts(data)[::8]
    assert surprises(found[21:], hostile) == []
    assert podman_containers(stored()[0].id) == []
    if kind in ("docker", "podman"):  # the others' programs are among the children that are measured
        assert int(done.stdout.split()[-1]) < 300 * 1024


@pytest.mark.parametrize("kind", ["docker", "bubblewrap"])
def test_under_mpi(tmp_path, kind):
    """Each gets a fresh sandbox there. One rank, since the cases expect one output."""
    (tmp_path / "mpi.json").write_text(json.dumps({"ranks": 1, "tasks": json.loads(SUITE.read_text())}))
    orchestrator("submit", RESPONSES, tmp_path / "mpi.json", *ARGUMENTS[3:], "--sandbox", kind)
    waited_for = ("leaves a child holding its output", "timeout")  # by MPICH's launcher
    assert surprises(verdicts(), read_lines(RESPONSES)) == [waited_for]


def test_doctor_proves_ranks():
    said = orchestrator("doctor", "--projects", "--sandbox", "bubblewrap").stdout
    assert "ok     two ranks reach each other" in said
