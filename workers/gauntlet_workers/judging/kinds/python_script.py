"""Python as a whole program that reads standard input, as contest problems want it."""

import re

from gauntlet_workers.contract import Case, Job, Result, Tests, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading import verdicts
from gauntlet_workers.grading.reasons import exception_reason
from gauntlet_workers.judging.cases import CaseRun
from gauntlet_workers.judging.checker import checker_for
from gauntlet_workers.judging.leases import Sandboxes
from gauntlet_workers.sandbox.session import Outcome, Stage

_EXCEPTION = re.compile(r"^(?:[\w<>]+\.)*(\w+)(?::|$)", re.MULTILINE | re.ASCII)


def judge_script(job: Job, tests: Tests, sandboxes: Sandboxes) -> Result:
    if not (tests.cases or job.build_only):
        raise InputError("a Python task needs a `check`, or tests")
    files = {job.answer.path: job.answer.text}
    run = CaseRun(() if job.build_only else tests.cases, job.rules.limits, files, job.all_tests)
    with checker_for(tests, job.rules.limits, sandboxes.for_answers) as checker:

        def grade(outcome: Outcome, case: Case) -> Result | None:
            failure = verdicts.of_test(outcome, case, tests, job.rules, checker)
            return failure and _named(failure, outcome)

        result = None
        while result is None:  # again only if a test left the sandbox unfit for the next one
            with sandboxes.for_program() as sandbox:
                launcher = [sandbox.facts["interpreter"], "-SsB", "/sandbox/python_main.py"]
                (built,) = sandbox.build([Stage(files, [[*launcher, "--check"]])], run.build_seconds)
                run.charge_build(built)
                if built.ok:
                    result = run.run(sandbox, grade, [*launcher, "--run"])
                else:
                    result = run.failed_build(built, _named(verdicts.of_build(built, "", job.rules.limits), built))
    return result


def _named(failure: Result, outcome: Outcome) -> Result:
    """With the exception that ended the program as its reason."""
    traceback = outcome.stderr.decode(errors="replace").rpartition("Traceback (most recent call last):")
    found = _EXCEPTION.search(traceback[2]) if traceback[1] else None
    if found is None or failure.verdict not in (Verdict.COMPILE_ERROR, Verdict.RUNTIME_ERROR):
        return failure
    if found[1] == "MemoryError":
        return failure.but(verdict=Verdict.MEMORY_LIMIT, reason="memory")
    return failure.but(reason=exception_reason(found[1]))
