"""The reason for a crash, from the runtime library's message or else from how the process ended."""

import re

from gauntlet_workers.contract import Verdict
from gauntlet_workers.fortran.lexer import code_of
from gauntlet_workers.grading.reasons.flang import FLANG_RUNTIME_REASONS
from gauntlet_workers.grading.reasons.reason import OTHER, Reason, first_match
from gauntlet_workers.sandbox.ranks import ABORTED


def _reason(name: str, description: str, *patterns: str) -> Reason:
    return Reason(name, (Verdict.RUNTIME_ERROR,), description, patterns)


RUNTIME_REASONS = (
    _reason(
        "end_of_input",
        "A `read` found no more input. Each `read` starts a new line, so one `read` for each value runs out.",
        r"^End of file|Read past ENDFILE|not allowed after EOF",
    ),
    _reason("end_of_string", "A `read` from a character variable asked for more values than it holds."),
    _reason(
        "record_overflow",
        "A `write` to a character variable does not fit, or a non-advancing `read` passed the end of its line.",
        r"^End of record|Write exceeds length",
    ),
    _reason(
        "bad_read",
        "The input is not what the `read` expects, such as a word for an integer, or too large a number.",
        r"^Bad (integer|real|logical|complex|value|repeat count|character)|overflow (while|during)|Value overflowed",
        r"Zero repeat count|Repeat count overflow|Read type|Invalid string input|Range error during",
    ),
    Reason(
        "format_mismatch",
        (Verdict.RUNTIME_ERROR,),
        "A format is malformed or does not suit the values, such as `I0` for a real, or in a `read`.",
        (r"in formatted transfer|\bformat\b|descriptor|width required|period required",),
    ),
    _reason(
        "recursive_io",
        "A function that does input or output was called inside another such statement.",
        r"Recursive I/O",
    ),
    _reason(
        "file_error",
        "The program used a file or unit that it cannot, such as one that the test does not give.",
        r"Cannot (open|read from|write to)|\bunit\b|No such file|Permission denied|Bad file descriptor|Illegal seek",
        r"(OPEN|CLOSE|REWIND|data transfer) statement|ADVANCE|already opened",
    ),
    _reason(
        "already_allocated",
        "`allocate` was used on an array that is allocated; `deallocate` it first, or use `move_alloc`.",
        r"already allocated",
    ),
    _reason(
        "not_allocated",
        "An array or pointer was used or deallocated while it had no memory.",
        r"DEALLOCATE unallocated|is not (allocated|associated)|unallocated",
    ),
    _reason(
        "allocation_failed",
        "The program asked for more memory than there is, often with a size that was never set.",
        r"Error (re)?allocating|Allocation would exceed|Cannot allocate memory|amount of memory",
        r"Memory allocation failed",
    ),
    _reason(
        "out_of_bounds",
        "A subscript or substring is outside its array or string, or shapes differ. Seen under `checked`.",
        r"(upper|lower) bound|out of bounds|outside of expected range|bound mismatch|Incorrect extent|Different shape",
        r"string length|character lengths|Incorrect size",
    ),
    _reason(
        "bad_argument",
        "An intrinsic, loop or procedure was given what it cannot take, such as a negative count for `repeat`.",
        r"^Argument|intrinsic|Loop variable has been modified|Loop iterates infinitely|step value is zero",
        r"Recursive call to nonrecursive|Zero stride",
    ),
    _reason("arithmetic", "An integer was divided by zero, or a trapped floating-point operation failed."),
    _reason(
        "segmentation_fault",
        "Memory was used that is not the program's: a bad subscript, an unallocated array, or a full stack.",
    ),
    _reason(
        "heap_corruption",
        "The C library found its memory overwritten, usually by a write past the end of an array.",
        r"^(free|malloc|realloc|munmap_chunk|malloc_consolidate)\(\): |^double free|^corrupted |stack smashing",
        r"^Fatal glibc error|malloc\.c:\d+",
    ),
    _reason("mpi_error", "A call of MPI failed or aborted, or a rank ended without `mpi_finalize`."),
    _reason("killed", "The program aborted, or was ended by some other signal."),
    _reason("stop_code", "The program gave up with `error stop`, or a `stop` or exit status that is not zero."),
    _reason(
        "stderr_note",
        "The program ended well but wrote to stderr (`STOP 0`, a floating-point note): a crash under `upstream`.",
    ),
)

# Linux's numbers, whatever the host that reads them.
_SIGNALS = {7: "segmentation_fault", 8: "arithmetic", 11: "segmentation_fault"}
_SIGABRT = 6
_TAIL = 1 << 16  # the runtime's last words follow whatever the program itself wrote
_MESSAGE = re.compile(
    r"(?:Fortran runtime error: |Operating system error: |^In file '.{0,200}', around line \d+: )(.{0,400})",
    re.MULTILINE,
)
NO_FINALIZE = "A rank ended without MPI_Finalize."  # from runtime/ranks.c
_MPI_ERROR = re.compile(rf"^Abort\(\d++\)|^Attempting to use an MPI routine|{ABORTED}|{NO_FINALIZE}", re.MULTILINE)
_FLANG_MESSAGE = re.compile(r"^fatal Fortran runtime error(?:\(.{0,200}?\))?: (.{0,400})", re.MULTILINE)
_FLANG_LINE = re.compile(r"^fatal Fortran runtime error\(\S*?/main\.f(?:90)?:(\d{1,9})\)", re.MULTILINE)
_READ_UNIT = re.compile(r"\bread ?\( ?(?:unit ?= ?)?([a-z]\w*+)")
_INTERNAL_READ = re.compile(r"^At line \d+ of file \S+\nFortran runtime error: End of file", re.MULTILINE)


def runtime_reason(stderr: str, signal: int | None, exit_code: int | None) -> str:
    """Why a Fortran program crashed, or counts as having crashed."""
    tail = stderr[-_TAIL:]
    if signal == _SIGABRT and (messages := _FLANG_MESSAGE.findall(tail)):
        return first_match(FLANG_RUNTIME_REASONS, messages[-1])
    if signal:
        if signal == _SIGABRT and any(
            first_match(RUNTIME_REASONS, line[:400]) == "heap_corruption" for line in tail.split("\n")[-200:]
        ):
            return "heap_corruption"
        return _SIGNALS.get(signal, "killed")
    if exit_code == 0:
        return "stderr_note" if stderr else OTHER
    if messages := _MESSAGE.findall(tail):
        # The runtime names the unit, unless it is a character variable.
        return "end_of_string" if _INTERNAL_READ.search(tail) else first_match(RUNTIME_REASONS, messages[-1])
    return "mpi_error" if _MPI_ERROR.search(tail) else "stop_code" if exit_code else OTHER


def with_source(reason: str, stderr: str, program: str) -> str:
    """flang has one message for the end of the input and of a string. The line that it names tells them apart."""
    if reason != "end_of_input" or not (named := _FLANG_LINE.findall(stderr[-_TAIL:])):
        return reason
    lines = [code_of(line[:400]) for line in program.split("\n")]
    number = int(named[-1])
    unit = _READ_UNIT.search(lines[number - 1]) if 0 < number <= len(lines) else None
    strings = (line.rpartition("::")[2] for line in lines if line.startswith("character"))
    return "end_of_string" if unit and any(unit[1] in re.findall(r"\w++", line) for line in strings) else reason
