"""What a model is told of a reply that fails, from the results of checks that hold no hidden test.

A driver, a checker and a project do take part in those checks. So a result's own text is passed on only where it can
come from nothing but the answer; otherwise the words are ours.
"""

import re
from collections.abc import Sequence

from gauntlet_workers.contract import Case, Kind, Result, Verdict
from gauntlet_workers.fortran.stops import can_stop
from gauntlet_workers.grading.compare import number, render
from orchestrator.files.markdown import fenced
from orchestrator.generation.task_text import example_of
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

MAX_MESSAGE_CHARS = 4000
NO_CODE = "Your reply holds no code."
_PART_CHARS = 1500
_CUT_OFF = "Your reply was cut off at the token limit, so keep it shorter."
_AGAIN = "Correct it, and answer with all of the code again."
_OF_THE_RUN = re.compile(
    r"^(?:#\d+ +0x.*|\tat .*|Backtrace for this error:|Error termination\. Backtrace:|Could not print backtrace.*"
    r'|  File "/sandbox/.*(?:\n    .*)*)\n?',
    re.MULTILINE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # an unset string is full of them, and servers may refuse a NUL
_TEMPORARY = re.compile(r"[^\s:`']*/(?:cc\w{6}|\w+-[0-9a-f]{6})\.[os]\b")
_RUNTIME_ERROR = re.compile(r"^At line \d+ of file main\.f(?:90)?\b.*\nFortran runtime error: .*", re.MULTILINE)
_LOGICALS = {"T", "F", "NaN", "Infinity", "-Infinity", "+Infinity"}
_ENDINGS = {
    Verdict.WRONG_OUTPUT: "gives a wrong result",
    Verdict.RUNTIME_ERROR: "ends with an error",
    Verdict.TIMEOUT: "runs out of time",
    Verdict.MEMORY_LIMIT: "uses too much memory",
    Verdict.OUTPUT_LIMIT: "writes too much",
}


def message(words: str, cut_off: bool) -> str:
    end = "\n\n".join(["", *([_CUT_OFF] if cut_off else []), _AGAIN])
    return words[: MAX_MESSAGE_CHARS - len(end)] + end


def of_no_job(result: Result | None) -> tuple[str, str] | None:
    """What names the failure of a reply that gave nothing to run, and the words for it."""
    if result and result.reason == "bad_patch":
        return result.message, result.message
    return None if result and result.verdict is Verdict.UNJUDGED else ("", NO_CODE)


def complaint(suite: Suite, task: Task, program: str, examples: Sequence[Case], result: Result) -> str | None:
    """Without `examples`, `result` is of a build alone. None if the answer is not at fault, as far as that shows."""
    if result.verdict is Verdict.PASSED:
        return None
    if examples and result.test is None and result.reason == "memory":  # it took the sandbox down with it
        return "Your code uses too much memory on the examples."
    if not examples or (task.kind is Kind.PROGRAM and result.test is None):
        return of_build(suite, task, program, result)
    return of_example(task, program, examples[result.test or 0], result)


def of_build(suite: Suite, task: Task, program: str, result: Result) -> str | None:
    """`result` is of a build without the task's driver. None if the answer is not at fault, as far as that shows."""
    if result.reason in ("compile_time", "compile_memory"):
        return f"Your code does not compile. {result.message}"
    if result.verdict is not Verdict.COMPILE_ERROR or not (told := task.compile_errors(suite, program, result)):
        return None
    return f"{told[0]}\n\n{_quoted(told[1])}" if told[1] else told[0]


def of_example(task: Task, program: str, case: Case, result: Result) -> str | None:
    """`result` is of the examples alone, and `case` is the one that failed. None if the answer is not at fault."""
    driven = task.kind is Kind.DRIVER
    if result.test is None and driven:
        return "Your code compiles, but cannot be run on the example. Use the names and arguments that the task gives."
    if driven and result.reason == "stop_code" and not can_stop(program, task.source_form):
        return None  # a check of the driver's own has failed
    parts = [
        f"Your code {_ENDINGS.get(result.verdict, 'fails')} on this example:",
        _clipped(example_of(task, case)["text"]),
    ]
    if result.verdict is Verdict.RUNTIME_ERROR:
        if said := "\n".join(_RUNTIME_ERROR.findall(result.message)) if driven else result.message:
            parts.append(f"The error:\n{_quoted(said)}")
    elif result.reason == "data_race":
        parts.append(result.message)
    elif result.reason in ("missing_file", "irregular_file"):
        parts.append(f"It does not write the file {result.file}.")
    elif result.verdict is Verdict.WRONG_OUTPUT:  # its message may be a checker's
        expected = render(case.output_files[result.file] if result.file else case.output, task.compare)
        if not driven or _is_like(result.stdout, expected):
            what = f"Its file {result.file}" if result.file else "Its output"
            parts.append(f"{what}:\n{_quoted(result.stdout)}" if result.stdout.strip() else f"{what} is empty.")
    return "\n\n".join(parts)


def _is_like(output: str, expected: str) -> bool:
    """Whether a driver printed only values in place of the example's, and so no words of its own."""
    words, known = output.split(), expected.split()
    return len(words) == len(known) and all(word in {*known, *_LOGICALS} or number(word) is not None for word in words)


def _quoted(text: str) -> str:
    """Without our own frames, and the addresses and the names that change from run to run."""
    text = _TEMPORARY.sub("main.o", _OF_THE_RUN.sub("", text))
    return fenced(_clipped(_CONTROL.sub("\N{REPLACEMENT CHARACTER}", text).strip("\n").rstrip()))


def _clipped(text: str) -> str:
    return text if len(text) <= _PART_CHARS else f"{text[:_PART_CHARS]}\n[...]"
