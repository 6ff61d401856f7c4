"""A compiler or a binary that cannot start is never the model's fault, and no program gains by pretending so."""

from dataclasses import replace

import pytest

from gauntlet_workers.contract import Check, Tests
from gauntlet_workers.errors import SetupError
from gauntlet_workers.judging.build import MAIN
from gauntlet_workers.sandbox.session import Invocation, Sandbox, Stage
from tests.support import program

RIGHT = program("print *, 5")
LOADER = "f951: error while loading shared libraries: libgmp.so.10: cannot open shared object file: Stale file handle"
NO_PART = "gfortran: fatal error: cannot execute 'f951': vfork: Cannot allocate memory"


def complains(message, status):
    return [["sh", "-c", f'echo "{message}" >&2; exit {status}']]


FAULTS = {
    "the compiler is gone": [["/gone/gfortran"]],
    "the binary cannot be executed": [["sh", "-c", "echo > main"]],
    "a library cannot be loaded": complains(LOADER, 127),
    "the driver cannot run its part": complains(NO_PART, 1),
}


def break_builds(monkeypatch, steps, when):
    real = Sandbox.build

    def build(self, stages, seconds, mapped_mib=0):
        return real(self, [Stage({}, steps)] if when(stages[0].files) else stages, seconds)

    monkeypatch.setattr(Sandbox, "build", build)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_costs_a_retry(attempt, monkeypatch, fault):
    left = iter(range(2))
    break_builds(monkeypatch, FAULTS[fault], lambda files: files.get(MAIN) == RIGHT and next(left, None) is not None)
    assert attempt(RIGHT, 5).verdict == "passed"


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_gives_no_verdict(in_docker, monkeypatch, fault):
    assert in_docker(RIGHT, 5).verdict == "passed"
    break_builds(monkeypatch, FAULTS[fault], bool)
    with pytest.raises(SetupError, match="does not work"):
        in_docker(RIGHT, 5)


def test_a_binary_that_never_starts_is_unjudged(in_docker, monkeypatch):
    break_builds(monkeypatch, FAULTS["the binary cannot be executed"], lambda files: files.get(MAIN) == RIGHT)
    result = in_docker(RIGHT, 5)
    assert (result.verdict, result.reason) == ("unjudged", "sandbox_fault")


def test_an_interpreter_that_cannot_start_is_unjudged(in_docker, monkeypatch):
    real = Sandbox.exchange
    monkeypatch.setattr(
        Sandbox, "exchange", lambda self, argv, *rest: real(self, ["/gone"] if "program" in argv[-1] else argv, *rest)
    )
    tests = Tests(kind="function", check=Check(prelude="", code="def check(f): pass", entry_point="f"))
    assert in_docker("def f(): pass", tests=tests, language="python").verdict == "unjudged"


@pytest.mark.parametrize(
    "body",
    [
        f"write(0, '(a)') '{LOADER[:60]}'\ncall exit(127)",
        "call chmod('/proc/self/exe', '000')\nprint *, 5",
        "real(8), allocatable :: a(:)\nallocate(a(2_8**58))",
    ],
)
def test_a_program_that_causes_or_imitates_such_a_fault_gets_a_verdict(attempt, body):
    assert attempt(program(body), 5, 6).verdict == "runtime_error"


def test_the_second_build_gets_only_the_time_that_the_first_left(in_docker, monkeypatch):
    undefined, real, budgets = program("print *, nowhere(1)"), Sandbox.build, []

    def slow(self, stages, seconds, mapped_mib=0):
        if stages[0].files.get(MAIN) != undefined:
            return real(self, stages, seconds)
        budgets.append(seconds)
        return [replace(step, time_s=2, wall_s=2) for step in real(self, stages, seconds)]

    monkeypatch.setattr(Sandbox, "build", slow)
    result = in_docker(undefined, 5, timeout=20)
    assert (budgets, result.compile_s, result.reason) == ([20, 14], 8, "link_error")
    assert result.message.count("undefined reference") == 1


@pytest.mark.parametrize(("times", "verdict"), [(1, "passed"), (99, "unjudged")])
def test_a_library_that_cannot_be_read_as_a_test_starts(in_docker, monkeypatch, times, verdict):
    real, left = Sandbox.run, iter(range(times))

    def run(self, tests, *rest):
        ours = tests[0].environment or tests[0].stdin == b"\n"
        if ours and next(left, None) is not None:
            return real(self, [Invocation()], *rest[:2], complains(LOADER, 127)[0])
        return real(self, tests, *rest)

    monkeypatch.setattr(Sandbox, "run", run)
    assert in_docker(RIGHT, 5).verdict == verdict
