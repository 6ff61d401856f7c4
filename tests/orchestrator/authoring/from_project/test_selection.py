"""With scripted results, for what real tests do only by chance."""

import pytest

from gauntlet_workers.contract import Project, Result
from gauntlet_workers.errors import InputError
from orchestrator.authoring.from_project.candidates import survey
from orchestrator.authoring.from_project.objections import Why
from orchestrator.authoring.from_project.seeded_faults import SeededFault
from orchestrator.authoring.from_project.selection import RebuildsTooLittleError, for_writing, with_seeded_faults
from orchestrator.authoring.from_project.testing import ProjectTests, first_limits, prove, with_time_limit
from orchestrator.records.spec import Options
from orchestrator.suites.model import Suite

PROJECT = Project(files={"a.f90": b"subroutine a(x)\nreal :: x\nx = 2 * x\nend subroutine\n"}, test="make test")
PASS, FAIL = Result(verdict="passed"), Result(verdict="wrong_output", reason="tests_failed", message="test 3 FAILED")
BUILT = PASS.but(compile_s=1)
(CANDIDATE,) = survey(PROJECT, 0).candidates


@pytest.fixture
def tests():
    return ProjectTests(Suite(name="s", project=PROJECT, limits=first_limits(Options()), tasks=()), Options())


def play(trial, *results):
    requests = [next(trial), *(trial.send(result) for result in results[:-1])]
    assert len({(one.job.id, one.label) for one in requests}) == len(results)  # or the journal would skip one
    with pytest.raises(StopIteration) as end:
        trial.send(results[-1])
    return end.value.value


@pytest.mark.parametrize("results", [[*[BUILT] * 7, FAIL], [FAIL, FAIL, BUILT], [FAIL.but(compile_s=1), FAIL]])
def test_tests_that_fail_at_any_time_are_flaky(tests, results):
    with pytest.raises(InputError, match=r"(?s)flaky.*test 3 FAILED"):
        play(prove(tests, Options(), str), *results)


def test_a_sample_runs_the_fewest_steps_of_the_build_that_serve(tests):
    tests = tests.but(project=PROJECT.but(build="cd b && ../configure && make lib && make")).with_least_rebuilding()
    rebuilds = [(one.project.rebuild, one.project.incremental) for one in tests.with_more_rebuilding()]
    assert rebuilds == [("cd b && make", True), ("cd b && make lib && make", True), (None, True), (None, False)]
    with pytest.raises(RebuildsTooLittleError) as raised:
        play(for_writing(CANDIDATE, tests, 0), FAIL, FAIL, FAIL, FAIL, PASS)
    assert raised.value.enough.project.rebuild == "cd b && make lib && make"


def test_an_original_that_fails_and_then_passes_ends_it(tests):
    with pytest.raises(InputError, match="at some times"):
        play(for_writing(CANDIDATE, tests, 0), FAIL, FAIL, PASS)


def test_an_original_that_always_fails_is_left_out(tests):
    assert play(for_writing(CANDIDATE, tests, 0), FAIL, FAIL, FAIL, FAIL).objection.why is Why.ORIGINAL_FAILS


def test_a_body_that_only_fails_to_compile_proves_nothing(tests):
    assert play(for_writing(CANDIDATE, tests, 0), PASS, Result(verdict="compile_error")).objection.why is Why.NO_STUB


def test_a_fault_must_fail_twice_and_each_kind_is_kept_once(tests):
    lucky, real, same_kind = (SeededFault(kind="bound", line=3, text=text) for text in "abc")
    selected = play(
        with_seeded_faults(CANDIDATE, tests, 0, [lucky, real, same_kind], 3),
        PASS,
        FAIL,
        FAIL,
        FAIL,
        FAIL,
        PASS,
        FAIL,
        FAIL,
    )
    assert selected.faults == (real,)


def test_the_time_limit_follows_a_clean_run(tests):
    proven = play(prove(tests, Options(), str), PASS.but(compile_s=30, cpu_s=20))
    assert with_time_limit(tests, Options(), proven.clean_s, proven.passed).suite.limits.test_timeout == 150


@pytest.mark.parametrize(
    ("faults", "is_kept"),
    [([FAIL] * 4, True), ([PASS, *[FAIL] * 6, PASS], True), ([PASS, FAIL, PASS, PASS], False)],
)
def test_a_quarter_of_the_faults_may_pass(tests, faults, is_kept):
    body = "".join(f"x = x * y{n} - x\n" for n in range(9))
    (candidate,) = survey(PROJECT.but(files={"a.f90": f"subroutine a(x)\n{body}end\n".encode()}), 0).candidates
    selected = play(for_writing(candidate, tests, 0), PASS, FAIL, *faults)
    assert (selected.strength.faults, selected.strength.caught) == (len(faults), faults.count(FAIL))
    assert is_kept == (selected.objection is None)
    assert is_kept or "Add a test that fails when line" in selected.objection.advice
