"""The submitter alone: real Redis and Celery, with a worker that answers at once.

    python -m benchmarks.speed.coordinator [--small N] [--large N]

The exit status is 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple, cast

import click
import redis

from benchmarks.speed import rig
from gauntlet_workers.cluster.broker import Broker
from gauntlet_workers.cluster.service import Service
from gauntlet_workers.cluster.state import Caps, ClusterState, Heartbeat
from gauntlet_workers.cluster.worker import serve
from gauntlet_workers.contract import Compiler, Result, Toolchain, Verdict
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.judging.version import judge_version

TASKS = 100
_FILLER = "  ! a line that brings the program to the size of a real one\n" * 16


class InstantJudge:
    compiler = Compiler.GFORTRAN

    def judge(self, *_: object) -> Result:
        return Result(verdict=Verdict.PASSED)

    def retire_idle(self) -> None:
        pass

    def release(self, _: object) -> None:
        pass


class Cost(NamedTuple):
    wall_ms: float  # for each job
    cpu_ms: float
    megabytes: float


def instant_worker() -> None:
    broker = Broker(os.environ["ORCHESTRATOR_BROKER"])
    cluster = ClusterState(broker.connect())
    toolchain = Toolchain(judge=judge_version(), sandbox="none", machine="", libc="", compiler="none", python="")
    heartbeat = Heartbeat(
        name=f"instant-{os.getpid()}", toolchains={Compiler.GFORTRAN: toolchain}, caps=Caps(), slots=16
    )
    serve(broker, cluster, Service([cast("Judge", InstantJudge())], cluster, heartbeat))


def measure(folder: Path, url: str, jobs: int) -> Cost:
    os.environ["ORCHESTRATOR_HOME"] = str(folder / f"home-{jobs}")
    suite, responses = folder / "suite.json", folder / "responses.jsonl"
    suite.write_text(json.dumps([{"task": "", "tests": [{"input": f"{n}\n", "output": n}] * 7} for n in range(TASKS)]))
    with responses.open("w") as file:
        file.writelines(json.dumps({"id": n % TASKS, "code": f"! {n}\n{_FILLER}end\n"}) + "\n" for n in range(jobs))
    started = time.perf_counter()
    command = [*rig.COMMAND, "submit", str(responses), str(suite), "--broker", url, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as submitter:
        assert submitter.stdout is not None
        report = json.load(submitter.stdout)
        used = os.wait4(submitter.pid, 0)[2]
    if report["scores"][0]["verdicts"] != {"passed": jobs}:
        sys.exit(f"results were lost: {report['scores'][0]['verdicts']}")
    seconds = time.perf_counter() - started
    cost = Cost(1000 * seconds / jobs, 1000 * (used.ru_utime + used.ru_stime) / jobs, used.ru_maxrss * 1024 / 1e6)
    print(
        f"  {jobs:,} jobs: {cost.wall_ms:.2f} ms each, {cost.cpu_ms:.2f} ms of CPU, {cost.megabytes:.0f} MB", flush=True
    )
    return cost


@click.command(help=__doc__)
@click.option("--small", default=10_000)
@click.option("--large", default=100_000)
@click.option("--worker", is_flag=True, hidden=True)
def main(small: int, large: int, worker: bool) -> None:
    if worker:
        instant_worker()
        return
    command = [sys.executable, "-m", "benchmarks.speed.coordinator", "--worker"]
    with rig.scratch_home() as folder, rig.broker() as url, rig.workers(url, command):
        few, many = measure(folder, url, small), measure(folder, url, large)
        broker_mb = redis.Redis.from_url(url).info("memory")["used_memory_peak"] / 1e6
    growth, cpu_ms = many.wall_ms / few.wall_ms, max(few.cpu_ms, many.cpu_ms)
    met = [
        rig.check(
            f"Time for a job, at {large:,} against {small:,}", f"{growth:.2f}x (target 1.3)", 1 / 1.3 <= growth <= 1.3
        ),
        rig.check("The submitter's CPU for a job", f"{cpu_ms:.2f} ms (target 2)", cpu_ms <= 2),
        rig.check("The submitter's peak memory", f"{many.megabytes:.0f} MB (target 300)", many.megabytes < 300),
        rig.check("Redis's peak memory", f"{broker_mb:.1f} MB (target 100)", broker_mb < 100),
    ]
    sys.exit(int(not all(met)))


if __name__ == "__main__":
    main()
