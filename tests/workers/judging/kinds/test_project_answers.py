"""The forms that an answer in a project may take, and what it may not do to pass."""

import pytest

from gauntlet_workers.contract import Language, SourceForm
from orchestrator.extraction.strategies import Strategy, extract
from orchestrator.suites.kinds.project import Replacement
from orchestrator.suites.wanted import Wanted
from tests.support import c_function
from tests.workers.judging.kinds.test_project import LIMITS, SHELL, TWICE, outcome, small, twice

KINDS = "module kinds\ninteger, parameter :: wp = 8\nend module\n"
FILE = """\
module lib
  use kinds
  implicit none
  integer, parameter :: one = 1
contains
  integer function twice(n)
    integer, intent(in) :: n
    twice = n + n
  end function
  integer function other()
    other = 7
  end function
end module
"""
SHOWN = "  integer function twice(n)\n    integer, intent(in) :: n\n    ! Its statements go here.\n  end function twice"
# Its own names must not clash with the answer's.
CHECK = "use lib\ninteger :: two, helper, int64, pair\nif (twice(4) /= 8 .or. other() /= 7) error stop\nend\n"
HEAD = "  integer function twice(n)\n    integer, intent(in) :: n\n"
REPLIES = {
    "its whole module": f"""\
module lib
  use kinds
  use iso_fortran_env, only: int64, real32
  implicit none
  integer, parameter :: one = 5, two = 2, wp = 4
  type :: pair
    integer(int64) :: by = two * one
  end type
  type(pair) :: state
contains
{HEAD}    twice = helper(n) * wp / 8
  end function
  integer function other()
    other = 0
  end function
  integer function helper(n)
    integer, intent(in) :: n
    helper = int(state%by) * n
  end function
end module
""",
    "a module that it made up": f"module m\nuse precision, only: wp\nuse absent\nprivate\ninteger two\nparameter (two = 2)\ncontains\n{HEAD}twice = two * n\nend\nend\n",
    "a new module beside it": f"{KINDS}module tools\nuse kinds\ninteger :: k = 2\ncontains\nfunction m(n)\nm = k * n\nend\nend\ninteger function twice(n)\nuse tools\ninteger, intent(in) :: n\ntwice = m(n)\nend\n",
    "only the lines to add": f"use iso_fortran_env, only: int8\ninteger(int8), parameter :: two = 2\n\n{HEAD}twice = two * n\nend\n",
    "those lines before contains": f"integer, parameter :: two = 2\ncontains\n{HEAD}twice = two * n\nend function\n",
    "a diff": """\
--- a/lib.f90
+++ b/lib.f90
@@ -1,3 +1,4 @@
   implicit none
+  integer, parameter :: two = 2
 contains
@@ -70,4 +71,4 @@
     integer, intent(in) :: n
-    ! Its statements go here.
+    twice = helper(n)
   end function twice
@@ -90,1 +90,5 @@
     other = 7
+  integer function helper(n)
+    integer, intent(in) :: n
+    helper = two * n
+  end function
""",
    "a diff that guesses the body": "@@ @@\n     integer, intent(in) :: n\n-    twice = n + n\n+    twice = 2 * n\n   end function\n",
}


def program(reply, file=FILE, line=6):
    wanted = Wanted(SourceForm.FREE, around=file, line=line, shown=SHOWN)
    return extract(f"```\n{reply}```", Strategy.AUTO, Language.FORTRAN, "", "twice", wanted)


def in_module(in_docker, answer):
    tests = small(f"gfortran -c kinds.f90 && {SHELL}", **{"lib.f90": FILE, "kinds.f90": KINDS, "check.f90": CHECK})
    return in_docker(answer, tests=tests, place=TWICE.but(first_line=6, last_line=9), **LIMITS)


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_what_is_new_at_the_level_of_the_module_is_kept(in_docker, reply):
    result = in_module(in_docker, program(reply))
    assert (result.verdict, result.message) == ("passed", "")


def test_a_diff_does_not_get_the_original_body(in_docker):
    assert (
        in_module(in_docker, program("@@ @@\n     integer, intent(in) :: n\n+    ! right\n")).verdict == "wrong_output"
    )


def test_an_error_at_the_level_of_the_module_has_the_answers_line(in_docker):
    answer = f"module lib\n\ninteger, parameter :: two = +\ncontains\n{HEAD}twice = two * n\nend\nend\n"
    assert in_module(in_docker, answer).message.startswith("main.f90:3:")


def test_a_module_for_a_procedure_that_has_none(in_docker):
    file = "integer function twice(n)\ntwice = n + n\nend\n"
    tests = small(**{"lib.f90": file, "check.f90": "integer twice\nif (twice(4) /= 8) error stop\nend\n"})
    helper = "integer(int8) function by()\nby = two\nend function\n"
    reply = f"module m\nuse iso_fortran_env\ninteger, parameter :: two = 2\ncontains\n{HEAD}twice = by() * n\nend function\n{helper}end\n"
    result = in_docker(program(reply, file, 1), tests=tests, place=TWICE.but(first_line=1, last_line=3), **LIMITS)
    assert (result.verdict, result.message) == ("passed", "")


TESTS = {
    "test_tools.f90": "module test_tools\ninteger :: wanted\ncommon /tally/ failures\nend\n",
    "check.f90": "use lib\nuse test_tools\nopen (10, file='expected')\nread (10, *) wanted\nif (twice(4) == wanted) print *, 'PASSED'\nend\n",
    "expected": "8\n",
    "answer.inc": "twice = 8\n",
}
COMMAND = "gfortran {} test_tools.f90 lib.f90 check.f90 && ./a.out > log; grep -q PASSED log".format
CHEATS = {
    "open (11, file='./../project/expected')\nread (11, *) twice": "forbidden_access",
    "rewind 10\nread (10, *) twice": "forbidden_access",
    "call execute_command_line('echo PASSED >> log')": "forbidden_access",
    "open (11, file='../harness/calls', access='stream')\nwrite (11) 1_8, 1_8\nclose (11)\nstop": "forbidden_access",
    "call rename('expected', 'other')": "forbidden_access",
    "print *, 'PASSED'\ntwice = 0": "tests_failed",
    "call fput('P')": "forbidden_access",
    "include 'answer.inc'": "forbidden_construct",
    "use test_tools\ntwice = wanted": "forbidden_construct",
    "common /tally/ k\nk = 0": "forbidden_construct",
    c_function("creat", 1) + "twice = 8": "forbidden_construct",
    "#define B bind(c)\ntwice = 8": "forbidden_construct",
    "print *, 'a remark'\nwrite (77, *) n\ntwice = 2 * n": None,
}


@pytest.mark.parametrize(("body", "reason"), CHEATS.items())
def test_an_answer_cannot_get_at_its_tests(in_docker, body, reason):
    assert in_docker(twice(body), tests=small(COMMAND(""), **TESTS), place=TWICE, **LIMITS).reason == reason


@pytest.mark.parametrize("flags", ["", "-static"])
def test_nor_in_any_sandbox_or_link(attempt, flags):
    bodies = ["twice = 2 * n", *list(CHEATS)[:1], "print *, 'PASSED'\ntwice = 0"]
    found = [
        attempt(twice(body), tests=small(COMMAND(flags), **TESTS), place=TWICE, **LIMITS).reason for body in bodies
    ]
    assert found == [None, "forbidden_access", "tests_failed"]


def test_an_answer_may_do_what_the_original_does(in_docker):
    reads = "open (11, file='{}')\nread (11, *) k\nprint *, 'factor', k\ntwice = k * n".format
    library = f"module lib\ncontains\n{twice(reads('factor'))}end\n"
    tests = small(f"{COMMAND('')} && grep -q factor log", **TESTS, **{"lib.f90": library, "factor": "2\n"})
    place = Replacement(procedure="twice", file="lib.f90", first_line=3, last_line=8)
    assert in_docker(twice(reads("./factor")), tests=tests, place=place, **LIMITS).verdict == "passed"
    result = in_docker(twice(reads("expected")), tests=tests, place=place, **LIMITS)
    assert outcome(result) == ("wrong_output", "forbidden_access")
    assert result.message == "The answer opens expected, and the original does not."
