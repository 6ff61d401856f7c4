"""The fortran-library suite: its expected values, and the wrong answers that its tests must catch."""

import json
import re
from difflib import SequenceMatcher
from shutil import copytree

import pytest
import yaml

from benchmarks.generators.library.build import GENERATORS, SUITE, generate
from tests.support import exported, orchestrator, read_lines, write_lines

TASKS = {task["id"]: task for task in yaml.safe_load((SUITE / "suite.yaml").read_text())["tasks"]}
# A task, a piece of its reference, and a plausible mistake to put there.
MISTAKES = [
    ("polynomial-type", "c(:findloc(c /= 0, .true., 1, back=.true.))", "c"),
    ("running-moments", "self%n * share", "int(self%n) * share"),
    ("ode-stepper", "h * h / (2 * self%h)", "h / 2"),
    ("dense-solver", "merge('T', 'N', transposed)", "'T'"),
    ("vibration-modes", "'L'", "'U'"),
    ("vibration-modes", "info)\n", "info)\n    x = x / spread(norm2(x, 1), 1, n)\n"),
    ("null-space", "1e-9_real64 * s(1)", "1e-9_real64"),
    ("null-space", "vt(i, :)", "vt(:, i)"),
    ("band-solve", "ok = info == 0", "ok = .true."),
    ("congruence-77", " .OR. UPLO .EQ. 'u'", ""),
    ("parallel-tally", "!$omp", "!"),
    ("parallel-forces", "    f = 0\n", ""),
    ("parallel-filter", "parallel do", "parallel do num_threads(2)"),
    ("c-wrapper", "    call self%destroy()\n", ""),
    ("called-from-c", "int(capacity) - 1", "int(capacity)"),
    ("c-callback", "context%f => f", "allocate (context%f, source=f)"),
    ("unformatted-snapshot", "status='old', action='read', ", ""),
    ("seismic-traces", "n = int(unsigned(start, 2))", "n = int(unsigned(start, 2), 2)"),
    ("namelist-layers", "    rewind (unit)\n", ""),
    ("station-summary", "huge(1.0_real64)", "1e9"),
    ("modernise-random", "if (mode /= 2) exit", "exit"),
    ("modernise-sort", "<= 0) exit", "< 0) exit"),
    ("modernise-smoother", "max(1, npass)", "npass"),
]


def tagged(tag):
    return [task_id for task_id, task in TASKS.items() if tag in task["tags"]]


def reference(task_id):
    return (SUITE / TASKS[task_id]["reference_file"]).read_text()


def listing(task_id):
    return re.search(r"```fortran\n(.*?)```", TASKS[task_id]["task"], re.DOTALL)[1]


def as_module(task_id):
    """The old code unchanged, in the module that the task asks for. The listings are valid in free form too."""
    name = re.search(r"module `(\w+)`", TASKS[task_id]["task"])[1]
    return f"module {name}\ncontains\n{listing(task_id)}end module\n"


def single_bugs(task_id):
    """The reference, with each of the listing's differences alone."""
    right, wrong = reference(task_id).splitlines(True), listing(task_id).splitlines(True)
    # Changes a line apart are one bug.
    for group in SequenceMatcher(None, right, wrong).get_grouped_opcodes(1):
        (_, start, _, first, _), (_, _, end, _, last) = group[0], group[-1]
        yield "".join(right[:start] + wrong[first:last] + right[end:])


def submit(folder, answers, suite=SUITE):
    responses = write_lines(folder / "answers.jsonl", [{"task_id": task_id, "code": code} for task_id, code in answers])
    orchestrator("submit", responses, "--suite", suite, "--sandbox", "bubblewrap")
    lines = exported()
    assert len(lines) == len(answers)
    return lines


def test_every_task_has_a_generator_and_a_row_in_the_docs():
    rows = re.findall(r"^\| `([a-z0-9-]+)` \|", (SUITE / "README.md").read_text(), re.MULTILINE)
    assert len(TASKS) == 24
    assert list(TASKS) == list(GENERATORS) == rows


@pytest.mark.parametrize("task_id", TASKS)
def test_the_generator_gives_the_committed_tests(task_id):
    generated = generate(task_id)
    tolerance = TASKS[task_id].get("tolerance", {"relative": 1e-9})
    for test in generated:
        if isinstance(test["output"], list):  # another CPU may round differently
            rel, absolute = tolerance["relative"] / 20, tolerance.get("absolute", 0) / 20
            test["output"] = [
                pytest.approx(value, rel, absolute) if isinstance(value, float) else value for value in test["output"]
            ]
    assert len(generated) >= 5
    assert read_lines(SUITE / TASKS[task_id]["tests_file"]) == generated


def test_plausible_mistakes_fail(tmp_path):
    assert all(reference(task_id).count(old) == 1 for task_id, old, _ in MISTAKES)
    answers = [(task_id, reference(task_id).replace(old, new)) for task_id, old, new in MISTAKES]
    lines = submit(tmp_path, answers)
    assert [(line["task_id"], line["verdict"]) for line in lines if line["verdict"] != "wrong_output"] == []


def test_a_buggy_module_fails_until_every_bug_is_mended(tmp_path):
    answers = [(task_id, code) for task_id in tagged("repair") for code in (listing(task_id), *single_bugs(task_id))]
    assert [line["verdict"] for line in submit(tmp_path, answers)] == ["wrong_output"] * 3 * (1 + 4)


def test_the_old_code_is_forbidden(tmp_path):
    lines = submit(tmp_path, [(task_id, as_module(task_id)) for task_id in tagged("modernise")])
    assert [(line["verdict"], line["reason"]) for line in lines] == [("compile_error", "forbidden_construct")] * 3


def test_the_old_code_gives_the_expected_values(tmp_path):
    ids = tagged("modernise")
    for folder in ("drivers", "references", "tests"):
        copytree(SUITE / folder, tmp_path / folder)
    (tmp_path / "suite.yaml").write_text(json.dumps({"tasks": [TASKS[task_id] | {"forbid": []} for task_id in ids]}))
    lines = submit(tmp_path, [(task_id, as_module(task_id)) for task_id in ids], tmp_path)
    assert [line["verdict"] for line in lines] == ["passed"] * 3
