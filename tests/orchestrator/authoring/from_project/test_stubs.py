import subprocess

import pytest

from benchmarks.speed.stopping import stopping
from orchestrator.authoring.from_project.procedures import read_source
from orchestrator.authoring.from_project.stubs import stubs

FREE = """\
module m
  implicit none
  interface
    pure module function apart(x) result(y)
      real, intent(in) :: x
      logical :: y
    end function
  end interface
contains
  subroutine many(n, a, ok, f, name, p, grown, maybe, p2); use iso_fortran_env, only: real64
    integer, parameter :: wp = real64, secret = 7, width = 2 * 2
    integer :: i, n; real(wp), intent(out) :: a(n, width)
    intent(in) n
    interface
      real function f(i)
        integer :: i
      end function
      subroutine unused
      end subroutine
    end interface
    logical ok
    intent(out) :: ok
    character(*), intent(out) :: name
    real, intent(out), dimension(*) :: p
    real, intent(out), pointer :: p2
    real, intent(out), allocatable :: grown(:)
    integer, intent(out), optional :: maybe
    real :: kind = secret
    a = secret; ok = .true.
  end subroutine
#ifdef A
  elemental integer function either(x, y)
    integer, intent(in) :: y
#else
  elemental integer function either(x)
#endif
    integer, intent(in) :: x
    either = x + 7
  end function
end module
submodule (m) s
contains
  module procedure apart
    y = x > 7
  end procedure
end submodule
"""
FIXED = """\
      FUNCTION TOTAL(AN ARGUMENT WITH A LONG NAME, ANOTHER SUCH NAME,   SEQ00010
     &   AND ONE MORE OF THEM, X)
      PARAMETER (M = 3, SECRET = 7.0)
      DOUBLE PRECISION LOCAL, ANARGUMENTWITHALONGNAME, ANOTHERSUCHNAME,
     &   ANDONEMOREOFTHEM
      DIMENSION X(M), W(7), Y(2)
      COMMON /STATE/ Y
      DATA W /7*SECRET/
      F(Z) = Z * SECRET
      TOTAL = F(X(1))
      ENTRY AGAIN(X)
      END
"""


def read(text, path):
    source = read_source(path, text.encode())
    assert not source.skipped
    return source, {one.name: one for one in source.procedures}


def in_place(source, procedure, text):
    return "\n".join([*source.lines[: procedure.first_line - 1], text, *source.lines[procedure.last_line :]])


@pytest.mark.parametrize(("text", "path"), [(FREE, "a.F90"), (FIXED, "a.f")], ids=["free", "fixed"])
def test_stubs_compile_in_place_and_keep_nothing_of_the_body(text, path, tmp_path):
    source, procedures = read(text, path)
    for procedure in procedures.values():
        for stub in {stubs(procedure, source)[0], stubs(procedure, source)[-1], stopping(procedure, source)}:
            assert "7" not in stub
            (tmp_path / path).write_text(in_place(source, procedure, stub))
            subprocess.run(["gfortran", "-fsyntax-only", "-w", path], cwd=tmp_path, check=True)


def test_constants_go_to_all_that_can_take_one():
    source, procedures = read(FREE, "a.F90")
    empty, *others = stubs(procedures["many"], source)
    added = [[line.strip() for line in one.split("\n") if line not in empty.split("\n")] for one in others]
    assert added == [
        [f"a = {number}", f"ok = {truth}", "name = ''", f"if (present(maybe)) maybe = {number}"]
        for number in "01"
        for truth in (".false.", ".true.")
    ]


def test_there_are_as_few_as_differ():
    source, procedures = read(FREE, "a.F90")
    assert [stub.split("\n")[1].strip() for stub in stubs(procedures["apart"], source)] == [
        "end procedure apart",
        "y = .false.",
        "y = .true.",
    ]
    source, procedures = read("subroutine s(x)\nx = 1\nend", "a.f90")
    assert stubs(procedures["s"], source) == ["subroutine s(x)\nend subroutine s"]


@pytest.mark.parametrize("prefix", ["", "pure", "elemental"])
def test_the_stopping_one_ends_the_process_with_status_0(prefix, tmp_path):
    source, procedures = read(f"{prefix} subroutine s(x)\nreal, intent(out) :: x\nx = 1\nend\n", "a.f90")
    (tmp_path / "a.f90").write_text(stopping(procedures["s"], source))
    (tmp_path / "main.f90").write_text("call s(x)\nerror stop\nend")
    subprocess.run("gfortran -O2 a.f90 main.f90 && ./a.out", shell=True, cwd=tmp_path, check=True)
