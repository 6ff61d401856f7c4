import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Case, Language, Scoring
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading.compare import matches
from orchestrator.files import inputs
from orchestrator.submissions.responses import read_responses
from orchestrator.suites.files import load_file

DOC = "".join(
    (Path(__file__).parents[3] / "docs" / f"{page}.md").read_text() for page in ("tasks", "scoring", "formats")
)
TESTS = "tests: [{input: '', output: 1}]"
PYTHON = {"task_id": "HumanEval/0", "prompt": "def f():\n", "entry_point": "f", "test": "def check(f): assert f()"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("my suite", numbered=False)


def load(folder, text, name="suite.yaml"):
    (folder / name).write_text(text, encoding="utf-8")
    return load_file(folder / name)


def test_the_manuals_examples_load(folder):
    suite = load(folder, re.search(r"```yaml\n(.*?)```", DOC, re.S)[1])
    assert (suite.name, suite.scoring, list(suite.by_id)) == ("small", Scoring.STRICT, ["add", "roots"])
    assert (suite.tasks[1].tolerance, suite.tasks[1].tests) == (1e-6, (Case(input="2.25\n", output=[-1.5, 1.5]),))
    (folder / "r.jsonl").write_text(re.search(r"```json\n(.*?)```", DOC, re.S)[1])
    assert [sample.form for sample in read_responses([folder / "r.jsonl"], suite)] == ["program", "reply"]


def test_the_manual_states_every_limit():
    limits = {name: value for name, value in vars(inputs).items() if name.startswith("MAX_")}
    assert limits and [name for name, value in limits.items() if f"| {value:,} " not in DOC] == []


def test_files_are_read_in_and_defaults_set(folder):
    (folder / "t.jsonl").write_bytes(b'\xef\xbb\xbf{"input": "1\\n", "output": [2]}\r\n\r\n')
    (folder / "r.f90").write_bytes(b"! x\r\nend")
    load(folder, "tasks: [{task: t, tests_file: t.jsonl, reference_file: r.f90}]")
    suite = load_file(folder)
    [task] = suite.tasks
    assert (suite.name, task.id, task.reference) == ("my suite", "0", "! x\nend")
    assert task.tests == (Case(input="1\n", output=[2]),)


@pytest.mark.parametrize(
    ("written", "printed"),
    [("0011", "0011"), ("no", "no"), ("1e-8", "0.1E-07"), ("12:30", "12:30"), ("|\n      a\n      b\n", "a\nb\n")],
)
def test_a_program_that_prints_the_written_output_passes(folder, written, printed):
    [task] = load(folder, f"tasks:\n- task: t\n  tests:\n  - input: ''\n    output: {written}").tasks
    assert matches(printed, task.tests[0].output, Scoring.STRICT)


@pytest.mark.parametrize("written", ["7", "007", "no", "2024-01-02"])
def test_ids_stay_as_written(folder, written):
    assert load(folder, f"tasks: [{{id: {written}, task: t, {TESTS}}}]").tasks[0].id == written


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "`tasks` is missing"),
        ("tasks: []", "holds no tasks"),
        ("tasks: [{task: t}]", "task 0 has no tests"),
        (f"tasks:\n- {{id: 1.10, task: t, {TESTS}}}", "line 2: `tasks.0.id`: must be text. Put it in quotes"),
        (f"tasks: [{{id: 1, task: t, {TESTS}}}, {{task: t, {TESTS}}}]", "2 tasks have the id '1'"),
        (f"tasks:\n- task: t\n  {TESTS}\n  tolerence: 1", "line 4: .*did you mean `tolerance`"),
        ("tasks: [{task: t, tests: [{input: 5, output: 1}]}]", "tests.0: `input` must be text"),
        (f"tasks: [{{task: t, tests_file: t.jsonl, {TESTS}}}]", "both `tests` and `tests_file`"),
        ("tasks: [{task: t, tests_file: gone.jsonl}]", "cannot read .*gone.jsonl"),
        ("tasks: [{task: t, tests_file: bad.jsonl}]", "bad.jsonl, line 2: `output` is missing"),
    ],
)
def test_refused_suites(folder, text, cause):
    (folder / "bad.jsonl").write_text('{"input": "", "output": 1}\n{"input": ""}')
    with pytest.raises(InputError, match=cause):
        load(folder, text)


def test_a_benchmark_is_kept_as_it_is(folder):
    tests = [{"input": [1], "output": "a\n", "note": ""}]
    (folder / "system_prompt.txt").write_text("Be brief.")
    suite = load(folder, json.dumps([{"id": 9, "task": "t", "example": None, "tests": tests}]), "benchmark.json")
    assert (suite.scoring, suite.prompt.system, suite.tasks[0].id) == (Scoring.STRICT, "Be brief.", "0")
    assert suite.tasks[0].tests == (Case(input=[1], output="a\n"),)


def test_python_humaneval(folder):
    suite = load(folder, json.dumps({**PYTHON, "canonical_solution": "    return 1\n"}), "h.jsonl")
    [task] = suite.tasks
    assert (suite.language, task.id, task.check.entry_point) == (Language.PYTHON, "HumanEval/0", "f")
    assert (task.prefix, task.reference) == ("def f():\n", "def f():\n    return 1\n")


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({**PYTHON, "test": ""}, "has no tests"),
        ({**PYTHON, "entry_point": "f "}, "line 1: `entry_point`"),
        ({**PYTHON, "prompt": None}, "line 1: `prompt`"),
        ({"tests": [{"input": "\ud800", "output": 1}]}, "surrogate"),
        ({"tests": [{"input": "x" * (inputs.MAX_TEST_CHARS + 1), "output": 1}]}, "test 0, is over the limit"),
        ({"tests": [{"input": "", "output": json.loads("[" * 40 + "]" * 40)}]}, "nested too deeply"),
        ({"code": "end"}, "swapped"),
    ],
)
def test_refused_records(folder, record, cause):
    with pytest.raises(InputError, match=cause):
        load(folder, json.dumps(record), "b.json")


JUNK = st.sampled_from([None, True, 1, 1.5, "", "a\0", "\ud800", [], [[]], [None], {}, [{}], {"input": 1}])


@given(st.data())
def test_a_wrong_value_anywhere_is_loaded_or_refused_cleanly(folder, data):
    task = {"id": "a", "task": "t", "tests": [{"input": "", "output": 1}]}
    ours = {"name": "n", "flags": [], "prompt": {}, "tasks": [task]}
    whole = data.draw(st.sampled_from([ours, task, dict(PYTHON)]))
    part = data.draw(st.sampled_from([whole, task, task["tests"][0]]))
    part[data.draw(st.sampled_from([*part, "examples", "reference_file", "tolerance"]))] = data.draw(JUNK)
    try:
        suite = load(folder, json.dumps(whole), "b.json")
    except InputError as error:
        assert str(folder) in str(error)
    else:
        assert all(task.tests or task.check for task in suite.tasks)


FORTRAN = {"task": "t", "tests": [{"input": "", "output": 1}]}
PLUS = {"contract": "", "base_input": [[1]], "plus_input": [[2]], "atol": 0}


@pytest.mark.parametrize(
    ("records", "key"),
    [
        ([PYTHON | PLUS], "plus_input"),
        ([{"task_id": "Mbpp/2", "prompt": "", "entry_point": "f", **PLUS}], "plus_input"),
        ([PYTHON, PYTHON | PLUS], "plus_input"),
        ([PYTHON | {"test_case_list": ["assert f()"]}], "test_case_list"),
        ([PYTHON | FORTRAN], "tests"),
        ([FORTRAN, FORTRAN | {"hiddenTests": FORTRAN["tests"]}], "hiddenTests"),
        ([FORTRAN | {"private_test_cases": "[{}]"}], "private_test_cases"),
    ],
)
def test_tests_that_would_not_be_run_are_refused_in_one_sentence(folder, records, key):
    with pytest.raises(
        InputError, match=rf"line {len(records)}: the tests under [^.]*`{key}` would not be run[^.]*\.$"
    ):
        load(folder, "\n".join(map(json.dumps, records)), "plus.jsonl")


@pytest.mark.parametrize("record", [PYTHON, FORTRAN])
def test_other_keys_change_nothing(folder, record):
    others = {"example_test": "assert f()", "num_tests": 3, "plus_input": [], "contest": "c", "input_types": ["int"]}
    assert load(folder, json.dumps(record | others), "b.json") == load(folder, json.dumps(record), "b.json")


@pytest.mark.parametrize(
    ("record", "told"),
    [
        ({"question": "q", "cases": []}, "it has `question`, `cases`. .* needs `tests`.*`entry_point`.*`tasks`"),
        ({"question": "q", "solution": "s"}, "it has `question`, `solution`. .* needs `tests`"),
        ({"tests": [{"stdin": "", "stdout": ""}]}, "`input` and `output`, and this has `stdin`, `stdout`"),
        (PYTHON | {"test": "program t"}, "no Python function `check`.* It has `task_id`"),
        ({"tasks": [{"task": "t", "zzz": []}]}, r"`tasks.0.zzz` \(the keys here are .*`id`, `task`, .*`tests`"),
        (dict.fromkeys(map(str, range(100))), "`19` and 80 more"),
    ],
)
def test_unknown_keys_are_named_beside_those_wanted(folder, record, told):
    with pytest.raises(InputError, match=told) as error:
        load(folder, json.dumps(record), "b.json")
    assert "swapped" not in str(error.value)


def test_a_suite_of_70_megabytes_on_one_line(tmp_path):
    tasks = [{"task": "t", "tests": [{"input": "1 " * 500_000, "output": 1}]}] * 70
    assert len(load(tmp_path, json.dumps({"tasks": tasks}), "large.json").tasks) == 70


def test_only_the_published_benchmark_is_scored_as_upstream(folder, data):
    published = json.loads((data / "fortran-humaneval" / "benchmark.json").read_text())
    assert load(folder, json.dumps(published, indent=1), "mine.json").scoring is Scoring.UPSTREAM
    published[3]["tests"].pop()
    assert load(folder, json.dumps(published), "benchmark.json").scoring is Scoring.STRICT
