"""Python: a function, called by the task's `check()`.

The check holds the answers, so it runs in a sandbox of its own. The host passes lines of plain data between the two and
reads none of the program's.
"""

import json

from gauntlet_workers.contract import Job, Result, Tests, Verdict
from gauntlet_workers.errors import InputError
from gauntlet_workers.grading import verdicts
from gauntlet_workers.grading.doubts import Doubtful
from gauntlet_workers.grading.reasons import exception_reason
from gauntlet_workers.judging.leases import Sandboxes
from gauntlet_workers.judging.script import Script

_END = b'{"end":'
_OF_THE_CHECK = ("NameError", "ImportError", "ModuleNotFoundError")  # no value that it is given causes these


def judge_function(job: Job, tests: Tests, sandboxes: Sandboxes) -> Result:
    assert tests.check is not None
    limits = job.rules.limits
    with sandboxes.for_answers() as answers, sandboxes.for_program() as sandbox:
        checker = Script(answers, "python_checker", limits.test_timeout, limits.timeout)
        program = Script(sandbox, "python_program", limits.test_timeout, limits.timeout)
        if checker.exchange(tests.check.model_dump_json().encode()) is None:
            raise InputError(f"the task's check cannot start: {verdicts.excerpt(checker.end().stderr)}")
        line = json.dumps({"source": job.answer.text, "entry_point": tests.check.entry_point}).encode()
        ending = None
        while ending is None and (reply := program.exchange(line)) is not None and (asked := checker.exchange(reply)):
            line = asked
            ending = json.loads(line)["end"] if line.startswith(_END) else None
        stopped_first = program.outcome is not None
        ran, checked = program.end(), checker.end()
    if ran.limit or checked.limit:  # the check slows or swells only on what the program returned
        result = verdicts.of_limit(ran if ran.limit else checked, limits)
    elif stopped_first:
        how = f"signal {ran.signal}" if ran.signal else f"exit status {ran.exit_code}"
        message = f"The program ended ({how}) before its function returned.\n{verdicts.excerpt(ran.stderr)}"
        result = Result(verdict=Verdict.RUNTIME_ERROR, reason="early_exit", message=message.strip())
    elif ending is not None:
        result = _of_ending(ending)
    elif checked.signal:  # a value so deep that it overflowed the checker's stack
        result = _of_ending({"kind": "bad_reply", "calls": "0", "call": ""})
    else:
        raise InputError(f"the task's check is broken: {verdicts.excerpt(checked.stderr)}")
    return result.but(**verdicts.measures([ran]))


def _of_ending(ending: dict[str, str]) -> Result:
    if ending["kind"] == "passed":
        return Result(verdict=Verdict.PASSED)
    error = ending.get("error", "")
    reason = exception_reason(error)
    verdict, message = Verdict.RUNTIME_ERROR, ending.get("message", "")
    if ending["kind"] == "failed":
        verdict, reason = Verdict.WRONG_OUTPUT, "wrong_value" if error == "AssertionError" else reason
    elif ending["kind"] == "bad_reply":
        reason, message = "bad_reply", "The program answered with something that is not plain data."
    elif ending["stage"] == "compile":
        verdict = Verdict.COMPILE_ERROR
    elif ending["stage"] == "find":
        reason = "missing_function"
    elif error == "SystemExit":
        reason = "early_exit"
    elif error == "MemoryError":
        verdict, reason = Verdict.MEMORY_LIMIT, "memory"
    calls = int(ending["calls"])
    failure = Result(
        verdict=verdict,
        reason=reason,
        message=verdicts.excerpt(f"{ending['call']}\n{message}".strip().encode()),
        test=calls - 1 if calls else None,
        stdout=verdicts.excerpt(ending.get("value", "").encode()),
    )
    if ending["kind"] == "failed" and error in _OF_THE_CHECK:
        return Doubtful.of(failure, "bad_checker", f"The task's check raises {error}. Mend it.\n{message}", likely=True)
    return failure
