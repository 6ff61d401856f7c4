"""A profile holds for the answer, and for nothing that comes with its task."""

import pytest

from gauntlet_workers.compilers import runtime
from gauntlet_workers.contract import Case, Tests
from gauntlet_workers.judging.self_test import prove_profiles
from tests.support import program
from tests.workers.conftest import asker
from tests.workers.judging.kinds.test_project import CHECK, LIMITS, TWICE, small, twice

# Both use extensions, read out of bounds and make an infinity.
GIVEN = """\
module old
contains
real*8 function first(a)
real*8 a(1), zero
zero = command_argument_count()
first = min(a(command_argument_count() + 2), 1 / zero)
end function
end module
"""
DRIVER = """\
use m
real*8 zero, a(2, 2)
a = 3
zero = command_argument_count()
if (isnan(1 / zero)) call exit(1)
print *, nint(f(a(:, 1), zero) * a(command_argument_count() + 3, 1))
if (1 / zero < 0) call exit(1)
end
"""
LEGACY = Tests(kind="driver", given={"old.f90": GIVEN}, driver={"driver.f90": DRIVER}, cases=[Case(input="", output=9)])


def answer(body):
    return (
        f"module m\nuse old\ncontains\nreal(8) function f(a, zero)\nreal(8) :: a(2), zero\n{body}\nend function\nend\n"
    )


def test_each_profile_bites(attempt):
    proofs = list(prove_profiles(attempt.judge))
    assert len(proofs) == 7
    assert [proof for proof in proofs if not proof.holds] == []


@pytest.mark.parametrize("profile", ["checked", "optimised", "standard"])
def test_a_tasks_own_sources_do_not_fail_a_right_answer(in_docker, profile):
    result = in_docker(answer("f = first(a)"), tests=LEGACY, profile=profile)
    assert result.verdict == "passed", result


@pytest.mark.parametrize("flags", [(), ("-O2",)])
@pytest.mark.parametrize(
    ("body", "reason"),
    [("f = first(a)\nf = min(f, 1 / zero)", "arithmetic"), ("f = first(a) + 0 * a(3 + nint(zero))", "out_of_bounds")],
)
def test_the_answer_is_checked_after_it_has_called_them(in_docker, body, reason, flags):
    assert in_docker(answer(body), tests=LEGACY, profile="checked", flags=flags).reason == reason


@pytest.fixture
def cannot_trap(monkeypatch):
    real = runtime.source
    monkeypatch.setattr(runtime, "source", lambda name: real(name).replace("feenableexcept(traps)", "-1"))
    yield from asker("docker")


def test_a_processor_that_cannot_trap_still_fails_the_answer(cannot_trap):
    in_docker = cannot_trap
    assert in_docker(answer("f = first(a)"), tests=LEGACY, profile="checked").verdict == "passed"
    assert in_docker(answer("f = min(3d0, 1 / zero)"), tests=LEGACY, profile="checked").reason == "arithmetic"
    stops = program("print *, 1.0 / command_argument_count() > 0\nstop")
    assert in_docker(stops, True, profile="checked").reason == "arithmetic"


def test_lapack_may_try_out_infinities(in_docker):
    eigenvalues = """\
real(8) :: a(2, 2) = reshape([2, 1, 1, 2], [2, 2]), w(2), z(2, 2), work(99)
integer :: m, support(4), iwork(99), info
call dsyevr('V', 'A', 'U', 2, a, 2, 0d0, 0d0, 0, 0, 0d0, m, w, z, 2, support, work, 99, iwork, 99, info)
print *, nint(w)"""
    assert in_docker(program(eigenvalues), [1, 3], profile="checked", flags=("-llapack",)).verdict == "passed"


@pytest.mark.parametrize(
    ("declared", "body", "reason"),
    [
        ("real(8) :: a(5000000)", "a(1) = 5\nprint *, int(a(1))", None),
        ("real(8) :: a(5000000)", "a(command_argument_count()) = 5\nprint *, 5", "out_of_bounds"),
        ("real(8), save :: a(100000000)\nreal :: x", "a(1) = 5\nprint *, int(a(1) + x * 0.5)", "arithmetic"),
        ("real(8), save :: a(100000000)", "a(1) = a(1) + 5\nprint *, int(a(1))", "arithmetic"),
        ("real, dimension(9000, 0:9000), target :: a\ninteger k\ndimension k(40000000)", "k(9) = 5\nprint *, k(9)", None),
        ("", "call s\ncall s\ncontains\nsubroutine s\nreal, save :: a(50000000)\nlogical :: first = .true.\nif (first) a(1) = 5\nif (.not. first) print *, int(a(1))\nfirst = .false.\nend subroutine", None),
    ],
)  # fmt: skip
def test_an_array_that_is_too_large_for_the_compiler_s_poison_changes_no_verdict(in_docker, declared, body, reason):
    result = in_docker(program(f"{declared}\n{body}"), 5, profile="checked", memory_mib=64, compile_timeout=2)
    assert (result.verdict, result.reason) == ("runtime_error" if reason else "passed", reason)


def test_a_project_takes_a_profile_as_flags_if_it_passes_it(in_docker):
    def judged(body, tests, profile):
        return in_docker(twice(body), tests=tests, place=TWICE, profile=profile, **LIMITS)

    assert judged("twice = 2 * n", small(), "standard").verdict == "passed"
    assert judged("integer*4 n\ntwice = 2 * n", small(), "standard").verdict == "compile_error"
    legacy = small(**{"check.f90": CHECK.replace("use lib", "use lib\nreal*8 x")})
    assert judged("twice = 2 * n", legacy, "standard").reason == "not_available"
