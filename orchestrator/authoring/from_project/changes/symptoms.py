"""What a user would see of a failure, without what only our way of building shows."""

import re

from gauntlet_workers.contract import Result, Verdict
from orchestrator.reports.text import clipped

# The files that were compiled again, and the compiler's warnings, would tell where a fault is.
_OF_THE_BUILD = re.compile(
    r"(?i)(?!At line \d+ of file |In file ').*(?:\w\.(?:f\w*|o|a|so|mod|c|h|inc)\b|\b(?:gfortran|mpif\w+|ar|ranlib) )"
    r"|[ \d]*\||Warning:|#\d+ +0x|\s+at |Backtrace|Error termination|Could not print|g?make(?:\[\d+\])?:|ninja:|\[.*\] "
    r"(?:Building|Linking|Compiling|Generating)|Project (?:is|compiled)"
)
_LINES, _CHARS = 30, 4000


def symptom(failure: Result) -> str:
    if failure.verdict is Verdict.COMPILE_ERROR:
        return clipped("\n".join(failure.message.splitlines()[:_LINES]), _CHARS)
    is_of_a_run = failure.message.startswith("Run ")
    if is_of_a_run and failure.verdict is Verdict.WRONG_OUTPUT and "its status" not in failure.message:
        return failure.message
    lead, *complaints = failure.message.splitlines()
    said, printed = (
        [line.rstrip() for line in lines if line.strip() and not _OF_THE_BUILD.match(line)]
        for lines in (complaints, failure.stdout.splitlines())
    )
    last = printed[-(5 if is_of_a_run else _LINES) :]
    return clipped("\n".join([lead, *(line for line in said[:_LINES] if line not in last), *last]), _CHARS)
