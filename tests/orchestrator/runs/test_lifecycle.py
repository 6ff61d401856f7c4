"""The main job, embedded, through the real command."""

import json
import resource
import signal
import subprocess

import pytest

from tests.support import (
    CASES,
    COMMAND,
    ROOT,
    as_json,
    containers,
    exported,
    orchestrator,
    program,
    query,
    read_lines,
    real_responses,
    slow_work,
    stored,
    upstream_verdicts,
    verdicts,
    wait_for,
    write_lines,
)


@pytest.mark.parametrize("kind", ["docker", "bubblewrap"])
def test_the_real_responses_get_the_upstream_verdicts(data, tmp_path, kind):
    detailed = tmp_path / "detailed.json"
    report = as_json("submit", *real_responses(data), "--timeout", 60, "--output", detailed, "--sandbox", kind)
    assert verdicts() == upstream_verdicts(data)
    assert report["scores"][0]["pass_at"]["1"] == pytest.approx(45 / 164, abs=1e-4)
    failed = [task for task, verdict in enumerate(verdicts()) if verdict != "passed"]
    summary = {"ok": 45, "compile_err": 53, "runtime_err": 36, "ineq": 30, "exception": 0, "ids": failed}
    assert json.loads(detailed.read_text())["summary"] == summary
    assert not {line["reason"] for line in exported() if line["verdict"] != "passed"} & {None, "other"}
    assert containers(report["run"]) == []


def test_the_examples_show_every_verdict():
    examples = ROOT / "benchmarks" / "examples" / "responses.jsonl"
    table = orchestrator("submit", examples, "--suite", "fortran-native", "--test-timeout", 2).stdout
    assert verdicts() == [line["expect"] for line in read_lines(examples)]
    assert len(set(verdicts())) == 8
    assert "10 of 40" in table
    assert "pass@2" in table


def test_raw_replies_under_auto():
    orchestrator("submit", CASES / "replies" / "responses.jsonl", CASES / "replies" / "benchmark.json")
    assert verdicts() == [line["expect_auto"] for line in read_lines(CASES / "replies" / "responses.jsonl")]


@pytest.mark.parametrize(
    ("how", "again"), [(signal.SIGKILL, "resume"), (signal.SIGINT, "submit"), (signal.SIGTERM, "resume")]
)
def test_an_interrupted_run_loses_nothing_and_leaks_nothing(tmp_path, processes, how, again):
    files, expected = slow_work(tmp_path, 30)
    submit = ["submit", *files, "--sandbox", "docker", "--jobs", 2, "--no-cache"]
    submitter = processes.start(*submit)
    wait_for(lambda: stored()[1] >= 4)
    assert as_json("status")["state"] == "running"
    submitter.send_signal(how)
    submitter.finish(-9 if how == signal.SIGKILL else 1)
    run, done = stored()
    wait_for(lambda: all(found["State"] == "created" for found in containers(run.id)))
    assert 4 <= done < 30
    assert as_json("status")["state"] == "incomplete"
    before = query("SELECT * FROM results")
    assert as_json(*(submit if again == "submit" else ["resume", run.id]))["run"] == run.id
    assert verdicts() == expected
    assert query("SELECT * FROM results")[:done] == before
    assert query("SELECT count(*) FROM results") == [(30,)]
    assert containers(run.id) == []


def test_equal_programs_run_once_and_anything_that_may_change_a_verdict_runs_again(tmp_path):
    (_, suite), _ = slow_work(tmp_path, 2)
    code = program("integer :: n\nread *, n\nprint *, n")
    responses = write_lines(tmp_path / "r.jsonl", [{"id": 1, "model": name, "code": code} for name in "aab"])

    def judged_so_far(*options):
        orchestrator("submit", responses, suite, "--sandbox", "bubblewrap", *options)
        assert verdicts() == ["passed"] * 3
        return query("SELECT count(*) FROM results")[0][0]

    changes = [
        [],
        [],
        ["--no-cache"],
        ["--flags", "-O2"],
        ["--memory", "1g"],
        ["--scoring", "upstream"],
        ["--flags", "-O2"],
    ]
    assert [judged_so_far(*change) for change in changes] == [1, 1, 2, 3, 4, 5, 5]
    assert len(as_json("runs")) == 7


def test_cancel_stops_a_live_run_and_resume_takes_it_up(tmp_path, processes):
    files, expected = slow_work(tmp_path, 40, 0.3)
    submitter = processes.start("submit", *files, "--sandbox", "bubblewrap", "--jobs", 1, "--name", "long")
    wait_for(lambda: stored()[1])
    assert "still running" in orchestrator("resume", "long", status=2).stderr
    assert "cancelled" in orchestrator("cancel", "long").stdout
    submitter.finish(1)
    assert not json.loads(orchestrator("report", "long", "--format", "json").stdout)["complete"]
    assert as_json("resume", "long", "--jobs", 4)["complete"]
    assert verdicts("long") == expected
    assert stored()[0].toolchain.sandbox == "bubblewrap"


def test_another_toolchain_is_never_mixed_into_a_run(tmp_path, processes):
    files, expected = slow_work(tmp_path, 12)
    submitter = processes.start("submit", *files, "--sandbox", "bubblewrap", "--jobs", 1)
    wait_for(lambda: stored()[1])
    submitter.kill()
    submitter.wait()
    done = stored()[1]
    assert "judged again" in orchestrator("resume", "--sandbox", "docker").stderr
    assert verdicts() == expected
    assert query("SELECT count(*) FROM results") == [(done + 12,)]


def test_two_submitters_share_one_store(tmp_path, processes):
    work = {name: slow_work(tmp_path, 25, 0.02, name) for name in ("one", "two")}
    started = [processes.start("submit", *work[name][0], "--name", name, "--sandbox", "bubblewrap") for name in work]
    for submitter, name in zip(started, work, strict=True):
        submitter.finish()
        assert verdicts(name) == work[name][1]


def test_a_store_that_cannot_grow_loses_nothing(tmp_path, home):
    files, expected = slow_work(tmp_path, 3, 0, "small")
    orchestrator("submit", *files, "--name", "small")
    size = (home / "store.sqlite").stat().st_size + 4096
    files, more = slow_work(tmp_path, 100, 0, "large")
    full = subprocess.run(
        [*COMMAND, "submit", *files],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert full.returncode == 1
    assert "Free some space" in full.stderr
    assert "Traceback" not in full.stderr
    assert verdicts("small") == expected
    orchestrator("submit", *files)
    assert verdicts() == more


def test_flags_with_a_typo_fail_no_model(tmp_path):
    done = orchestrator("submit", *slow_work(tmp_path, 3)[0], "--flags", "-fchek=all", status=2)
    assert "-fchek=all" in done.stderr
    assert query("SELECT count(*) FROM results") == [(0,)]
    assert as_json("runs") == []


def test_a_timeout_is_not_reused_by_another_run(tmp_path):
    (_, suite), _ = slow_work(tmp_path, 1)
    responses = write_lines(tmp_path / "r.jsonl", [{"id": 0, "code": program("do\nend do")}] * 2)
    for runs in (1, 2):
        orchestrator("submit", responses, suite, "--sandbox", "bubblewrap", "--test-timeout", 0.1)
        assert (verdicts(), query("SELECT count(*) FROM results")) == (["timeout"] * 2, [(runs,)])
