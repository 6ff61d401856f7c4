"""Every kind of item gets its result, or an error before any work."""

import pytest
import yaml

from orchestrator import InputError, Scorer
from tests.items import ECHO, item, verdicts_of
from tests.support import CASES, read_lines

SUITE = CASES / "tasks" / "suite.yaml"


def test_a_task_gives_the_same_verdicts_inline_as_from_its_suite(scorer):
    tasks = {task["id"]: task for task in yaml.safe_load(SUITE.read_text())["tasks"]}
    cases = read_lines(CASES / "tasks" / "responses.jsonl")
    texts = [{key: case[key] for key in ("code", "response") if key in case} for case in cases]
    inline = scorer.score([text | tasks[case["task_id"]] for text, case in zip(texts, cases, strict=True)])
    for case, result in zip(cases, inline, strict=True):
        assert result.verdict in case["expect"], case["model"]
        assert result.reason == case.get("expect_reason", result.reason)
        assert result.reward == (result.verdict == "passed") == (result.tests_passed == result.tests)
    hits = scorer.stats().cache_hits
    named = [text | {"suite": SUITE, "task_id": case["task_id"]} for text, case in zip(texts, cases, strict=True)]
    assert scorer.score(named) == inline
    assert scorer.stats().cache_hits == hits + len(cases)


@pytest.mark.parametrize(
    ("body", "verdict", "before", "passed"),
    [
        ("print *, n", "passed", 4, 4),
        ("print *, merge(0, n, n == 2)", "wrong_output", 1, 3),
        ("if (n == 1) error stop 7\nprint *, min(n, 3)", "runtime_error", 0, 2),
        ("do while (n == 2)\nend do\nprint *, n", "timeout", 1, 3),
        ("do while (n == 3)\nprint *, repeat('x', 9999)\nend do\nprint *, n", "output_limit", 2, 3),
        ("print *, (", "compile_error", 0, 0),
    ],
)
def test_partial_counts_every_test_and_the_first_failure_decides(scorer, body, verdict, before, passed):
    one = item(body, limits={"test_timeout": 0.3 if verdict == "timeout" else 10})
    (whole,), (share,) = scorer.score([one]), scorer.score([one], partial=True)
    assert (whole.verdict, whole.tests_passed, whole.tests, whole.reward) == (verdict, before, 4, passed == 4)
    assert (share.verdict, share.tests_passed, share.tests, share.reward) == (verdict, passed, 4, passed / 4)
    assert (share.test, share.reason, share.exit_code) == (whole.test, whole.reason, whole.exit_code)


def test_tests_that_the_timeout_leaves_no_time_for_count_as_failed():
    with Scorer(sandbox="bubblewrap", partial=True, timeout=1, test_timeout=1) as scorer:
        (result,) = scorer.score([item("do while (n == 2 .or. n == 3)\nend do\nprint *, n")])
    assert (result.verdict, result.test, result.reward) == ("timeout", 1, 0.25)


def test_the_evidence_of_the_failed_test(scorer):
    exact = {"compare": "exact", "tests": [{"input": "1", "output": "1 \n\n"}, {"input": "2", "output": "2"}]}
    right, padded, stopped, aborted, broken = scorer.score(
        [
            item("print '(i0)', n", **exact),
            item("write(0, '(a)') 'note'\nif (n == 2) print '(i2)', n\nif (n == 1) print '(i0)', n", **exact),
            item("print '(a)', 'so far'\nstop 3"),
            item("call abort"),
            item("n = = 1"),
        ]
    )
    assert (right.verdict, right.test, right.expected, right.exit_code) == ("passed", None, None, None)
    assert (padded.reason, padded.test, padded.expected) == ("wrong_layout", 1, "2")
    assert (padded.stdout, padded.stderr, padded.exit_code) == (" 2\n", "note\n", None)
    assert (stopped.stdout, stopped.stderr, stopped.exit_code) == ("so far\n", "STOP 3\n", 3)
    assert aborted.exit_code == -6
    assert "Error: " in broken.stderr


def test_python_functions_and_scripts(scorer):
    check = {"prelude": "", "code": "def check(f):\n    assert f(1) == 2\n    assert f(2) == 4", "entry_point": "f"}
    results = scorer.score(
        [
            {"language": "python", "check": check, "response": "```python\ndef f(x):\n    return 2 * x\n```"},
            {"language": "python", "check": check, "code": "def f(x):\n    return 2"},
            {"language": "python", "tests": ECHO, "code": "print(max(2, int(input())))"},
            {"language": "python", "tests": ECHO, "code": "print(input())\0"},
            item(check=check),
        ],
        partial=True,
    )
    assert [(one.verdict, one.tests, one.reward) for one in results] == [
        ("passed", 1, 1),
        ("wrong_output", 1, 0),
        ("wrong_output", 4, 0.75),
        ("compile_error", 4, 0),
        ("passed", 4, 1),
    ]


def test_a_speed_task_is_judged_by_its_tests(scorer):
    speed = {"baseline": item()["code"], "workloads": [{"input": "9\n", "output": 9}]}
    assert verdicts_of(scorer.score([item(**speed), item("print *, 9", **speed)])) == ["passed", "wrong_output"]


def test_whatever_a_model_wrote_is_a_verdict(scorer):
    texts = ["", None, " \n", "x" * (5 << 20), "\0\0", "\ud800", f"\ufeff! \udc00\n{item()['code']}"]
    for key, noise in (("response", ("no_code", "compile_error")), ("code", ("compile_error",))):
        results = scorer.score({key: text, "tests": ECHO} for text in texts)
        assert [one.reason for one in results[:4]] == ["empty", "empty", "empty", "too_large"]
        assert all(one.verdict in noise for one in results[4:6])
        assert [one.reward for one in results] == [0, 0, 0, 0, 0, 0, 1]


def test_a_row_of_a_table_has_none_for_what_does_not_apply(scorer):
    tests = tuple({**test, "args": None, "files": None} for test in ECHO)
    assert verdicts_of(scorer.score([item(tests=tests, response=None, suite=None, driver=None)])) == ["passed"]
    none = item("print *, 'None'", tests=[{"input": "1", "output": None, "output_files": None}])
    file = item("write(9, *) n", tests=[{"input": "1", "output": None, "output_files": {"fort.9": 1}}])
    assert verdicts_of(scorer.score([none, file, {**none, "code": item()["code"]}])) == ["passed"] * 2 + [
        "wrong_output"
    ]


def test_a_broken_task_harms_no_other_item_and_is_not_cached(scorer):
    broken = [item(given={"a.f90": "module a\n="}), item(flags=["-fnonsense"]), item(checker="import absent")]
    *refused, good = scorer.score([*broken, item()])
    assert [(one.verdict, one.reason, one.reward) for one in refused] == [("unjudged", "job_refused", None)] * 3
    assert "-fnonsense" in refused[1].message
    assert good.reward == 1
    hits = scorer.stats().cache_hits
    assert scorer.score(broken[:1]) == refused[:1]
    assert scorer.stats().cache_hits == hits


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        ("print *, 1", "must have keys"),
        ({"tests": ECHO}, "needs either `response`"),
        (item(response="too"), "needs either `response`"),
        (item(code=3), "`code` must be text"),
        ({"code": "end"}, "has no tests"),
        (item(tests=[{"input": 1, "output": 1}]), "`input` must be text"),
        (item(tests=[{"input": "1"}]), "`tests.0.output` is missing"),
        (item(tests=[{"input": "\ud800", "output": 1}]), "surrogate"),
        (item(tests=[{"input": "1", "output": object()}]), "tests.0.output"),
        (item(tests="1"), "`tests`"),
        (item(test=ECHO), "did you mean `tests`"),
        (item(language="cobol"), "`language`"),
        (item(checker="def ("), "checker does not load"),
        (item(driver_file=str(SUITE)), "reads no files"),
        (item(given_files=[str(SUITE)]), "reads no files"),
        ({"code": "end", "tests_file": str(SUITE)}, "reads no files"),
        (item(project={"folder": ".", "test": "true"}), "unknown key `project`"),
        (item(suite=SUITE, task_id="area"), "either `suite` and `task_id`"),
        ({"code": "end", "suite": SUITE}, "either `suite` and `task_id`"),
        ({"code": "end", "suite": SUITE, "task_id": "absent"}, "no task 'absent'"),
        ({"code": "end", "suite": "absent", "task_id": 0}, "no suite or file"),
        ({"code": "end", "suite": "-", "task_id": 0}, "name or path"),
        ({"code": "end", "suite": ["a"], "task_id": 0}, "name or path"),
    ],
)
def test_a_malformed_item_is_named_before_any_work_starts(bad, told):
    with Scorer() as scorer:
        with pytest.raises(InputError, match=r"^item 1\b") as raised:
            scorer.score([item(), bad])
        assert told in str(raised.value)
        assert scorer.stats() == (0, 0, 0, 0, 0, 0)


@pytest.mark.parametrize(("offered", "names"), [([SUITE], ["tasks"]), ({"mine": str(SUITE)}, ["mine"]), ([], [])])
def test_with_suites_an_item_names_only_those(offered, names):
    with Scorer(suites=offered) as scorer:
        assert scorer.suites == names
        assert [one.tests for one in scorer.score({"code": "", "suite": n, "task_id": "area"} for n in names)] == [
            2 for _ in names
        ]
        for other in (str(SUITE), SUITE, "fortran-native", {}):
            with pytest.raises(InputError, match="item 0: this scorer has no suite"):
                scorer.score([{"code": "", "suite": other, "task_id": "area"}])


@pytest.mark.parametrize(
    "keywords",
    [{"jobs": 0}, {"extract": "all"}, {"extract": "x"}, {"model": "m"}, {"cache_mib": -1}, {"suites": ["x"]}],
)
def test_a_bad_keyword_is_refused_at_once(keywords):
    with pytest.raises(InputError):
        Scorer(**keywords)


def test_a_procedure_is_judged_in_its_project(scorer, tmp_path):
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "lib.f90").write_text("integer function twice(n)\ntwice = n + n\nend function\n")
    (tmp_path / "code" / "check.f90").write_text("integer twice\nif (twice(4) /= 8) error stop\nend\n")
    place = {"procedure": "twice", "file": "lib.f90", "first_line": 1, "last_line": 3}
    project = {"folder": "code", "test": "gfortran lib.f90 check.f90 -o check && ./check"}
    suite = {"project": project, "tasks": [{"id": "twice", "task": "", "replaces": place}]}
    (tmp_path / "suite.yaml").write_text(yaml.safe_dump(suite))
    replies = [f"```fortran\ninteger function twice(n)\ntwice = {factor} * n\nend function\n```" for factor in (2, 3)]
    results = scorer.score([{"response": one, "suite": tmp_path, "task_id": "twice"} for one in replies], partial=True)
    assert [(one.reason, one.tests_passed, one.tests) for one in results] == [(None, 1, 1), ("tests_failed", 0, 1)]
