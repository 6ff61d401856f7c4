"""What a program can make itself cost."""

import pytest

from gauntlet_workers.contract import Answer, Case, Job, Limits, Rules, Tests
from gauntlet_workers.sandbox.pool import Client
from gauntlet_workers.sandbox.session import Sandbox

ECHO = Tests(cases=[Case(input=f"{n}\n", output=n) for n in range(12)])


@pytest.fixture
def cost(attempt, monkeypatch):
    """The result of a program under `all_tests`, the sandboxes that ran it, and the seconds that were charged."""
    real, sandboxes, outcomes = Sandbox.run, set(), []

    def run(self, *arguments):
        sandboxes.add(self)
        outcomes.extend(found := real(self, *arguments))
        return found

    def cost(body):
        files, rules = {"main.f90": f"read *, n\n{body}\nprint *, n\nend\n"}, Rules(limits=Limits(test_timeout=1))
        job = Job(answer=Answer(files=files), tests=ECHO.id, rules=rules, toolchain="", all_tests=True)
        result = attempt.judge.judge(job, ECHO, Client("dear"))
        return result, len(sandboxes), sum(outcome.time_s for outcome in outcomes)

    monkeypatch.setattr(Sandbox, "run", run)
    return cost


@pytest.mark.parametrize(("body", "most"), [("do\nend do", 2), ("call sleep(1000)", 3)])
def test_a_program_that_never_ends_costs_one_sandbox_and_about_one_limit(cost, body, most):
    result, sandboxes, seconds = cost(body)
    assert (result.verdict, result.tests_passed, sandboxes) == ("timeout", 0, 1)
    assert seconds < most


def test_the_tests_after_a_timeout_still_count(cost):
    result, sandboxes, _ = cost("do while (n == 1 .or. n == 5)\nend do")
    assert (result.verdict, result.test, result.tests_passed, sandboxes) == ("timeout", 1, 10, 1)


@pytest.mark.parametrize(
    ("words", "status"),
    [("x: Input/output error", 1), ("./main: error while loading shared libraries: libm.so", 127)],
)
def test_a_program_that_imitates_a_fault_is_judged_once(cost, monkeypatch, words, status):
    real, builds = Sandbox.build, []
    monkeypatch.setattr(
        Sandbox, "build", lambda self, stages, *rest: builds.extend(stages) or real(self, stages, *rest)
    )
    result, sandboxes, _ = cost(f"write (0, '(a)') '{words}'\ncall exit({status})")
    assert (result.verdict, sandboxes) == ("runtime_error", 1)
    assert sum(words in str(stage.files) for stage in builds) == 1
