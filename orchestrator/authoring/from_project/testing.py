"""The project's own tests: whether they can judge at all, and the jobs that run them."""

import math
from itertools import count

from gauntlet_workers.contract import Answer, Result, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading.project import evidence
from orchestrator.authoring.from_project.collect import needs_network
from orchestrator.dispatch.dispatcher import Life
from orchestrator.dispatch.session import JobRequest
from orchestrator.records.spec import Options, SuiteUse
from orchestrator.runs.planning import job_for
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite
from orchestrator.suites.settings import TaskLimits

MEMORY_MIB = 2048
FIRST_SECONDS = 600
_STEP_SECONDS, _TIMES_A_CLEAN_RUN = 10, 5
_REMEDIES = {
    Verdict.TIMEOUT: "Give a quicker command with --test, or a higher --test-timeout.",
    Verdict.MEMORY_LIMIT: "Give a higher --memory.",
    Verdict.OUTPUT_LIMIT: "Give a command with --test that prints and writes less.",
}


class ProjectTests:
    """Makes the jobs that a run of `suite` would. The suite has its project and limits, and no tasks yet."""

    def __init__(self, suite: Suite, options: Options) -> None:
        assert suite.project is not None
        self.suite, self.project = suite, suite.project
        self._options = options
        self._use = SuiteUse.of(suite, options)
        self._numbers = count(1)

    def but(self, **changes: object) -> "ProjectTests":
        return ProjectTests(self.suite.but(**changes), self._options)

    def from_clean(self) -> "ProjectTests":
        return self.but(project=self.project.but(incremental=False))

    def request(self, task: Task, answer: str, what: str) -> JobRequest:
        """Each has an id of its own, so that what is tried twice runs twice."""
        task, label = task.but(limits=self.suite.limits), f"suites make, {task.id}, {what}"
        job = job_for(f"{answer}\n! {next(self._numbers)}", self.suite, task, self._use)
        return JobRequest(job, self.suite.project_tests, label)

    def as_they_are(self, what: str) -> JobRequest:
        job, _, label = self.request(Task(id=self.suite.name, task=""), "", what)
        return JobRequest(
            job.but(answer=Answer(files={}), tests=self.suite.project_tests.id), self.suite.project_tests, label
        )


def first_limits(options: Options) -> TaskLimits:
    seconds = options.test_timeout or FIRST_SECONDS
    return TaskLimits(memory=options.memory_mib or MEMORY_MIB, stack=options.stack_mib, test_timeout=seconds)


def prove(tests: ProjectTests, options: Options, left_behind: str) -> Life[tuple[ProjectTests, float]]:
    """The tests with the settings under which they have passed twice, and the CPU time of a clean run."""
    clean = yield tests.from_clean().as_they_are("a clean build")
    if clean.verdict is not Verdict.PASSED:
        raise _fails_from_the_start(tests.project.test, clean, left_behind)
    seconds = _STEP_SECONDS * math.ceil(max(_TIMES_A_CLEAN_RUN * clean.cpu_s, clean.wall_s, 1) / _STEP_SECONDS)
    tests = tests.but(limits=first_limits(options).but(test_timeout=options.test_timeout or seconds))
    if (yield tests.as_they_are("a second build")).verdict is not Verdict.PASSED:
        tests = tests.from_clean()  # such as a command that begins with `mkdir build`
        if (again := (yield tests.as_they_are("a second clean build"))).verdict is not Verdict.PASSED:
            raise unsteady(tests.project.test, again)
    return tests, clean.cpu_s


def unsteady(command: str, failure: Result) -> InputError:
    return InputError(
        f"`{command}` passes at some times and fails at others, so it would fail right answers:\n{evidence(failure)}\n"
        "Seed the test that varies, or give a command with --test that leaves it out."
    )


def _fails_from_the_start(command: str, failure: Result, left_behind: str) -> InputError:
    output = f"{failure.stdout}\n{failure.message}"
    if "fpm: command not found" in output:
        remedy = "The sandbox has fpm only on x86-64. Give --base-image with an image that has fpm, or another --test."
    elif "command not found" in output or "cannot find -l" in output:
        remedy = "The sandbox lacks a program or a library. Give --base-image with an image that has it."
    else:
        usual = f"Mend the tests, or give a command that passes with --test. {left_behind}".strip()
        remedy = _REMEDIES.get(failure.verdict) or needs_network(output) or usual
    return InputError(
        f"the project's tests fail from the start. In the sandbox, `{command}` gave:\n{evidence(failure)}\n{remedy}"
    )
