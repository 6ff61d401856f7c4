"""Whole races. Whether equal programs tie depends on a quiet host, so benchmarks/speed/arena.py measures that."""

import json
import shutil
import signal
from collections import Counter

import pytest

from gauntlet_workers.host.lock import host_is_busy
from tests.servers import ModelServer
from tests.support import CASES, ROOT, as_json, orchestrator, query, slow_work, stored, verdicts, wait_for

ARENA = CASES / "arena"
CONFIG = """
llm: {model: gpt-4o, api_base: "URL", api_key: sk-in-the-file-4417, temperature: 1.0, max_tokens: 2048, retries: 2}
compiler: {path: /opt/homebrew/bin/gfortran, flags: ["-O2"], timeout: 30}
test: {upper_bound: 1000000, timeout: 60, benchmark_repeats: 3}
num_solutions: 10
"""


def timings():
    return [json.loads(body) for (body,) in query("SELECT body FROM batches")]


def timed_so_far():
    progress = stored()[0].progress
    return progress.done if progress and progress.stage == "timing" else 0


def assert_the_known_order(ranking):
    names = [entry["name"] for entry in ranking]
    assert set(names[:2]) == {"sieve", "sieve_again"}
    assert names[2] == "trial_division"
    assert {entry["verdict"] for entry in ranking[3:6]} == {"wrong_output"}
    assert (names[6], ranking[6]["verdict"], ranking[6]["median_s"]) == ("does_not_compile", "compile_error", None)


def test_the_cases_rank_in_their_order_and_times_are_never_reused(tmp_path):
    for _ in range(2):
        assert_the_known_order(as_json("arena", "--programs", ARENA, "--repeats", 3, cwd=tmp_path)["ranking"])
    timed = [times for batch in timings() for times in (batch["floor"], *(one["times"] for one in batch["answers"]))]
    assert len({seconds for times in timed for seconds in times["wall_s"][0]}) == 2 * 4 * 3  # with the empty program
    assert all(times["compile_s"] for times in timed)


def test_the_shipped_examples_are_correct_and_need_no_model(tmp_path):
    report = as_json("arena", "--bound", 2000, "--bound", "3e4", "--repeats", 2, cwd=tmp_path)
    assert [entry["verdict"] for entry in report["ranking"]] == ["passed"] * 10
    assert {len(one["times"]["wall_s"]) for one in timings()[0]["answers"]} == {2}
    assert "30,000" in orchestrator("report").stdout
    assert "<svg" in orchestrator("report", "--format", "html").stdout


def test_from_prompts_to_the_winners_source(tmp_path, home):
    sieve, wrong = (ARENA / "sieve.f90").read_text(), (ARENA / "overflows.f90").read_text()
    with ModelServer(lambda request: f"```fortran\n{sieve if 'Atkin' in request['prompt'] else wrong}```") as server:
        (tmp_path / "config.yaml").write_text(CONFIG.replace("URL", server.url))
        first = orchestrator("arena", cwd=tmp_path)
        assert len({request["prompt"] for request in server.requests}) == 10
        assert {request["key"] for request in server.requests} == {"Bearer sk-in-the-file-4417"}
        second = orchestrator("arena", "config.yaml", cwd=tmp_path)
        assert len(server.requests) == 10
    assert "compiler.path" in first.stderr
    assert "logical(1), allocatable :: prime(:)" in second.stdout.partition("Winner")[2]
    assert b"sk-in-the-file" not in (home / "store.sqlite").read_bytes()
    assert as_json("arena", ROOT / "benchmarks" / "arena" / "config.yaml", "--dry-run")["models"][0]["requests"] == 10


def test_one_worker_times_it_all_and_the_race_starts_over_if_it_dies(tmp_path, processes, broker):
    workers = processes.workers(broker, 2)
    race = processes.start("arena", "--programs", ARENA, "--repeats", 12, "--broker", broker.url)
    (timer,) = wait_for(lambda: [worker.name for worker in broker.workers() if worker.progress])
    next(worker for worker in workers if timer in worker.log).kill()
    race.finish()
    assert "timed again" in race.log
    (other,) = {result["worker"] for result in timings()}
    assert other != timer
    assert_the_known_order(json.loads(orchestrator("report", "--format", "json").stdout)["ranking"])


def test_no_other_job_runs_on_the_host_during_a_race(tmp_path, processes, broker):
    processes.workers(broker, 2, jobs=1)
    (tmp_path / "field").mkdir()
    shutil.copy(ARENA / "trial_division.f90", tmp_path / "field")
    files, expected = slow_work(tmp_path, 40, 0.2)
    other = processes.start("submit", *files, "--broker", broker.url, "--name", "other")
    wait_for(lambda: stored()[1])
    race = processes.start("arena", "--programs", tmp_path / "field", "--repeats", 45, "--broker", broker.url)
    wait_for(lambda: timed_so_far() >= 10)
    at_the_start = query("SELECT count(*) FROM results")[0][0]
    wait_for(lambda: timed_so_far() >= 40)
    assert at_the_start == query("SELECT count(*) FROM results")[0][0] < 40
    assert timings() == []  # the race is still on
    race.finish()
    other.finish()
    assert verdicts("other") == expected


def test_a_program_that_fails_a_timed_run_has_failed_everywhere_but_in_the_cache(tmp_path):
    race = ["arena", "--programs", ROOT / "tests/fixtures/format-1/race", "--bound", 2000, "--repeats", 2]
    for _ in range(2):
        ranking = as_json(*race, cwd=tmp_path)["ranking"]
        assert (
            as_json("status")["verdicts"]
            == Counter(verdicts())
            == Counter(entry["verdict"] for entry in ranking)
            == {"passed": 1, "wrong_output": 2, "compile_error": 1}
        )
    assert query("SELECT count(*) FROM batches WHERE body LIKE '%wrong_output%'") == [(2,)]  # timed both times


@pytest.mark.parametrize("where", ["embedded", "celery"])
def test_cancel_stops_the_timing_and_frees_the_host(tmp_path, processes, request, where):
    options = ["--sandbox", "bubblewrap"]
    if where == "celery":
        broker = request.getfixturevalue("broker")
        processes.workers(broker)
        options += ["--broker", broker.url]
    race = processes.start("arena", "--programs", ARENA, "--repeats", 100_000, *options)
    wait_for(lambda: stored()[0] and timed_so_far())
    assert host_is_busy()
    orchestrator("cancel", "latest")
    race.finish(1)
    wait_for(lambda: not host_is_busy())


def test_a_stopped_submitter_blocks_no_race(tmp_path, processes):
    files, expected = slow_work(tmp_path, 12, 0.5)
    stopped = processes.start("submit", *files, "--sandbox", "bubblewrap", "--jobs", 2)
    wait_for(lambda: stored()[1])
    stopped.send_signal(signal.SIGSTOP)
    elsewhere = {"ORCHESTRATOR_HOME": str(tmp_path / "another store")}
    race = as_json("arena", "--programs", ARENA, "--repeats", 2, "--sandbox", "bubblewrap", env=elsewhere)
    assert_the_known_order(race["ranking"])
    stopped.send_signal(signal.SIGCONT)
    stopped.finish()
    assert verdicts() == expected
