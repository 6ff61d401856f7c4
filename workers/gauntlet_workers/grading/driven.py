"""What a task's hidden driver changes about a verdict."""

import re
from collections.abc import Mapping

from gauntlet_workers.contract import Job, Result, SourceForm, Verdict
from gauntlet_workers.fortran.stops import can_stop
from gauntlet_workers.fortran.syntax import parses
from gauntlet_workers.grading.doubts import Doubtful
from gauntlet_workers.grading.reasons import compile_reason
from gauntlet_workers.grading.verdicts import excerpt
from gauntlet_workers.sandbox.session import Outcome

_ERROR = re.compile(
    r"(?:Fatal )?Error: .*|(?<=\d: )error: (?!ld returned).*|(?:undefined reference to|multiple definition of) [`'].*?'"
)
# The linker names gfortran's source files, and only flang's objects.
_CALLED_BY_THE_ANSWER = re.compile(
    r"^main\.f(?:90)?:.*undefined reference|\bmain\.f(?:90)?\.o: in function .*\n.*undefined reference", re.MULTILINE
)
_SHOWN_SOURCE = re.compile(r"^  .*", re.MULTILINE)  # flang cannot be kept from showing the driver's lines
_SECOND_MAIN = re.compile(r"multiple definition of `(?:_QQ)?main'")
_OF_NAMES = ("unknown_module", "undeclared_name", "link_error", "type_mismatch", "rank_mismatch", "wrong_arguments")
_UNFINISHED = ("no_output", "wrong_count", "missing_file")


def of_driver_build(failure: Result, driver: Mapping[str, str], job: Job) -> Result:
    """The answer compiled, and then the driver did not, or the two did not link. Only the errors' words are shown."""
    if failure.verdict is not Verdict.COMPILE_ERROR:
        return failure
    found = _ERROR.findall(_SHOWN_SOURCE.sub("", failure.message))
    errors = "\n".join(dict.fromkeys(error.replace(" at (1)", "") for error in found))
    if _CALLED_BY_THE_ANSWER.search(failure.message):
        return failure.but(reason="link_error", message=errors)
    if _SECOND_MAIN.search(errors):
        errors = "The answer has a main program of its own."
    misfit = failure.but(
        reason="interface_mismatch", message=f"The answer does not fit the task's driver.\n{errors}".strip()
    )
    fault = f"The task's driver does not build. Mend it; `orchestrator suites check` tries it.\n{errors}".strip()
    return Doubtful.of(misfit, "bad_driver", fault, any(_does_not_parse(*one, failure, job) for one in driver.items()))


def _does_not_parse(file: str, source: str, failure: Result, job: Job) -> bool:
    """An answer can make the compiler misread a driver, so a grammar that knows nothing of the answer must agree."""
    form = SourceForm.of(file)
    reason = compile_reason(failure.message, source, form, job.rules.compiler)
    if file.lower().endswith(".c") or reason in _OF_NAMES:
        return False
    return reason == "bad_format" or not parses(source, form)


def of_driver_run(
    outcome: Outcome, failure: Result | None, job: Job, *, ended: bool, checks_itself: bool
) -> Result | None:
    """`failure` is the verdict on the test as on any other. `ended` is whether the driver reached its end."""
    if ended or outcome.limit:
        return failure
    stopped = outcome.exit_code == 0 and can_stop(job.answer.text, job.answer.form)
    if stopped and (checks_itself or (failure and failure.reason in _UNFINISHED)):
        reason, message = "early_stop", "The program stopped before the task's driver had reached its end."
    elif checks_itself and (
        failure is None or (failure.reason == "stop_code" and not can_stop(job.answer.text, job.answer.form))
    ):
        reason, message = "check_failed", "The task's driver stopped before its end."
    else:
        return failure
    message = f"{message}\n{excerpt(outcome.stderr)}".strip()
    return Result(verdict=Verdict.WRONG_OUTPUT, reason=reason, message=message, stdout=excerpt(outcome.stdout))
