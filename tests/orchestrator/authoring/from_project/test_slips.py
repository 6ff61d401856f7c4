"""The faults that `--kind bug` seeds."""

import pytest

from orchestrator.authoring.from_project.asides import Asides
from orchestrator.authoring.from_project.changes.expressions import absurdities
from orchestrator.authoring.from_project.changes.slips import slips
from orchestrator.authoring.from_project.procedures import read_source

TEXT = """\
subroutine step(u_old, u_new, dx, dy, total, n)
  real(8) :: u_old(n, n), u_new(n, n), dx, dy, total
  call exchange_halo(u_old)
  call filter(u_old, dx, dy)
  do j = 2, n - 1
    u_new(j, n) = 0.1d0 * u_old(j+1, n) - u_old(j, n)/dx &
      + u_old(j-1, n)/dy                                 &
      + max(dx, dy)
    total = total + u_new(j, n)
  end do
  do j = 1, n
    u_old(j, 1) = u_new(j, 1)
  end do
  ! The comment of this call.
  call smooth(u_new)
  call global_sum(total)
  print *, total + dx
  dy = 2.0d0*dx
end subroutine
"""
SOURCE = read_source("step.f90", TEXT.encode())
FOUND = [(one.kind, dict(one.changes)) for one in slips(SOURCE, SOURCE.procedures, False, Asides([SOURCE]))]


@pytest.mark.parametrize(
    ("kind", "line", "new"),
    [
        ("bound", 5, "do j = 2, n"),
        ("index_order", 9, "total = total + u_new(n, j)"),
        ("index_offset", 6, "u_new(j, n) = 0.1d0 * u_old(j-1, n) - u_old(j, n)/dx &"),
        ("argument_order", 4, "call filter(u_old, dy, dx)"),
        ("sign", 9, "total = total - u_new(j, n)"),
        ("dropped_term", 6, "u_new(j, n) = 0.1d0 * u_old(j+1, n) &"),
        ("dropped_factor", 18, "dy = dx"),
        ("dropped_update", 9, ""),
        ("stale_value", 9, "total = total + u_old(j, n)"),
        ("wrong_variable", 7, "+ u_old(j-1, n)/dx &"),
        ("single_precision", 6, "u_new(j, n) = 0.1 * u_old(j+1, n) - u_old(j, n)/dx &"),
        ("operator", 8, "+ min(dx, dy)"),
        ("call_order", 3, "call filter(u_old, dx, dy)"),
        ("missing_exchange", 3, ""),
        ("missing_reduction", 16, ""),
    ],
)
def test_each_kind(kind, line, new):
    assert new in [
        " ".join("".join(changes[line]).split()) for own, changes in FOUND if own == kind and line in changes
    ]


def test_no_constant_is_lost_that_nobody_could_guess():
    assert [changes[6] for _, changes in FOUND if 6 in changes and "0.1" not in str(changes)] == []


def test_none_stands_out():
    lines = [line for _, changes in FOUND for new in changes.values() for line in new]
    assert not [
        line
        for line in lines
        if "max(dx, dx)" in line or line.strip() in ("total = total", "u_old(j, 1) = u_old(j, 1)")
    ]
    assert {len(line) for line in lines if line.endswith("&")} == {len(SOURCE.lines[5])}
    assert not [changes for _, changes in FOUND if changes.get(12) == () or 15 in changes or 17 in changes]


@pytest.mark.parametrize(
    "code", ["x=x", "a(i)=b(i)-b(i)", "y=2*(c*a(i+1)-c*a(i+1))", "y=a/a", "y=max(a,a)", "if(p)x=x"]
)
def test_what_is_absurd(code):
    assert absurdities(code) and not absurdities("y=a(i,i)*a(i,i)-a(i+1,i)/a(i,i)+1d-3")
