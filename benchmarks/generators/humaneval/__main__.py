"""Writes the generated tests of the given task ids, or of all. The expected values are what the references print."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.generators.humaneval.table import RECIPES
from orchestrator.suites.verified import NAME

SUITE = Path(__file__).resolve().parents[2] / "suites" / NAME


def generate(task_id: str) -> str:
    """One task's tests, as JSON Lines."""
    recipe, lines = RECIPES[task_id], []
    with TemporaryDirectory() as folder:
        program = Path(folder, "reference")
        source = SUITE / "references" / f"{task_id:0>3}.f90"
        subprocess.run(["gfortran", "-fcheck=all", source, "-o", program], check=True)
        for text in recipe.inputs(seed=int(task_id)):
            stdout = subprocess.check_output([program], input=text, text=True, timeout=10)
            lines.append(json.dumps({"input": text, "output": recipe.answer(stdout)}) + "\n")
    return "".join(lines)


if __name__ == "__main__":
    for task_id in sys.argv[1:] or RECIPES:
        (SUITE / "tests" / f"{task_id:0>3}.jsonl").write_text(generate(task_id), encoding="utf-8")
