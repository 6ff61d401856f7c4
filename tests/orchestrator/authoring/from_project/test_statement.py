import re

import pytest

from orchestrator.authoring.from_project.objections import Why
from orchestrator.authoring.from_project.procedures import read_source
from orchestrator.authoring.from_project.seeded_faults import faults
from orchestrator.authoring.from_project.statement import StatementWriter

FILES = {
    "kinds.f90": """\
module kinds
  integer, parameter :: unrelated = 1
  integer, parameter :: dp = kind(1d0)
end module
""",
    "norms.F90": """\
!> About norms.
module norms
  use kinds
  type :: weights
    real(dp) :: w(3)  !! one for each axis
  end type
contains
  ! function norm(x, by)
  !   norm = OLD_WAY(x)
  ! end function

  !> The weighted norm.
  !> It ends with:
  !>   norm = sqrt(total) * factor
  function norm(x, by)
    !! More on it.
    integer, parameter :: n = 3, factor = 1234
    real(dp) :: norm, x(n), total  ! x is in metres
    ! SECRET of a local
    integer :: i
    type(weights), intent(in) :: by
      !! the weights

    ! SECRET of the first step
    total = 0
    do i = 1, n
      total = total + scaled(x(i))**2 * by%w(i)  ! SECRET at the side
    end do
    norm = sqrt(total) * factor
  contains
    real(dp) function scaled(y)
      real(dp) :: y
      scaled = y / 5678
    end function
  end function

  function norm_renamed(v, u)
    real :: norm_renamed, v(3), s
    type(weights) :: u
    s = 0.0
    do k = 1, 3
      s = s + TWIN(v(k))**2 * u%w(k)
    end do
    norm_renamed = sqrt(s) * gain
  end function

  subroutine inlined(x, by)
    call INLINED_BEFORE(1, 2, 3)
    total = total + scaled(x(i))**2 * by%w(i)
  end subroutine

  subroutine greet
    print *, 'a neighbour'
#if 0
    print *, 'never built'
#endif
  end subroutine
end module
""",
}
BODY = ("SECRET", "/ 5678", "total", "scaled", "OLD_WAY", "TWIN", "INLINED_BEFORE")


def parsed(files, name):
    sources = [read_source(path, text.encode()) for path, text in files.items()]
    return next((one, source, sources) for source in sources for one in source.procedures if one.name == name)


def written(files, name, budget=10_000):
    return StatementWriter(budget).to_write(*parsed(files, name)).text


def test_it_shows_the_comments_and_the_interface():
    assert written(FILES, "norm", 0).split("\n\n")[:2] == [
        "Write the function `norm` of `norms`, in the file `norms.F90` of a Fortran project. "
        "Its body has been taken out.",
        """\
```fortran
  !> The weighted norm.
  !> It ends with:
  function norm(x, by)
    !! More on it.
    integer, parameter :: n = 3
    real(dp) :: norm, x(n)  ! x is in metres
    type(weights), intent(in) :: by
      !! the weights
    ! Its local declarations and its statements go here.
  end function norm
```""",
    ]


def test_it_shows_neighbours_but_only_the_interfaces_of_twins():
    text = written(FILES, "norm")
    assert not [word for word in BODY if word in text]
    for shown in ("About norms", "one for each axis", "dp = kind", "a neighbour", "function norm_renamed(v, u)"):
        assert shown in text


def test_the_context_keeps_to_any_budget_and_begins_with_what_is_needed():
    first_seen = {}
    for budget in range(0, 1500, 15):
        text = written(FILES, "norm", budget)
        assert len(text.partition("Do not repeat them.\n\n")[2].partition("\n\nAnswer with")[0]) <= budget
        assert not [word for word in BODY if word in text]
        for word in ("type :: weights", "subroutine greet", "a neighbour"):
            if word in text:
                first_seen.setdefault(word, budget)
    assert first_seen["type :: weights"] < first_seen["a neighbour"] > first_seen["subroutine greet"]


def test_repair_shows_the_faulty_text_and_no_other_version():
    procedure, source, sources = parsed(FILES, "norm")
    fault = next(one for one in faults(procedure, source, 0) if "do i = 2, n" in one.text)
    text = StatementWriter(10_000).to_repair(procedure, fault.text, source, sources).text
    assert fault.text in text
    assert "The weighted norm" in text
    assert not [word for word in ("do i = 1, n", "OLD_WAY", "TWIN", "INLINED_BEFORE") if word in text]


def test_a_module_procedure_gets_its_interface_from_its_parent_on_any_budget():
    files = {
        "m.f90": "module m\ninterface\n!> Doubles.\nmodule subroutine p(x)\nreal :: x\nend\nend interface\nend",
        "s.f90": "submodule (m) s\ncontains\nmodule procedure p\nx = 2 * x\nend procedure\nend",
    }
    text = written(files, "p", 0)
    assert "!> Doubles.\nmodule subroutine p(x)\nreal :: x\nend\n" in text
    assert "2 * x" not in text


def test_fixed_form_with_its_documentation_after_its_declarations():
    manual = "".join(f"C     LINE {number} OF THE MANUAL\n" for number in range(6))
    files = {
        "a.f": f"""\
      SUBROUTINE A(X)
      REAL X, T
      INCLUDE 'state.inc'
      INCLUDE 'steps.inc'
      DATA T /4321./
{manual}C
C     SECRET
C
      CALL B(X)
      END
""",
        "b.f": "      SUBROUTINE B(Z)\nC     WHAT B DOES\n      REAL Z\n      Z = 1234\n      END",
        "c.f": "      SUBROUTINE UNRELATED\n      END",
        "inc/state.inc": "      COMMON /STATE/ N\n",
        "inc/steps.inc": "      X = 1234\n",
    }
    text = written(files, "a")
    for shown in (manual, "DATA T /4321./", "      REAL X\n", "WHAT B DOES", "COMMON /STATE/ N"):
        assert shown in text
    assert not [word for word in ("1234", "SECRET", "UNRELATED") if word in text]


@pytest.mark.parametrize(
    "text",
    [
        "subroutine s(x); real :: x; x = 1234; end",
        "subroutine s(x)\n! Add 1234.\nx = x + 1234\nend",
        "subroutine s(x)\nreal :: x\n\n! Add 1234.\nx = x + 1234\nend",
        "subroutine s(x)\nreal :: x\n#if 0\n! 1234\nx = 1234\n#endif\nreal :: y\nx = 1\nend",
        "#if A\nsubroutine s(x)\nx = 1\nend\n#else\nsubroutine s(x)\nx = 1234\nend\n#endif",
        "subroutine s(x)\nblock\nreal :: y = 1234\nend block\nend",
    ],
)
def test_the_body_does_not_slip_in(text):
    statement = written({"a.F90": text}, "s")
    assert "subroutine s(x)" in statement
    assert not re.search("[!+=] 1234|Add", statement.replace("y = 1234", ""))


def told(
    body,
    comment="!> Works out the level of a reservoir.",
    head="subroutine s(x, n)\nreal :: x\ninteger :: n",
    budget=999,
):
    text = (
        f"module m\ninteger :: calls\nreal :: table(3) = [1., 2., 3.]\ncontains\n{comment}\n{head}\n{body}\nend\nend\n"
    )
    return StatementWriter(budget).to_write(*parsed({"m.f90": text}, re.search(r"(\w+)\(", head)[1]))


@pytest.mark.parametrize(
    ("body", "facts"),
    [
        ("real, parameter :: g = 9.81\nx = g * x", ["real, parameter :: g = 9.81"]),
        ("if (x < 150.0) x = 1e-3", ["numbers `1e-3`, `150.0`."]),
        ("character(9) :: w\nw = 'too cold'\nx = len_trim(w)", ["texts `'too cold'`"]),
        (
            "x = 2 * x\nn = n + 1\nwrite (*, 10) 'level', x, x + n\n10 format (a, 2f8.3)",
            ["format (a, 2f8.3)", "`(*, 10)`: `'level'`, `x`, `...`"],
        ),
        ("n = 0\nif (x < 0) n = -1", ["set `n` to `-1`"]),
        (
            "calls = calls + 1\nx = table(n)\ncall update(x)",
            ["it sets `calls`", "calls `update`", "table(3) = [1., 2., 3.]"],
        ),
    ],
)
def test_it_gives_what_an_answer_cannot_guess_and_no_statement(body, facts):
    text, objection = told(body)
    assert objection is None
    assert [fact for fact in facts if fact not in text] == []
    assert not [line for line in body.split("\n") if line in text and "::" not in line and "format" not in line]


def test_labels_and_kinds_are_no_constants():
    assert "numbers" not in told("do 10 i = 1, n\n10 x = x + real(i, 8) * 1.0_8\nif (x > 0) goto 77\n77 continue").text


@pytest.mark.parametrize(
    ("why", "arguments"),
    [
        (Why.UNDOCUMENTED, {"body": "x = x * n", "comment": ""}),
        (Why.UNDOCUMENTED, {"body": "x = x * n\n" * 20}),
        (Why.UNDOCUMENTED, {"body": "x = (x - y) * (z - x / n) * y / (x + z)", "comment": "! The stability."}),
        (Why.UNEXPLAINED_NUMBERS, {"body": "x = 5.7 + 3.8 * x"}),
        (None, {"body": "x = x * n", "comment": "", "head": "subroutine scale_by(x, n)"}),
        (Why.UNEXPLAINED_NUMBERS, {"body": "x = 611.2 * exp(17.67 * x / (x - 29.65))"}),
        (None, {"body": "x = 611.2 * exp(17.67 * x / (x - 29.65))", "comment": "!> 611.2 exp(17.67 x / (x - 29.65))"}),
        (Why.UNEXPLAINED_NUMBERS, {"body": "n = 1\nif (x < 0) n = 2"}),
        (Why.UNEXPLAINED_ARGUMENTS, {"body": "select case (n)\ncase (1)\nx = 0\ncase (2)\nx = -x\nend select"}),
        (Why.UNEXPLAINED_ARGUMENTS, {"body": "p = q * r + t", "head": "subroutine s(p, q, r, t)"}),
        (Why.MOSTLY_OUTPUT, {"body": "print *, 'a', x\nprint *, 'b', n"}),
        (Why.UNKNOWN_TYPE, {"body": "x%depth = 0", "head": "subroutine s(x)\nuse theirs\ntype(lake) :: x"}),
        (Why.OVER_BUDGET, {"body": "x = table(n)", "budget": 20}),
    ],
)
def test_a_prompt_that_cannot_be_answered_is_refused(why, arguments):
    objection = told(**arguments).objection
    assert (objection and objection.why) == why


def test_of_a_large_included_file_it_shows_what_is_used():
    header = "".join(f"C     P{n} :: THE MEANING OF IT\n      REAL P{n}\n" for n in range(500))
    own = "      SUBROUTINE A(X)\nC     SCALES X\n      INCLUDE 'p.inc'\n      X = X * P377\n      END\n"
    text, objection = StatementWriter(500).to_write(*parsed({"a.f": own, "p.inc": header}, "a"))
    assert objection is None
    assert "C     P377 :: THE MEANING OF IT\n      REAL P377" in text
