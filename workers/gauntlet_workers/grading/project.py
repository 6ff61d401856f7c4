"""The verdict on a procedure in a project, from how the project's test command ended and what it printed."""

import re
import signal
from dataclasses import replace
from typing import NamedTuple

from gauntlet_workers.contract import Job, Result, SourceForm, Verdict
from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.project_names import stem
from gauntlet_workers.grading.reasons import compile_reason, runtime_reason
from gauntlet_workers.grading.reasons.reason import OTHER
from gauntlet_workers.grading.reasons.runtime import NO_FINALIZE
from gauntlet_workers.grading.verdicts import EXCERPT_BYTES, excerpt, of_limit
from gauntlet_workers.sandbox.session import Outcome

_PROGRESS = re.compile(rb"^(?:\[ *+\d++%\] |-- ).*+\n|\x1b\[[\d;]*+m", re.MULTILINE)  # fpm's and CMake's
# gfortran gives the place, then lines of the source, then the error. Tests may well print "Error:" alone.
_BUILD_ERROR = re.compile(
    r"^(?P<file>\S[^:\n]{0,300}+):\d++:[\d-]++:(?: |\n(?:(?:[ \d]*+\|.*+|\.++)?\n){1,20}+)(?:Fatal )?Error: "
    r"|^\S[^:\n]{0,300}+:\d++:(?:\d++:)? (?:fatal )?error: |^.{0,300}\[Fypp\w++\]$"  # of cpp and fypp
    r"|^f951: (?:(?:Fatal )?Error|internal compiler error)|^<ERROR> ?(?:\*cmd_\w++\* )?(?:Parse|Target) error"
    r"|^.{0,400}?(?P<link>undefined reference to|multiple definition of) [`'](?P<symbol>\w*+)",
    re.MULTILINE,
)
_SIGNAL = re.compile(r"^Program received signal (SIG[A-Z]++)", re.MULTILINE)
_RUNTIME_ERROR = re.compile(
    r"^(?:Fortran runtime error|Operating system error|In file '.{0,200}', around)", re.MULTILINE
)
_CRASH_PLACE = re.compile(r"^At line (?P<line>\d{1,9}) of file (?P<file>\S++)", re.MULTILINE)
_FRAME = re.compile(r"^\tat (\S+):(\d++)$", re.MULTILINE)
_COMPLAINT = re.compile(
    r"^.*?(?:fail|error|received signal|^At line|^STOP|not found|No such).*+", re.MULTILINE | re.IGNORECASE
)
# What tests that end well may still say. A line with a bar in its margin is the compiler's quote.
_REMARK = re.compile(
    r"^(?![ \d]*+\|).{0,300}?(?:\b(?:fail(?:s|ed|ures?)?|error(?:s| stop)?|mismatch|wrong|incorrect|not ok"
    r"|skip(?:s|ped|ping)?|not run|no tests)\b(?![./_-]\w)).{0,300}",
    re.MULTILINE | re.IGNORECASE,
)
_MOST_COMPLAINTS = 30


NEVER_CALLED = Result(verdict=Verdict.WRONG_OUTPUT, reason="never_called", message="No test or run called the answer.")


class Calls(NamedTuple):
    """How often the answer's procedures were entered, and how often they returned."""

    entered: int
    returned: int


def of_tests(outcome: Outcome, calls: Calls | None, job: Job, built: bool = True) -> Result:
    """`calls` is None where no answer is in place. `built` is false if a command that only builds has failed."""
    printed = _PROGRESS.sub(b"", outcome.stdout + outcome.stderr)
    if outcome.limit:
        return of_limit(outcome, job.rules.limits).but(stdout=excerpt(printed))
    output, unfinished = printed.decode(errors="replace"), calls is not None and calls.entered != calls.returned
    if job.rules.limits.ranks and not outcome.ok:  # when one rank fails, the others are killed wherever they are
        unfinished &= NO_FINALIZE in output
    if outcome.ok and not unfinished:
        remarks = dict.fromkeys(_REMARK.findall(output))
        return Result(verdict=Verdict.PASSED, stdout=excerpt("\n".join(remarks).encode()))
    if not outcome.ok and (error := _BUILD_ERROR.search(output)):
        message = output[error.start() :]
        reason, log = _build_reason(error, message, job), "" if calls else excerpt(printed)
        return Result(verdict=Verdict.COMPILE_ERROR, reason=reason, message=excerpt(message.encode()), stdout=log)
    if not built and not (calls and calls.entered):
        return Result(verdict=Verdict.COMPILE_ERROR, reason=OTHER, message=excerpt(printed[-EXCERPT_BYTES:]))
    output = _with_crash_placed(output, job, unfinished)
    verdict, reason, lead = _failure(outcome, output, unfinished)
    complaints = [line[:300] for line in _COMPLAINT.findall(output)[:_MOST_COMPLAINTS]]
    return Result(verdict=verdict, reason=reason, message="\n".join([lead, *complaints]), stdout=excerpt(printed))


def of_run(outcome: Outcome, calls: Calls | None, job: Job, status: int) -> Result | None:
    """If a run that should end with `status` has crashed, met a limit or ended inside the answer."""
    result = of_tests(replace(outcome, exit_code=0) if outcome.exit_code == status else outcome, calls, job)
    if result.verdict in (Verdict.PASSED, Verdict.COMPILE_ERROR) or result.reason == "tests_failed":
        return None
    return result.but(message=result.message.replace("A test", "It", 1))


def of_build(outcome: Outcome, calls: Calls | None, job: Job) -> Result:
    """For a job that only builds. An answer that has run has compiled, whatever was printed."""
    result = of_tests(outcome, calls, job)
    failed = result.verdict is Verdict.COMPILE_ERROR and not (calls and calls.entered)
    return result if failed else Result(verdict=Verdict.PASSED)


def evidence(failure: Result) -> str:
    """For a message about the project itself."""
    return "\n".join(dict.fromkeys([*failure.message.splitlines()[:20], *failure.stdout.splitlines()[-15:]]))


def _with_crash_placed(output: str, job: Job, unfinished: bool) -> str:
    """gfortran's checks count the answer's lines from 1, as they are marked, but name the file that it stands in."""
    span, crash = job.answer.span, _CRASH_PLACE.search(output)
    if not (span and crash) or stem(crash["file"]) != stem(job.answer.path):
        return output
    line = int(crash["line"])
    if files := [file for file, number in _FRAME.findall(output, crash.end()) if int(number) == line]:
        ours = files[0] == job.answer.name
    else:  # without a backtrace, a line of the file that the answer has called cannot be told from its own
        ours = line <= job.answer.text.count("\n") + 1 and (unfinished or span.first_line <= line <= span.last_line)
    return output[: crash.start("file")] + job.answer.name + output[crash.end("file") :] if ours else output


def _failure(outcome: Outcome, output: str, unfinished: bool) -> tuple[Verdict, str, str]:
    if unfinished or not outcome.ok:
        if (sent := _SIGNAL.search(output)) and sent[1] in signal.Signals.__members__:
            return Verdict.RUNTIME_ERROR, runtime_reason(output, signal.Signals[sent[1]], None), "A test crashed."
        if error := _RUNTIME_ERROR.search(output):
            around = output[max(0, error.start() - 400) : error.end() + 400]
            return Verdict.RUNTIME_ERROR, runtime_reason(around, None, 2), "A test crashed."
    if unfinished:
        verdict, reason = (
            (Verdict.RUNTIME_ERROR, "stop_code") if "ERROR STOP" in output else (Verdict.WRONG_OUTPUT, "early_stop")
        )
        return verdict, reason, "A test ended before the answer had returned."
    ending = f"status {outcome.exit_code}" if outcome.signal is None else f"signal {outcome.signal}"
    return Verdict.WRONG_OUTPUT, "tests_failed", f"The project's command ended with {ending}."


def _build_reason(error: re.Match[str], message: str, job: Job) -> str:
    if error["link"]:
        span = job.answer.span
        ours = span and error["symbol"].lower().rstrip("_").endswith(span.procedure.lower())
        return "interface_mismatch" if ours else "link_error"
    if job.answer.edit:
        path = next((one for one in job.answer.edit.before if stem(one) == stem(error["file"] or "")), "")
        return compile_reason(message, job.answer.files.get(path) or "", SourceForm.of(path))
    if error["file"] == job.answer.name:
        return compile_reason(message, job.answer.text, job.answer.form)
    last = [clause.code for clause in outline_of(job.answer.text, job.answer.form)][-1:]
    if last and not re.fullmatch(r"end(?:(?:subroutine|function|procedure|(?:sub)?module)\w*+)?", last[0]):
        return "cut_off"  # the compiler finds that out only in the lines that follow
    return "interface_mismatch" if error["file"] else compile_reason(message, job.answer.text, job.answer.form)
