"""The warm scorer, in Python and over HTTP, each figure beside its baseline in the same run.

    python -m benchmarks.speed.rewards [--only latency|throughput|limits|soak]... [--items N] [--broker]

The programs are the references of fortran-humaneval-verified, with their own tests given inline. A comment makes each
use of one new, so no cache answers. The baselines run them with no sandbox. The soak compiles nine in ten of its items,
and keeps them small to save time. The exit status is 1 if a target is missed.
"""

import itertools
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache, partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from threading import local
from typing import Any

import click
import docker

import orchestrator
from benchmarks.speed import rig
from gauntlet_workers.contract import Scoring
from gauntlet_workers.grading.compare import matches
from gauntlet_workers.sandbox.backends.containers import OWNER_LABEL

Item = dict[str, Any]
Judge = Callable[[Item], str]
"""Gives the verdict."""

_SUITE = rig.ROOT / "benchmarks" / "suites" / "fortran-humaneval-verified"
_CALLERS, _MANY_TESTS = 32, 40
_AT_A_LIMIT = {
    "timeout": "do\nend do\nend\n",
    "output_limit": "do\nprint '(a)', repeat('x', 4000)\nend do\nend\n",
    "memory_limit": "real, allocatable :: a(:)\nallocate(a(3 * 10**8))\ncall random_number(a)\nprint *, sum(a)\nend\n",
}
_SOAK_SLACK = {"MiB": 4, "open files": 8, "containers": 1}
_serial = itertools.count()


@cache
def _references() -> list[tuple[str, list[Item]]]:
    """Those with 40 tests whose answers hold no reals, which would need their task's tolerance."""
    found = []
    for path in sorted((_SUITE / "tests").glob("*.jsonl")):
        tests = [json.loads(line) for line in path.read_text().splitlines()]
        if len(tests) == _MANY_TESTS and not any("." in json.dumps(test["output"]) for test in tests):
            program = (_SUITE / "references" / f"{path.stem}.f90").read_text()
            found.append((program, [{"input": test["input"], "output": test["output"]} for test in tests]))
    return found


def items(count: int, tests: int) -> list[Item]:
    chosen = itertools.islice(itertools.cycle(_references()), count)
    return [renewed({"code": program, "tests": cases[:tests]}) for program, cases in chosen]


def renewed(item: Item) -> Item:
    return {**item, "code": f"! {next(_serial)}\n{item['code']}"}


def at_a_limit(verdict: str) -> Item:
    limits = {"test_timeout": 0.5} if verdict == "timeout" else {}
    return renewed({"code": _AT_A_LIMIT[verdict], "tests": [{"output": 0}], "limits": limits})


def bare(item: Item, compile_for_each_test: bool = False) -> str:
    """With its files in memory, as a sandbox has them."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        run = partial(subprocess.run, cwd=folder, env={"PATH": os.environ["PATH"], "TMPDIR": folder}, check=True)
        Path(folder, "main.f90").write_text(item["code"])
        for number, test in enumerate(item["tests"]):
            if compile_for_each_test or not number:
                run(["gfortran", "main.f90", "-o", "main"], capture_output=True)
            printed = run([f"{folder}/main"], input=test["input"], capture_output=True, text=True).stdout
            if not matches(printed, test["output"], Scoring.STRICT):
                return "wrong_output"
    return "passed"


@contextmanager
def in_python(broker: str | None) -> Iterator[Judge]:
    with orchestrator.Scorer(jobs=2, sandbox="docker", broker=broker).start() as scorer:
        yield lambda item: scorer.score([item])[0].verdict


@contextmanager
def over_http(broker: str | None) -> Iterator[tuple[Judge, int]]:
    """With the server's process id. Each thread keeps its connection."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    own = local()

    def judge(item: Item) -> str:
        if time.monotonic() - getattr(own, "used", -9.0) > 2:  # the server may have closed an idle one
            own.connection = HTTPConnection("127.0.0.1", port)
        own.connection.request("POST", "/v1/score", json.dumps({"items": [item]}).encode(), headers)
        answer = json.loads(own.connection.getresponse().read())
        own.used = time.monotonic()
        return str(answer["results"][0]["verdict"]) if "results" in answer else str(answer)

    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {os.environ.get('ORCHESTRATOR_TOKEN')}"}
    where = ["--broker", broker] if broker else ["--jobs", "2"]
    command = [*rig.COMMAND, "serve", "--port", str(port), "--sandbox", "docker", *where]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionError):
                    seconds(judge, items(1, 3))
                    break
                time.sleep(0.1)
            else:
                sys.exit("`orchestrator serve` ended before it served. Run it by hand to see why.")
            yield judge, server.pid
        finally:
            server.terminate()


def seconds(judge: Judge, work: Sequence[Item], expected: str = "passed", callers: int = 1) -> float:
    with ThreadPoolExecutor(callers) as threads:
        started = time.perf_counter()
        verdicts = Counter((map if callers == 1 else threads.map)(judge, work))
        elapsed = time.perf_counter() - started
    if verdicts.keys() != {expected}:
        sys.exit(f"expected only {expected}, and got {dict(verdicts)}")
    return elapsed


def settle(*judges: Judge) -> None:
    """Use every slot, and give the spare sandboxes time to start."""
    for judge in judges:
        seconds(judge, items(8, 3), callers=4)
    time.sleep(3)


def latency(broker: str | None) -> Iterator[bool]:
    with in_python(broker) as python, over_http(broker) as (http, _):
        settle(python, http)
        turns = [
            [seconds(one, [renewed(item)]) for one in (bare, python, http)] for item in items(len(_references()), 3)
        ]
    base, ours, served = (1000 * median(times) for times in zip(*turns, strict=True))
    shown = f"{ours:.1f} ms, {ours / base:.2f}x bare gfortran's {base:.1f} ms (target 1)"
    yield rig.check("One new program with 3 tests, median", shown, ours <= base)
    yield rig.check("  over HTTP", f"{served:.1f} ms, {served - ours:+.1f} ms (target 10)", served - ours <= 10)


def submit_seconds(work: Sequence[Item], broker: str | None) -> float:
    """Less the time of a run of one program, so that starting the command does not count against it."""

    def run(some: Sequence[Item]) -> float:
        with tempfile.TemporaryDirectory() as folder:
            suite, responses = Path(folder, "suite.json"), Path(folder, "responses.jsonl")
            tasks = [{"task": "", "tests": item["tests"]} for item in some]
            suite.write_text(json.dumps({"tasks": tasks}))
            responses.write_text("".join(json.dumps({"code": renewed(item)["code"]}) + "\n" for item in some))
            where = ["--broker", broker] if broker else ["--jobs", "2"]
            elapsed, output = rig.timed("submit", responses, suite, "--json", "--sandbox", "docker", *where)
        if json.loads(output)["scores"][0]["verdicts"].get("passed") != len(some):
            sys.exit(f"submit did not pass every program: {output}")
        return elapsed

    return (run(work) - run(work[:1])) * len(work) / (len(work) - 1)


def throughput(broker: str | None) -> Iterator[bool]:
    few, recompiled = items(360, 3), items(120, _MANY_TESTS)[::12]  # compiling 40 times leaves time for only ten
    with in_python(broker) as python, over_http(broker) as (http, _):
        settle(python, http)
        submit_seconds(few[:2], broker)

        def rates(work: Sequence[Item]) -> list[float]:
            return [len(work) / seconds(one, list(map(renewed, work)), callers=_CALLERS) for one in (python, http)]

        against_submit = [[len(few) / submit_seconds(few, broker), *rates(few)] for _ in range(3)]
        each = partial(bare, compile_for_each_test=True)
        against_each = [[len(recompiled) / seconds(each, recompiled, callers=2), *rates(recompiled * 12)] for _ in "ab"]
    for label, rounds, name, target in (
        (f"{_CALLERS} callers, 3 tests a program", against_submit, "submit's", 0.9),
        (f"{_CALLERS} callers, {_MANY_TESTS} tests a program", against_each, "compiling for each test at", 20),
    ):
        for column, shown in ((1, label), (2, "  over HTTP")):
            ratio = median(one[column] / one[0] for one in rounds)
            ours, base = (median(one[n] for one in rounds) for n in (column, 0))
            yield rig.check(shown, f"{ours:.1f}/s, {ratio:.2f}x {name} {base:.2f}/s (target {target})", ratio >= target)


def limits(broker: str | None) -> Iterator[bool]:
    """The same programs are timed warm, and each straight after a program that was stopped."""
    with in_python(broker) as python, over_http(broker) as (http, _):
        settle(python, http)
        for name, judge in (("in Python", python), ("over HTTP", http)):
            for verdict in _AT_A_LIMIT:
                warm, after = [], []
                for item in items(7, 3):
                    warm += [seconds(judge, [renewed(item)]) for _ in range(3)]
                    seconds(judge, [at_a_limit(verdict)], verdict)
                    after.append(seconds(judge, [renewed(item)]))
                    time.sleep(1)  # or replacing the container would slow the warm calls, and flatter the ratio
                ratio, worst = median(after) / median(warm), max(after) / median(warm)
                shown = f"{ratio:.2f}x the warm {1000 * median(warm):.1f} ms, at worst {worst:.2f}x (target 2)"
                yield rig.check(f"The item after {verdict}, {name}, median", shown, ratio <= 2)


def _training_mix(count: int) -> Iterator[tuple[Item, str]]:
    """Items with their verdicts. Each has its own program and its own tests, but for the tenth that come twice."""
    for number, stopped in zip(range(count), itertools.cycle(_AT_A_LIMIT)):
        if number % 10 != 9:
            program = f"read *, i\nprint *, i + {number}\nend\n"
            tests = [{"input": f"{i}\n", "output": i + number} for i in range(3)]
            item, verdict = {"code": program, "tests": tests}, "passed"
            if number % 500 == 0:
                item, verdict = at_a_limit(stopped), stopped
            elif number % 10 < 4:
                item, verdict = {**item, "code": program.replace("+", "+ +)")}, "compile_error"
            elif number % 10 == 4:
                item, verdict = {**item, "code": program.replace("+", "* 2 +")}, "wrong_output"
        yield item, verdict


def _held_by(pid: int, engine: docker.DockerClient) -> list[float]:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    listed = engine.api.containers(all=True, filters={"label": OWNER_LABEL})
    containers = sum(found["Labels"][OWNER_LABEL].endswith(f"/{pid}") for found in listed)
    return [int(status["VmRSS"].split()[0]) / 1024, len(os.listdir(f"/proc/{pid}/fd")), containers]


def soak(broker: str | None, count: int) -> Iterator[bool]:
    """Through the server, whose process holds the scorer and nothing of this benchmark."""
    work, held = list(_training_mix(count)), []
    with (
        over_http(broker) as (http, pid),
        closing(docker.from_env()) as engine,
        ThreadPoolExecutor(_CALLERS) as threads,
    ):
        for number, verdict in enumerate(threads.map(http, (item for item, _ in work))):
            if verdict != work[number][1]:
                threads.shutdown(cancel_futures=True)
                sys.exit(f"item {number} got {verdict}, and not {work[number][1]}")
            if number % max(1, count // 100) == 0:
                held.append(_held_by(pid, engine))
    fifth = len(held) // 5
    for (name, slack), values in zip(_SOAK_SLACK.items(), zip(*held, strict=True), strict=True):
        medians = [median(values[n * fifth : (n + 1) * fifth]) for n in range(5)]
        shown = f"{', '.join(f'{one:.0f}' for one in medians)} (target: at most {slack} more after the second)"
        yield rig.check(f"{count:,} items, {name} in each fifth", shown, max(medians[2:]) <= medians[1] + slack)


@click.command(help=__doc__)
@click.option("--only", multiple=True, type=click.Choice(["latency", "throughput", "limits", "soak"]))
@click.option("--items", "count", default=20_000, type=click.IntRange(100), help="Of the soak.")
@click.option("--broker", "clustered", is_flag=True, help="Go through Redis and one worker.")
def main(only: tuple[str, ...], count: int, clustered: bool) -> None:
    rig.use_two_cores()
    parts: dict[str, Callable[[str | None], Iterable[bool]]] = {
        "latency": latency,
        "throughput": throughput,
        "limits": limits,
        "soak": partial(soak, count=count),
    }
    with rig.scratch_home(), ExitStack() as stack:
        broker = stack.enter_context(rig.broker()) if clustered else None
        if broker:
            stack.enter_context(rig.workers(broker, [*rig.COMMAND, "worker", "--jobs", "2", "--sandbox", "docker"]))
        met = [one for name in only or parts for one in parts[name](broker)]
    sys.exit(int(not all(met)))


if __name__ == "__main__":
    main()
