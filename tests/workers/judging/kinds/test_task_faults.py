"""A task's own fault is `unjudged`, and no answer can pass its fault off as one."""

import pytest

from gauntlet_workers.contract import Case, Check, Tests
from tests.workers.judging.kinds.test_driver import driven, module

RIGHT = "read *, i, j\nprint *, i + j\nend\n"
SUM = "sum(map(int, input.split()))"


def checked(body, known=None, output=None, lead="def"):
    case = Case(input="2 3\n", output=output, any_output=output is None)
    return Tests(
        cases=[case], checker=f"import json, re\n{lead} check(input, output, expected):\n    {body}\n", known=known
    )


def printing(text):
    return f"print '(a)', '{text}'\nend\n"


def outcome(result):
    return result.verdict, result.reason


@pytest.mark.parametrize(
    "tests",
    [
        checked(f"return int(output) == {SUM}, 'compared'"),
        checked("return 'wrong'"),
        checked("return 1"),
        checked("return False", lead="async def"),
        checked("yield False"),
        checked("assert int(output) == 5"),
        checked("return math.isclose(float(output), 5)"),
        checked("import numpy"),
        checked("return output.splitt() == ['5']"),
        checked("return abs(output - 5) < 1"),
        checked("return abs(float(output) - expected) < 1"),
        checked("a, b = input.split(',')\n    return int(output) == int(a) + int(b)"),
        checked("return output.split()[3] == '5'", known=RIGHT),
    ],
    ids=lambda tests: tests.checker[45:90],
)
def test_a_checker_with_a_bug_judges_nothing(in_docker, tests):
    assert outcome(in_docker(RIGHT, tests=tests)) == ("unjudged", "bad_checker")


@pytest.mark.parametrize(
    ("tests", "printed"),
    [
        (checked(f"return int(output) == {SUM}"), "five"),
        (checked("return output.split()[1] == '5'"), "5"),
        (checked(r"return re.search(r'\d+', output).group() == '5'"), "five"),
        (checked("return json.loads(output)['sum'] == 5"), "[5]"),
        (checked("return divmod(*map(int, output.split())) == (1, 0)"), "5"),
        (checked("for word in output.split()[1:]:\n        last = word\n    return last == '5'"), "5"),
        (checked("if output.strip() == '5':\n        return True"), "6"),
        (checked("return output.strip() == '5' or misspelt", output=5), "6"),
        (checked("return output.strip() == '5' or 'wrong'", known=RIGHT), "6"),
    ],
)
def test_an_output_that_trips_the_checker_is_wrong(in_docker, tests, printed):
    assert outcome(in_docker(printing(printed), tests=tests)) == ("wrong_output", "checker_rejected")


@pytest.mark.parametrize(
    "line", ["write (*,) 'fine'", "if (f(2) /= 4 stop 1", "do i = 1, 3", "print '(a', 1", "k = f(2) +"]
)
def test_a_driver_that_does_not_parse(in_docker, line):
    assert outcome(in_docker(module("f = 2 * n"), tests=driven(f"use m\n{line}\nend\n"))) == ("unjudged", "bad_driver")


def test_a_right_answer_shows_whose_fault_a_misfit_is(in_docker):
    right, misfit = module("f = 2 * n"), module("f = 1").replace("f(n)", "f(x, y)")
    broken, sound = (driven(f"use m\nimplicit none\nif (f({n}) /= 4) stop 1\nend\n", known=right) for n in ("typo", 2))
    assert outcome(in_docker(right + "! another\n", tests=broken)) == ("unjudged", "bad_driver")
    assert outcome(in_docker(misfit, tests=sound)) == ("compile_error", "interface_mismatch")


def test_an_answer_cannot_make_a_sound_driver_look_broken(in_docker):
    tests = driven("use m\ntype(box) :: b\nb%side = 2\nif (b%area() /= 4) then\nstop 1\nend if\nend\n")
    for answer in ("module m\nend module\n", "module m\ninteger :: b, box\nend module\n"):
        assert outcome(in_docker(answer, tests=tests)) == ("compile_error", "interface_mismatch")


def test_a_python_check_with_an_unknown_name(in_docker):
    tests = Tests(
        kind="function",
        check=Check(prelude="", code="def check(f):\n    assert math.isclose(f(), 1)\n", entry_point="f"),
    )
    assert outcome(in_docker("def f(): return 1\n", tests=tests, language="python")) == ("unjudged", "bad_checker")


def with_workload(expected):
    return Tests(cases=[Case(input="1 1\n", output=2)], workloads=[Case(input="40 2\n", output=expected)], known=RIGHT)


def test_a_workload_is_a_hidden_test_that_the_baseline_must_pass(in_docker):
    result = in_docker("print *, 2\nend\n", tests=with_workload(42))
    assert (*outcome(result), result.test, result.stdout, result.tests_passed) == (
        "wrong_output",
        "wrong_value",
        None,
        "",
        1,
    )
    assert outcome(in_docker(RIGHT + "! mine\n", tests=with_workload(43))) == ("unjudged", "baseline_fails")
