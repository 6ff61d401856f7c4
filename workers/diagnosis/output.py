"""The reason for a wrong output, from how it differs from the expected value."""

import math
import re

from pydantic import JsonValue

from workers.compare import BLANK, leaves, matches, number, render
from workers.contract import Scoring, Verdict
from workers.diagnosis.reason import Reason


def _reason(name: str, description: str) -> Reason:
    return Reason(name, (Verdict.WRONG_OUTPUT,), description)


OUTPUT_REASONS = (
    _reason("no_output", "The program printed nothing, or only blanks."),
    _reason(
        "field_overflow", "A value did not fit its format's width and came out as `****`; `I0` and `G0` always fit."
    ),
    _reason("garbage_output", "The output holds control characters, usually from a string that was never set."),
    _reason("not_text", "The output is not UTF-8, usually from a string that was never set."),
    _reason("not_finite", "The program printed `NaN` or `Infinity` where a number was expected."),
    _reason(
        "wrong_layout", "The right values in the wrong form: run together, padded, quoted, or with other separators."
    ),
    _reason("extra_text", "The right answer, with a prompt or label around it."),
    _reason("wrong_case", "The right text but for upper and lower case."),
    _reason("wrong_order", "The right values in another order."),
    _reason("integer_overflow", "The right integer wrapped round in 32 or 64 bits; it needs a larger kind."),
    _reason("near_miss", "Reals that are within 1% but outside the tolerance: single precision, or too few digits."),
    _reason("wrong_count", "The output has more or fewer values than the expected list."),
    _reason("wrong_value", "The answer is well formed and wrong."),
)

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_STARS = re.compile(r"\*\*|(?<!\S)\*(?!\S)")
_NOT_FINITE = re.compile(r"\b(?:nan|inf|infinity)\b", re.IGNORECASE)
_PUNCTUATION = re.compile(r"""[\[\](){},;'"]""")
_LABEL = re.compile(r"[A-Za-z]{2}")
_NEAR = 0.01
_SINGLE_PRECISION = 2**24  # from here on, a default real cannot hold every integer
_SLACK = 4096  # characters of prompts and labels


def output_reason(stdout: str, expected: JsonValue, scoring: Scoring, tolerance: float | None) -> str:
    """How `stdout`, which does not match `expected`, falls short."""
    wanted = render(expected)
    if not stdout.strip():
        return "no_output"
    for name, pattern in (("garbage_output", _CONTROL), ("field_overflow", _STARS), ("not_finite", _NOT_FINITE)):
        if pattern.search(stdout) and not pattern.search(wanted):
            return name
    values = list(leaves(expected))
    printed = stdout.replace(BLANK, " ").split()
    text = " ".join(printed)
    if len(text) > 40 * len(wanted) + _SLACK:
        return "wrong_count" if isinstance(expected, list) else "wrong_value"

    def right(candidate: str) -> bool:
        return matches(candidate, expected, scoring, tolerance) or matches(
            candidate, expected, Scoring.STRICT, tolerance
        )

    bare = _PUNCTUATION.sub(" ", text)
    if (
        right(stdout)
        or right(text)
        or _same_but_for_layout(text, wanted, expected)
        or (not isinstance(expected, str) and right(bare))
    ):
        return "wrong_layout"
    if text.lower() == " ".join(wanted.replace(BLANK, " ").lower().split()):
        return "wrong_case"
    if any(map(right, _without_labels(stdout, expected))):
        return "extra_text"
    if isinstance(expected, str):
        return "wrong_value"
    words = bare.split() if all(isinstance(value, int | float) for value in values) else stdout.split()
    if len(words) != len(values):
        return "wrong_count" if isinstance(expected, list | dict) else "wrong_value"
    return _difference(words, values, tolerance)


def _same_but_for_layout(text: str, wanted: str, expected: JsonValue) -> bool:
    squeezed, target = text.replace(" ", ""), "".join(wanted.replace(BLANK, " ").split())
    if isinstance(expected, str):
        return squeezed in (target, f'"{target}"', f"'{target}'")
    # `1 2` for 12, or `1 23` for `12 3`, is another answer, but `123` for `1 2 3` is a missing separator.
    run_together = isinstance(expected, list) and len(text.split()) < len(wanted.replace(BLANK, " ").split())
    return run_together and target in (squeezed, _PUNCTUATION.sub("", squeezed))


def _without_labels(stdout: str, expected: JsonValue) -> list[str]:
    """What is left once prompts and labels are taken off, in each of the ways that they are usually put."""
    lines = [line.strip() for line in stdout.split("\n") if line.strip()]
    unlabelled = [re.split(r"[:=]|\bis\b", line)[-1] if _LABEL.search(line) else line for line in lines]
    found = [" ".join(unlabelled), unlabelled[-1]] if unlabelled != lines else []
    values = list(leaves(expected))
    if values and all(isinstance(value, int | float) and not isinstance(value, bool) for value in values):
        found.append(" ".join(word for word in stdout.split() if not _LABEL.search(word)))
    elif (
        len(lines) > 1
        and not isinstance(expected, list)
        and all(" " in line and _LABEL.search(line) for line in lines[:-1])
    ):
        found.append(lines[-1])
    return [text for text in found if text.strip()]


def _difference(words: list[str], values: list[JsonValue], tolerance: float | None) -> str:
    """For as many words as values."""
    if sorted(map(_canonical, words)) == sorted(_canonical(render([value])) for value in values):
        return "wrong_order"
    wrong = [(w, v) for w, v in zip(words, values, strict=True) if not matches(w, v, Scoring.STRICT, tolerance)]
    if wrong and all(_wrapped(word, value) for word, value in wrong):
        return "integer_overflow"
    return "near_miss" if all(_near(word, value) for word, value in wrong) else "wrong_value"


def _canonical(word: str) -> str:
    value = number(word)
    return word if value is None else f"{float(value):.6g}" if "." in word else f"{float(value):.17g}"


def _wrapped(word: str, value: JsonValue) -> bool:
    if not isinstance(value, int) or abs(value) < 2**31:
        return False
    return any(word == str((value + half) % (2 * half) - half) for half in (2**31, 2**63))


def _near(word: str, value: JsonValue) -> bool:
    found = number(word)
    if found is None or not isinstance(value, int | float) or abs(value) > 1e300:
        return False
    if isinstance(value, int):  # a count that is off by one is wrong, however large
        inexact = abs(value) > _SINGLE_PRECISION or float(found) % 1 != 0
        return inexact and math.isclose(float(found), value, rel_tol=1e-6)
    return math.isclose(float(found), value, rel_tol=_NEAR, abs_tol=_NEAR / 2)
