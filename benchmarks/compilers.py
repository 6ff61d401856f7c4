"""Every shipped reference under every compiler and profile: `python -m benchmarks.compilers [SUITE]...`.

A speed task's workloads are judged as further tests, and not timed. The exit status is 1 if a reference fails.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import click

from gauntlet_workers.contract import Compiler, Profile, Verdict
from gauntlet_workers.sandbox.backend import SandboxKind
from gauntlet_workers.sandbox.choice import SandboxChoice
from orchestrator.records.runs import Detail
from orchestrator.records.samples import Form, Sample
from orchestrator.records.spec import Options, Placement
from orchestrator.runs.lifecycle import submit
from orchestrator.runs.progress import Watcher
from orchestrator.store.writer import Store
from orchestrator.submissions.submission import from_samples
from orchestrator.suites.catalog import load_suite
from orchestrator.suites.model import Suite

SUITES = ("fortran-library", "fortran-native", "fortran-speed", "fortran-humaneval-verified")


def judge_references(suite: Suite, placement: Placement) -> list[Detail]:
    tasks = [task for task in suite.tasks if task.reference]
    untimed = [task.but(tests=(*task.tests, *task.workloads), workloads=(), baseline=None) for task in tasks]
    samples = [Sample("reference", suite.name, task.id, 0, Form.PROGRAM, task.reference) for task in tasks]
    options = Options(compiler=tuple(Compiler), profile=tuple(Profile))
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
        run = submit(store, from_samples(samples, suite.but(tasks=untimed), options), None, placement, Watcher())
        return list(store.details(run))


@click.command(help=__doc__)
@click.argument("suites", nargs=-1)
@click.option("--sandbox", type=click.Choice(SandboxKind, case_sensitive=False))
@click.option("--jobs", "-j", type=click.IntRange(1))
def main(suites: tuple[str, ...], sandbox: SandboxKind | None, jobs: int | None) -> None:
    failed = False
    for name in suites or SUITES:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for row, _, _, result in judge_references(
            load_suite(name), Placement(jobs=jobs, sandbox=SandboxChoice(kind=sandbox))
        ):
            assert result
            build = f"{row.variant.compiler} {row.variant.profile}"
            unavailable = result.reason == "not_available"
            counts[build]["not available" if unavailable else result.verdict] += 1
            if result.verdict is not Verdict.PASSED and not unavailable:
                failed = True
                evidence = (result.message or result.stdout).strip()[:600]
                print(f"FAILED {name} {row.task_id}, {build}: {result.verdict} ({result.reason})\n{evidence}")
        for build, count in counts.items():
            print(f"{name}, {build}: {', '.join(f'{number} {what}' for what, number in count.items())}", flush=True)
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
