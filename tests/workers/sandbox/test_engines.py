"""Podman and Apptainer, wherever a sandbox is chosen."""

import pytest

import orchestrator as package
from tests.support import orchestrator, program, slow_work, stored, verdicts, wait_for
from tests.workers.sandbox.engines import ENGINES, descendants, is_alive, podman, podman_containers

pytestmark = pytest.mark.parametrize("kind", ENGINES)


def test_a_killed_run_leaves_nothing_and_resumes_where_it_was(kind, tmp_path, processes):
    files, expected = slow_work(tmp_path, 5, seconds=0.5)
    submitter = processes.start("submit", *files, "--sandbox", kind, "--jobs", 1)
    wait_for(lambda: stored()[1] >= 1)
    run, started = stored()[0], descendants(submitter.pid)
    for container in podman_containers(run.id):  # these are children of Podman's monitor
        started |= set(map(int, podman("inspect", "--format={{.State.ConmonPid}} {{.State.Pid}}", container).split()))
    submitter.kill()
    assert len(started) >= 2
    wait_for(lambda: not any(map(is_alive, started)) and not podman_containers(run.id), 30)
    orchestrator("resume")
    assert verdicts() == expected
    assert stored()[0].toolchain == run.toolchain
    assert run.toolchain.sandbox == kind


def test_a_worker_serves_the_api(kind, broker, processes):
    processes.workers(broker, sandbox=kind, jobs=1)
    items = [{"code": program(f"print *, {n}"), "tests": [{"input": "", "output": 5}]} for n in (5, 6)]
    with package.Scorer(broker=broker.url, sandbox=kind) as scorer:
        assert [result.verdict for result in scorer.score(items)] == ["passed", "wrong_output"]


def test_doctor_proves_the_limits_and_names_those_that_it_cannot(kind):
    findings = orchestrator("doctor", "--sandbox", kind).stdout.splitlines()
    unproven = [line.split("proven: ")[1].split(" (")[0] for line in findings if not line.startswith("ok ")]
    of_cgroups = ["the kernel holds a program to --cpus", "the kernel caps the sandbox's memory"]
    assert unproven == {"podman": [], "apptainer": of_cgroups}[kind]
    assert len(findings) > 15


def test_a_missing_engine_is_named(kind, tmp_path):
    done = orchestrator("doctor", "--sandbox", kind, env={"PATH": str(tmp_path)}, status=1)
    assert f"FAILED {kind} is not on PATH" in done.stdout
