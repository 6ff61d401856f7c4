"""Fortran: a whole program, compiled once, that reads each test from stdin and prints its answer."""

from itertools import takewhile

from gauntlet_workers.contract import Job, Result, Tests, Verdict
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.grading import verdicts
from gauntlet_workers.languages.build import Builder
from gauntlet_workers.languages.runner import Sandboxes, SavedBinary
from gauntlet_workers.languages.start_failures import raise_if_doubtful, require_started
from gauntlet_workers.sandbox.session import Outcome, Sandbox


class FortranRunner:
    def __init__(self) -> None:
        self._builder = Builder()

    def judge(self, job: Job, tests: Tests, sandboxes: Sandboxes, saved: SavedBinary | None) -> Result:
        attempt = _Attempt(job, tests)
        result = None
        while result is None:  # again only if a test left the sandbox unfit for the next one
            with sandboxes.for_program() as sandbox:
                result = self._build(sandbox, attempt, saved) or attempt.run_tests(sandbox)
        return result.but(**attempt.measures())

    def _build(self, sandbox: Sandbox, attempt: "_Attempt", saved: SavedBinary | None) -> Result | None:
        """Put the binary in the sandbox, or give the verdict on a failed build."""
        if saved and saved.content:
            sandbox.load(saved.content)
            return None
        job, limits = attempt.job, attempt.job.rules.limits
        seconds = min(attempt.left, limits.compile_timeout or limits.timeout)
        built = require_started(self._builder.build(sandbox, job.files, job.rules.flags, seconds))
        attempt.compile_s = built.wall_s
        attempt.left -= built.time_s
        if not built.ok:
            failure = verdicts.of_build(built, job.source, limits)
            raise_if_doubtful(built, failure.but(**attempt.measures()))
            return failure
        if saved:
            saved.content = sandbox.save()
        return None


class _Attempt:
    """One program's way through its tests."""

    def __init__(self, job: Job, tests: Tests) -> None:
        self.job, self._tests = job, tests
        self.left = job.rules.limits.timeout
        self.compile_s: float | None = None
        self._ran: list[Outcome] = []
        self._passed = 0
        texts = takewhile(lambda case: isinstance(case.input, str), tests.cases)
        self._inputs = [str(case.input).encode() for case in texts]

    def run_tests(self, sandbox: Sandbox) -> Result | None:
        rules = self.job.rules
        while self._passed < len(self._inputs):
            outcomes = sandbox.run(self._inputs[self._passed :], rules.limits.test_timeout, self.left)
            if not outcomes:
                raise SandboxLostError("the sandbox lost the program's binary")
            if not self._passed:  # later, the program itself may have damaged its binary
                require_started(outcomes[0])
            for outcome in outcomes:
                outcome = verdicts.within(outcome, self.left)
                self.left -= outcome.time_s
                self._ran.append(verdicts.without_output(outcome))
                expected = self._tests.cases[self._passed].output
                if failure := verdicts.of_test(outcome, expected, self._tests.tolerance, rules):
                    failure = failure.but(test=self._passed)
                    raise_if_doubtful(outcome, failure.but(**self.measures()))
                    return failure
                self._passed += 1
            if sandbox.spent and self._passed < len(self._inputs):
                return None
        if self._passed < len(self._tests.cases):
            message = "The task is at fault: this test's input is not text, so no program can pass it."
            return Result(verdict=Verdict.RUNTIME_ERROR, reason="bad_task_input", message=message, test=self._passed)
        return Result(verdict=Verdict.PASSED)

    def measures(self) -> dict[str, float | None]:
        return {"compile_s": self.compile_s, **verdicts.measures(self._ran)}
