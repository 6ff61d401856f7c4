"""From facts to verdicts. Pure functions: nothing here runs anything."""

import signal
from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from pydantic import JsonValue

from gauntlet_workers.contract import MAX_OUTPUT_BYTES, Limits, Result, Rules, Scoring, Verdict
from gauntlet_workers.grading.compare import matches
from gauntlet_workers.grading.reasons import compile_reason, output_reason, runtime_reason
from gauntlet_workers.sandbox.backend import MAX_TASKS
from gauntlet_workers.sandbox.session import Limit, Outcome

EXCERPT_BYTES = 6000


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
    return replace(outcome, stdout=b"", stderr=b"")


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


def of_build(outcome: Outcome, program: str, limits: Limits) -> Result:
    """The verdict on a build that failed."""
    if outcome.limit in (Limit.CPU, Limit.WALL):
        return Result(verdict=Verdict.TIMEOUT, reason="compile_time", message="The compiler ran out of time.")
    if outcome.limit is Limit.MEMORY:
        message = f"The compiler used more than {limits.memory_mib} MiB."
        return Result(verdict=Verdict.MEMORY_LIMIT, reason="compile_memory", message=message)
    reason = compile_reason(outcome.stderr.decode(errors="replace"), program)
    return Result(verdict=Verdict.COMPILE_ERROR, reason=reason, message=excerpt(outcome.stderr))


def of_test(outcome: Outcome, expected: JsonValue, tolerance: float | None, rules: Rules) -> Result | None:
    """The verdict on one test, or None if it passed."""
    if outcome.limit:
        return of_limit(outcome, rules.limits)
    if _crashed(outcome, rules.scoring):
        reason = runtime_reason(outcome.stderr.decode(errors="replace"), outcome.signal, outcome.exit_code)
        message = excerpt(outcome.stderr) or _ending(outcome)
        return Result(verdict=Verdict.RUNTIME_ERROR, reason=reason, message=message, stdout=excerpt(outcome.stdout))
    try:
        # Line ends as Python's text mode reads them, since Fortran HumanEval's harness does.
        stdout = outcome.stdout.decode().replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        return Result(verdict=Verdict.WRONG_OUTPUT, reason="not_text", stdout=excerpt(outcome.stdout))
    if matches(stdout, expected, rules.scoring, tolerance):
        return None
    reason = output_reason(stdout, expected, rules.scoring, tolerance)
    return Result(verdict=Verdict.WRONG_OUTPUT, reason=reason, stdout=excerpt(outcome.stdout))


def _crashed(outcome: Outcome, scoring: Scoring) -> bool:
    match scoring:
        case Scoring.UPSTREAM:
            return bool(outcome.stderr)
        case Scoring.STRICT:
            return outcome.exit_code != 0
        case _:
            assert_never(scoring)


def _ending(outcome: Outcome) -> str:
    if outcome.signal:
        return f"Ended by signal {outcome.signal} ({signal.strsignal(outcome.signal)})."
    return f"Ended with exit status {outcome.exit_code}."
