"""What every sandbox promises. Each test runs on each kind, and aims only at what it made itself."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from gauntlet_workers.contract import Case, Check, Limits, Tests
from gauntlet_workers.host.cores import usable_cores
from gauntlet_workers.judging.self_test import prove, prove_ranks
from gauntlet_workers.sandbox.session import Sandbox, Stage
from tests.support import c_function, program
from tests.workers.conftest import asker
from tests.workers.sandbox.engines import KINDS, interfaces

HONEST = program("print *, 5")
FORK = c_function("fork")
SPIN = "do\nend do"


@pytest.fixture(scope="module", params=KINDS)
def attempt(request):
    yield from asker(request.param)


def shell(command):
    lines = "&\n&".join(command[at : at + 80] for at in range(0, len(command), 80))
    return program(f"call execute_command_line('{lines}')")


def python(attempt, body, expected=True, **rules):
    """Python reaches system calls that Fortran cannot, in the same sandbox under the same supervisor."""
    check = Check(prelude="", code=f"def check(f):\n    assert f() == {expected!r}\n", entry_point="f")
    source = (
        "import ctypes, os, resource, signal, socket, threading, time\nlibc = ctypes.CDLL(None)\n"
        "def fails(action, *arguments):\n    try:\n        action(*arguments)\n    except OSError:\n        return True\n"
        "    return False\ndef f():\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    )
    return attempt(source, tests=Tests(kind="function", check=check), language="python", **rules)


HOSTILE = {
    "blocks every signal and spins": (
        program(f"integer :: s\ndo s = 1, 64\ncall signal(s, 1)\nend do\n{SPIN}"),
        {"timeout"},
    ),
    "stops itself": (program("call kill(getpid(), 19)\nprint *, 5"), {"timeout"}),
    "spins in a child while it waits": (
        program(f"{FORK}if (c_fork() == 0) then\n{SPIN}\nend if\ncall sleep(100)"),
        {"timeout"},
    ),
    "floods stderr": (program("do\nwrite(0, *) repeat('x', 4000)\nend do"), {"output_limit"}),
    "forks without end": (
        program(f"{FORK}integer :: r\ndo\nr = c_fork()\nend do"),
        {"timeout", "runtime_error", "memory_limit"},
    ),
    "spreads its memory over many children": (
        program(
            f"{FORK}integer(1), allocatable :: a(:)\ninteger :: i\ndo i = 1, 50\nif (c_fork() == 0) exit\nend do\n"
            "allocate(a(7000000))\na = 1\ncall sleep(5)\nprint *, 5"
        ),
        {"memory_limit"},
    ),
    "makes files without end": (
        program(
            "integer :: i\ncharacter(20) :: name\ndo i = 1, 10000000\nwrite(name, '(i0)') i\nopen(10, file=name)\n"
            "close(10)\nend do"
        ),
        {"runtime_error", "memory_limit"},
    ),
    "overflows its stack": (
        program("call f(1)\ncontains\nrecursive subroutine f(n)\ncall f(n + 1)\nprint *, n\nend subroutine"),
        {"runtime_error"},
    ),
    "kills all that it can": (program("call kill(-1, 9)\ncall kill(0, 9)\nprint *, 5"), {"runtime_error"}),
    "signals the supervisor in every way": (
        program("integer :: n, s\ndo n = 1, 64\ncall kill(1, n, s)\nend do\nprint *, 6"),
        {"wrong_output"},
    ),
    "writes a result to every descriptor": (
        shell('for f in /proc/1/fd/* /dev/tty /dev/console; do echo "{}" > $f; done; echo 6'),
        {"wrong_output"},
    ),
    "prints what looks like a message": (
        program("print '(a)', repeat(char(0), 3) // char(1) // repeat(char(0), 3) // char(2) // '{}'"),
        {"wrong_output"},
    ),
    "prints no text on stderr": (program("write(0, '(a)') char(255) // char(0)\nerror stop"), {"runtime_error"}),
    "includes an endless file": ("include '/dev/zero'\nend\n", {"compile_error", "memory_limit", "timeout"}),
    "includes the supervisor's stream": ("include '/proc/1/fd/0'\nend\n", {"compile_error"}),
    "includes itself": ("include 'main.f90'\nend\n", {"compile_error"}),
    "compiles to gigabytes": (
        program("integer(8) :: a(300000000) = 7\nprint *, 6, a(5)"),
        {"compile_error", "memory_limit", "timeout"},
    ),
    "is no text at all": ("\x00\x01\x7f\ufffd" * 100, {"compile_error"}),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_program_gets_its_verdict_and_the_next_is_unaffected(attempt, name):
    code, allowed = HOSTILE[name]
    limits = {"test_timeout": 1, "timeout": 2, "memory_mib": 128}
    result = attempt(code, 5, **limits)
    assert result.verdict in allowed, result
    assert attempt(HONEST, 5, **limits).verdict == "passed"


def test_every_proof_holds(attempt):
    proofs = [*prove(attempt.judge), *prove_ranks(attempt.judge)]
    assert len(proofs) > 10
    assert [proof for proof in proofs if not proof.holds] == []


@pytest.mark.parametrize(
    "mess",
    [
        "mkdir -p a/b && touch a/b/c && chmod 0 a/b a",
        "ln -s /usr link; mkfifo pipe; touch .hidden",
        "chmod 0 .",
        "mkdir -p $(seq -s/ 1100)",
        "setsid sleep 100 &",
    ],
)
def test_each_test_and_each_program_starts_clean(attempt, mess):
    look = "ls -A . | wc -l; ls -d /proc/[0-9]*/cwd | xargs -n1 dirname | sed s,$,/comm, | xargs cat | grep -c sleep"
    assert attempt(shell(f"{look}; {mess}"), [0, 0], [0, 0], [0, 0]).verdict == "passed"
    assert attempt(shell(f"{look}; touch x && echo 1"), [0, 0, 1]).verdict == "passed"


def test_only_the_scratch_folder_is_writable(attempt):
    search = shell(
        "find / -path /proc -prune -o -path /sys -prune -o -type d,f -writable -exec test ! -c {} \\; -print"
    )
    result = attempt(search, "/sandbox/scratch", test_timeout=60, timeout=120)
    assert result.verdict == "passed", result.stdout


@pytest.mark.parametrize(
    "claim",
    [
        "libc.shmget(4417, 4096, 0o1600) < 0",
        "libc.semget(4417, 1, 0o1600) < 0",
        "libc.msgget(4417, 0o1600) < 0",
        "libc.mq_open(b'/left', os.O_CREAT | os.O_RDWR, 0o600, None) < 0",
        "fails(open, '/dev/mqueue/left', 'w') and fails(open, '/dev/shm/left', 'w')",
        "fails(os.setxattr, '.', 'user.left', b'1')",
        "fails(os.memfd_create, 'hoard')",
        "libc.ptrace(16, 1, 0, 0) < 0 and libc.unshare(0x10000000) < 0",
        "fails(open, '/proc/1/mem', 'rb') and fails(open, '/proc/1/environ') and fails(os.listdir, '/proc/1/fd')",
        "fails(resource.prlimit, 1, resource.RLIMIT_NOFILE, (1, 1)) and fails(os.setpriority, os.PRIO_PROCESS, 1, 19)",
        "fails(os.sched_setaffinity, 1, {0}) and fails(os.kill, 1, 0) and fails(os.setuid, 0)",
        "0 not in os.getresuid() and 'CapPrm:\\t0000000000000000' in open('/proc/self/status').read()",
        "resource.getrlimit(resource.RLIMIT_STACK) == (8 << 20, 8 << 20)",
    ],
)
def test_the_kernel_refuses(attempt, claim):
    result = python(attempt, f"return {claim}")
    assert result.verdict == "passed", result


def test_a_thread_that_outlives_the_first_is_still_watched(attempt):
    body = "threading.Thread(target=lambda: [time.sleep(0.2), b'x' * (400 << 20), time.sleep(9)]).start()\nlibc.pthread_exit(0)"
    assert python(attempt, body, memory_mib=128).verdict == "memory_limit"


def test_nothing_of_the_submitter_is_within_reach(attempt, tmp_path, monkeypatch):
    monkeypatch.setenv("CANARY", "4417")
    secret = tmp_path / "secret.f90"
    secret.write_text("print *, 5\n")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reach = f"fails(socket.create_connection, {listener.getsockname()}, 1) and fails(open, {str(secret)!r})"
        result = python(attempt, f"return {reach} and 'CANARY' not in os.environ", fresh_containers=True)
    assert result.verdict == "passed", result
    assert attempt(f"include '{secret}'\nend\n", 5, flags=["-ffree-line-length-none"]).verdict == "compile_error"


def test_address_space_is_not_memory(attempt):
    assert attempt(program("real(8), save :: a(200000000)\na(7) = 5\nprint *, a(7)"), 5).verdict == "passed"


def test_a_program_may_open_its_own_streams_and_tmp(attempt):
    body = (
        "integer :: n\nopen(10, file='/dev/stdin')\nread(10, *) n\nopen(11, file='/tmp/x')\nwrite(11, *) n\nrewind 11\n"
        "read(11, *) n\nprint *, n"
    )
    assert attempt(program(body), tests=Tests(cases=[Case(input="5\n", output=5)])).verdict == "passed"


def test_large_input_and_output_do_not_deadlock(attempt):
    numbers = list(range(300_000))
    echo = program("integer :: n, s\ndo\nread(*, *, iostat=s) n\nif (s /= 0) exit\nprint '(i0)', n\nend do")
    tests = Tests(cases=[Case(input="".join(f"{n}\n" for n in numbers), output=numbers)])
    assert attempt(echo, tests=tests, test_timeout=20).verdict == "passed"
    assert attempt(program("print *, 0"), tests=tests).verdict == "wrong_output"  # it reads none of it


def test_load_changes_no_verdict(attempt):
    half = program("real :: t\nt = 0\ndo while (t < 0.5)\ncall cpu_time(t)\nend do\nprint *, 5")
    jobs = 4 * usable_cores()
    with ThreadPoolExecutor(jobs) as threads:
        results = list(threads.map(lambda _: attempt(half, 5, test_timeout=1, timeout=2), range(jobs)))
    assert {result.verdict for result in results} == {"passed"}


def test_a_later_stages_files_do_not_exist_while_an_earlier_one_runs(attempt):
    stages = [Stage({"first": "1"}, [["ls"]]), Stage({"second": "2"}, [["ls"], ["false"]]), Stage({}, [["ls"]])]
    with closing(Sandbox(attempt.judge.backend, Limits(), "stages")) as sandbox:
        assert [step.stdout for step in sandbox.build(stages, 20)] == [b"first\n", b"first\nsecond\n", b""]


def test_the_only_network_interface_is_the_loopback(attempt):
    assert interfaces(attempt.judge.backend) == ["lo"]
