"""Scoring speed, as a ratio to a baseline in the same run.

    python -m benchmarks.speed.scoring FOLDER [--rounds N] [--copies N]

FOLDER holds Fortran HumanEval's benchmark.json and responses.jsonl. The baseline does as that benchmark's harness does:
one program at a time, no sandbox, `gfortran -o`, tests until the first failure. The floor is the product's own compile
and test commands, bare, on both cores. Both run the responses on this host with no sandbox, so only the pinned file is
taken. The exit status is 1 if a target is missed.
"""

import hashlib
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import click

from benchmarks.speed import rig
from gauntlet_workers.compilers.gfortran import direct_steps
from gauntlet_workers.contract import Case, Scoring
from gauntlet_workers.grading.compare import matches
from gauntlet_workers.sandbox.session import Steps
from orchestrator.suites.files import load_file

_RESPONSES_SHA256 = "ac8bf37af8fa8fefc369a421270f502f8ac8004a692c01f850ebfb78b33c8f78"
_PLAIN = [["gfortran", "-o", "main", "main.f90"]]
_LEAN_ENVIRONMENT = {"PATH": "/usr/bin:/bin", "TMPDIR": "/dev/shm", "GFORTRAN_ERROR_BACKTRACE": "0"}
Work = tuple[str, Sequence[Case]]


def bare(steps: Steps, work: Work, lean: bool = False) -> str:
    """`lean` takes away what a host may add to the cost and a sandbox does not: a disk, a large environment, and
    backtraces that unpack the C library's debugging symbols."""
    scratch, env = ("/dev/shm", _LEAN_ENVIRONMENT) if lean else (None, None)
    program, tests = work
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        Path(folder, "main.f90").write_text(program)
        if any(subprocess.run(step, cwd=folder, env=env, capture_output=True).returncode for step in steps):
            return "compile_error"
        for case in tests:
            if not isinstance(case.input, str):
                return "runtime_error"
            ran = subprocess.run(
                [f"{folder}/main"], input=case.input.encode(), env=env, capture_output=True, timeout=60
            )
            if ran.stderr:
                return "runtime_error"
            if not matches(ran.stdout.decode(errors="replace"), case.output, Scoring.UPSTREAM):
                return "wrong_output"
    return "passed"


def baseline(work: Sequence[Work], lean: bool = False) -> tuple[float, Counter[str]]:
    started = time.perf_counter()
    verdicts = Counter(bare(_PLAIN, one, lean) for one in work)
    return time.perf_counter() - started, verdicts


def floor(work: Sequence[Work]) -> tuple[float, Counter[str]]:
    steps = direct_steps(subprocess.run([*_PLAIN[0], "-###"], capture_output=True, text=True).stderr) or _PLAIN
    started = time.perf_counter()
    with ProcessPoolExecutor(2) as processes:
        verdicts = Counter(processes.map(partial(bare, steps, lean=True), work, chunksize=4))
    return time.perf_counter() - started, verdicts


def product(*arguments: object) -> tuple[float, Counter[str]]:
    seconds, output = rig.timed("submit", *arguments, "--json", "--sandbox", "docker")
    return seconds, Counter(json.loads(output)["scores"][0]["verdicts"])


def race(rounds: int, runners: dict[str, Callable[[], tuple[float, Counter[str]]]]) -> dict[str, list[float]]:
    """Each runner in turn, round after round. All must give the first one's verdicts."""
    times, expected = defaultdict(list), None
    for _ in range(rounds):
        for name, runner in runners.items():
            seconds, verdicts = runner()
            expected = expected or verdicts
            if verdicts != expected:
                sys.exit(f"{name} gave {dict(verdicts)}, and the baseline {dict(expected)}")
            print(f"  {name}: {seconds:.2f} s, {verdicts.total() / seconds:.1f} programs/s", file=sys.stderr)
            times[name].append(seconds)
    return times


def ratio(label: str, times: dict[str, list[float]], name: str, target: float) -> bool:
    ratios = [base / ours for base, ours in zip(times["baseline"], times[name], strict=True)]
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}; target {target}"
    return rig.check(label, f"{median(ratios):.2f}x the baseline ({spread})", median(ratios) >= target)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", default=3)
@click.option("--copies", default=10, help="Distinct copies of each response in the large run.")
def main(folder: Path, rounds: int, copies: int) -> None:
    responses, benchmark = folder / "responses.jsonl", folder / "benchmark.json"
    if hashlib.sha256(responses.read_bytes()).hexdigest() != _RESPONSES_SHA256:
        sys.exit(f"{responses} is not the pinned file, and the baseline would run it with no sandbox.")
    rig.use_two_cores()
    programs = [json.loads(line)["code"] for line in responses.read_text().splitlines()]
    real = [(program, task.tests) for program, task in zip(programs, load_file(benchmark).tasks, strict=True)]
    many = [(f"! copy {copy}\n{program}", tests) for copy in range(copies) for program, tests in real]
    with rig.scratch_home() as scratch:
        large = scratch / "large.jsonl"
        large.write_text(
            "".join(json.dumps({"id": n % len(real), "code": one[0]}) + "\n" for n, one in enumerate(many))
        )
        product(responses, benchmark)  # builds the image, and warms the file cache
        embedded = partial(product, "--no-cache", "--jobs", 2)

        small = race(rounds, {"baseline": partial(baseline, real), "embedded": partial(embedded, responses, benchmark)})
        with rig.broker() as url, rig.workers(url, [*rig.COMMAND, "worker", "--jobs", "2", "--sandbox", "docker"]):
            runners = {
                "baseline": partial(baseline, many),
                "embedded": partial(embedded, large, benchmark),
                "celery": partial(product, large, benchmark, "--no-cache", "--broker", url),
                "lean": partial(baseline, many, lean=True),
                "floor": partial(floor, many),
            }
            times = race(rounds, dict(runners))
        again = median(product(responses, benchmark)[0] for _ in range(5))
        usage = median(rig.timed("--help")[0] for _ in range(5))

    met = [
        ratio(f"{len(real)} responses, embedded, start-up included", small, "embedded", 2.0),
        ratio(f"{len(many):,} distinct programs, embedded", times, "embedded", 3.0),
        ratio(f"{len(many):,} distinct programs, through Celery", times, "celery", 2.7),
        rig.check("Scoring an unchanged file again", f"{again:.2f} s (target 1)", again < 1),
        rig.check("--help", f"{usage:.2f} s (target 0.3)", usage < 0.3),
    ]
    for label, name in (("Against the lean baseline", "lean"), ("Against the floor", "floor")):
        ratios = (f"{median(times[name]) / median(times[ours]):.2f}x {ours}" for ours in ("embedded", "celery"))
        print(f"{label:<58}{', '.join(ratios)}")
    sys.exit(int(not all(met)))


if __name__ == "__main__":
    main()
