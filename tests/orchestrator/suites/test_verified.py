import calendar
import gzip
import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from benchmarks.generators.humaneval.__main__ import SUITE, generate
from benchmarks.generators.humaneval.recipe import LONGEST
from benchmarks.generators.humaneval.table import RECIPES
from benchmarks.mutants import measure, mutants
from gauntlet_workers.contract import Case, Scoring
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading.compare import leaves, matches, render
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Prompt, Suite
from orchestrator.suites.verified import Correction, correct, corrections, mended_tests

IDS = [str(number) for number in range(164)]
DOCS = Path(__file__).parents[3] / "benchmarks" / "suites" / "fortran-humaneval-verified" / "README.md"

# Tasks with fewer than 30 inputs whose answer fits the signature's integer, or for 83, can be counted out in time.
SMALL_DOMAINS = {"39": 10, "83": 7, "106": 13, "139": 8}


def dictionary_has_one_case(items):
    return bool(items) and (all(map(str.islower, items)) or all(map(str.isupper, items)))


def is_date(text):
    if not re.fullmatch(r"\d\d-\d\d-\d{4}", text):
        return False
    month, day, year = map(int, text.split("-"))
    return 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]


# Where HumanEval's canonical solution goes against the task's text: the inputs on which it may, and a second solution.
CANONICAL_FAULTS = {
    # It stops after the second key.
    "95": (lambda items: len(items) > 2, dictionary_has_one_case),
    # Python's -13 % 10 is 7, but the unit digit of -13 is 3.
    "97": (lambda a, b: min(a, b) < 0, lambda a, b: int(str(a)[-1]) * int(str(b)[-1])),
    # It counts a minus sign as a digit.
    "122": (
        lambda items, k: any(-99 <= item <= -10 for item in items[:k]),
        lambda items, k: sum(item for item in items[:k] if len(str(abs(item))) <= 2),
    ),
    # Missing parentheses make it refuse every 30th and 31st, and it allows 29 February in any year.
    "124": (lambda text: text[3:5] in ("30", "31") or text.startswith("02-29"), is_date),
    # It turns two final blanks into one underscore.
    "140": (lambda text: text.endswith("  "), lambda text: re.sub(" {3,}", "-", text).replace(" ", "_")),
}


@pytest.fixture(scope="module")
def original(data):
    entries = json.loads((data / "fortran-humaneval" / "benchmark.json").read_text())
    tasks = tuple(Task(id=str(at), **entry) for at, entry in enumerate(entries))
    return Suite(name="fortran-humaneval", scoring=Scoring.UPSTREAM, prompt=Prompt(system="Be brief."), tasks=tasks)


@pytest.fixture(scope="module")
def verified(original):
    return correct(original)


@pytest.fixture(scope="module")
def canonical(data):
    with gzip.open(data / "humaneval" / "HumanEval.jsonl.gz", "rt") as lines:
        problems = [json.loads(line) for line in lines]

    def solution(task_id):
        problem, names = problems[int(task_id)], {}
        exec(problem["prompt"] + problem["canonical_solution"], names)
        name = problem["entry_point"]
        if task_id in ("55", "63"):  # plain recursion
            names[name] = cache(names[name])
        if task_id == "75":  # tests the same hundred numbers for primality thousands of times a call
            source = problem["canonical_solution"].replace("def is_prime", "@cache\n    def is_prime")
            names["cache"] = cache
            exec(problem["prompt"] + source, names)
        if task_id == "87":
            return lambda *arguments: [f"({row},{column})" for row, column in names[name](*arguments)]
        return names[name]

    return solution


def says(answer, expected):
    printed = render(list(answer) if isinstance(answer, tuple) else answer)
    return matches(printed, expected, Scoring.STRICT, tolerance=1e-7)


def committed(task_id):
    return [json.loads(line) for line in (SUITE / "tests" / f"{task_id:0>3}.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("task_id", IDS)
def test_expected_values_agree_with_canonical_python(task_id, verified, canonical):
    recipe, solution = RECIPES[task_id], canonical(task_id)
    tests = verified.by_id[task_id].tests
    disputed = [test for test in tests if not says(solution(*recipe.arguments(test.input)), test.output)]
    if task_id not in CANONICAL_FAULTS:
        assert disputed == []
        return
    at_fault, second_solution = CANONICAL_FAULTS[task_id]
    assert disputed
    assert all(at_fault(*recipe.arguments(test.input)) for test in disputed)
    assert all(says(second_solution(*recipe.arguments(test.input)), test.output) for test in tests)


def test_examples_agree_with_canonical_python(verified, canonical):
    for task in verified.tasks:
        given, _, shown = task.example.removeprefix("Input: ").rpartition(" | Output: ")
        [example] = mended_tests(task.model_copy(update={"tests": (Case(input=given, output=None),)}), Correction())
        recipe = RECIPES[task.id]
        assert says(canonical(task.id)(*recipe.arguments(example.input)), recipe.answer(shown)), task.id


def test_generators_reproduce_the_committed_inputs():
    assert list(RECIPES) == IDS
    for task_id, recipe in RECIPES.items():
        assert recipe.inputs(seed=int(task_id)) == [test["input"] for test in committed(task_id)], task_id


@pytest.mark.parametrize("task_id", ["21", "51", "111", "136", "162"])
def test_references_reproduce_the_committed_values(task_id):
    assert [json.loads(line) for line in generate(task_id).splitlines()] == committed(task_id)


def test_each_task_has_thirty_distinct_tests_or_its_whole_domain(verified):
    for task in verified.tasks:
        inputs = [test.input for test in task.tests]
        assert len(set(inputs)) == len(inputs) >= SMALL_DOMAINS.get(task.id, 30), task.id


def test_generated_tests_fit_ordinary_fortran():
    for task_id in IDS:
        for test in committed(task_id):
            assert max(map(len, test["input"].split("\n"))) <= LONGEST, (task_id, test)
            assert task_id in ("134", "140") or not re.search("(?m)^ | $", test["input"]), (task_id, test)
            for leaf in leaves(test["output"]):
                assert not isinstance(leaf, str) or len(leaf) <= LONGEST, (task_id, test)
                assert not isinstance(leaf, int) or abs(leaf) < 2 ** (63 if task_id == "139" else 31), (task_id, test)


def test_every_expected_value_can_be_printed(verified):
    for task in verified.tasks:
        assert all(matches(render(test.output), test.output, Scoring.STRICT) for test in task.tests), task.id


def test_constant_and_echo_programs_fail_many_tests(verified):
    for task in verified.tasks:
        [(_, commonest)] = Counter(render(test.output) for test in task.tests).most_common(1)
        echoed = sum(matches(test.input, test.output, Scoring.STRICT) for test in task.tests)
        assert max(commonest, echoed) <= 0.8 * len(task.tests), task.id


def test_the_suite_keeps_ids_and_prompt_and_is_strict(original, verified):
    assert (verified.name, verified.scoring) == ("fortran-humaneval-verified", Scoring.STRICT)
    assert verified.prompt == original.prompt
    assert list(verified.by_id) == IDS
    assert all(task.reference.startswith("program ") for task in verified.tasks)


def test_only_corrected_tasks_get_another_prompt(original, verified):
    known = corrections()
    for before, after in zip(original.tasks, verified.tasks, strict=True):
        correction = known.get(before.id, Correction())
        assert (after.task != before.task) == bool(correction.task or correction.addition), before.id
        assert (after.example != before.example) == bool(correction.example), before.id
        assert after.signature == before.signature


def test_the_mended_originals_come_first_and_each_fix_changes_one(original, verified):
    known = corrections()
    for task in original.tasks:
        correction = known.get(task.id, Correction())
        mended = mended_tests(task, correction)
        inputs = list(dict.fromkeys(test.input for test in mended))
        assert [test.input for test in verified.by_id[task.id].tests[: len(inputs)]] == inputs
        for position, fix in correction.tests.items():
            assert mended_tests(task, Correction(tests={position: fix})) != mended_tests(task, Correction()), task.id


@pytest.mark.parametrize(
    ("signature", "given", "mended"),
    [
        ("int f(string s)", "", "\n"),
        ("int f(string s)", " a b ", " a b \n"),
        ("int f(int n)", "0", "0\n"),
        ("int f(int n, int[] a)", "0", "0\n\n"),
        ("int f(int n, int[] a)", "0 \n", "0\n\n"),
        ("int f(int n, int[] a, int k)", "0 \n 4", "0\n\n4\n"),
        ("int f(int a, int b)", "0 \n 4", "0\n4\n"),
        ("int f(int n, int[] a)", "Input: 2 \n 8 9", "2\n8 9\n"),
        ("int f(dict)", {"k": "v", "L": "w"}, "{'k':'v', 'L':'w'}\n"),
    ],
)
def test_inputs_are_mended(signature, given, mended):
    task = Task(id="0", task="", signature=signature, tests=(Case(input=given, output=1),))
    assert mended_tests(task, Correction()) == [Case(input=mended, output=1)]


def test_a_fix_refuses_a_test_that_it_was_not_written_for():
    task = Task(id="61", task="", tests=(Case(input="()", output=True),) * 8)
    with pytest.raises(InputError, match="Test 7 of task 61"):
        correct(Suite(name="other", tasks=(task,)))


def test_the_docs_list_each_kind_with_its_tasks():
    rows = re.findall(r"(?m)^\| `(\w+)` \|.*\| ([\d, ]+) \|$", DOCS.read_text())
    listed = {(kind, task_id) for kind, tasks in rows for task_id in tasks.split(", ")}
    assert listed == {(kind, task_id) for task_id, correction in corrections().items() for kind in correction.kinds}


def test_mutants_change_one_operator_constant_or_bound():
    program = "integer :: a(9)\nread (*, *) n  ! 1 + 1\ndo i = k, n\nprint *, 'x < 3', i < 2\n"
    assert [mutant.line for mutant in mutants(program)] == [
        "do i = k, n - 1",
        "do i = k, n + 1",
        "print *, 'x < 3', i <= 2",
        "print *, 'x < 3', i > 2",
        "print *, 'x < 3', i < 3",
        "print *, 'x < 3', i < (1)",
    ]


def test_a_boundary_test_catches_mutants_that_a_weak_one_misses(tmp_path):
    weak, boundary = Case(input="9\n", output=True), Case(input="2\n", output=False)
    task = Task(id="0", task="", reference="read (*, *) n\nprint *, n > 2\nend\n", tests=(weak, boundary))
    outcomes = {mutant.line: alive for mutant, *alive in measure(task, [weak], cap=9, seed=0, folder=tmp_path)}
    assert outcomes == {
        "print *, n < 2": [False, False],
        "print *, n >= 2": [True, False],
        "print *, n > (1)": [True, False],
        "print *, n > 3": [True, True],
    }
