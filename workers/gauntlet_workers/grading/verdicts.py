"""From facts to verdicts. Pure functions: nothing here runs anything."""

import signal
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import assert_never

from pydantic import JsonValue

from gauntlet_workers.contract import (
    MAX_OUTPUT_BYTES,
    Case,
    Compiler,
    Limits,
    Result,
    Rules,
    Scoring,
    SourceForm,
    Tests,
    Verdict,
)
from gauntlet_workers.grading.compare import Leeway, matches
from gauntlet_workers.grading.reasons import compile_reason, output_reason, runtime_reason
from gauntlet_workers.sandbox.backend import MAX_TASKS
from gauntlet_workers.sandbox.session import FileFault, Limit, Outcome

EXCERPT_BYTES = 6000
Checker = Callable[[Case, str], Result | None]
"""A task's own verdict on what a test printed, or None if that is right."""
_FILE_FAULTS = {
    FileFault.MISSING: (Verdict.WRONG_OUTPUT, "missing_file", "was not written"),
    FileFault.IRREGULAR: (Verdict.WRONG_OUTPUT, "irregular_file", "is not a plain file that can be read"),
    FileFault.TOO_LARGE: (
        Verdict.OUTPUT_LIMIT,
        "file_flood",
        f"takes the output files over {MAX_OUTPUT_BYTES >> 20} MiB",
    ),
}


def excerpt(output: bytes) -> str:
    """Output as evidence: its start and its end, with a mark where the rest was."""
    if len(output) > EXCERPT_BYTES:
        mark = f"\n[... {len(output) - EXCERPT_BYTES} bytes left out ...]\n".encode()
        output = output[: EXCERPT_BYTES * 3 // 4] + mark + output[-EXCERPT_BYTES // 4 :]
    return output.decode(errors="replace")


def within(outcome: Outcome, left: float) -> Outcome:
    """Tests run in batches, so one can end normally and yet have used up the rest of `--timeout`."""
    return replace(outcome, limit=Limit.CPU) if outcome.limit is None and outcome.time_s > left else outcome


def without_output(outcome: Outcome) -> Outcome:
    return replace(outcome, stdout=b"", stderr=b"", files={}, stderr_of_ranks=())


def measures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    return {
        "wall_s": sum(outcome.wall_s for outcome in outcomes),
        "cpu_s": sum(outcome.cpu_s for outcome in outcomes),
        "peak_kib": max((outcome.peak_kib for outcome in outcomes), default=0),
    }


def out_of_memory(limits: Limits) -> Result:
    return Result(verdict=Verdict.MEMORY_LIMIT, reason="memory", message=f"Used more than {limits.memory_mib} MiB.")


def of_limit(outcome: Outcome, limits: Limits) -> Result:
    assert outcome.limit is not None
    allowed = f"(--test-timeout {limits.test_timeout:g}, --timeout {limits.timeout:g})"
    match outcome.limit:
        case Limit.CPU:
            verdict, reason, message = Verdict.TIMEOUT, "cpu_time", f"Ran out of CPU time {allowed}."
        case Limit.WALL:
            verdict, reason, message = Verdict.TIMEOUT, "wall_time", f"Slept or waited for too long {allowed}."
        case Limit.MEMORY:
            return out_of_memory(limits)
        case Limit.PROCESSES:
            verdict, reason, message = Verdict.RUNTIME_ERROR, "process_limit", f"Ran over {MAX_TASKS} processes."
        case Limit.STDOUT | Limit.STDERR:
            verdict, reason = Verdict.OUTPUT_LIMIT, f"{outcome.limit}_flood"
            message = f"Printed more than {MAX_OUTPUT_BYTES >> 20} MiB on {outcome.limit}."
        case _:
            assert_never(outcome.limit)
    return Result(verdict=verdict, reason=reason, message=message, stdout=excerpt(outcome.stdout))


def of_build(
    outcome: Outcome,
    program: str,
    limits: Limits,
    form: SourceForm = SourceForm.FREE,
    compiler: Compiler = Compiler.GFORTRAN,
) -> Result:
    """The verdict on a build that failed."""
    if outcome.limit in (Limit.CPU, Limit.WALL):
        return Result(verdict=Verdict.TIMEOUT, reason="compile_time", message="The compiler ran out of time.")
    if outcome.limit is Limit.MEMORY:
        message = f"The compiler used more than {limits.memory_mib} MiB."
        return Result(verdict=Verdict.MEMORY_LIMIT, reason="compile_memory", message=message)
    reason = compile_reason(outcome.stderr.decode(errors="replace"), program, form, compiler)
    return Result(verdict=Verdict.COMPILE_ERROR, reason=reason, message=excerpt(outcome.stderr))


def of_test(outcome: Outcome, case: Case, tests: Tests, rules: Rules, checker: Checker | None = None) -> Result | None:
    """The verdict on one test, or None if it passed. A checker takes the place of the comparison of stdout."""
    failure = _of_test(outcome, case, tests, rules, checker)
    status = None if outcome.limit else -outcome.signal if outcome.signal else outcome.exit_code or None
    return failure and failure.but(exit_code=status, stderr=excerpt(outcome.stderr))


def _of_test(outcome: Outcome, case: Case, tests: Tests, rules: Rules, checker: Checker | None) -> Result | None:
    if outcome.limit:
        return of_limit(outcome, rules.limits)
    if _crashed(outcome, rules):
        reason = runtime_reason(outcome.stderr.decode(errors="replace"), outcome.signal, outcome.exit_code)
        message = excerpt(outcome.stderr) or _ending(outcome)
        return Result(verdict=Verdict.RUNTIME_ERROR, reason=reason, message=message, stdout=excerpt(outcome.stdout))
    failure = None
    if checker:
        stdout = _as_text(outcome.stdout)
        failure = _not_text(outcome.stdout) if stdout is None else checker(case, stdout)
    elif not case.any_output:
        failure = _of_output(outcome.stdout, case.output, case, tests, rules.scoring)
    for name, expected in case.output_files.items():
        failure = failure or _of_file(name, outcome.files[name], expected, case, tests, rules.scoring)
    return failure


def _of_file(
    name: str, content: bytes | FileFault, expected: JsonValue, case: Case, tests: Tests, scoring: Scoring
) -> Result | None:
    if isinstance(content, bytes):
        failure = _of_output(content, expected, case, tests, scoring)
        return failure and failure.but(message=f"The file {name} is wrong.", file=name)
    verdict, reason, what = _FILE_FAULTS[content]
    return Result(verdict=verdict, reason=reason, message=f"The file {name} {what}.", file=name)


def _of_output(output: bytes, expected: JsonValue, case: Case, tests: Tests, scoring: Scoring) -> Result | None:
    text = _as_text(output)
    if text is None:
        return _not_text(output)
    tolerance = Leeway.for_test(case, tests)
    if matches(text, expected, scoring, tolerance, tests.compare):
        return None
    reason = output_reason(text, expected, scoring, tolerance, tests.compare)
    return Result(verdict=Verdict.WRONG_OUTPUT, reason=reason, stdout=excerpt(output))


def _as_text(output: bytes) -> str | None:
    """With line ends as Python's text mode reads them, since Fortran HumanEval's harness does."""
    try:
        return output.decode().replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        return None


def _not_text(output: bytes) -> Result:
    return Result(verdict=Verdict.WRONG_OUTPUT, reason="not_text", stdout=excerpt(output))


def _crashed(outcome: Outcome, rules: Rules) -> bool:
    match rules.scoring:
        case Scoring.UPSTREAM:
            # gfortran's programs report a fatal signal on stderr, and flang's die silently.
            return bool(outcome.stderr or (outcome.signal and rules.compiler is Compiler.FLANG))
        case Scoring.STRICT:
            return outcome.exit_code != 0
        case _:
            assert_never(rules.scoring)


def _ending(outcome: Outcome) -> str:
    if outcome.signal:
        return f"Ended by signal {outcome.signal} ({signal.strsignal(outcome.signal)})."
    return f"Ended with exit status {outcome.exit_code}."
