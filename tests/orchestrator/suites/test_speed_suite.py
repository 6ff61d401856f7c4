"""The fortran-speed suite: its expected values, and the wrong answers that it must catch. No test reads a time."""

import json
import platform
import re
from pathlib import Path

import pytest

from benchmarks.generators.speed.build import KERNELS, SUITE, generate
from orchestrator.suites.files import load_file
from tests.support import exported, orchestrator, read_lines, write_lines

TASKS = load_file(SUITE).by_id
REAL_VALUED = [task_id for task_id, task in TASKS.items() if task.tolerance]
SEEDED = (SUITE / "given" / "seeded.f90").read_text()
# Arm fuses multiplications and additions unasked.
FUSED = ["-mfma"] if platform.machine() == "x86_64" and " fma " in Path("/proc/cpuinfo").read_text() else []
# Wrong answers are wrong at any level of optimisation, and this one builds them soonest.
QUICK = ["-O1"]
# A task, a piece of its reference, and a mistake at an edge to put there.
SLOPPY = [
    ("shortest-paths", "unroll 4\n          do v = 1, n", "unroll 4\n          do v = 1, n - mod(n, 4)"),
    ("cholesky", "top = left, n - 1, 4", "top = left, n - 4, 4"),
    ("sparse-product", "      previous = 0\n", "      if (i == 1) previous = 0\n"),
    ("sparse-steps", "while (v <= vectors)", "while (v <= max(1, vectors - lanes + 1))"),
    ("heat-plate", "weight(0) = weight(0) / 2", ""),
    ("life", "top + 1, top, j <= rest", "top + 1, top, j <= h"),
    ("wave-box", "mod(left, 2) == 1", "mod(steps - left, 2) == 1"),
    ("gravity", "i = 1, last - 1, 2", "i = 1, last - 2, 2"),
    ("soft-spheres", "p(:ghosts - 1, 3) + box", "p(:ghosts - 1, 3) + 2 * box"),
    ("k-means", "d = 1, padded, 4", "d = 1, dimensions - 3, 4"),
    ("autocovariance", "mean * (2 * total - ends)", "mean * 2 * total"),
    ("fourier-sums", "first = 0, n - 1, batch", "first = 0, max(0, n - batch), batch"),
    ("running-median", "low = (width + 1) / 2", "low = width / 2 + 1"),
    ("rank-correlation", " - tied(b)", ""),
    ("read-table", "-ibits(word, 6, 1)", "-ibits(word, 6, 1) * ibits(word, 0, 1)"),  # E but not D
    ("write-table", "((abs(x(k)) * 1e6_real64 + rounder) - rounder)", "anint(abs(x(k)) * 1e6_real64)"),
    ("write-table", "sign(minus / 2.0_real64, x(k))", "sign(minus / 2.0_real64, x(k) + 5e-7_real64)"),
]
# Likewise, a small part of the work to leave out.
SKIPPING = [
    ("shortest-paths", "turn = 1, n", "turn = 2, n"),
    ("cholesky", "k = 1, depth\n", "k = 2, depth\n"),
    ("sparse-product", "terms = terms + length", "if (p > 9) terms = terms + length"),
    ("sparse-steps", "term < 1e-12_real64", "term < 1e-7_real64"),
    ("heat-plate", "tail < 1e-13_real64", "tail < 1e-8_real64"),
    ("life", "step = 1, steps", "step = 3, steps"),
    ("wave-box", "left = steps, 1, -1", "left = steps - 2, 1, -1"),
    ("gravity", "i = 1, last - 1, 2", "i = 1, min(last - 1, n - 3), 2"),
    ("soft-spheres", "i = 0, n - 1", "i = 1, n - 1"),
    ("k-means", "round = 1, rounds", "round = 1, rounds - 1"),
    ("autocovariance", "z(l, 1, k) = x(k)", "if (done + k > 1) z(l, 1, k) = x(k)"),
    ("fourier-sums", "first = 0, n - 1, batch", "first = 1, n - 1, batch"),
    ("running-median", "call divide(width, group,", "if (done + lanes * group < total) call divide(width, group,"),
    ("rank-correlation", "    trend = 0\n    do i = 1, n", "    trend = 0\n    do i = 2, n"),
    ("read-table", "first = 0, n - 1, batch", "first = 1, n - 1, batch"),
    ("write-table", "first = 0, n - 1, batch", "first = 1, n - 1, batch"),
]


def changed(source, old, new):
    assert source.count(old) == 1, old
    return source.replace(old, new)


def trial(task_id, code, cases, **keys):
    """An answer, and a task that judges it on those cases and times nothing."""
    task = TASKS[task_id]
    own = {"task": task.task, "given": task.given, "driver": getattr(task, "driver", None), "threads": task.threads}
    own["tolerance"] = task.tolerance and task.tolerance.model_dump()
    own["tests"] = [{"input": case.input, "output": case.output} for case in cases]
    return task_id, code, {key: value for key, value in (own | keys).items() if value}


def surprises(folder, trials, verdict):
    """The tasks of the trials that get another verdict."""
    tasks = [task | {"id": str(n)} for n, (_, _, task) in enumerate(trials)]
    (folder / "suite.yaml").write_text(json.dumps({"flags": load_file(SUITE).flags, "tasks": tasks}))
    answers = [{"task_id": str(n), "code": code} for n, (_, code, _) in enumerate(trials)]
    orchestrator("submit", write_lines(folder / "answers.jsonl", answers), "--suite", folder, "--sandbox", "bubblewrap")
    found = {int(line["task_id"]): line["verdict"] for line in exported()}
    return [(task_id, found[n]) for n, (task_id, _, _) in enumerate(trials) if found[n] != verdict]


def test_every_task_has_a_generator_a_row_in_the_docs_and_wrong_answers():
    page = (SUITE / "README.md").read_text()
    assert len(TASKS) == 16
    assert list(TASKS) == re.findall(r"^\| `([a-z-]+)` \|", page, re.MULTILINE)
    assert set(TASKS) == set(KERNELS) == {row[0] for row in SLOPPY} == {row[0] for row in SKIPPING}


@pytest.mark.parametrize("task_id", TASKS)
def test_the_generator_gives_the_committed_cases(task_id):
    for folder, listed in (("tests", KERNELS[task_id].tests), ("workloads", KERNELS[task_id].workloads)):
        generated = [generate(task_id, sizes) for sizes in listed]
        for case in generated:  # another CPU may round differently
            case["output"] = [pytest.approx(v, 1e-11, 1e-11) if isinstance(v, float) else v for v in case["output"]]
        assert read_lines(SUITE / folder / f"{task_id}.jsonl") == generated


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_nothing_that_an_answer_sees_tells_of_a_workload(task):
    seeds = [case.input.split()[0] for case in (*task.tests, *task.workloads)]
    assert len(set(seeds)) == len(seeds)
    shown = set(re.findall(r"\d+", " ".join([task.task, task.baseline, *task.given.values()])))
    tested = {case.input.split()[1] for case in task.tests}
    for case in task.workloads:
        assert not set(case.input.split()[:2]) & (shown | tested)


def test_other_orders_of_operations_pass_within_a_tenth_of_the_tolerance(tmp_path):
    trials = [
        trial(task.id, code, (*task.tests, *workloads), flags=flags, tolerance=task.tolerance and 1e-11)
        for task in TASKS.values()
        for code, workloads, flags in ((task.baseline, task.workloads[:1], []), (task.reference, task.workloads, FUSED))
    ]
    assert surprises(tmp_path, trials, "passed") == []


def test_single_precision_fails_on_each_workload(tmp_path):
    """The best that it could do: every operation in double precision, and only the result rounded."""
    rounding = {"seeded.f90": SEEDED.replace("* x(i)", "* real(x(i))")}
    assert len(REAL_VALUED) == 13
    trials = [
        trial(task_id, TASKS[task_id].reference, [case], given=rounding, flags=QUICK)
        for task_id in REAL_VALUED
        for case in TASKS[task_id].workloads
    ]
    assert surprises(tmp_path, trials, "wrong_output") == []


def test_a_mistake_at_an_edge_fails_the_tests(tmp_path):
    trials = [
        trial(name, changed(TASKS[name].reference, old, new), TASKS[name].tests, flags=QUICK)
        for name, old, new in SLOPPY
    ]
    assert surprises(tmp_path, trials, "wrong_output") == []


def test_skipping_a_little_work_fails_on_each_workload(tmp_path):
    trials = [
        trial(task_id, changed(TASKS[task_id].reference, old, new), [case], flags=QUICK)
        for task_id, old, new in SKIPPING
        for case in TASKS[task_id].workloads
    ]
    assert surprises(tmp_path, trials, "wrong_output") == []
