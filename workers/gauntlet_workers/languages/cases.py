"""A whole program's way through its tests, in any language. The first that fails decides."""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

from gauntlet_workers.contract import Case, Limits, Result, Verdict
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.grading import verdicts
from gauntlet_workers.languages.start_failures import is_machine_fault, raise_if_doubtful, require_started
from gauntlet_workers.sandbox.session import Invocation, Outcome, Sandbox, SandboxOutOfMemoryError

Grade = Callable[[Outcome, Case], Result | None]
"""The verdict on one test, or None if it passed."""


class CaseRun:
    """It outlives a sandbox, since a test may leave one unfit for the next. `sources` join each test's files.

    With `all_tests` it goes on after a failure, for as long as `--timeout` lasts, and counts the tests that pass.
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
        self._singly = False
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
            for outcome in self._run_some(sandbox, command):
                outcome = verdicts.within(outcome, self._left)
                self._left -= outcome.time_s
                self._ran.append(verdicts.without_output(outcome))
                failure = grade(outcome, self._cases[self._done])
                if failure is None:
                    self._passed += 1
                elif self._all_tests and self._left > 0:
                    self._failure = self._failure or failure.but(test=self._done)
                else:
                    return self.failed(outcome, failure.but(test=self._done))
                self._done += 1
                if failure and is_machine_fault(outcome):
                    return self.failed(outcome, failure)
            if sandbox.spent and self._done < len(self._tests):
                return None
        if self._done < len(self._cases):
            message = "The task is at fault: this test's input is not text, so no program can pass it."
            blame = Result(verdict=Verdict.RUNTIME_ERROR, reason="bad_task_input", message=message, test=self._done)
            return self._final(blame)
        return self._final(Result(verdict=Verdict.PASSED))

    def failed(self, outcome: Outcome, failure: Result) -> Result:
        failure = self._final(failure)
        raise_if_doubtful(outcome, failure)
        return failure

    def _run_some(self, sandbox: Sandbox, command: Sequence[str]) -> list[Outcome]:
        tests = self._tests[self._done : self._done + 1 if self._singly else None]
        try:
            outcomes = sandbox.run(tests, self._limits.test_timeout, self._left, command)
        except SandboxOutOfMemoryError:
            if not self._all_tests:
                raise
            if self._singly:  # else it may have been any test of the batch
                self._failure = self._failure or verdicts.out_of_memory(self._limits).but(test=self._done)
                self._done += 1
            self._singly = True
            return []
        if not outcomes:
            raise SandboxLostError("the sandbox lost the program's binary")
        if not self._done:  # later, the program itself may have damaged its binary
            require_started(outcomes[0])
        return outcomes

    def _final(self, result: Result) -> Result:
        passed = self._passed if self._all_tests else None
        return (self._failure or result).but(
            compile_s=self._compile_s, tests_passed=passed, **verdicts.measures(self._ran)
        )
