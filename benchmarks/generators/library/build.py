"""Finds each task's generator, and writes its tests."""

import json
from pathlib import Path
from random import Random

from benchmarks.generators.library import derived_types, files, interop, lapack, modernise, openmp, repair
from benchmarks.generators.library.cases import Case

SUITE = Path(__file__).parents[2] / "suites" / "fortran-library"
GENERATORS = {
    generator.__name__.replace("_", "-"): generator
    for module in (derived_types, lapack, openmp, interop, files, repair, modernise)
    for generator in module.GENERATORS
}


def generate(task_id: str) -> list[Case]:
    """A task's tests. Each task has its own seed, so that changing one leaves the others alone."""
    return list(GENERATORS[task_id](Random(task_id)))


def write_tests(task_id: str) -> None:
    lines = (json.dumps(test, separators=(",", ":"), allow_nan=False) + "\n" for test in generate(task_id))
    (SUITE / "tests" / f"{task_id}.jsonl").write_text("".join(lines))
