import random

import pytest

from gauntlet_workers.contract import SourceForm
from orchestrator.authoring.from_project.procedures import (
    CUT_BY_CONDITIONAL,
    SHARES_A_LINE,
    UNPARSED,
    UnparsableError,
    read_source,
)
from orchestrator.authoring.from_project.task_ids import task_ids

MODULE = """\
module shapes
  type :: box
    real :: side
  contains
    procedure :: area
  end type
  interface grow
    module procedure area
  end interface
  interface
    subroutine elsewhere(x)
      real :: x
    end subroutine
  end interface
contains
  !> The área.
  pure real function Area(self) &
      result(a)
    class(box), intent(in) :: self
    a = square(self%side)

    ! end function
  contains
    pure real function square(x)
      real, intent(in) :: x
      square = x * x
    end function
  end function area
  subroutine greet
    print *, 'end subroutine'
  end
end module
"""
FIXED = """\
C     SUBROUTINE OLD
      DOUBLE PRECISION FUNCTION TOTAL(N,                                TOT00010
*     the values
     $   X)                                                             TOT00020
      DIMENSION X(N,N)
\tDO 10 I = 1, N
\tDO 10 J = 1,
\t1 N
   10 TOTAL = TOTAL + X(I,J)
      ENTRY AGAIN(N)
      CALL PUT(5HA'!;B)
   20 FORMAT (1X, 3HEND, A5)
      END                                                               TOT00030
      BLOCK DATA
      END
      SUBROUTINE NEXT(*)
      RETURN 1
      END
"""


def read(text, path="a.F90"):
    return read_source(path, text.encode())


def places(source):
    return [(one.module, one.name, one.first_line, one.last_line) for one in source.procedures]


def reasons(source):
    return [(one.name, one.line, one.why) for one in source.skipped]


def test_internal_procedures_are_tasks_beside_their_hosts_and_interface_bodies_are_no_tasks():
    source = read(MODULE)
    assert places(source) == [("shapes", "area", 17, 28), ("shapes", "square", 24, 27), ("shapes", "greet", 29, 31)]
    assert [(one.size, one.host_name) for one in source.procedures] == [(6, ""), (1, "area"), (1, "")]
    assert source.procedures[2].text == "  subroutine greet\n    print *, 'end subroutine'\n  end"
    assert not source.skipped


@pytest.mark.parametrize(
    "content",
    [MODULE.replace("\n", "\r\n").encode(), MODULE.encode("utf-8-sig"), MODULE.encode("latin-1")],
    ids=["crlf", "bom", "latin-1"],
)
def test_a_file_as_users_save_it_reads_like_a_clean_one(content):
    assert read_source("a.F90", content) == read(MODULE)


def test_fixed_form():
    source = read(FIXED, "a.f")
    assert source.form is SourceForm.FIXED
    assert places(source) == [(None, "total", 2, 13), (None, "next", 16, 18)]


@pytest.mark.parametrize(
    "statement",
    [
        *("CALL F(A, *10)", "GO TO I", "DO10I=1,N", "X = 1 000.0 D0", "CHARACTER*8, A", "COMMON // X", "END FILE N"),
        *("INTEGERX", "IF (A) CALL F(%VAL(X))", "DATA X/Z'FF'/", "IF (X) 10, 10, 10"),
        *("DATA X /.123 456 D+0, 15.D-3/", "PARAMETER (P = 3.14159 26535 D0)"),
    ],
)
def test_old_statements(statement):
    source = read(f"      SUBROUTINE F(X, *)\n      {statement}\n   10 CONTINUE\n      END", "a.f")
    assert places(source) == [(None, "f", 1, 4)]


def test_wide_fixed_form_keeps_what_is_past_column_72():
    source = read(f"      SUBROUTINE F(X,{' ' * 60}Y)\n      Y = X\n      END", "a.f")
    assert source.procedures[0].scope.dummies == ["x", "y"]
    assert not read(FIXED, "a.f").wide


@pytest.mark.parametrize(
    ("heading", "declaration", "spelling"),
    [
        ("MY_REAL(8) function f(x)", "_RL x", "f"),
        ("PURE_ real function f(x)", "VECTOR(3), intent(in) :: x", "f"),
        ("pure ${t}$ function f_${k[0]}$(x)", "${t}$, intent(in) :: x${ranksuffix(rank)}$", "f_${k[0]}$"),
        ("#{if p}#pure#{else}#impure#{endif}# function ${name}$(x)", "real(${k}$) :: x", "${name}$"),
    ],
)
def test_macros_inside_statements(heading, declaration, spelling):
    body = "@:CHECK(x > 0, &\n  'end')\nCHECK(x)\nf = 1. _d 0"
    (found,) = read(f"#:for k in KINDS\n{heading}\n{declaration}\n{body}\nend function\n#:endfor", "a.fypp").procedures
    assert (found.spelling, found.first_line, found.last_line) == (spelling, 2, 8)
    assert (len(found.head), found.scope.types["x"]) == (2, "real")


def test_free_form_in_a_file_called_f():
    source = read(MODULE, "a.f")
    assert (source.form, len(source.procedures)) == (SourceForm.FREE, 3)


def test_both_kinds_of_separate_module_procedure():
    source = read(
        "submodule (a:b) c\ncontains\nmodule procedure p\nx = 1\nend procedure\n"
        "module subroutine q(x)\nx = 1\nend subroutine\nend submodule"
    )
    assert places(source) == [("c", "p", 3, 5), ("c", "q", 6, 8)]
    assert source.modules[0].parents == ("b", "a")


def test_alternative_headings_take_their_conditional_with_them():
    source = read(
        "#ifdef A\nsubroutine s(a)\n#else\nsubroutine s(a, b)\n#endif\n"
        "#if B\nif (a > 0) then\n#else\nif (a < 0) then\n#endif\na = 1\nend if\nend"
    )
    assert places(source) == [(None, "s", 1, 13)]
    assert source.procedures[0].size == 4


def test_each_live_branch_is_read():
    one = "subroutine s\nx = 1\nend\n"
    source = read(
        f"/* a licence\n */\n#define A \\\n  B\n#if 0\n{one}#elif A\n{one}#else\n#if B\n{one}#else\n{one}#endif\n#endif"
    )
    assert [one.first_line for one in source.procedures] == [10, 15, 19]
    assert task_ids(source.procedures) == ["s-1", "s-2", "s-3"]


@pytest.mark.parametrize(
    ("broken", "line", "why"),
    [
        ("subroutine bad\nx = 1\nend subroutine other", 3, UNPARSED),
        ("1.0 function bad(x)\nbad = 1\nend function", 3, UNPARSED),
        ("#if A\nsubroutine bad\n#else\nsubroutine other\n#endif\nend subroutine", 4, CUT_BY_CONDITIONAL),
    ],
)
def test_a_fault_costs_only_its_procedure(broken, line, why):
    source = read(f"module m\ncontains\n{broken}\nsubroutine good\nx = 1\nend subroutine\nend module")
    assert [(one.module, one.name) for one in source.procedures] == [("m", "good")]
    assert reasons(source) == [("bad", line, why)]


def test_only_whole_lines_can_be_replaced():
    source = read(
        "module m\ncontains; subroutine a\nend; subroutine b\nend\nsubroutine c; x = 1; end\n"
        "subroutine d\nend; end module\nprogram p\ncontains\nsubroutine e\nend\nend"
    )
    assert places(source) == [("m", "c", 5, 5), (None, "e", 10, 11)]
    assert reasons(source) == [(name, line, SHARES_A_LINE) for name, line in [("a", 2), ("b", 3), ("d", 6)]]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"! cut\nsubroutine s\nx = 1", "a.f90, line 2: `subroutine s` cannot"), (MODULE.encode("utf-16"), "not UTF-8")],
)
def test_a_file_of_which_nothing_can_be_used_is_an_error(content, message):
    with pytest.raises(UnparsableError, match=message):
        read_source("a.f90", content)


def test_ids_are_as_short_as_they_can_be_in_any_order():
    external = "subroutine S\nend\n"
    files = {
        "m.f90": f"module m\ncontains\n{external}subroutine t\nend\nend",
        "x.f90": external,
        "a/y.f90": external,
        "b c/y.f90": external,
    }
    procedures = [one for path, text in files.items() for one in read(text, path).procedures]
    ids = ["m.s", "t", "x.s", "a.y.f90.s", "b_c.y.f90.s"]
    assert task_ids(procedures) == ids
    assert task_ids(procedures[::-1]) == ids[::-1]


@pytest.mark.parametrize(("text", "path"), [(MODULE, "a.F90"), (FIXED, "a.F")], ids=["free", "fixed"])
def test_damaged_files_give_disjoint_procedures_or_an_error(text, path):
    rng, found = random.Random(1), 0
    for _ in range(150):
        lines = text.split("\n")
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(lines))
            lines[at : at + rng.randint(0, 1)] = rng.choice([[], [rng.choice([*lines, "#if A", "#else", "#endif"])]])
        try:
            procedures = read("\n".join(lines), path).procedures
        except UnparsableError:
            continue
        spans = [line for one in procedures if not one.host for line in range(one.first_line, one.last_line + 1)]
        assert spans == sorted(set(spans))
        assert all(one.ends[0].code.startswith("end") for one in procedures)
        found += len(procedures)
    assert found > 100
