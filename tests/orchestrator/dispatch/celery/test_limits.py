"""A Redis with little memory, and a worker whose surroundings change."""

import json
import os
import shutil
import signal

from tests.support import orchestrator, program, slow_work, stored, verdicts, wait_for, write_lines


def large_tasks(folder, count, size):
    tasks = [{"tests": [{"input": f"{n}\n{'x' * size}\n", "output": n}]} for n in range(count)]
    (folder / "large.json").write_text(json.dumps(tasks))
    return write_lines(folder / "r.jsonl", [{"code": program("read *, n\nprint *, n")}] * count), folder / "large.json"


def test_tests_far_larger_than_redis_pass_through_it(tmp_path, processes, broker):
    broker.client.config_set("maxmemory", "16mb")
    processes.workers(broker)
    done = orchestrator("submit", *large_tasks(tmp_path, 30, 1 << 20), "--broker", broker.url)
    assert verdicts() == ["passed"] * 30
    assert "is full" not in done.stderr
    broker.client.config_set("maxmemory", "6mb")
    assert (
        "maxmemory"
        in orchestrator("submit", *large_tasks(tmp_path, 1, 4_000_000), "--broker", broker.url, status=1).stderr
    )


def test_results_are_collected_while_redis_refuses_writes(tmp_path, processes, broker):
    processes.workers(broker)
    files, expected = slow_work(tmp_path, 30, 0.3)
    submitter = processes.start("submit", *files, "--broker", broker.url)
    stream = f"gauntlet:run:{wait_for(lambda: stored()[1] and stored()[0].id)}:results"
    submitter.send_signal(signal.SIGSTOP)
    wait_for(lambda: broker.client.xlen(stream) >= 2)
    broker.client.config_set("maxmemory", "1")
    submitter.send_signal(signal.SIGCONT)
    submitter.says("is full")
    wait_for(lambda: broker.client.xlen(stream) == 0)
    broker.client.config_set("maxmemory", "0")
    submitter.finish()
    assert verdicts() == expected


def test_a_worker_drains_on_sighup(tmp_path, processes, broker):
    (worker,) = processes.workers(broker, jobs=1)
    processes.start("submit", *slow_work(tmp_path, 1, 5)[0], "--broker", broker.url)
    wait_for(lambda: any(heartbeat.holding for heartbeat in broker.workers()))
    worker.send_signal(signal.SIGHUP)
    worker.finish()
    wait_for(lambda: stored()[1] == 1)


def test_a_worker_whose_mounted_lock_folder_is_removed_ends_so_as_to_be_restarted(tmp_path, processes, broker):
    (tmp_path / "locks").mkdir()
    mount = os.open(tmp_path / "locks", os.O_RDONLY)  # like a bind mount, this outlives the folder
    try:
        (worker,) = processes.workers(broker, env={"ORCHESTRATOR_LOCKS": f"/proc/{os.getpid()}/fd/{mount}"})
        wait_for(lambda: shutil.rmtree(tmp_path / "locks", ignore_errors=True) or not (tmp_path / "locks").exists())
        worker.finish()
    finally:
        os.close(mount)
    assert "must start again" in worker.log
