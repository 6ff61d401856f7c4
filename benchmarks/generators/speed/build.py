"""Finds each task's kernel, and writes its tests and workloads."""

import json
from pathlib import Path
from random import Random

from benchmarks.generators.library.cases import Case, case
from benchmarks.generators.speed import grids, matrices, particles, series, tables
from benchmarks.generators.speed.kernel import Sizes
from benchmarks.generators.speed.stream import Stream

SUITE = Path(__file__).parents[2] / "suites" / "fortran-speed"
KERNELS = {
    kernel.solve.__name__.replace("_", "-"): kernel
    for module in (matrices, grids, particles, series, tables)
    for kernel in module.KERNELS
}


def generate(task_id: str, sizes: Sizes) -> Case:
    """Each case has its own seed, so that changing one leaves the others alone."""
    seed = Random(f"{task_id} {sizes}").randrange(1, 2**31)
    return case([(seed, sizes)], KERNELS[task_id].solve(Stream(seed), *sizes))


def write_cases(task_id: str) -> None:
    kernel = KERNELS[task_id]
    for folder, listed in (("tests", kernel.tests), ("workloads", kernel.workloads)):
        lines = (json.dumps(generate(task_id, sizes), separators=(",", ":"), allow_nan=False) for sizes in listed)
        (SUITE / folder / f"{task_id}.jsonl").write_text("".join(f"{line}\n" for line in lines))
