"""Answers that are easy to misjudge, from the command to the export."""

import io
import os
from contextlib import closing, suppress

import docker
import pytest

from gauntlet_workers.sandbox.backends.engine import default_recipe, ensure_image, image_id
from gauntlet_workers.sandbox.backends.image import Recipe
from tests.support import CASES, exported, in_process, orchestrator, query, read_lines, write_lines


def test_each_case_gets_its_verdict_and_reason():
    folder = CASES / "verdicts"
    orchestrator("submit", folder / "responses.jsonl", folder / "suite.yaml")
    found = {line["model"]: (line["verdict"], line["reason"]) for line in exported()}
    cases = read_lines(folder / "responses.jsonl")
    assert found == {case["model"]: (*case["expect"], case.get("expect_reason")) for case in cases}


def test_exceptions_with_our_names_are_the_programs_fault_through_celery(tmp_path, processes, broker):
    names = ["job_refused", "job_lost", "bad_task_input", "pending", "cut_off"]
    task = {"task_id": "t", "prompt": "def f():\n", "entry_point": "f", "test": "def check(f):\n    assert f()\n"}
    programs = [{"task_id": "t", "code": f"class {n}(Exception): pass\ndef f(): raise {n}\n"} for n in names]
    files = write_lines(tmp_path / "responses.jsonl", programs), write_lines(tmp_path / "suite.jsonl", [task])
    processes.workers(broker)
    report = orchestrator("submit", *files, "--broker", broker.url).stdout
    assert [(line["verdict"], line["reason"]) for line in exported()] == [
        ("runtime_error", f"raised_{name}") for name in names
    ]
    assert "at fault" not in " ".join(report.split())


@pytest.mark.parametrize("sandbox", ["docker", "bubblewrap"])
@pytest.mark.parametrize(("folder", "suite", "status"), [("defaults", "suite.yaml", 1), ("contest-package", "set", 0)])
def test_each_case_gets_its_verdict_under_default_settings(folder, suite, status, sandbox):
    responses = CASES / folder / "responses.jsonl"
    in_process("submit", responses, "--suite", CASES / folder / suite, "--sandbox", sandbox, status=status)
    surprises = [
        (case["model"], line["verdict"], line["reason"], line["message"])
        for case, line in zip(read_lines(responses), exported(), strict=True)
        if line["verdict"] not in case["expect"]
    ]
    assert surprises == []


def test_a_procedure_keeps_what_it_takes_from_its_main_program(tmp_path):
    host = (
        "program show\nuse iso_fortran_env, only: int32\nimplicit none\ninteger, parameter :: one = 1, two = 2 * one\n"
        "type pair\ninteger(int32) :: a\nend type\ninteger :: unused\nprint *, twice(3)\ncontains\n"
        "integer(int32) function twice(n)\ninteger, intent(in) :: n\ntype(pair) :: p\np%a = n\ntwice = two * p%a\nend function\nend program\n"
    )
    lines = [{"task_id": "bare-procedure", key: host} for key in ("code", "response")]
    in_process("submit", write_lines(tmp_path / "r.jsonl", lines), "--suite", CASES / "defaults")
    assert [(line["verdict"], line["message"]) for line in exported()] == [("passed", "")] * 2


def test_a_base_image_that_is_built_again_gives_new_verdicts(tmp_path):
    base, tags = f"gauntlet-test-base:{tmp_path.name.lower()}-{os.getpid()}", []
    suite = {"tasks": [{"task": "t", "flags": ["-I/opt"], "tests": [{"output": 1}]}]}
    responses = write_lines(tmp_path / "r.jsonl", [{"code": "include 'n.inc'\nprint *, n\nend\n"}])
    write_lines(tmp_path / "suite.json", [suite])
    with closing(docker.from_env()) as client:
        sandbox = ensure_image(client, default_recipe(client, "gfortran"), print)
        try:
            for value, verdict in ((1, "passed"), (2, "wrong_output")):
                # With apt-get out of the way, the sandbox's own Dockerfile takes seconds.
                steps = f"FROM {sandbox}\nRUN echo 'n = {value}' >/opt/n.inc; rm -r /tmp /sandbox; ln -s /bin/true /usr/local/bin/apt-get\n"
                tags.append(client.images.build(fileobj=io.BytesIO(steps.encode()), tag=base, rm=True)[0].id)
                in_process("submit", responses, tmp_path / "suite.json", "--base-image", base)
                tags.append(image_id(client, Recipe(base).tag))
                assert [line["verdict"] for line in exported()] == [verdict]
        finally:
            for tag in reversed(tags):
                with suppress(docker.errors.APIError):
                    client.images.remove(tag, force=True)


def test_no_verdict_that_rests_on_a_library_of_the_host_is_reused(tmp_path):
    tasks = [{"task": "t", "tests": [{"output": 1}], **keys} for keys in ({}, {"libraries": ["blas"]})]
    files = (
        write_lines(tmp_path / "r.jsonl", [{"code": "print *, 1\nend"}] * 2),
        write_lines(tmp_path / "s.json", [{"tasks": tasks}]),
    )
    for judged in (2, 3):
        in_process("submit", *files, "--sandbox", "bubblewrap")
        assert query("SELECT count(*) FROM results") == [(judged,)]
