import json
from pathlib import Path

import pytest

from gauntlet_workers.contract import Compare, Language
from gauntlet_workers.errors import InputError
from orchestrator import score
from orchestrator.authoring.lint import lint
from orchestrator.records.spec import Options
from orchestrator.submissions.sweep import from_sweep
from orchestrator.suites.catalog import load_suite
from tests.support import as_json, exported, orchestrator, write_lines

SOLUTIONS = Path(__file__).parents[2] / "cases" / "contests"
LISTS = {"inputs": ["1 2\n", "3 4\n"], "outputs": ["3\n", "7\n"]}
PAIRS = list(zip(*LISTS.values(), strict=True))
STREAMS = [{"input": {"stdin": given}, "output": {"stdout": wanted}} for given, wanted in PAIRS]


@pytest.fixture
def contests(data):
    return data / "contests" / "code_eval_code_contests.jsonl"


def loaded(tmp_path, *records):
    write_lines(tmp_path / "problems.jsonl", records)
    return load_suite(tmp_path / "problems.jsonl")


def folder(tmp_path, files):
    for name, text in files.items():
        (tmp_path / "set" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "set" / name).write_text(text)
    return tmp_path / "set"


def pairs(task):
    return [(case.input, case.output) for case in task.tests]


def test_ordinary_solutions_pass(contests, tmp_path):
    records = [{"task_id": path.stem, "code": path.read_text()} for path in sorted(SOLUTIONS.glob("*.f90"))]
    wrong = {"task_id": "18", "model": "wrong", "code": (SOLUTIONS / "18.f90").read_text().replace("ieor", "ior")}
    write_lines(tmp_path / "right.jsonl", [*records, wrong])
    orchestrator("submit", tmp_path / "right.jsonl", contests)
    verdicts = sorted((line["model"], line["verdict"]) for line in exported())
    assert verdicts == [("right", "passed")] * 6 + [("wrong", "wrong_output")]


def test_a_python_solution_passes(contests, tmp_path):
    write_lines(tmp_path / "right.jsonl", [{"task_id": 18, "code": (SOLUTIONS / "18.py").read_text()}])
    orchestrator("submit", tmp_path / "right.jsonl", "--suite", contests, "--language", "python")
    assert [(line["suite"], line["verdict"]) for line in exported()] == [("code_eval_code_contests-python", "passed")]


def test_the_public_problems_load_whole_and_have_no_faults(contests):
    suite = load_suite(contests)
    assert (len(suite.tasks), sum(len(task.tests) for task in suite.tasks)) == (20, 2233)
    assert [finding for finding in lint(suite) if finding.flaw.is_fault] == []


@pytest.mark.parametrize(
    "record",
    [
        {"id": "7", "content": "Add.", "test": json.dumps(STREAMS)},
        {"id": 7, "content": "Add.", "test": STREAMS},
        {"problem_id": 7, "question": "Add.", "input_output": json.dumps(LISTS), "solutions": '["print(1)"]'},
        {"id": 7, "question": "Add.", "input_output": {**LISTS, "fn_name": None}},
        {"id": 7, "question": "Add.", "inputs": [["1 2"], ["3 4"]], "outputs": [["3"], 7]},
    ],
)
def test_each_json_form_loads(tmp_path, record):
    [task] = loaded(tmp_path, record).tasks
    assert (task.id, task.task, task.compare, pairs(task)) == ("7", "Add.", Compare.TOKENS, PAIRS)


@pytest.mark.parametrize(
    ("record", "told"),
    [
        ({"input_output": json.dumps({**LISTS, "fn_name": "add"})}, "line 2: .*call a function"),
        ({"input_output": ""}, "no lists `inputs` and `outputs`"),
        ({"input_output": "{"}, "not JSON"),
        ({"inputs": ["1"], "outputs": []}, "1 `inputs` have 0 `outputs`"),
        ({"inputs": [], "outputs": []}, "has no tests"),
        ({"inputs": [[[1]]], "outputs": ["1"]}, "must be text"),
        ({**LISTS, "private_tests": [1]}, "`private_tests` would not be run"),
        ({**LISTS, "input_output": LISTS}, "`inputs`, `outputs` would not be run"),
        ({"input_output": {**LISTS, "hidden_inputs": ["1"]}}, "`hidden_inputs` would not be run"),
        ({"content": "", "test": [{"input": {"stdin": "", "a.txt": ""}, "output": {"stdout": ""}}]}, "no more"),
        ({"question": "Add."}, "a contest problem needs"),
    ],
)
def test_a_bad_problem_is_refused(tmp_path, record, told):
    with pytest.raises(InputError, match=told):
        loaded(tmp_path, LISTS, record)


def test_a_folder_of_one_problem(tmp_path):
    files = {"10.in": "3 4\n", "10.out": "7\n", "2.in": "1 2\n", "2.ans": "3\n", "statement.md": "Add.", "a.out": ""}
    [task] = load_suite(folder(tmp_path, files)).tasks
    assert (task.id, task.task, task.compare, pairs(task)) == ("set", "Add.", Compare.TOKENS, PAIRS)


def test_a_folder_of_several_problems(tmp_path):
    names = ("a/1", "b/data/sample/1", "b/data/secret/1")
    path = folder(tmp_path, {f"{name}{ending}": "1\n" for name in names for ending in (".in", ".ans")})
    assert [(task.id, len(task.tests)) for task in load_suite(path).tasks] == [("a", 1), ("b", 2)]
    assert [(task.id, len(task.tests)) for task in load_suite(path / "b").tasks] == [("b", 2)]


@pytest.mark.parametrize(
    ("names", "told"),
    [
        (["1.in"], "has no 1.ans or 1.out"),
        (["1.in", "1.ans", "2.ans"], "has no 2.in"),
        (["notes.txt"], "holds no suite.yaml"),
        (["1.in", "1.ans", "b/1.in", "b/1.ans"], "more in `b`"),
    ],
)
def test_a_bad_folder_is_refused(tmp_path, names, told):
    with pytest.raises(InputError, match=told):
        load_suite(folder(tmp_path, dict.fromkeys(names, "1\n")))


def test_each_way_to_choose_python(tmp_path):
    loaded(tmp_path, {"question": "Add.", **LISTS})
    path = tmp_path / "problems.jsonl"
    report = score({0: ["print(sum(map(int, input().split())))", "print(3)"]}, path, language="python")
    assert [sample["verdict"] for sample in report.samples] == ["passed", "wrong_output"]
    assert as_json("suites", "check", path, "--language", "python")["suite"] == "problems-python"
    sweep = {"suites": [path.name, {"suite": path.name, "language": "python"}], "models": [{"model": "openai/x"}]}
    (tmp_path / "sweep.yaml").write_text(json.dumps(sweep))
    suites = from_sweep(tmp_path / "sweep.yaml", Options()).suites
    assert [suite.language for suite in suites] == [Language.FORTRAN, Language.PYTHON]


def test_a_language_that_does_not_fit_is_refused(tmp_path):
    write_lines(tmp_path / "mine.json", [{"tasks": [{"task": "", "driver": "end"}]}])
    with pytest.raises(InputError, match="task 0 is written for Fortran"):
        score({0: "pass"}, tmp_path / "mine.json", language="python")
    with pytest.raises(InputError, match="no language 'c'"):
        score({0: "pass"}, tmp_path / "mine.json", language="c")
