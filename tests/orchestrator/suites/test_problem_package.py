import pytest

from gauntlet_workers.contract import Scoring
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading.compare import Leeway, matches
from orchestrator.records.spec import Options
from orchestrator.submissions.sweep import from_sweep
from orchestrator.suites.catalog import load_suite
from tests.orchestrator.suites.test_contests import folder, loaded
from tests.support import CASES, in_process

PLAIN = {"data/secret/1.in": "1\n", "data/secret/1.ans": "Yes 0.5\n"}


def package(tmp_path, files):
    both = {f"{name}/{path}": text for name in ("p", "q") for path, text in PLAIN.items()}
    return load_suite(folder(tmp_path, both | {f"p/{path}": text for path, text in files.items()})).by_id["p"]


def passes(task, printed):
    tests, case = task.test_set, task.tests[0]
    return matches(printed, case.output, Scoring.STRICT, Leeway.for_test(case, tests), tests.compare)


@pytest.mark.parametrize(
    ("files", "right", "wrong"),
    [
        ({"problem.yaml": "name: P\n"}, "YES 0.50", "Yes 0.50001"),
        ({"problem.yaml": "validator_flags: case_sensitive float_tolerance 1e-2\n"}, "Yes 0.509", "YES 0.5"),
        ({"problem.yaml": "validator_flags: float_relative_tolerance 0.1\n"}, "Yes 0.54", "Yes 0.56"),
        ({"problem.yaml": "validator_flags: space_change_sensitive\n"}, "yes 0.5\n", "Yes  0.5"),
        ({"data/testdata.yaml": "output_validator_flags: float_absolute_tolerance 0.1\n"}, "Yes 0.59", "Yes 0.61"),
        (
            {"data/secret/test_group.yaml": "output_validator_args: [float_tolerance, 1e-3]\n"},
            "Yes 0.5009",
            "Yes 0.502",
        ),
    ],
)
def test_a_package_s_own_rules_hold(tmp_path, files, right, wrong):
    task = package(tmp_path, files)
    assert (passes(task, right), passes(task, wrong)) == (True, False)


def test_only_samples_and_secret_files_are_tests(tmp_path):
    others = ("data/invalid_input/a.in", "data/invalid_output/b.in", "data/invalid_output/b.ans", "attachments/c.in")
    files = {"data/sample/s.in": "s", "data/sample/s.ans": "", "problem_statement/problem.tex": "Add."}
    task = package(tmp_path, files | dict.fromkeys(others, "bad"))
    assert ([case.input for case in task.tests], task.task) == (["s", "1\n"], "Add.")


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"problem.yaml": "type: [scoring, interactive]\n"}, "interactive"),
        ({"problem.yaml": "validation: custom interactive\n"}, "interactive"),
        ({"problem.yaml": "type: multi-pass\n"}, "several passes"),
        ({"problem.yaml": "validation: custom\n"}, "validator"),
        ({"output_validator/check.cpp": ""}, "validator"),
        ({"data/secret/1.yaml": "args: [a]\n"}, "arguments"),
    ],
)
def test_what_cannot_be_judged_is_left_out(tmp_path, files, why):
    assert why in package(tmp_path, files).left_out


def test_a_tolerance_must_be_a_number(tmp_path):
    with pytest.raises(InputError, match="float_tolerance small"):
        package(tmp_path, {"problem.yaml": "validator_flags: float_tolerance small\n"})


def test_a_task_that_is_left_out_is_named_and_no_model_is_asked_it(tmp_path):
    cases = CASES / "contest-package"
    said = in_process("submit", cases / "responses.jsonl", "--suite", cases / "set", "--tasks", "hunt,even").output
    assert "hunt is left out, because it is interactive" in " ".join(said.split())
    (tmp_path / "sweep.yaml").write_text(f"suites: {cases / 'set'}\nmodels: [openai/m]\n")
    submission = from_sweep(tmp_path / "sweep.yaml", Options())
    assert [sample.task_id for sample in submission.samples] == ["bill", "even", "root", "rough"]
    assert submission.spec.warnings == ("Task hunt of set is left out, because it is interactive.",)


def test_code_contests_are_judged_as_deepmind_does(tmp_path):
    test = [{"input": {"stdin": ""}, "output": {"stdout": "Alice 98765.43 2"}}]
    (task,) = loaded(tmp_path, {"content": "Print.", "test": test}).tasks
    assert [passes(task, text) for text in ("ALICE 98765.430001 2.000001", "Alice 98765.4 2")] == [True, False]


def test_elsewhere_only_yes_and_no_may_have_any_case(tmp_path):
    tasks = loaded(tmp_path, *({"question": "", "inputs": [""], "outputs": [text]} for text in ("Yes 1", "Word"))).tasks
    assert [passes(task, task.tests[0].output.upper()) for task in tasks] == [True, False]


def test_statements_that_show_that_no_comparison_will_do(data):
    suite = load_suite(data / "contests" / "code_eval_code_contests.jsonl")
    assert [task.id for task in suite.tasks if task.left_out] == ["4", "7", "10", "11"]
