"""The fortran-native suite as a whole. The files beside this one recompute its expected values."""

import json
import re
from collections import Counter

import numpy as np
import pytest
import yaml

from benchmarks.generators.native.build import GENERATORS, SUITE, inputs
from gauntlet_workers.contract import Scoring
from gauntlet_workers.grading.compare import matches, render

TASKS = {task["id"]: task for task in yaml.safe_load((SUITE / "suite.yaml").read_text())["tasks"]}
MARGIN = 20  # an independent answer must fit this many times into the tolerance, so that no pass hangs on rounding


def committed(task_id):
    return [json.loads(line) for line in (SUITE / TASKS[task_id]["tests_file"]).read_text().splitlines()]


class Input:
    """A test's input, taken a few words at a time."""

    def __init__(self, text):
        self.lines = text.splitlines()
        self.words = iter(text.split())

    def word(self):
        return next(self.words)

    def ints(self, count):
        return [int(self.word()) for _ in range(count)]

    def reals(self, *shape):
        return np.array([float(self.word()) for _ in range(np.prod(shape))]).reshape(shape)


def check(solve):
    """Requires `solve`, which is named after a task, to print every expected value of it, examples too."""
    task = TASKS[solve.__name__.replace("_", "-")]
    for position, case in enumerate(task["examples"] + committed(task["id"])):
        answer = solve(Input(case["input"]))
        if not isinstance(answer, str):
            answer = render([np.asarray(part).tolist() for part in answer])
        assert matches(answer, case["output"], Scoring.STRICT, task.get("tolerance", 0) / MARGIN), position


def test_every_task_has_a_generator_and_an_independent_solution():
    from tests.orchestrator.suites import test_native_exact, test_native_numerics

    solved = [solve.__name__.replace("_", "-") for solve in test_native_exact.SOLVERS + test_native_numerics.SOLVERS]
    assert len(TASKS) == 40
    assert sorted(TASKS) == sorted(GENERATORS) == sorted(solved)


@pytest.mark.parametrize("task_id", TASKS)
def test_the_generator_gives_the_committed_inputs(task_id):
    assert inputs(task_id) == [case["input"] for case in committed(task_id)]


@pytest.mark.parametrize("task_id", TASKS)
def test_a_task_is_complete(task_id):
    task, cases = TASKS[task_id], committed(task_id)
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", task_id)
    assert task["tags"][1] in ("easy", "medium", "hard")
    assert len(task["examples"]) in (1, 2)
    assert len({case["input"] for case in cases + task["examples"]}) == len(cases + task["examples"]) > 10
    assert all(case["input"].endswith("\n") and "\n\n" not in case["input"] for case in cases)
    has_reals = any(isinstance(value, float) for case in cases for value in case["output"])
    assert has_reals == ("tolerance" in task) == ("tolerance_reason" in task)
    if has_reals:
        assert float(re.search(r"within\s(\S+)\s\*\smax", task["task"])[1]) == task["tolerance"]


@pytest.mark.parametrize("task_id", TASKS)
def test_neither_a_constant_nor_an_echo_passes_many_tests(task_id):
    cases, tolerance = committed(task_id), TASKS[task_id].get("tolerance")
    passes = Counter()
    for case in cases:
        passes["echo"] += matches(case["input"], case["output"], Scoring.STRICT, tolerance)
        for position, other in enumerate(cases):
            passes[position] += matches(render(other["output"]), case["output"], Scoring.STRICT, tolerance)
    assert max(passes.values()) <= len(cases) / 4
