"""What tests say of themselves when their command exits with 0."""

import re

from gauntlet_workers.contract import Result

_NONE = re.compile(
    r"(?i)(?<![\d.])\b(?:0|no) (?:\w+ )?(?:fail|skip|error)\w*|\b(?:fail|skip|error)\w*\W{1,20}0\b(?![.\d])"
)
_SKIP = re.compile(r"(?i)\b(?:skip(?:s|ped|ping)?|not run|no tests)\b")
_FAILURE = re.compile(
    r"\bFAIL(?:ED|URE)?\b|ERROR STOP|^not ok\b|(?i:\b\d+ (?:\w+ )?fail(?:ed|ures?)\b|\btest.{0,60} failed\b)"
)
_EXPECTED = re.compile(r"(?i)expected fail|xfail|should[ _]fail|will[ _]fail")


def skips(passed: Result) -> list[str]:
    return [line for line in _lines(passed) if _SKIP.search(_NONE.sub("", line))]


def failures(passed: Result) -> list[str]:
    return [line for line in _lines(passed) if _FAILURE.search(_NONE.sub("", line)) and not _EXPECTED.search(line)]


def complains_more(passed: Result, before: Result) -> bool:
    """Times and the like may differ."""

    def shapes(result: Result) -> set[str]:
        return {re.sub(r"\s+|\d*\.\d+|[1-9]\d*", "", line) for line in _lines(result)}

    return not shapes(passed) <= shapes(before)


def _lines(passed: Result) -> list[str]:
    return [" ".join(line.split()) for line in passed.stdout.splitlines()]
