"""How many simple mutants of the references do the original tests catch, and how many do the verified suite's?

    python -m benchmarks.mutants path/to/benchmark.json

It runs our own references on the host, outside any sandbox, and needs gfortran.
"""

import random
import re
import resource
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import click

from gauntlet_workers.contract import Case, Scoring
from gauntlet_workers.grading.compare import matches
from orchestrator.suites.files import load_file
from orchestrator.suites.kinds import Task
from orchestrator.suites.verified import Correction, correct, corrections, mended_tests

_SWAPS = {
    "<": ["<=", ">"],
    "<=": ["<", ">="],
    ">": [">=", "<"],
    ">=": [">", "<="],
    "==": ["/="],
    "/=": ["=="],
    "+": ["-"],
    "-": ["+"],
    "*": ["+"],
    "/": ["*"],
    "**": ["*"],
    ".and.": [".or."],
    ".or.": [".and."],
    ".true.": [".false."],
    ".false.": [".true."],
    "min": ["max"],
    "max": ["min"],
    "minval": ["maxval"],
    "maxval": ["minval"],
    "minloc": ["maxloc"],
    "maxloc": ["minloc"],
    "any": ["all"],
    "all": ["any"],
}
# The first alternatives take what is no operator or constant of the algorithm, so that it is left alone.
_TOKEN = re.compile(
    r"""!.*|'[^']*'|"[^"]*"|\(\*, \*\)|\(\*|print \*|(?:dim|len)=\d+|//|\.[a-z]+\.|[\d.]+d-?\d+|\w+|\*\*|[<>=/]=|\S"""
)
_DECLARATION = re.compile(r"\s*(?:integer|real|logical|character)\b")
_LOOP = re.compile(r"\b(\w+) = [^,()=]+, ((?:[^,()]|\([^()]*\))+)")
_LIMITS = {
    resource.RLIMIT_CPU: 1,
    resource.RLIMIT_AS: 256 << 20,
    resource.RLIMIT_FSIZE: 1 << 20,
    resource.RLIMIT_CORE: 0,
}


class Mutant(NamedTuple):
    line: str  # the changed one
    program: str


class Outcome(NamedTuple):
    mutant: Mutant
    survives_original: bool
    survives_verified: bool


def mutants(program: str) -> list[Mutant]:
    """Every program that differs from `program` in one operator, integer constant or loop bound."""
    lines = program.splitlines(keepends=True)
    return [
        Mutant(changed.strip(), "".join([*lines[:at], changed, *lines[at + 1 :]]))
        for at, line in enumerate(lines)
        for changed in dict.fromkeys(_changes(line))
    ]


def _changes(line: str) -> Iterator[str]:
    # Of a declaration, only the values count: a buffer's size is no part of the algorithm.
    start = (line + " = ").index(" = ") if _DECLARATION.match(line) else 0
    for token in _TOKEN.finditer(line, start):
        word = token[0]
        for other in [str(int(word) + 1), f"({int(word) - 1})"] if word.isdigit() else _SWAPS.get(word, []):
            yield line[: token.start()] + other + line[token.end() :]
    for loop in _LOOP.finditer(line.rstrip(), start):
        for change in (" - 1", " + 1"):
            yield line[: loop.end()] + change + line[loop.end() :]


def measure(task: Task, original_tests: list[Case], cap: int, seed: int, folder: Path) -> Iterator[Outcome]:
    """The outcomes of up to `cap` mutants that compile."""
    binary = folder / "mutant"
    assert task.reference is not None
    if not (_compiles(task.reference, binary) and _passes(binary, task.tests)):
        raise click.ClickException(f"The reference of task {task.id} fails its own tests.")
    candidates = mutants(task.reference)
    random.Random(f"{seed} {task.id}").shuffle(candidates)
    added = [test for test in task.tests if test not in original_tests]
    for mutant in candidates:
        if cap == 0:
            return
        if _compiles(mutant.program, binary):
            cap -= 1
            survives = _passes(binary, original_tests)
            yield Outcome(mutant, survives, survives and _passes(binary, added))


def _compiles(program: str, binary: Path) -> bool:
    # With bounds checked, an index out of range always fails, and not by the luck of what lies beside the array.
    command = ["gfortran", "-fcheck=all", "-fno-backtrace", "-ffree-form", "-x", "f95", "-", "-o", str(binary)]
    return subprocess.run(command, input=program, text=True, capture_output=True).returncode == 0


def _limit() -> None:
    for kind, most in _LIMITS.items():
        resource.setrlimit(kind, (most, most))


def _passes(binary: Path, tests: Iterable[Case]) -> bool:
    for test in tests:
        with TemporaryFile("w+", errors="replace") as stdout:  # a file, since the size limit does not bind a pipe
            ended = subprocess.run(
                [binary], input=str(test.input).encode(), stdout=stdout, stderr=subprocess.DEVNULL, preexec_fn=_limit
            )
            stdout.seek(0)
            if ended.returncode != 0 or not matches(stdout.read(), test.output, Scoring.STRICT):
                return False
    return True


@click.command(help=__doc__)
@click.argument("benchmark", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--cap", default=12, show_default=True, type=click.IntRange(min=1), help="Mutants for each task.")
@click.option("--seed", default=0, show_default=True, help="Decides which mutants are taken.")
@click.option("--survivors", is_flag=True, help="List the mutants that the verified suite misses.")
def main(benchmark: Path, cap: int, seed: int, survivors: bool) -> None:
    original = load_file(benchmark)
    known, outcomes = corrections(), []
    with TemporaryDirectory() as folder:
        for task in correct(original).tasks:
            # Mended, since no right program passes some of them as they are.
            original_tests = mended_tests(original.by_id[task.id], known.get(task.id, Correction()))
            for outcome in measure(task, original_tests, cap, seed, Path(folder)):
                outcomes.append(outcome)
                if survivors and outcome.survives_verified:
                    click.echo(f"task {task.id}: {outcome.mutant.line}")
    click.echo(f"{len(outcomes)} mutants")
    for name, alive in (
        ("original", sum(outcome.survives_original for outcome in outcomes)),
        ("verified", sum(outcome.survives_verified for outcome in outcomes)),
    ):
        click.echo(f"{name} tests: {1 - alive / len(outcomes):.1%} caught, {alive} alive")


if __name__ == "__main__":
    main()
