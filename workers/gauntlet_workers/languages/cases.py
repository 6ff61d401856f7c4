"""A whole program's way through its tests, in any language. The first that fails decides."""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

from gauntlet_workers.contract import Case, Limits, Result, Verdict
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.grading import verdicts
from gauntlet_workers.languages.start_failures import raise_if_doubtful, require_started
from gauntlet_workers.sandbox.session import Invocation, Outcome, Sandbox

Grade = Callable[[Outcome, Case], Result | None]
"""The verdict on one test, or None if it passed."""


class CaseRun:
    """It outlives a sandbox, since a test may leave one unfit for the next. `sources` join each test's files."""

    def __init__(self, cases: Sequence[Case], limits: Limits, sources: Mapping[str, str] | None = None) -> None:
        self._cases, self._limits = cases, limits
        self._left = limits.timeout
        self._compile_s: float | None = None
        self._ran: list[Outcome] = []
        self._passed = 0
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
        while self._passed < len(self._tests):
            outcomes = sandbox.run(self._tests[self._passed :], self._limits.test_timeout, self._left, command)
            if not outcomes:
                raise SandboxLostError("the sandbox lost the program's binary")
            if not self._passed:  # later, the program itself may have damaged its binary
                require_started(outcomes[0])
            for outcome in outcomes:
                outcome = verdicts.within(outcome, self._left)
                self._left -= outcome.time_s
                self._ran.append(verdicts.without_output(outcome))
                if failure := grade(outcome, self._cases[self._passed]):
                    return self.failed(outcome, failure.but(test=self._passed))
                self._passed += 1
            if sandbox.spent and self._passed < len(self._tests):
                return None
        if self._passed < len(self._cases):
            message = "The task is at fault: this test's input is not text, so no program can pass it."
            blame = Result(verdict=Verdict.RUNTIME_ERROR, reason="bad_task_input", message=message, test=self._passed)
            return self._measured(blame)
        return self._measured(Result(verdict=Verdict.PASSED))

    def failed(self, outcome: Outcome, failure: Result) -> Result:
        failure = self._measured(failure)
        raise_if_doubtful(outcome, failure)
        return failure

    def _measured(self, result: Result) -> Result:
        return result.but(compile_s=self._compile_s, **verdicts.measures(self._ran))
