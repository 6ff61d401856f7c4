"""Do the arena's rankings hold, and are its times true?

    python -m benchmarks.speed.arena [--tries N]

It needs hyperfine on PATH, and a quiet host. The exit status is 1 if a target is missed.
"""

import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from statistics import median

import click

from benchmarks.speed import rig
from gauntlet_workers.contract import Limits, Rules
from gauntlet_workers.judging.build import MAIN, Builder, BuildFlags
from gauntlet_workers.sandbox.backend import SandboxKind
from gauntlet_workers.sandbox.choice import SandboxChoice, open_backend
from gauntlet_workers.sandbox.session import Sandbox

CASES = rig.ROOT / "tests" / "cases" / "arena"
RANKS = {
    **dict.fromkeys(["sieve", "sieve_again"], 1),
    "trial_division": 3,
    **dict.fromkeys(["overflows", "prints_a_constant", "skips_the_bound"], 4),
    "does_not_compile": 7,
}
_BOUND = 600_000  # trial division then takes about 100 ms


def rankings(label: str, tries: int, *options: str) -> bool:
    right = 0
    for _ in range(tries):
        ranking = json.loads(rig.timed("arena", "--programs", CASES, "--json", *options)[1])["ranking"]
        right += {entry["name"]: entry["rank"] for entry in ranking} == RANKS
    return rig.check(f"The right ranking, {label}", f"{right} of {tries} (target 90%)", right >= 0.9 * tries)


def against_hyperfine(folder: Path) -> bool:
    source, field, binary = CASES / "trial_division.f90", folder / "field", folder / "main"
    field.mkdir()
    shutil.copy(source, field)
    with closing(
        Sandbox(open_backend(SandboxChoice(kind=SandboxKind.DOCKER), print), Limits(), "benchmark")
    ) as sandbox:
        Builder().build(sandbox, {MAIN: source.read_text()}, BuildFlags.of(Rules(flags=("-O2",))), 60)
        binary.write_bytes(sandbox.save())
    binary.chmod(0o755)
    ours, theirs = [], []
    for _ in range(3):
        report = json.loads(rig.timed("arena", "--programs", field, "--bound", _BOUND, "--repeats", 20, "--json")[1])
        ours.append(report["ranking"][0]["median_s"])
        (folder / "input").write_text(f"{report['race']['timed_bounds'][0]}\n")
        # Debian 12's hyperfine cannot feed stdin itself. It subtracts the time of the shell that does.
        options = ["--warmup=2", "--runs=20", "--export-json=times.json", "./main <input"]
        subprocess.run(["hyperfine", *options], cwd=folder, check=True, capture_output=True)
        theirs.append(json.loads((folder / "times.json").read_text())["results"][0]["median"])
    gap = median(ours) / median(theirs) - 1
    figures = f"{1000 * median(ours):.1f} ms and {1000 * median(theirs):.1f} ms: {gap:+.1%} (target 5%)"
    return rig.check("The arena's median, and hyperfine's", figures, abs(gap) <= 0.05)


@click.command(help=__doc__)
@click.option("--tries", default=10)
def main(tries: int) -> None:
    with rig.scratch_home() as folder:
        met = [against_hyperfine(folder), rankings("embedded", tries)]
        with rig.broker() as url, rig.workers(url, [*rig.COMMAND, "worker", "--jobs", "1"], 2):
            met.append(rankings("through Celery with two workers", tries, "--broker", url))
    sys.exit(int(not all(met)))


if __name__ == "__main__":
    main()
