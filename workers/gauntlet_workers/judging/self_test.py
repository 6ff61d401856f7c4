"""Small programs that show whether each limit and profile bites on this host.

An engine ignores the limits that its kernel lacks.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from gauntlet_workers.compilers import why_no_profile
from gauntlet_workers.contract import Answer, Case, Job, Language, Limits, Profile, Result, Rules, Tests, Verdict
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.sandbox.backend import MAX_TASKS
from gauntlet_workers.sandbox.pool import Client

_LIMITS = Limits(timeout=60, test_timeout=0.3, memory_mib=128, cpus=0.5)
# Version 2 of cgroups has one file, and version 1 has two.
_READ_QUOTA = """integer :: quota = -1, period = 0, s
open(10, file='/sys/fs/cgroup/cpu.max', action='read', iostat=s)
if (s == 0) read(10, *, iostat=s) quota, period
open(11, file='/sys/fs/cgroup/cpu/cpu.cfs_quota_us', action='read', iostat=s)
if (s == 0) read(11, *, iostat=s) quota
open(12, file='/sys/fs/cgroup/cpu/cpu.cfs_period_us', action='read', iostat=s)
if (s == 0) read(12, *, iostat=s) period
"""


def _from_c(*signatures: str) -> str:
    """Interfaces to functions of the C library, all of integers. Compilers differ in which they offer by themselves."""
    lines = ["interface"]
    for signature in signatures:
        arguments = signature.partition("(")[2].rstrip(")")
        lines += [
            f"integer function {signature} bind(c)",
            arguments and f"integer, value :: {arguments}",
            "end function",
        ]
    return "\n".join([*lines, "end interface\n"])


@dataclass(frozen=True)
class Proof:
    claim: str
    holds: bool
    seen: str


# A claim, a program, and the verdicts that prove it, unless it is to pass. Each is bounded, so that it does no
# harm where its limit is missing.
_TRIALS: tuple[tuple[str, ...], ...] = (
    (
        "a program is not root, and cannot become it",
        _from_c("getuid()", "setuid(a)") + "print *, getuid() /= 0 .and. setuid(0) < 0",
    ),
    (
        "the system is read-only",
        "integer :: a, b\nopen(10, file='/usr/bin/planted', iostat=a)\n"
        "call execute_command_line('grep -qE \"^[^ ]+ / [^ ]+ ro[, ]\" /proc/mounts', exitstat=b)\n"
        "print *, a /= 0 .and. b == 0",
    ),
    (
        "there is no network",
        _from_c("socket(a, b, c)")
        + "integer :: s\ncall execute_command_line('! grep -qv ^Iface /proc/net/route', exitstat=s)\n"
        "print *, socket(2, 1, 0) < 0 .and. s == 0",
    ),
    ("the supervisor takes no signals", _from_c("kill(a, b)") + "print *, kill(1, 9) /= 0"),
    (
        "a program can write files",
        "integer :: s\nopen(10, file='left')\nopen(11, file='/tmp/also', iostat=s)\nprint *, .true.",
    ),
    (
        "the next program finds none of them",
        "logical :: a, b\ninquire(file='left', exist=a)\ninquire(file='/tmp/also', exist=b)\nprint *, .not. (a .or. b)",
    ),
    (
        "scratch space is limited",
        "integer :: i\nopen(10, file='big', access='stream')\ndo i = 1, 400\nwrite(10) repeat('x', 2**20)\nend do\n"
        "close(10)\nprint *, .true.",
        *(Verdict.RUNTIME_ERROR, Verdict.MEMORY_LIMIT),
    ),
    (
        "processes are limited",
        _from_c("fork()", "sleep(a)")
        + f"integer :: i, pid\ndo i = 1, {2 * MAX_TASKS}\npid = fork()\nif (pid < 0) call exit(1)\n"
        "if (pid == 0) call exit(sleep(9))\nend do\ni = sleep(1)\nprint *, .true.",
        *(Verdict.RUNTIME_ERROR, Verdict.MEMORY_LIMIT),
    ),
    ("CPU time is limited", "real :: t\nt = 0\ndo while (t < 9)\ncall cpu_time(t)\nend do", Verdict.TIMEOUT),
    (
        "memory is limited",
        "integer(1), allocatable :: a(:)\nallocate(a(2**28))\na(::4096) = 1\nprint *, .true.",
        Verdict.MEMORY_LIMIT,
    ),
    ("output is limited", "integer :: i\nprint '(a)', (repeat('x', 2**16), i = 1, 256)", Verdict.OUTPUT_LIMIT),
)


_FOUR = "n = 4 + command_argument_count()\n"  # which no compiler can foresee
# A profile, what it promises, a program that is at fault but passes without it, and the reason that it must then get.
_FAULTS = (
    (
        Profile.CHECKED,
        "stops a subscript that is out of bounds",
        f"integer :: a(3, 2) = 0, n\n{_FOUR}print *, a(n, 1) == 0",
        "out_of_bounds",
    ),
    (
        Profile.CHECKED,
        "stops the use of a null pointer",
        "integer, pointer :: p => null()\ncall ignore(p)\nprint *, .true.\n"
        "contains\nsubroutine ignore(i)\ninteger :: i\nend subroutine",
        "not_allocated",
    ),
    (
        Profile.CHECKED,
        "poisons a variable that was never set",
        "real, save :: x\nprint *, abs(x) < 1",
        "arithmetic",
    ),
    (
        Profile.CHECKED,
        "poisons allocated memory",
        "real, allocatable :: x(:)\nallocate(x(100000))\nprint *, abs(x(50000)) < 1",
        "arithmetic",
    ),
    (Profile.CHECKED, "traps a division by zero", f"integer :: n\n{_FOUR}print *, 1.0 / (n - 4) > 0", "arithmetic"),
    (Profile.STANDARD, "refuses an extension", "real*8 :: x = 1\nprint *, x > 0", "nonstandard"),
    (
        Profile.OPTIMISED,
        "reaches the compiler",
        "use iso_fortran_env\nprint *, index(compiler_options(), '-O3') == 0",
        "wrong_value",
    ),
)


def prove_profiles(judge: Judge) -> Iterator[Proof]:
    """That each profile which the compiler can give does what the default does not."""
    limits = _LIMITS.but(test_timeout=20)
    with _runner(judge) as run:
        for profile, promise, body, reason in _FAULTS:
            if why_no_profile(judge.compiler, profile) is None:
                usual, result = run(body, limits), run(body, limits, profile)
                holds = usual.verdict is Verdict.PASSED and result.reason == reason
                seen = f"{result.reason or result.verdict}, and by default {usual.reason or usual.verdict}"
                yield Proof(f"the profile {profile} {promise}", holds, seen)


def prove(judge: Judge) -> Iterator[Proof]:
    """The promises that every sandbox must keep."""
    with _runner(judge) as run:
        for claim, body, *verdicts in _TRIALS:
            # Only the trial of CPU time may meet that limit, however slow the host.
            limits = _LIMITS if Verdict.TIMEOUT in verdicts else _LIMITS.but(test_timeout=20)
            result = run(body, limits)
            yield Proof(claim, result.verdict in (verdicts or [Verdict.PASSED]), f"{result.verdict}")


def prove_ranks(judge: Judge) -> Iterator[Proof]:
    """That MPI works, and that its sockets lead nowhere."""
    body = (
        f"use mpi\n{_from_c('socket(a, b, c)')}integer :: e, s, rank, total\n"
        "call execute_command_line('! grep -qv ^Iface /proc/net/route', exitstat=s)\n"
        "s = s + count([socket(40, 1, 0), socket(16, 3, 0), socket(2, 3, 1)] >= 0)\n"  # vsock, netlink, raw
        "call mpi_init(e)\ncall mpi_comm_rank(mpi_comm_world, rank, e)\n"
        "call mpi_reduce(1 + s, total, 1, mpi_integer, mpi_sum, 0, mpi_comm_world, e)\n"
        "if (rank == 0) print *, total == 2\ncall mpi_finalize(e)"
    )
    with _runner(judge) as run:
        result = run(body, Limits(ranks=2))
    yield Proof("two ranks reach each other, and nothing else", result.verdict is Verdict.PASSED, f"{result.verdict}")


def prove_kernel_limits(judge: Judge) -> Iterator[Proof]:
    """Whether the kernel stands behind the supervisor's own sampling. Without a cgroup it does not."""
    limits = _LIMITS.but(test_timeout=20, cpus=0.25)
    with _runner(judge) as run:
        yield _prove_cpu_quota(run, limits)
        files = "'/sys/fs/cgroup/memory.max', '/sys/fs/cgroup/memory/memory.limit_in_bytes'"
        read = (
            f"character(50) :: files(2) = [character(50) :: {files}]\ninteger(8) :: cap\ninteger :: i, s\n"
            "cap = huge(cap)\ndo i = 1, 2\nopen(10, file=files(i), action='read', iostat=s)\n"
            "if (s == 0) read(10, *, iostat=s) cap\nend do\nprint *, cap < 2_8**28"
        )
        holds = run(read, limits).verdict is Verdict.PASSED
        yield Proof("the kernel caps the sandbox's memory", holds, "a cgroup limit" if holds else "no cgroup limit")


def _prove_cpu_quota(run: Callable[[str, Limits], Result], limits: Limits) -> Proof:
    """A busy host slows a program as a quota does, so the quota must be seen as well as felt."""
    claim = "the kernel holds a program to --cpus"
    if (
        run(f"{_READ_QUOTA}print *, quota > 0 .and. quota <= {limits.cpus} * period", limits).verdict
        is not Verdict.PASSED
    ):
        return Proof(claim, False, "no cgroup quota")
    result = run("real :: t\nt = 0\ndo while (t < 0.3)\ncall cpu_time(t)\nend do\nprint *, .true.", limits)
    share = result.cpu_s / max(result.wall_s, 1e-9)
    holds = result.verdict is Verdict.PASSED and share < 0.4
    return Proof(claim, holds, f"{share:.2f} of a core, of {limits.cpus} allowed")


@contextmanager
def _runner(judge: Judge) -> Iterator[Callable[..., Result]]:
    """A function that judges the body of a program, which passes by printing true."""
    client, tests = Client("self-test"), Tests(cases=(Case(input="", output=True),))

    def run(body: str, limits: Limits, profile: Profile = Profile.DEFAULT) -> Result:
        files = {Language.FORTRAN.main_file: f"program proof\n{body}\nend program proof\n"}
        job = Job(
            answer=Answer(files=dict(files)),
            tests=tests.id,
            rules=Rules(limits=limits, compiler=judge.compiler, profile=profile),
            toolchain=judge.toolchain.id,
        )
        return judge.judge(job, tests, client)

    try:
        yield run
    finally:
        judge.release(client)
