"""A task's checker, at work in the sandbox that holds answers."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from gauntlet_workers.contract import Case, Limits, Result, Tests, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading.compare import render
from gauntlet_workers.grading.doubts import Doubtful
from gauntlet_workers.grading.verdicts import Checker, excerpt
from gauntlet_workers.judging.leases import Lease
from gauntlet_workers.judging.script import Script


@contextmanager
def checker_for(tests: Tests, limits: Limits, lease: Lease) -> Iterator[Checker | None]:
    """Raises InputError if it does not load. It has the program's memory limit, and its time for each test."""
    if tests.checker is None:
        yield None
        return
    with lease() as sandbox:
        seconds = min(limits.timeout, limits.test_timeout * max(1, len(tests.cases) + len(tests.workloads)))
        script = Script(sandbox, "output_checker", seconds, 2 * seconds)
        if "error" in (loaded := _ask(script, tests.checker)):
            raise InputError(f"a task's checker does not load: {loaded['error']}")
        yield partial(_check, script)
        script.end()


def _ask(script: Script, message: object) -> dict[str, object]:
    if (answer := script.exchange(json.dumps(message).encode())) is not None:
        return dict(json.loads(answer))
    limit = script.end().limit
    return {"error": f"it was stopped at the {limit} limit" if limit else "it ended by itself"}


def _check(script: Script, case: Case, stdout: str) -> Result | None:
    answer = _ask(script, [case.input, stdout, case.output])
    if answer.get("accepted"):
        return None
    reason = "checker_rejected" if stdout.strip() else "no_output"
    refusal = Result(verdict=Verdict.WRONG_OUTPUT, reason=reason, stdout=excerpt(stdout.encode()))
    if "error" not in answer:
        return refusal
    # A checker that can accept the expected output works, and no answer may claim otherwise.
    expected = [case.input, render(case.output), case.output]
    own = bool(answer.get("own")) and (case.any_output or not _ask(script, expected).get("accepted"))
    refusal = refusal.but(message=f"The checker failed on this output: {answer['error']}")
    return Doubtful.of(refusal, "bad_checker", f"The task's checker gives no verdict: {answer['error']}. Mend it.", own)
