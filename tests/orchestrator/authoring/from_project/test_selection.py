"""With scripted results, for what real tests do only by chance."""

import pytest

from gauntlet_workers.contract import Project, Result
from gauntlet_workers.errors import InputError
from orchestrator.authoring.from_project.candidates import survey
from orchestrator.authoring.from_project.seeded_faults import SeededFault
from orchestrator.authoring.from_project.selection import Why, for_writing, with_seeded_faults
from orchestrator.authoring.from_project.testing import ProjectTests, first_limits, prove
from orchestrator.records.spec import Options
from orchestrator.suites.model import Suite

PROJECT = Project(files={"a.f90": b"subroutine a(x)\nreal :: x\nx = 2 * x\nend subroutine\n"}, test="make test")
PASS, FAIL = Result(verdict="passed"), Result(verdict="wrong_output", reason="tests_failed", message="test 3 FAILED")
(CANDIDATE,) = survey(PROJECT, 0).candidates


@pytest.fixture
def tests():
    return ProjectTests(Suite(name="s", project=PROJECT, limits=first_limits(Options()), tasks=()), Options())


def play(trial, *results):
    jobs = [next(trial).job.id, *(trial.send(result).job.id for result in results[:-1])]
    assert len(set(jobs)) == len(results)
    with pytest.raises(StopIteration) as end:
        trial.send(results[-1])
    return end.value.value


def test_tests_that_pass_only_once_are_refused(tests):
    with pytest.raises(InputError, match=r"(?s)at some times.*test 3 FAILED"):
        play(prove(tests, Options(), ""), PASS, FAIL, FAIL)


def test_an_original_that_fails_and_then_passes_ends_it(tests):
    with pytest.raises(InputError, match="at some times"):
        play(for_writing(CANDIDATE, tests), FAIL, PASS)


def test_an_original_that_always_fails_is_left_out(tests):
    assert play(for_writing(CANDIDATE, tests), FAIL, FAIL, FAIL).why_not is Why.ORIGINAL_FAILS


def test_a_body_that_only_fails_to_compile_proves_nothing(tests):
    assert play(for_writing(CANDIDATE, tests), PASS, Result(verdict="compile_error")).why_not is Why.NO_STUB


def test_a_fault_must_fail_twice_and_each_kind_is_kept_once(tests):
    lucky, real, same_kind = (SeededFault(kind="bound", line=3, text=text) for text in "abc")
    selected = play(
        with_seeded_faults(CANDIDATE, tests, [lucky, real, same_kind], 3), PASS, FAIL, FAIL, PASS, FAIL, FAIL
    )
    assert selected.faults == (real,)


def test_the_time_limit_follows_a_clean_run(tests):
    proved, _ = play(prove(tests, Options(), ""), PASS.but(cpu_s=30, wall_s=8), PASS)
    assert proved.suite.limits.test_timeout == 150
