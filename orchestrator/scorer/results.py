"""What a scorer says of an item, and of itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import Field

from gauntlet_workers.contract import Case, Result, Verdict
from gauntlet_workers.grading.compare import render


@dataclass(frozen=True)
class ItemResult:
    """The keys from `test` on are of the first test that failed. Long texts are cut."""

    verdict: Annotated[str, Field(json_schema_extra={"enum": list(Verdict)})]
    reason: Annotated[str | None, Field(description="The finer category of a failure.")]
    message: Annotated[str, Field(description="What went wrong, in words.")]
    tests_passed: Annotated[int, Field(description="Without `partial`, those before the first that failed.")]
    tests: Annotated[int, Field(description="1 where a task's tests pass or fail as a whole.")]
    reward: Annotated[float | None, Field(ge=0, le=1, description="The share passed. null for `unjudged`.")]
    test: Annotated[int | None, Field(description="Its position, from 0.")] = None
    stdout: str = ""
    stderr: Annotated[str, Field(description="Or the compiler's messages.")] = ""
    expected: str | None = None
    exit_code: Annotated[int | None, Field(description="Of an error, or minus the number of a signal.")] = None


class Stats(NamedTuple):
    waiting: int  # items
    running: int  # items whose jobs have been sent to a sandbox or to the broker
    cache_bytes: int
    cache_hits: int
    workers: int  # 0 before the first call or `start`
    slots: int  # how many programs they can judge at once


def item_result(result: Result, cases: Sequence[Case], partial: bool, rendered: dict[int, str]) -> ItemResult:
    """There are no `cases` where a task's tests pass or fail as a whole. Items share the large texts in `rendered`."""
    count, passed = len(cases) or 1, result.verdict is Verdict.PASSED
    case = cases[result.test] if cases and result.test is not None else None
    tests_passed = count if passed else result.tests_passed or (result.test if case and not partial else 0) or 0
    expected = None
    if case and (result.file or not case.any_output):
        value = case.output_files[result.file] if result.file else case.output
        if id(value) not in rendered:
            rendered[id(value)] = value if isinstance(value, str) else render(value)
        expected = rendered[id(value)]
    return ItemResult(
        verdict=result.verdict.value,
        reason=result.reason,
        message=result.message,
        tests_passed=tests_passed,
        tests=count,
        reward=None if result.verdict is Verdict.UNJUDGED else tests_passed / count if partial else float(passed),
        test=result.test,
        stdout=result.stdout,
        stderr=result.message if result.verdict is Verdict.COMPILE_ERROR else result.stderr,
        expected=expected,
        exit_code=result.exit_code,
    )
