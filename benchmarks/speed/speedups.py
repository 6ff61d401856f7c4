"""Are speed-ups true, do they repeat, and how long do they take to measure?

    python -m benchmarks.speed.speedups [--tasks IDS]

It makes two runs on fortran-speed: the baselines entered as answers, and the one-shot examples. Each run times the
references too. It needs a quiet host, and about 6 minutes. The exit status is 1 if a target is missed.
"""

import json
import sys
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

import click

from benchmarks.speed import rig
from orchestrator.submissions.submission import select_tasks
from orchestrator.suites.catalog import load_suite

EXAMPLES = rig.ROOT / "benchmarks" / "examples" / "fortran-speed" / "responses.jsonl"
_LOW, _HIGH, _AGREEMENT, _SECONDS = 0.93, 1.07, 0.10, 300


class Scored(NamedTuple):
    seconds: float
    report: dict[str, Any]
    lines: list[dict[str, Any]]

    @property
    def references(self) -> dict[str, float]:
        return {one["task_id"]: one["speedup"] for one in self.report["references"]}

    def shown(self, task_id: str) -> str:
        own = [line for line in self.lines if line["task_id"] == task_id]
        return " ".join(f"{line['speedup']:.2f}" if line["speedup"] else line["verdict"] for line in own)


def score(responses: Path, suite: str, ids: list[str]) -> Scored:
    seconds, report = rig.timed("submit", responses, "--suite", suite, "--tasks", ",".join(ids), "--no-cache", "--json")
    lines = [json.loads(line) for line in rig.timed("export", "latest")[1].splitlines()]
    return Scored(seconds, json.loads(report), lines)


def print_figures(ids: list[str], baselines: Scored, examples: Scored) -> None:
    print(f"{'Task':<24}{'Baseline':>10}{'Reference':>11}{'and again':>11}   One-shot")
    for task_id in ids:
        tuned = "".join(f"{run.references.get(task_id, float('nan')):>11.2f}" for run in (baselines, examples))
        print(f"{task_id:<24}{baselines.shown(task_id):>10}{tuned}   {examples.shown(task_id)}")
    for one in examples.report["scores"]:
        speed = one["speed"]
        shares = ", ".join(f"{share:.0%} at least {times}x" for times, share in speed["at_least"].items())
        print(
            f"\n{one['model']}: pass@1 {one['pass_at']['1']:.0%}, speed-up {speed['speedup']:.2f}; {shares}; "
            f"{speed['share_of_reference']:.0%} of the references' {speed['reference_speedup']:.2f}"
        )
    for warning in dict.fromkeys([*baselines.report["warnings"], *examples.report["warnings"]]):
        print(f"Warning: {warning}")
    print()


def targets(ids: list[str], baselines: Scored, examples: Scored) -> list[bool]:
    found = [line["speedup"] or 0 for line in baselines.lines]
    within = sum(_LOW <= value <= _HIGH for value in found)
    first, second = (geometric_mean(run.references.values()) for run in (baselines, examples))
    gap = max(first, second) / min(first, second) - 1
    return [
        rig.check(
            "The baseline, entered as an answer",
            f"{min(found):.2f} to {max(found):.2f}: {within} of {len(ids)} within {_LOW} to {_HIGH}",
            within == len(ids),
        ),
        rig.check(
            "Two runs of the references",
            f"{first:.2f} and {second:.2f}: {gap:.1%} apart (target {_AGREEMENT:.0%})",
            gap <= _AGREEMENT and len(baselines.references) == len(examples.references) == len(ids),
        ),
        *(
            rig.check(
                f"Scoring {len(run.lines)} {what}",
                f"{run.seconds:.0f} s (target {_SECONDS * len(run.lines) / 16:.0f} s)",
                run.seconds < _SECONDS * len(run.lines) / 16,
            )
            for what, run in (("baselines", baselines), ("one-shot answers", examples))
        ),
    ]


@click.command(help=__doc__)
@click.option("--tasks", help="Only these.")
@click.option("--suite", default="fortran-speed", help="Another suite of speed tasks with references.")
@click.option("--responses", default=EXAMPLES, type=click.Path(exists=True, path_type=Path), help="Other answers.")
def main(tasks: str | None, suite: str, responses: Path) -> None:
    rig.use_two_cores()
    with rig.scratch_home() as folder:
        chosen = [task for task in select_tasks(load_suite(suite), tasks) if task.workloads]
        ids, entered = [task.id for task in chosen], folder / "baselines.jsonl"
        entered.write_text("".join(json.dumps({"task_id": task.id, "code": task.baseline}) + "\n" for task in chosen))
        baselines, examples = score(entered, suite, ids), score(responses, suite, ids)
    print_figures(ids, baselines, examples)
    sys.exit(int(not all(targets(ids, baselines, examples))))


if __name__ == "__main__":
    main()
