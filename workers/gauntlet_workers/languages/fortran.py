"""Fortran: a whole program, compiled once, that reads each test from stdin and prints its answer."""

import threading
from itertools import takewhile

from gauntlet_workers.contract import Job, Result, Tests, Verdict, digest
from gauntlet_workers.errors import SandboxLostError
from gauntlet_workers.grading import verdicts
from gauntlet_workers.languages.compilers.gfortran import Recipe, find_recipe
from gauntlet_workers.languages.runner import Lease, Sandboxes
from gauntlet_workers.sandbox.session import Outcome, Sandbox


class FortranRunner:
    def __init__(self) -> None:
        self._recipes: dict[tuple[str, ...], Recipe] = {}
        self._finding = threading.Lock()

    def recipe(self, flags: tuple[str, ...], sandbox: Sandbox) -> Recipe:
        with self._finding:
            if flags not in self._recipes:
                self._recipes[flags] = find_recipe(sandbox, flags)
            return self._recipes[flags]

    def judge(self, job: Job, tests: Tests, sandboxes: Sandboxes) -> Result:
        attempt = _Attempt(job, tests)
        result = None
        while result is None:  # again only if a test left the sandbox unfit for the next one
            result = self._judge_in(sandboxes.for_program, attempt, sandboxes.binaries)
        return result.but(**attempt.measures())

    def _judge_in(self, lease: Lease, attempt: "_Attempt", binaries: dict[str, bytes] | None) -> Result | None:
        job, limits = attempt.job, attempt.job.rules.limits
        key = digest(repr((job.program, job.rules.flags)))
        with lease() as sandbox:
            if binaries is not None and key in binaries:
                sandbox.load(binaries[key])
            else:
                seconds = min(attempt.left, limits.compile_timeout or limits.timeout)
                built = self.recipe(job.rules.flags, sandbox).build(sandbox, job.program, seconds)
                attempt.compile_s = built.wall_s
                attempt.left -= built.time_s
                if not built.ok:
                    return verdicts.of_build(built, job.program, limits)
                if binaries is not None:
                    binaries[key] = sandbox.save()
            return attempt.run_tests(sandbox)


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
            for outcome in outcomes:
                outcome = verdicts.within(outcome, self.left)
                self.left -= outcome.time_s
                self._ran.append(verdicts.without_output(outcome))
                expected = self._tests.cases[self._passed].output
                if failure := verdicts.of_test(outcome, expected, self._tests.tolerance, rules):
                    return failure.but(test=self._passed)
                self._passed += 1
            if sandbox.spent and self._passed < len(self._inputs):
                return None
        if self._passed < len(self._tests.cases):
            message = "The task is at fault: this test's input is not text, so no program can pass it."
            return Result(verdict=Verdict.RUNTIME_ERROR, reason="bad_task_input", message=message, test=self._passed)
        return Result(verdict=Verdict.PASSED)

    def measures(self) -> dict[str, float | None]:
        return {"compile_s": self.compile_s, **verdicts.measures(self._ran)}
