"""Joins generated inputs with what the reference solutions print for them."""

import json
import re
import subprocess
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.generators.native import calculus, grids, language, linear, sparse

SUITE = Path(__file__).parents[2] / "suites" / "fortran-native"
GENERATORS = {
    generator.__name__.replace("_", "-"): generator
    for module in (linear, calculus, grids, sparse, language)
    for generator in module.GENERATORS
}
EXACT_TEXT = {"formatted-table"}


def inputs(task_id: str) -> list[str]:
    """A task's inputs. Each task has its own seed, so that changing one leaves the others alone."""
    return list(GENERATORS[task_id](Random(task_id)))


def compile_reference(task_id: str, folder: Path) -> Path:
    program = folder / task_id
    subprocess.run(["gfortran", "-fcheck=all", SUITE / "references" / f"{task_id}.f90", "-o", program], check=True)
    return program


def expected_value(task_id: str, program: Path, text: str) -> str | list[bool | int | float | str]:
    printed = subprocess.run([program], input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    return printed.strip() if task_id in EXACT_TEXT else [_value(word) for word in printed.split()]


def write_tests(task_id: str) -> None:
    with TemporaryDirectory() as folder:
        program = compile_reference(task_id, Path(folder))
        tests = [{"input": text, "output": expected_value(task_id, program, text)} for text in inputs(task_id)]
    lines = (json.dumps(test, separators=(",", ":"), allow_nan=False) + "\n" for test in tests)
    (SUITE / "tests" / f"{task_id}.jsonl").write_text("".join(lines))


def _value(word: str) -> bool | int | float | str:
    if word in ("T", "F"):
        return word == "T"
    if re.fullmatch(r"-?\d+", word):
        return int(word)
    if "." not in word:
        return word
    # Digits past the twelfth are rounding noise, and adding 0.0 drops the sign of a zero.
    return round(float(f"{float(word):.12g}"), 12) + 0.0
