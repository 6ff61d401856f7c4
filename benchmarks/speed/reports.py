"""How long reports take for 10 models x 164 tasks x 20 samples, and how large the page is.

    python -m benchmarks.speed.reports [--keep FOLDER]

Each program is one of the shipped reference solutions with its own variable names and comments, so no two are equal.
Times include starting Python. The exit status is 1 if a target is missed. It needs Chromium on PATH.
"""

import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from os import environ
from pathlib import Path
from statistics import fmean

import click
from playwright.sync_api import sync_playwright

from gauntlet_workers.contract import Case, Result, Verdict
from gauntlet_workers.grading.reasons import REASONS
from gauntlet_workers.host.resources import data_path
from orchestrator.extraction import Strategy
from orchestrator.records.runs import Planned, State
from orchestrator.records.samples import Form, Sample
from orchestrator.records.spec import Options, RunSpec, SuiteUse
from orchestrator.records.variants import Variant
from orchestrator.store.writer import Store, new_run_id
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

MODELS, TASKS, SAMPLES = 10, 164, 20
_FAILURES = (Verdict.COMPILE_ERROR, Verdict.RUNTIME_ERROR, Verdict.WRONG_OUTPUT)
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Author:
    """Makes up replies. Their words come in random order, so they compress less well than prose does."""

    def __init__(self) -> None:
        self.random = random.Random(7)
        self._programs = [path.read_text() for path in sorted(data_path("benchmarks", "suites").rglob("*.f90"))]
        self._words = re.findall("[a-z]{2,}", " ".join(reason.description.lower() for reason in REASONS))

    def prose(self, words: int) -> str:
        return " ".join(self.random.choices(self._words, k=words))

    def program(self, task: int) -> str:
        source = self._programs[task % len(self._programs)]
        names = {name: f"{self.prose(1)}_{name}" for name in sorted(set(re.findall(r"\b[a-z]\b", source)))}
        lines = re.sub(r"\b[a-z]\b", lambda found: names[found[0]], source).splitlines()
        return "".join(f"{line}\n" + (f"  ! {self.prose(7)}\n" if self.random.random() < 0.5 else "") for line in lines)

    def result(self, program: str, skill: float) -> Result:
        if self.random.random() < skill:
            return Result(verdict=Verdict.PASSED)
        verdict = self.random.choice(_FAILURES)
        reason = self.random.choice(
            [reason.name for reason in REASONS if verdict in reason.verdicts and reason.name != "bad_task_input"]
        )
        if verdict is Verdict.WRONG_OUTPUT:
            return Result(verdict=verdict, reason=reason, test=0, stdout=f"  {self.random.random()}\n")
        blamed = self.random.choices(list(enumerate(program.splitlines(), 1)), k=3)
        message = "".join(
            f"main.f90:{n}:9:\n\n{n:5} | {line}\n      |   1\nError: {self.prose(8)}\n" for n, line in blamed
        )
        return Result(verdict=verdict, reason=reason, message=message)


def build(home: Path) -> None:
    author = Author()
    tests = (Case(input="6\n1.0 2.0 3.9 4.0 5.0 2.2\n0.3", output=True),)
    suite = Suite(
        name="made-up", tasks=tuple(Task(id=str(n), task=author.prose(50), tests=tests) for n in range(TASKS))
    )
    ease = [author.random.random() for _ in range(TASKS)]
    samples: list[Sample] = []
    planned: list[Planned] = []
    for model, task, number in ((m, t, n) for m in range(MODELS) for t in range(TASKS) for n in range(SAMPLES)):
        program = author.program(task)
        reply = f"{author.prose(30)}\n```fortran\n{program}```\n{author.prose(90)}"
        result = author.result(program, ease[task] ** (4 / (1 + model)))
        planned.append(Planned(len(samples), Variant(Strategy.AUTO), program, None, result))
        samples.append(Sample(f"provider/made-up-model-{model}", suite.name, str(task), number, Form.REPLY, reply))
    with Store(home) as store:
        spec = RunSpec(suites=(SuiteUse.of(suite, Options()),))
        run = store.create_run(new_run_id(), None, "", spec, [suite], samples)
        store.plan(run, planned)
        store.set_state(run, State.COMPLETE)
    print(
        f"{len({entry.program for entry in planned}):,} distinct programs in {len(samples):,} samples. On average a "
        f"program has {fmean(len(entry.program or '') for entry in planned):,.0f} characters, "
        f"and a reply {fmean(len(sample.text or '') for sample in samples):,.0f}."
    )


def report_seconds(home: Path, *arguments: str) -> float:
    command = [str(Path(sys.executable).with_name("orchestrator")), "report", "latest", *arguments]
    start = time.perf_counter()
    subprocess.run(command, env={**environ, "ORCHESTRATOR_HOME": str(home)}, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def measure(home: Path, chromium: str) -> Iterator[tuple[str, float, float, str]]:
    """Each figure's name, value, target and unit."""
    file = home / "report.html"
    yield "table", report_seconds(home), 2, "s"
    yield "HTML, written", report_seconds(home, "--format", "html", "-o", str(file)), 15, "s"
    yield "HTML, size", file.stat().st_size / 1e6, 25, "MB"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=_QUIET).new_page()
        start = time.perf_counter()
        page.goto(file.resolve().as_uri())
        page.locator("#grid .cell").last.wait_for()
        yield "HTML, opened", time.perf_counter() - start, 3, "s"
        notices = page.locator("#left-out").all_inner_texts()
        print(*notices or ["The page holds the texts of every sample."])


@click.command(help=__doc__)
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Leave the store and the page here.")
def main(keep: Path | None) -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-headless-shell")
    if chromium is None:
        raise click.ClickException("chromium is not on PATH. scripts/test installs it.")
    with tempfile.TemporaryDirectory() as scratch:
        home = keep or Path(scratch)
        build(home)
        figures = list(measure(home, chromium))
    for name, value, target, unit in figures:
        print(f"{name:14} {value:6.2f} {unit:2}  target: under {target} {unit}{'' if value < target else '  MISSED'}")
    sys.exit(any(value >= target for _, value, target, _ in figures))


if __name__ == "__main__":
    main()
