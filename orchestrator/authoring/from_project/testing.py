"""The project's own tests: whether they can judge at all, and the jobs that run them."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gauntlet_workers.contract import Answer, Recording, Result, Verdict
from gauntlet_workers.errors import InputError, SetupError
from gauntlet_workers.grading.project import evidence
from orchestrator.dispatch.dispatcher import Life
from orchestrator.dispatch.session import JobRequest
from orchestrator.records.spec import Options, SuiteUse
from orchestrator.runs.planning import job_for
from orchestrator.suites.kinds import ChangeTask, Task
from orchestrator.suites.model import Suite
from orchestrator.suites.settings import TaskLimits

MEMORY_MIB = 2048
FIRST_SECONDS = 1800
_STEP_SECONDS, _TIMES_A_RUN = 10, 5
_USUAL_CAP_SECONDS = 1800  # a worker grants a job twice this
REPEATS, _SECONDS_TO_REPEAT = 8, 10  # to show whether the tests are flaky
_SETS_UP = re.compile(r"\s*(?:(?:cd|pushd|export|set|ulimit|source|\.)\s|\w+=\S*\s*$)")


class ProjectTests:
    """Makes the jobs that a run of `suite` would. The suite has its project and limits, and no tasks yet."""

    def __init__(self, suite: Suite, options: Options) -> None:
        assert suite.project is not None
        self.suite, self.project, self._options = suite, suite.project, options
        self._use = SuiteUse(name=suite.name, digest="", tasks=0, rules=options.rules_for(suite))
        self._fuller: list[ProjectTests] | None = None

    def but(self, **changes: object) -> "ProjectTests":
        return ProjectTests(self.suite.but(**changes), self._options)

    def with_least_rebuilding(self) -> "ProjectTests":
        """Only a test may compile by itself, and not where runs or hidden files must come after the build."""
        project = self.project
        steps = [*_last_steps(project.build or "")][bool(project.runs or project.hidden or not project.test) :]
        return self.but(project=project.but(rebuild=steps[0] if steps else None))

    def with_more_rebuilding(self) -> list["ProjectTests"]:
        """More and more of the build's last steps, then all of it, and then all from clean."""
        if self._fuller is None:
            project = self.project
            rebuilds = [*_last_steps(project.build or ""), None]
            later = [project.but(rebuild=one) for one in rebuilds[rebuilds.index(project.rebuild) + 1 :]]
            later += [project.but(rebuild=None, incremental=False)] * project.incremental
            self._fuller = [self.but(project=one) for one in later]
        return self._fuller

    def request(
        self, task: Task, answer: str, what: str, seconds: float | None = None, counted: bool = False
    ) -> JobRequest:
        """`seconds` lowers the limit on time."""
        limits = self.suite.limits or TaskLimits()
        limits = limits.but(test_timeout=min(seconds, limits.test_timeout or seconds)) if seconds else limits
        job = job_for(answer, self.suite, self.fitted(task).but(limits=limits), self._use)
        job = job.but(coverage=[job.answer.path]) if counted else job
        return JobRequest(job, self.suite.project_tests, f"suites make, {task.id}, {what}")

    def fitted(self, task: Task) -> Task:
        return task.but(limits=self.suite.limits, ranks=self.suite.ranks, threads=task.threads or self.suite.threads)

    def of_start(self, task: ChangeTask, what: str, seconds: float | None = None, **more: object) -> JobRequest:
        """Of its starting tree, with no answer. `more` are keys of the job."""
        job, tests, label = self.request(Task(id=task.id, task=""), "", what, seconds)
        return JobRequest(job.but(answer=task.baseline_answer(self.suite), tests=tests.id, **more), tests, label)

    def as_they_are(
        self, what: str, coverage: Sequence[str] = (), recording: Recording | None = None, seconds: float | None = None
    ) -> JobRequest:
        """The first build, too, must fit in the time of one test."""
        job, tests, label = self.request(Task(id=self.suite.name, task=""), "", what, seconds)
        whole = (self.suite.limits and self.suite.limits.test_timeout) or job.rules.limits.test_timeout
        rules = job.rules.but(limits=job.rules.limits.but(timeout=whole))
        job = job.but(answer=Answer(files={}), tests=tests.id, rules=rules, coverage=coverage, recording=recording)
        return JobRequest(job, tests, label)


class Proven(NamedTuple):
    tests: ProjectTests  # with the settings under which they pass
    clean_s: float  # the CPU time of a build from clean, with the tests
    passed: Result
    times: int


def first_limits(options: Options) -> TaskLimits:
    seconds = options.test_timeout or FIRST_SECONDS
    return TaskLimits(memory=options.memory_mib or MEMORY_MIB, stack=options.stack_mib, test_timeout=seconds)


def seconds_for(cpu_s: float) -> float:
    """The limit for what took so long when it was right."""
    seconds = min(_TIMES_A_RUN * cpu_s, max(2 * cpu_s, _USUAL_CAP_SECONDS))
    return _STEP_SECONDS * math.ceil(max(seconds, 1) / _STEP_SECONDS)


def prove(tests: ProjectTests, options: Options, remedy: Callable[[Result], str]) -> Life[Proven]:
    result = yield tests.as_they_are("the first build")
    if (clean_s := result.compile_s) is None:
        for again in range(min(3, _repeats(result)) if result.verdict is Verdict.WRONG_OUTPUT else 0):
            if (yield tests.as_they_are(f"the first build, try {again + 2}")).compile_s is not None:
                raise flaky(tests.project.commands, result)
        fail = "tests fail" if tests.project.test else "build fails"
        raise InputError(
            f"the project's {fail} from the start. In the sandbox, {tests.project.commands} gave:\n"
            f"{evidence(result)}\n{remedy(result)}"
        )
    for fuller in tests.with_more_rebuilding():  # such as for a command that begins with `mkdir build`
        if result.verdict is not Verdict.PASSED:
            tests, result = fuller, (yield fuller.as_they_are("a second build"))
    passed, repeats = result, _repeats(result) if tests.project.test else 0
    for again in range(repeats):
        if result.verdict is Verdict.PASSED:
            result = yield tests.as_they_are(f"run {again + 3}")
    if result.verdict is not Verdict.PASSED:
        raise flaky(tests.project.commands, result)
    return Proven(tests, clean_s, passed, repeats + 2)


def with_time_limit(tests: ProjectTests, options: Options, clean_s: float, passed: Result) -> ProjectTests:
    """`passed` is of all that a sample does. The first build has no runs."""
    cpu_s = clean_s + passed.cpu_s if tests.project.runs else max(clean_s, passed.cpu_s)
    seconds = options.test_timeout or seconds_for(max(cpu_s, passed.wall_s / _TIMES_A_RUN))
    return tests.but(limits=first_limits(options).but(test_timeout=seconds))


def once(request: JobRequest) -> Life[Result]:
    result: Result = yield request
    return result


def count_calls(tests: ProjectTests, files: Sequence[str]) -> Life[Result | None]:
    """None, if the tests fail with the counters or no call is seen."""
    for one in (tests, *tests.with_more_rebuilding()[-1:]):
        result = yield one.as_they_are("counting calls", files)
        if result.verdict is Verdict.PASSED and result.coverage:
            return result if any(own.calls for own in result.coverage) else None
    return None


def require_verdicts(results: Mapping[str, Result]) -> None:
    for result in results.values():
        if result.verdict is Verdict.UNJUDGED:
            raise SetupError(f"the project's tests could not be run: {result.message}")


def flaky(commands: str, failure: Result) -> InputError:
    return InputError(
        f"the project's tests are flaky: {commands} passes at some times and fails at others, so it would fail right "
        f"answers:\n{evidence(failure)}\nSeed the test that varies, or give a command with --test that leaves it out."
    )


def _repeats(result: Result) -> int:
    return min(REPEATS, int(_SECONDS_TO_REPEAT / max(result.cpu_s, result.wall_s / 4, 0.1)))


def _last_steps(build: str) -> Iterator[str]:
    """Nothing, its last step, its last two and so on, each after the steps that only change the shell."""
    steps = [step.strip() for step in build.split("&&")]
    yield from [""] * bool(build)
    for first in reversed(range(1, len(steps))):
        if not _SETS_UP.match(steps[first]) and not all(map(_SETS_UP.match, steps[:first])):
            yield " && ".join([*filter(_SETS_UP.match, steps[:first]), *steps[first:]])
