"""A task's checker, at work in the sandbox that holds answers."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from gauntlet_workers.contract import Case, Limits, Result, Tests, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading.compare import render
from gauntlet_workers.grading.doubts import Doubtful
from gauntlet_workers.grading.verdicts import Checker, excerpt
from gauntlet_workers.judging.kinds.runner import Lease
from gauntlet_workers.sandbox.session import Outcome, Sandbox, SandboxOutOfMemoryError


@contextmanager
def checker_for(tests: Tests, limits: Limits, lease: Lease) -> Iterator[Checker | None]:
    """Raises InputError if it does not load. It has the program's memory limit, and its time for each test."""
    if tests.checker is None:
        yield None
        return
    with lease() as sandbox:
        process = _Process(
            sandbox, min(limits.timeout, limits.test_timeout * max(1, len(tests.cases) + len(tests.workloads)))
        )
        loaded = process.ask(tests.checker)
        if "error" in loaded:
            raise InputError(f"a task's checker does not load: {loaded['error']}")
        yield process.check
        if process.alive:
            sandbox.stop()


class _Process:
    def __init__(self, sandbox: Sandbox, seconds: float) -> None:
        self._sandbox, self._seconds = sandbox, seconds
        self._argv = [sandbox.facts["interpreter"], "-SsB", "/sandbox/output_checker.py"]
        self.alive = True

    def ask(self, message: object) -> dict[str, object]:
        answer: bytes | Outcome
        try:
            answer = self._sandbox.exchange(self._argv, json.dumps(message).encode(), self._seconds, 2 * self._seconds)
        except SandboxOutOfMemoryError:
            self.alive = False
            return {"error": "it was stopped at the memory limit"}
        if isinstance(answer, Outcome):
            self.alive = False
            return {"error": f"it was stopped at the {answer.limit} limit" if answer.limit else "it ended by itself"}
        return dict(json.loads(answer))

    def check(self, case: Case, stdout: str) -> Result | None:
        answer = self._verdict(case, stdout)
        if answer.get("accepted"):
            return None
        reason = "checker_rejected" if stdout.strip() else "no_output"
        refusal = Result(verdict=Verdict.WRONG_OUTPUT, reason=reason, stdout=excerpt(stdout.encode()))
        if "error" not in answer:
            return refusal
        # A checker that can accept the expected output works, and no answer may claim otherwise.
        own = answer.get("own") and (case.any_output or not self._verdict(case, render(case.output)).get("accepted"))
        fault = f"The task's checker gives no verdict: {answer['error']}. Mend it."
        return Doubtful.of(
            refusal.but(message=f"The checker failed on this output: {answer['error']}"),
            "bad_checker",
            fault,
            bool(own),
        )

    def _verdict(self, case: Case, stdout: str) -> dict[str, object]:
        return self.ask([case.input, stdout, case.output]) if self.alive else {"error": "it had ended before"}
