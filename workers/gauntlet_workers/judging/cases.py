"""A whole program's way through its tests, in any language. The first that fails decides."""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

from gauntlet_workers.contract import Case, Limits, Result, Verdict
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.grading import verdicts
from gauntlet_workers.judging.start_failures import loads, raise_if_doubtful, require_started, seems_not_loaded
from gauntlet_workers.sandbox.session import Invocation, Outcome, Sandbox, SandboxOutOfMemoryError

Grade = Callable[[Outcome, Case], Result | None]
"""The verdict on one test, or None if it passed."""
_SHARE_TO_WASTE, _LEAST_SECONDS = 0.25, 0.05


class CaseRun:
    """It outlives a sandbox, since a test may leave one unfit for the next. `sources` join each test's files.

    With `all_tests` it goes on after a failure, for as long as `--timeout` lasts, and counts the tests that pass.
    A program that has failed gets no other sandbox, and after its first timeout little time to waste on more.
    """

    def __init__(
        self, cases: Sequence[Case], limits: Limits, sources: Mapping[str, str] | None = None, all_tests: bool = False
    ) -> None:
        self._cases, self._limits, self._all_tests = cases, limits, all_tests
        self._left = limits.timeout
        self._compile_s: float | None = None
        self._ran: list[Outcome] = []
        self._done = self._passed = 0
        self._failure: Result | None = None  # the first
        self._singly = self._doubted = False
        self._to_waste: float | None = None  # the seconds that further timeouts may take together
        self._slowest_pass = 0.0
        self._tests = [
            Invocation(str(case.input).encode(), case.args, {**case.files, **(sources or {})}, list(case.output_files))
            for case in takewhile(lambda case: isinstance(case.input, str), cases)
        ]

    @property
    def build_seconds(self) -> float:
        return min(self._left, self._limits.compile_timeout or self._left)

    def charge_build(self, built: Outcome) -> None:
        require_started(built)
        self._compile_s = built.wall_s
        self._left -= built.time_s

    def run(self, sandbox: Sandbox, grade: Grade, command: Sequence[str] = ()) -> Result | None:
        """None if the tests must go on in another sandbox."""
        while self._done < len(self._tests):
            try:
                outcomes = self._run_some(sandbox, command)
            except SandboxOutOfMemoryError:
                if not self._all_tests:
                    raise
                if self._singly or self._failure:
                    return self._final(verdicts.out_of_memory(self._limits).but(test=self._done))
                self._singly = True  # it may have been any test of the batch
                return None
            for outcome in outcomes:
                if failure := self._count(verdicts.within(outcome, self._left), grade):
                    self._failure = self._failure or failure
                    if not self._all_tests or self._seconds() <= 0:
                        return self._final(failure)
            if not sandbox.clean and self._done < len(self._tests):
                return self._failure and self._final(self._failure)
        if self._done < len(self._cases):
            message = "The task is at fault: this test's input is not text, so no program can pass it."
            blame = Result(verdict=Verdict.RUNTIME_ERROR, reason="bad_task_input", message=message, test=self._done)
            return self._final(blame)
        return self._final(Result(verdict=Verdict.PASSED))

    def failed_build(self, built: Outcome, failure: Result) -> Result:
        failure = self._final(failure)
        raise_if_doubtful(built, failure)
        return failure

    def _count(self, outcome: Outcome, grade: Grade) -> Result | None:
        self._left -= outcome.time_s
        self._ran.append(verdicts.without_output(outcome))
        failure = grade(outcome, self._cases[self._done])
        self._done += 1
        if failure is None:
            self._passed += 1
            self._slowest_pass = max(self._slowest_pass, outcome.time_s)
        elif failure.verdict is Verdict.TIMEOUT:
            first = self._limits.test_timeout * _SHARE_TO_WASTE
            self._to_waste = first if self._to_waste is None else self._to_waste - outcome.time_s
        return failure and failure.but(test=self._done - 1)

    def _seconds(self) -> float:
        """The most that the next test may take."""
        if self._to_waste is None or self._to_waste <= 0:
            return self._left if self._to_waste is None else 0
        share = self._to_waste / max(len(self._tests) - self._done, 1)
        return min(max(share, 2 * self._slowest_pass, _LEAST_SECONDS), self._left)

    def _run_some(self, sandbox: Sandbox, command: Sequence[str]) -> list[Outcome]:
        tests = self._tests[self._done : self._done + 1 if self._singly else None]
        outcomes = sandbox.run(tests, self._limits.test_timeout, self._seconds(), command)
        if not outcomes:
            raise SandboxLostError("the sandbox lost the program's binary")
        if not self._done:  # later, the program itself may have damaged its binary
            require_started(outcomes[0])
        if seems_not_loaded(outcomes[-1]) and not self._doubted and sandbox.clean:
            if not loads(sandbox, command):
                raise SandboxLostError(outcomes[-1].stderr.decode(errors="replace").strip())
            self._doubted = True
            return outcomes[:-1]  # the fault may have passed, so that test runs again
        return outcomes

    def _final(self, result: Result) -> Result:
        passed = self._passed if self._all_tests else None
        return (self._failure or result).but(
            compile_s=self._compile_s, tests_passed=passed, **verdicts.measures(self._ran)
        )
