"""Which lines of a program a diagnostic points at."""

import re
from typing import NamedTuple

from gauntlet_workers.contract import Language, Result, Verdict
from gauntlet_workers.grading.reasons.compiler import errors_in_answer

_PYTHON_FRAME = re.compile(r'^ *File "(?:\S*/)?program\.py", line (\d{1,9})', re.MULTILINE)
_PYTHON_ERROR = re.compile(r"^\S.*", re.MULTILINE)
_CRASH = re.compile(
    r"^(?:At line (\d{1,9}) of file (?:\S*/)?main\.f(?:90)?\b.*\n(?!Fortran runtime warning)"
    r"|In file '(?:\S*/)?main\.f(?:90)?', around line (\d{1,9}): "
    r"|fatal Fortran runtime error\((?:\S*/)?main\.f(?:90)?:(\d{1,9})\): )(.*)",
    re.MULTILINE,
)
_FRAME = re.compile(r"^\tat (?:\S*/)?main\.f(?:90)?:([1-9]\d{0,8})$", re.MULTILINE)
_FAULT = re.compile(r"^(?:Program received signal|Fortran runtime error).*", re.MULTILINE)
_IN_A_FOLDER = re.compile(r"/main\.f", re.IGNORECASE)
_ENDS_EARLY = re.compile(r"Error: (Unexpected end of file) in .{0,200}main\.f")


class Blame(NamedTuple):
    line: int  # from 1
    words: str


def blamed_lines(result: Result, program: str, language: Language, in_project: bool = False) -> list[Blame]:
    """The first error comes first. Warnings, and errors in other files than the answer's, blame nothing."""
    last = program.rstrip().count("\n") + 1
    # There the answer is named without a folder, and one such as app/main.f90 is the project's own.
    message, printed = (
        _IN_A_FOLDER.sub("/other.f", text) if in_project else text for text in (result.message, result.stdout)
    )
    if language is Language.PYTHON:
        found = _raised(message)
    elif result.verdict is Verdict.COMPILE_ERROR:
        found = [Blame(*error) for error in errors_in_answer(message)]
        found += [Blame(last, words) for words in _ENDS_EARLY.findall(message)]
    else:
        found = [Blame(int("".join(lines)), words) for *lines, words in _CRASH.findall(message)[-1:]]
        # A signal names no line, but its backtrace does. A project's is among what its tests printed.
        frame, fault = _FRAME.search(printed if in_project else message), _FAULT.search(message)
        if not found and frame and fault:
            found = [Blame(int(frame[1]), fault[0])]
    return [blame._replace(line=min(blame.line, last)) for blame in found]


def _raised(traceback: str) -> list[Blame]:
    """The innermost of the program's own frames."""
    frames = list(_PYTHON_FRAME.finditer(traceback))
    if not frames:
        return []
    error = _PYTHON_ERROR.search(traceback, frames[-1].end())
    return [Blame(int(frames[-1][1]), error[0] if error else "")]
