"""A resumed run keeps its toolchain, and so its results, unless the user says otherwise."""

import os
import shutil
from dataclasses import replace

import pytest

from orchestrator.records.spec import Placement
from orchestrator.runs.placement import as_before, must_keep_toolchain
from tests.support import orchestrator, query, slow_work, stored, verdicts, wait_for


@pytest.mark.parametrize(
    ("given", "resumed"),
    [
        ({}, {"kind": "docker", "base_image": "gcc:15", "runtime": "runsc"}),
        ({"kind": "docker"}, {"kind": "docker", "base_image": "gcc:15", "runtime": "runsc"}),
        ({"base_image": "gcc:16"}, {"kind": "docker", "base_image": "gcc:16", "runtime": "runsc"}),
        ({"kind": "bubblewrap"}, {"kind": "bubblewrap"}),
    ],
)
def test_what_is_not_given_is_as_before(make, given, resumed):
    run = replace(
        make.run({"m": ["P"]}), placement=Placement(jobs=3, sandbox={"base_image": "gcc:15", "runtime": "runsc"})
    )
    assert as_before(run, Placement(sandbox=given)) == Placement(jobs=3, sandbox=resumed)


def test_a_run_of_another_version_is_not_held_to_its_toolchain(make):
    assert not must_keep_toolchain(make.run({"m": ["P"]}), Placement())


@pytest.fixture
def killed(tmp_path, processes):
    files, expected = slow_work(tmp_path, 10, 0.3)
    submitter = processes.start("submit", *files, "--sandbox", "bubblewrap", "--jobs", 1)
    wait_for(lambda: stored()[1])
    submitter.kill()
    submitter.wait()
    return expected


@pytest.fixture
def other_compiler(tmp_path):
    wrapper = tmp_path / "other" / "bin" / "gfortran"
    wrapper.parent.mkdir(parents=True)
    wrapper.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && echo Other Fortran || exec {shutil.which("gfortran")} "$@"\n'
    )
    wrapper.chmod(0o755)
    return {"PATH": f"{wrapper.parent}:{os.environ['PATH']}"}


def test_workers_with_another_compiler_are_passed_over(killed, other_compiler, processes, broker):
    processes.workers(broker, env=other_compiler)
    submitter = processes.start("resume", "--broker", broker.url)
    submitter.says("Waiting for a worker with this run's toolchain")
    processes.workers(broker)
    submitter.finish()
    assert verdicts() == killed
    assert query("SELECT count(*) FROM results") == [(10,)]


def test_another_compiler_on_this_machine_is_taken_only_when_asked_for(killed, other_compiler):
    done = stored()[1]
    assert "it has Other Fortran" in orchestrator("resume", env=other_compiler, status=1).stderr
    assert stored()[1] == done
    assert "judged again" in orchestrator("resume", "--rejudge", "--jobs", 2, env=other_compiler).stderr
    assert (verdicts(), stored()[0].toolchain.compiler) == (killed, "Other Fortran")
