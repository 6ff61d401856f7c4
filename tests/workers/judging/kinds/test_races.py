"""Data races are found, and sound programs pass."""

import pytest

from gauntlet_workers.contract import Case, Tests
from tests.workers.judging.kinds.test_project import LIMITS, TWICE, small, twice

HEAD = "use omp_lib\nimplicit none\ninteger :: i, j, k, t, a(100), b(100, 9)\nk = 0\na = 1\nb = 1\n"


def program(lines, declared="", contained=""):
    """`|` parts lines, and `$` begins a directive. It prints 1 whatever happens."""
    text = HEAD.replace("k = 0", f"{declared}\nk = 0") + f"{lines}\nprint *, 1\ncontains\n{contained}\nend\n"
    return text.replace("|", "\n").replace("$", "!$omp ")


def loop(body, clauses=""):
    return f"$parallel do {clauses}|do i = 1, 99|{body}|end do"


LOCK = "integer(omp_lock_kind) :: lock"
FIBONACCI = (
    "recursive function f(n) result(r)|integer :: n, r, x, y|r = n|if (n < 2) return|$task shared(x)|x = f(n - 1)|"
    "$end task|$task shared(y)|y = f(n - 2)|$end task|$taskwait|r = x + y|end function"
)
WORD = "function word(n)|integer :: n|character(:), allocatable :: word|word = repeat('x', 3 + 0 * n)|end function"
RACY = {
    "a sum with no reduction": program(loop("k = k + i")),
    "a dynamic schedule": program(loop("k = k + i", "schedule(dynamic)")),
    "a shared temporary": program(loop("t = 2 * i|a(i) = t")),
    "a neighbour's element": program(loop("a(i) = a(i + 1)")),
    "a whole array": program(loop("a = 0")),
    "a sum beside an atomic count": program(loop("$atomic|t = t + 1|k = k + i")),
    "sections": program("$parallel sections|$section|k = 1|$section|k = 2|$end parallel sections"),
    "nowait": program("$parallel|$do|do i = 1, 99|a(i) = i|end do|$end do nowait|$do|do i = 1, 99|b(i, 1) = a(100 - i)|end do|$end parallel"),
    "two names of critical": program(loop("if (i < 50) then|$critical (x)|k = k + 1|$end critical (x)|else|$critical (y)|k = k + 1|$end critical (y)|end if")),
    "an implied save": program(loop("call s(a(i))"), "", "subroutine s(n)|integer :: n, kept = 0|kept = n|n = kept|end subroutine"),
    "a sum around a simd loop": program(loop("$simd|do j = 1, 9|b(i, j) = j|end do|k = k + 1")),
}  # fmt: skip
SOUND = {
    "reductions": program(loop("k = k + i|a = a + 1|x = max(x, 1.0 * i)|z = z + 1", "reduction(+:k, a, z) reduction(max:x)"), "real :: x = 0|complex(8) :: z = 0"),
    "one real reduction": program(loop("x = x + i", "reduction(+:x) schedule(guided)"), "real(8) :: x = 0"),
    "atomic": program(loop("$atomic|k = k + i|$atomic|x = x * 1.01"), "real :: x = 1"),
    "critical": program(loop("$critical|k = k + i|$end critical", "schedule(dynamic)")),
    "a lock": program("call omp_init_lock(lock)|" + loop("call omp_set_lock(lock)|k = k + 1|call omp_unset_lock(lock)"), LOCK),
    "ordered": program(loop("$ordered|k = 2 * mod(k, 7) + i|$end ordered", "ordered schedule(dynamic)")),
    "doacross": program(loop("$ordered depend(sink: i - 1)|a(i + 1) = a(i) + 1|$ordered depend(source)", "ordered(1)")),
    "neighbouring bytes": program(loop("c(i:i) = 'x'|l(i) = .true."), "character(100) :: c|logical(1) :: l(100)"),
    "a simd loop inside": program(loop("$simd|do j = 1, 1 + mod(i, 9)|b(i, j) = j|end do")),
    "allocations": program(loop("allocate(w(50))|w = i|w = [w, 1]|a(i) = sum(w)|deallocate(w)", "private(w)"), "integer, allocatable :: w(:)"),
    "barriers": program("$parallel private(j, t)|do j = 2, 9|$do|do i = 1, 99|b(i, j) = b(100 - i, j - 1)|end do|$single|t = j|k = k + t|$end single copyprivate(t)|end do|$end parallel"),
    "workshare": program("$parallel workshare|b(:, 1) = a|k = sum(b)|a = k|$end parallel workshare"),
    "tasks": program("$parallel|$single|k = f(9)|$end single|$end parallel", "", FIBONACCI),
    "dependent tasks": program("$parallel|$single|do i = 1, 30|$task depend(inout: k)|k = k + i|$end task|end do|$taskloop|do i = 1, 99|a(i) = i|end do|t = sum(a)|$end single|$end parallel"),
    "a flag": program("t = 0|$parallel num_threads(2) private(j)|if (omp_get_thread_num() == 0) then|k = 5|$flush|$atomic write|t = 1|else|j = 0|do while (j == 0)|$atomic read|j = t|end do|$flush|a(1) = k|end if|$end parallel"),
    "an inner region": program(loop("$parallel do|do j = 1, 9|b(i, j) = j|end do")),
    "a function's string": program(loop("a(i) = len(word(i))"), "", WORD),
    "lastprivate and printing": program(loop("t = i|write (c, *) i", "lastprivate(t) private(c)"), "character(20) :: c"),
}  # fmt: skip


def outcome(result):
    return result.verdict, result.reason


@pytest.mark.parametrize("name", RACY)
def test_a_race_is_found_although_the_output_is_right(in_docker, name):
    assert outcome(in_docker(RACY[name], 1, flags=["-fopenmp", "-O2"], threads=4)) == ("wrong_output", "data_race")


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_program_is_searched_and_passes(in_docker, name):
    result = in_docker(SOUND[name], 1, flags=["-fopenmp", "-O2", "-ffree-line-length-none"], threads=4)
    assert (result.verdict, result.message) == ("passed", "")


def test_the_message_has_the_lines(attempt):
    result = attempt(RACY["a neighbour's element"], 1, flags=["-fopenmp"], threads=2)
    assert result.message.startswith("At line 10 of file main.f90\nData race: one thread writes a variable at line 10")


def test_flang_s_verdict_is_searched_too(flang):
    verdicts = [flang(code, 1, flags=["-fopenmp"], threads=2).verdict for code in (RACY["sections"], SOUND["critical"])]
    assert verdicts == ["wrong_output", "passed"]


def test_what_is_not_understood_passes_and_says_so(in_docker):
    nested = program(
        "call omp_set_max_active_levels(2)|" + loop("$parallel do num_threads(2)|do j = 1, 9|b(i, j) = j|end do")
    )
    reduced = program(
        "$parallel|$single|$taskloop reduction(+:k)|do i = 1, 99|k = k + i|end do|$end single|$end parallel"
    )
    for code, why in ((nested, "nested teams"), (reduced, "GOMP_task")):
        result = in_docker(code, 1, flags=["-fopenmp"], threads=2)
        assert result.verdict == "passed"
        assert f"could not be searched for data races: it uses {why}" in result.message


@pytest.mark.parametrize(
    ("body", "own", "reason"),
    [
        ("f = n", "", None),
        ("f = n", "k = k + 1", None),
        ("integer :: kept = 0\nkept = n\nf = kept", "k = k + 1", "data_race"),
    ],
)
def test_only_the_answer_s_races_count_under_a_driver(in_docker, body, own, reason):
    driver = (
        f"use m\ninteger a(99)\nk = 0\n!$omp parallel do\ndo i = 1, 99\na(i) = f(i)\n{own}\nend do\nprint *, 1\nend\n"
    )
    tests = Tests(kind="driver", driver={"driver.f90": driver}, cases=[Case(input="", output=1)])
    answer = f"module m\ncontains\ninteger function f(n)\n{body}\nend function\nend module\n"
    assert in_docker(answer, tests=tests, flags=["-fopenmp"], threads=4).reason == reason


@pytest.mark.parametrize(("clause", "reason"), [("reduction(+:k)", None), ("", "data_race")])
def test_a_procedure_in_a_project(in_docker, clause, reason):
    tests = small("gfortran -fopenmp -c lib.f90 && gfortran -fopenmp lib.o check.f90 -o check && ./check")
    answer = twice(f"k = 0\n!$omp parallel do {clause}\ndo i = 1, n\nk = k + 2\nend do\ntwice = 2 * n")
    result = in_docker(answer, tests=tests, place=TWICE, threads=2, **LIMITS)
    assert (result.reason, bool(result.message)) == (reason, bool(reason))
