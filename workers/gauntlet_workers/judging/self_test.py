"""Small programs that show whether each limit bites on this host. An engine ignores those that its kernel lacks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from gauntlet_workers.contract import Case, Job, Language, Limits, Result, Rules, Tests, Verdict
from gauntlet_workers.judging.judge import Judge
from gauntlet_workers.sandbox.backend import MAX_TASKS
from gauntlet_workers.sandbox.pool import Client

_LIMITS = Limits(timeout=60, test_timeout=0.3, memory_mib=128, cpus=0.5)
_FORK = "interface\ninteger function fork() bind(c)\nend function\nend interface\n"
# Version 2 of cgroups has one file, and version 1 has two.
_READ_QUOTA = """integer :: quota = -1, period = 0, s
open(10, file='/sys/fs/cgroup/cpu.max', action='read', iostat=s)
if (s == 0) read(10, *, iostat=s) quota, period
open(11, file='/sys/fs/cgroup/cpu/cpu.cfs_quota_us', action='read', iostat=s)
if (s == 0) read(11, *, iostat=s) quota
open(12, file='/sys/fs/cgroup/cpu/cpu.cfs_period_us', action='read', iostat=s)
if (s == 0) read(12, *, iostat=s) period
"""


@dataclass(frozen=True)
class Proof:
    claim: str
    holds: bool
    seen: str


@dataclass(frozen=True)
class _Trial:
    claim: str
    body: str
    verdicts: tuple[Verdict, ...] = (Verdict.PASSED,)


# Each is bounded, so that it does no harm where its limit is missing.
_TRIALS = (
    _Trial(
        "a program is not root, and cannot become it",
        "interface\ninteger function setuid(a) bind(c)\ninteger, value :: a\nend function\nend interface\n"
        "print *, getuid() /= 0 .and. setuid(0) < 0",
    ),
    _Trial(
        "the system is read-only",
        "integer :: a, b\nopen(10, file='/usr/bin/planted', iostat=a)\n"
        "call execute_command_line('grep -qE \"^[^ ]+ / [^ ]+ ro[, ]\" /proc/mounts', exitstat=b)\n"
        "print *, a /= 0 .and. b == 0",
    ),
    _Trial(
        "there is no network",
        "interface\ninteger function socket(a, b, c) bind(c)\ninteger, value :: a, b, c\nend function\nend interface\n"
        "print *, socket(2, 1, 0) < 0",
    ),
    _Trial("the supervisor takes no signals", "integer :: s\ncall kill(1, 9, s)\nprint *, s /= 0"),
    _Trial(
        "a program can write files",
        "integer :: s\nopen(10, file='left')\nopen(11, file='/tmp/also', iostat=s)\nprint *, .true.",
    ),
    _Trial(
        "the next program finds none of them",
        "logical :: a, b\ninquire(file='left', exist=a)\ninquire(file='/tmp/also', exist=b)\nprint *, .not. (a .or. b)",
    ),
    _Trial(
        "scratch space is limited",
        "integer :: i\nopen(10, file='big', access='stream')\ndo i = 1, 400\nwrite(10) repeat('x', 2**20)\nend do\n"
        "close(10)\nprint *, .true.",
        (Verdict.RUNTIME_ERROR, Verdict.MEMORY_LIMIT),
    ),
    _Trial(
        "processes are limited",
        f"{_FORK}integer :: i, pid\ndo i = 1, {2 * MAX_TASKS}\npid = fork()\nif (pid < 0) call exit(1)\n"
        "if (pid == 0) call sleep(9)\nif (pid == 0) stop\nend do\ncall sleep(1)\nprint *, .true.",
        (Verdict.RUNTIME_ERROR, Verdict.MEMORY_LIMIT),
    ),
    _Trial("CPU time is limited", "real :: t\nt = 0\ndo while (t < 9)\ncall cpu_time(t)\nend do", (Verdict.TIMEOUT,)),
    _Trial(
        "memory is limited",
        "integer(1), allocatable :: a(:)\nallocate(a(2**28))\na(::4096) = 1\nprint *, .true.",
        (Verdict.MEMORY_LIMIT,),
    ),
    _Trial("output is limited", "integer :: i\nprint '(a)', (repeat('x', 2**16), i = 1, 256)", (Verdict.OUTPUT_LIMIT,)),
)


def prove(judge: Judge) -> Iterator[Proof]:
    """The promises that every sandbox must keep."""
    with _runner(judge) as run:
        for trial in _TRIALS:
            # Only the trial of CPU time may meet that limit, however slow the host.
            limits = _LIMITS if Verdict.TIMEOUT in trial.verdicts else _LIMITS.but(test_timeout=20)
            result = run(trial.body, limits)
            yield Proof(trial.claim, result.verdict in trial.verdicts, f"{result.verdict}")


def prove_kernel_limits(judge: Judge) -> Iterator[Proof]:
    """Whether the kernel stands behind the supervisor's own sampling. Under bubblewrap it does not."""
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
def _runner(judge: Judge) -> Iterator[Callable[[str, Limits], Result]]:
    """A function that judges the body of a program, which passes by printing true."""
    client, tests = Client("self-test"), Tests(cases=(Case(input="", output=True),))

    def run(body: str, limits: Limits) -> Result:
        files = {Language.FORTRAN.main_file: f"program proof\n{body}\nend program proof\n"}
        job = Job(
            files=files,
            tests=tests.id,
            rules=Rules(limits=limits, compiler=judge.compiler),
            toolchain=judge.toolchain.id,
        )
        return judge.judge(job, tests, client)

    try:
        yield run
    finally:
        judge.release(client)
