import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gauntlet_workers.contract import Language, SourceForm
from orchestrator.extraction import Strategy, Wanted, extract

ADD = "integer function add(a, b)\n  integer :: a, b\n  add = a + b\nend function add\n"
SHOW = "subroutine show()\n  print *, add(1, 2)\nend subroutine\n"
MODULE = f"module sums\n  use base\ncontains\n{ADD}end module sums\n"
BASE = "module base\n  integer :: sums\nend module base\n"
DEMO = "program demo\n  use sums\n  print *, add(1, 2)\nend program demo\n"
HOST = f"program demo\n  print *, add(1, 2)\ncontains\n{ADD}end program demo\n"
UNITS = Wanted(units=True)


def auto(reply, wanted, language=Language.FORTRAN, **options):
    return extract(reply, Strategy.AUTO, language, wanted=wanted, **options)


def fence(code, tag="fortran"):
    return f"```{tag}\n{code}```\n"


def wrong(code):
    return code.replace("+", "-")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (fence(MODULE + DEMO), MODULE),
        (f"Here it is:\n\n{MODULE}\nTry it with this:\n\n{DEMO}", MODULE),
        (fence(MODULE) + fence("use sums\nprint *, add(1, 2)\nend\n"), MODULE),
        (fence(MODULE + BASE), BASE + MODULE),
        (fence(wrong(MODULE) + DEMO) + "Corrected:\n" + fence(MODULE), MODULE),
        (fence(MODULE) + "Alternatively:\n" + fence(wrong(MODULE)), MODULE),
        (fence(ADD) + "Alternatively:\n" + fence(MODULE), ADD),
        (fence(MODULE) + "Better:\n```fortran\nmodule sums\ncontains\n", MODULE),
        (fence(MODULE) + "In outline:\n" + fence("module sums\nend module\n"), MODULE),
        (fence(MODULE) + "The function:\n" + fence(ADD), MODULE),
        (fence(MODULE) + "Use it:\n" + fence("subroutine mine()\n  use sums\n  ...\nend subroutine\n"), MODULE),
        (fence("module sums\n  use base\ncontains\n") + "Then:\n" + fence(ADD + "end module sums\n"), MODULE),
        (fence(ADD) + "And:\n" + fence(SHOW), ADD + SHOW),
        (fence(HOST), ADD),
        (fence(wrong(HOST)) + fence(HOST), ADD),
        (fence(wrong(ADD)) + "Oops. Fixed:\n" + fence(HOST), ADD),
        (fence(MODULE + DEMO.replace("end program", f"contains\n{SHOW}end program")), MODULE),
        (fence(ADD + "end program main\n"), ADD),
        (fence(DEMO), DEMO),
        ("I cannot do that.", ""),
    ],
)
def test_units_for_a_driver(reply, expected):
    assert auto(reply, UNITS) == expected


def test_an_entry_point_picks_among_internal_procedures():
    reply = fence(HOST.replace("contains\n", f"contains\n{SHOW}"))
    assert auto(reply, UNITS) == SHOW + ADD
    assert auto(reply, UNITS, entry_point="Add") == ADD


def test_a_body_continues_the_prefix():
    heading, body = ADD.split("\n", 1)
    assert auto(fence(body), UNITS, prefix=heading) == auto(fence(ADD), UNITS, prefix=heading) == ADD


def test_given_units_are_left_out():
    old = "C     A helper\n      SUBROUTINE\n     &  SHOW\n      END\n"
    assert auto(fence(BASE + SHOW + MODULE), Wanted(units=True, given=(BASE, old))) == MODULE
    assert auto(fence(BASE + MODULE + DEMO), Wanted(given=(BASE,))) == MODULE + DEMO
    assert auto(fence(ADD) + fence(SHOW), Wanted(units=True, given=(MODULE,))) == SHOW
    assert auto(fence(DEMO) + "It calls:\n" + fence(ADD), Wanted(given=(MODULE,))) == DEMO
    assert auto(fence(BASE), Wanted(units=True, given=(BASE,))) == ""


OLD = (
    "C Program to add. Here's how:\n* ~~~~~~\n      PROGRAM P\nC     END\n      READ (*,*) I,\n     1  J\n"
    "   10 PRINT *, I + J\n      END\n"
)
BARE = "      COMMON I, J\n      READ *, I, J\n      PRINT *, I + J\n      E N D\n"
FIXED = Wanted(form=SourceForm.FIXED)
MODERN = "program p\n  read *, i, j\n  print *, i + j\nend program\n"


@pytest.mark.parametrize("code", [OLD, BARE, BARE.replace("      ", "\t")])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda code: code,
        lambda code: f"Here it is:\n{code}This program adds.\n",
        lambda code: f"Sure:\n{fence(code)}Output:\n{fence('          3', '')}",
        lambda code: "1. Write this:\n" + textwrap.indent(fence(code), "   "),
        lambda code: f"1. Write this:\n   ```fortran\n{code}   ```\n",
        lambda code: f" ```fortran\n{code}```\n",
        lambda code: fence(wrong(code)) + "Corrected:\n" + fence(code),
        lambda code: fence(code) + "Today one writes:\n" + fence(MODERN),
    ],
)
def test_fixed_form_keeps_its_columns(wrap, code):
    assert auto(wrap(code), FIXED) == code


def test_fixed_form_in_an_indented_markdown_block():
    code = OLD[OLD.index("      PROGRAM") :]
    assert auto("Here it is:\n\n" + textwrap.indent(code, "    "), FIXED) == code


@pytest.mark.parametrize("code", [MODERN, "PROGRAM P\n      PRINT *, 1\n      END\n"])
def test_wrong_columns_are_not_repaired(code):
    assert auto(fence(code), FIXED) == code


def test_units_in_fixed_form():
    routine = "C     Adds.\n      SUBROUTINEADD(I,\n     & J)\nC     END\n      I = I + J\n      END\n"
    assert auto(fence(routine + BARE), Wanted(form=SourceForm.FIXED, units=True)) == routine


SCRIPT = "import sys\n*a, b = map(int, input().split())\nfor x in a:\n    print(x + b)\n"
SOLVE = "def solve(a, b):\n    return a + b\n"
CALL = "a, b = map(int, input().split())\nprint(solve(a, b))\n"
MAIN = "def main():\n    print(int(input()) + 1)\n\nif __name__ == '__main__':\n    main()\n"


def py(code):
    return fence(code, "python")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (SCRIPT, SCRIPT),
        (f"Here's the code:\n\n{SCRIPT}\nprint(x) shows each sum.\n", SCRIPT),
        (py(MAIN) + "Run it:\n" + fence("python main.py < input\n", "bash") + fence("1 2\n", ""), MAIN),
        (py(wrong(SCRIPT)) + "Corrected:\n" + py(SCRIPT), SCRIPT),
        (py(SCRIPT) + "Alternatively:\n" + py(MAIN), SCRIPT),
        (py(SCRIPT) + "This line reads:\n" + py("x = int(input())\n"), SCRIPT),
        (py(MAIN) + "It is started by:\n" + py("main()\n"), MAIN),
        (py(SOLVE + CALL) + "For example:\n" + py("print(solve(1, 2))\n"), SOLVE + CALL),
        (py(SOLVE) + "Then:\n" + py(CALL), SOLVE + CALL),
        (py(wrong(SOLVE) + CALL) + "Oops. Fixed:\n" + py(SOLVE), SOLVE + CALL),
        (py("n = int(input())\n") + "Then:\n" + py("print(n)\n"), "n = int(input())\nprint(n)\n"),
        (py(SCRIPT) + "Faster:\n```python\nprint(sum(map(int, input(", SCRIPT),
        ("I cannot do that.", ""),
    ],
)
def test_a_script_is_taken_whole(reply, expected):
    assert auto(reply, Wanted(script=True), Language.PYTHON) == expected


LINES = sorted({*(MODULE + HOST + OLD + SCRIPT + MAIN).splitlines(), "```", "```python", "Fixed:", "end"})


@given(st.lists(st.sampled_from(LINES)), st.sampled_from(SourceForm), st.booleans(), st.sampled_from(Language))
def test_no_line_is_invented(lines, form, units, language):
    program = auto("\n".join(lines), Wanted(form, units, (BASE,), script=True), language)
    assert set(map(str.strip, program.splitlines())) <= {"", *map(str.strip, lines)}


@pytest.mark.parametrize("strategy", sorted(set(Strategy) - {Strategy.AUTO}))
def test_only_auto_looks_at_what_is_wanted(strategy):
    reply = fence(BASE + MODULE + DEMO)
    wanted = Wanted(SourceForm.FIXED, units=True, given=(BASE,))
    assert extract(reply, strategy, Language.FORTRAN, wanted=wanted) == extract(reply, strategy, Language.FORTRAN)
