import subprocess

import pytest

from orchestrator.authoring.from_project.procedures import read_source
from orchestrator.authoring.from_project.seeded_faults import FaultKind, faults

HEAD = """\
subroutine s(a, x, i, j, n, v)
  integer, parameter :: dp = kind(1d0)
  real(dp) :: a(n, n), x
  type(vector) :: v
"""
WHOLE = """\
subroutine s(a, x, n)
  implicit none
  integer, parameter :: dp = kind(1d0)
  integer :: n, i, j
  real(dp) :: a(n, n), x, total

  total = 0.0_dp

  outer: do j = 1, n
    do i = n - 1, 1, -1
      if (a(i, j) < 0.1_dp) total = total + 0.5_dp * a(i, j) + &  ! it's 0.1_dp
        sign(0.1_dp, x) * (real(i, dp) / n)
    end do
  end do outer
  x = total + sqrt(1.0_dp / 3.0_dp)
end subroutine
"""
FIXED = """\
      SUBROUTINE S(A, N, T)                                             SEQ00010
      DOUBLE PRECISION A(N,N), T, U, ZERO                               SEQ00020
      PARAMETER (ZERO = 0.0D0)                                          SEQ00030
      U = ZERO                                                          SEQ00040
      DO 10 I = 1,N-1                                                   SEQ00050
      DO 10 J = 1,                                                     NSEQ00060
   10 IF (I.LT.J) U = U + A(I,J)*0.1D0                                  SEQ00070
      T = U                                                             SEQ00080
      END                                                               SEQ00090
"""


def faults_of(text, path="a.f90", seed=0):
    source = read_source(path, text.encode())
    return faults(source.procedures[0], source, seed)


def new_lines(text, path="a.f90", kind=None):
    found = [fault for fault in faults_of(text, path) if kind in (None, fault.kind)]
    return {line.strip() for fault in found for line in fault.text.split("\n") if line not in text.split("\n")}


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("do i = 1, n", {"do i = 2, n", "do i = 1, n - 1"}),
        ("do i=j+1,size(a)", {"do i=j,size(a)", "do i=j+1,size(a)-1"}),
        ("do i = n, 1, -1", {"do i = n - 1, 1, -1", "do i = n, 2, -1"}),
        ("if (i >= n) return", {"if (i > n) return"}),
        ("if (i .LT. n) return", {"if (i .LE. n) return"}),
        ("x = A(i, j+1)", {"x = A(j+1, i)"}),
        ("x = 1.0_dp / 3.0_dp", {"x = 1 / 3", "x = 1.0 / 3.0"}),
        ("x = 0.5_dp*x", {"x = 1/2*x"}),
        ("x = x**1.5d0", {"x = x**(3/2)"}),
        ("x = 1.D-3 + x  ! 0.1_dp", {"x = 1.E-3 + x  ! 0.1_dp"}),
        ("x = 4 * atan(1.0_dp)", {"x = 4 * atan(1.0)"}),
        # These would change nothing, or might not compile.
        ("x = a(i, i) + f(i, j) + sum(a(:, j)) + 2.0_dp + 1.0d-300", set()),
        ("x = max(0.1_dp, 0.5_dp * x) + sum([0.1_dp, x])", set()),
        ("v = 0.1_dp * v", set()),
        ("print *, 'a(i, j) < 0.1_dp'", set()),
    ],
)
def test_each_change_is_written_in_the_style_of_its_line(statement, expected):
    closing = "end do\n" * statement.startswith("do")
    assert new_lines(f"{HEAD}  {statement}\n{closing}end") == expected


def test_an_implied_save_moves_the_first_value_and_leaves_no_gap():
    (fault,) = (one for one in faults_of(WHOLE) if one.kind is FaultKind.IMPLIED_SAVE)
    assert fault.text + "\n" == WHOLE.replace("total\n\n  total = 0.0_dp\n", "total = 0.0_dp\n")
    assert fault.line == 5


@pytest.mark.parametrize(
    "text",
    [
        "pure subroutine s\ninteger :: k\nk = 0\nk = k + 1\nend",
        "subroutine s(k)\ninteger :: k\nk = 0\nk = k + 1\nend",
        "subroutine s\ninteger :: k\ncommon k\nk = 0\nk = k + 1\nend",
        "subroutine s\ninteger :: k\nk = 0\nprint *, k\nend",
        "subroutine s\ninteger :: k\n10 k = 0\nk = k + 1\nend",
        "subroutine s\ninteger :: k\ndo\nk = 0\nk = k + 1\nend do\nend",
        "function k()\ninteger :: k\nk = 0\nk = k + 1\nend",
    ],
)
def test_no_implied_save_where_it_is_none_or_would_not_compile(text):
    assert not faults_of(text)


def test_fixed_form_keeps_its_columns():
    lines = new_lines(FIXED, "a.f")
    assert {line[:62].strip() for line in lines} == {
        *("DATA U /ZERO/", "DO 10 I = 2,N-1", "DO 10 I = 1,N", "DO 10 J = 2,"),
        *(f"10 IF (I.{rest}" for rest in ("LE.J) U = U + A(I,J)*0.1D0", "LT.J) U = U + A(J,I)*0.1D0")),
        "10 IF (I.LT.J) U = U + A(I,J)*0.1",
    }
    written = {line for fault in faults_of(FIXED, "a.f") for line in fault.text.split("\n") if "SEQ" in line}
    assert {line.index("SEQ") for line in written} == {72}


@pytest.mark.parametrize(("text", "path"), [(WHOLE, "a.f90"), (FIXED, "a.f")], ids=["free", "fixed"])
def test_every_fault_compiles(text, path, tmp_path):
    for fault in faults_of(text, path):
        (tmp_path / path).write_text(fault.text)
        subprocess.run(["gfortran", "-fsyntax-only", "-w", path], cwd=tmp_path, check=True)


def test_the_order_is_seeded_and_the_kinds_take_turns():
    first, other = faults_of(WHOLE, seed=1), faults_of(WHOLE, seed=2)
    assert first == faults_of(WHOLE, seed=1) != other
    assert set(first) == set(other)
    assert {fault.kind for fault in first[:5]} == set(FaultKind)
