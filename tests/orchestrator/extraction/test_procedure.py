import random
from textwrap import indent

import pytest

from gauntlet_workers.contract import Language, SourceForm
from orchestrator.extraction.strategies import Strategy, extract
from orchestrator.suites.wanted import Wanted

OTHER = "function other(x)\n  other = x\nend function other\n"
FILE = f"""\
module first
contains
subroutine Scale(x)
  x = 1
end subroutine
end module
module second
use elsewhere, only: imported
contains
subroutine Scale(x)
  call half(x)
  call linked(x)
contains
  subroutine half(x)
  end subroutine
end subroutine
{OTHER}end module
"""
ANSWER = "!> Scales.\nsubroutine SCALE(x)\n  x = other(x)\nend subroutine SCALE\n"
WRONG = ANSWER.replace("other(x)", "0")
CALLER = "subroutine scale(x)\n  call half(x)\n  call linked(imported(other(x)))\nend\n"
HALF = "subroutine half(x)\n  x = x * deeper()\nend\n"
DEEPER = "real function deeper()\n  deeper = 0.5\nend function\n"
DEMO = "program demo\n  call scale(x)\n  call show(x)\ncontains\nsubroutine show(x)\n  print *, x\nend\nend program\n"
FIXED = "      SUBROUTINE SCALE(X,\n     &  Y)\nC     SCALES\n   10 X = Y\n      END\n"


def fence(code):
    return f"```fortran\n{code}```\n"


def module(code, name="second"):
    return f"module {name}\n  implicit none\ncontains\n{code}end module {name}\n"


def auto(reply, form=SourceForm.FREE, around=FILE):
    return extract(reply, Strategy.AUTO, Language.FORTRAN, "", "scale", Wanted(form=form, around=around, line=10))


REPLIES = {
    "bare": ANSWER,
    "in prose": f"Here is the subroutine scale.\n\n{ANSWER}\nThis subroutine scales x.",
    "in its module": fence(module(OTHER + ANSWER)),
    "in a module that ends with a bare end": fence(f"module m\ncontains\n{ANSWER}end\n"),
    "the whole file": fence(module(ANSWER + OTHER) + module(WRONG, "first")),
    "the end of the file": fence(f"contains\n{ANSWER}end module second\n"),
    "a module that is cut off after it": f"```fortran\nmodule second\ncontains\n{ANSWER}function other(x)\n  oth",
    "a demonstration after it": fence(ANSWER + DEMO),
    "inside a demonstration": fence(f"program demo\n  call scale(x)\ncontains\n{ANSWER}end\n"),
    "a correction": f"The fault is here:\n{fence(WRONG)}Corrected:\n{fence(ANSWER)}",
    "an alternative": f"{fence(ANSWER)}Alternatively:\n{fence(WRONG)}",
    "its interface after it": fence(ANSWER) + fence("subroutine scale(x)\n  real :: x\nend subroutine\n"),
    "a line quoted after it": f"{fence(ANSWER)}The change:\n{fence('x = other(x)')}",
    "instalments": "Then:\n".join(map(fence, ["!> Scales.\nsubroutine SCALE(x)\n", ANSWER.split("\n", 2)[2]])),
    "in a conditional of the file": fence(module(f"#ifdef A\n{OTHER}#endif\n#ifdef B\n{ANSWER}#endif\n")),
}


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_only_the_procedure_goes_in_its_place(reply):
    assert auto(reply) == ANSWER


@pytest.mark.parametrize(
    "code",
    [
        "module procedure scale\n  x = 1\nend procedure scale\n",
        "subroutine scale(x)\n  real :: x  !! so: ```\n  !!```fortran\n  !! x = y\n  !!```\n  x = 1\nend\n",
        "module subroutine scale(x)\n  x = 1\nend subroutine\n",
        "#ifdef A\nsubroutine scale(x)\n#else\nsubroutine scale(x, y)\n#endif\n  x = 1\nend\n",
        "subroutine scale(f)\n  interface\n    subroutine f\n    end\n  end interface\n#if A\n  call f\n#endif\nend\n",
        f"subroutine scale(x)\n  call half(x)\ncontains\n{HALF}end\n",
    ],
)
def test_any_kind_of_procedure_stays_whole(code):
    generic = "interface g\n  module procedure scale\nend interface\n"
    assert auto(fence(code)) == code
    assert auto(fence(f"submodule (m) second\n{generic}contains\n{code}{OTHER}end submodule\n")) == code


def test_new_helpers_stay_and_what_the_project_has_goes():
    known = OTHER + "subroutine linked(x)\n  x = 1\nend\nfunction imported(x)\n  imported = x\nend\n"
    expected = f"{CALLER}\n{HALF}\n{DEEPER}"
    assert auto(fence(module(CALLER + known + HALF + DEEPER) + DEMO)) == expected
    assert auto("And:\n".join(map(fence, [CALLER, HALF, DEMO, DEEPER, known]))) == expected


def test_an_internal_procedure_that_is_quoted_again_is_no_helper():
    host = f"subroutine scale(x)\n  call half(x)\ncontains\n{HALF}end\n"
    assert auto(fence(host) + fence(HALF)) == host


@pytest.mark.parametrize("reply", [FIXED, fence(f"{FIXED}      PROGRAM P\n      END\n"), indent(FIXED, "    ")])
def test_fixed_form_keeps_its_columns(reply):
    assert auto(reply, SourceForm.FIXED, FIXED) == FIXED


def test_a_reply_without_the_procedure_is_not_repaired():
    assert auto(fence(HALF + OTHER)) == HALF
    assert auto(fence("x = 1\n")) == "x = 1\n"
    assert auto("```fortran\nsubroutine scale(x)\n  x = ") == "subroutine scale(x)\n  x = \n"
    assert auto("I cannot help with that.") == ""


def test_any_reply_gives_only_its_own_lines():
    rng = random.Random(1)
    lines = "\n".join([*REPLIES.values(), "#if A\n#else\n#endif\nmodule procedure scale\nend procedure"]).split("\n")
    for _ in range(300):
        reply = rng.choices(lines, k=rng.randint(1, 25))
        for form in SourceForm:
            assert all(line.strip() in "\n".join(reply) for line in auto("\n".join(reply), form).split("\n"))
