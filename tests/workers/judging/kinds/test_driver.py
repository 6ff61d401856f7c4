"""Answers that are modules or procedures, under a hidden driver."""

import pytest

from gauntlet_workers.contract import Case, Tests
from gauntlet_workers.errors import InputError

CHECKING = "use m\nif (f(2) /= 4) error stop 1 ! secret-4417\nif (f(3) /= 6) stop 'wrong'\nend\n"
PRINTING = "use m\nread *, n\nn = f(n)\nprint *, n ! secret-4417\nend\n"


def module(body, before=""):
    return f"module m\n{before}\ncontains\ninteger function f(n)\n{body}\nend function\nend module\n"


def driven(driver, *cases, name="driver.f90", **fields):
    return Tests(
        kind="driver", driver={name: driver}, cases=[Case(input=f"{n}\n", output=2 * n) for n in cases], **fields
    )


C_EXIT = "interface\nsubroutine leave(s) bind(c, name='_exit')\ninteger, value :: s\nend\nend interface\ncall leave(0)"
SELF_CHECKED = {
    "right": (module("f = 2 * n"), "passed", None),
    "fails a check": (module("f = 0"), "wrong_output", "check_failed"),
    "fails a check that stops with status 0": (module("f = 4"), "wrong_output", "check_failed"),
    "stops": (module("stop"), "wrong_output", "early_stop"),
    "calls exit": (module("call exit(0)"), "wrong_output", "early_stop"),
    "calls C's _exit": (module(C_EXIT), "wrong_output", "early_stop"),
    "gives up": (module("error stop"), "runtime_error", "stop_code"),
    "closes stderr and is right": (module("close(0)\nf = 2 * n"), "passed", None),
    "is empty": ("! nothing\n", "compile_error", "interface_mismatch"),
    "has other arguments": (module("f = 1").replace("f(n)", "f(x, y)"), "compile_error", "interface_mismatch"),
    "has a main program": (module("f = 2 * n") + "end\n", "compile_error", "interface_mismatch"),
    "calls what nothing defines": (module("f = nowhere(n)"), "compile_error", "link_error"),
    "does not compile": (module("implicit none\nf = n"), "compile_error", "undeclared_name"),
    "includes the driver": ("include 'driver.f90'\n", "compile_error", "unknown_module"),
}


@pytest.mark.parametrize("name", SELF_CHECKED)
def test_a_driver_that_checks_by_itself(attempt, name):
    code, verdict, reason = SELF_CHECKED[name]
    result = attempt(code, tests=driven(CHECKING))
    assert (result.verdict, result.reason) == (verdict, reason), result
    assert "secret" not in result.message + result.stdout
    assert "f(2)" not in result.message


@pytest.mark.parametrize("scoring", ["strict", "upstream"])
def test_a_driver_that_prints(in_docker, scoring):
    bodies = ("f = 2 * n", "f = n", "stop")
    reasons = [in_docker(module(body), tests=driven(PRINTING, 1, 2), scoring=scoring).reason for body in bodies]
    assert reasons == [None, "wrong_value", "early_stop"]


def test_a_running_answer_finds_no_source(attempt):
    search = "call execute_command_line('grep -rqs secret-44[1]7 /sandbox', exitstat=i)\nf = merge(0, 2 * n, i == 0)"
    tests = driven(PRINTING, 1, checker="def check(i, o, e): return int(o) == e  # secret-4417")
    assert attempt(module(search), tests=tests).verdict == "passed"


def test_a_fortran_77_driver_ends_with_stop(attempt):
    driver = "C     CHECK\n      IF (ITWICE(2) .NE. 4) CALL FAIL\n      STOP\n      END\n      SUBROUTINE FAIL\n      STOP\n      END\n"
    found = [
        attempt(f"function itwice(n)\nitwice = {value}\nend\n", tests=driven(driver, name="driver.f")).verdict
        for value in ("2 * n", "n")
    ]
    assert found == ["passed", "wrong_output"]


@pytest.mark.parametrize(
    "flags", [["-std=f2018", "-Wall", "-Werror"], ["-fdefault-integer-8"], ["-O2", "-flto"], ["-static"]]
)
def test_the_end_is_seen_under_any_flags(in_docker, flags):
    answer = module("integer, intent(in) :: n\nf = 2 * n")
    assert in_docker(answer, tests=driven(CHECKING.replace("end", "stop\nend")), flags=flags).verdict == "passed"
    assert in_docker(answer, tests=driven(CHECKING), flags=flags).verdict == "passed"


def test_given_sources_of_every_kind_come_first_and_cannot_be_replaced(attempt):
    given = {
        "two.inc": "integer, parameter :: two = 2\n",
        "old.f": "      FUNCTION ISAME(N)\nC     FIXED\n      ISAME = N\n      END\n",
        "one.c": "int one_(void) { return 1; }\n",
        "base.F90": "#define NAME base\nmodule NAME\ninclude 'two.inc'\nend module\n",
    }
    tests = driven("use base\nuse m\nif (f(3) /= 3 * two) error stop\nend\n", given=given)
    assert (
        attempt(module("integer, external :: one\nf = two * isame(n) * one()", "use base"), tests=tests).verdict
        == "passed"
    )
    replaced = "module base\ninteger, parameter :: two = 0\nend module\n" + module("f = 0")
    assert attempt(replaced, tests=tests).verdict == "wrong_output"
    whole = Tests(given=given, cases=[Case(input="", output=2)])
    assert attempt("use base\nprint *, two\nend\n", tests=whole).verdict == "passed"


def test_a_given_source_that_does_not_compile_is_the_suites_fault(in_docker):
    with pytest.raises(InputError, match="given source does not compile"):
        in_docker(module("f = 2 * n"), tests=driven(CHECKING, given={"bad.f90": "module\n"}))


TALLY = """module tally
integer :: misses = 0
contains
subroutine report()
if (misses == 0) stop
stop 1
end subroutine
end module
"""


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("f = 2 * n", "passed"),
        ("f = 0", "wrong_output"),
        ("stop", "wrong_output"),
        ("use tally\ncall report", "wrong_output"),
    ],
)
@pytest.mark.parametrize("compiler", ["in_docker", "flang"])
def test_a_test_library_may_end_the_driver_but_not_for_the_answer(request, compiler, body, verdict):
    tests = driven("use tally\nuse m\nif (f(2) /= 4) misses = 1\ncall report\nend\n", given={"tally.f90": TALLY})
    assert request.getfixturevalue(compiler)(module(body), tests=tests).verdict == verdict
