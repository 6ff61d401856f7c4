"""The reason for a wrong output, from how it differs from the expected value."""

import math
import re
import sys

from pydantic import JsonValue

from gauntlet_workers.contract import Compare, Scoring, Tolerance
from gauntlet_workers.grading.compare import BLANK, Leeway, leaves, matches, number, render, tokens

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_STARS = re.compile(r"\*\*|(?<!\S)\*(?!\S)")
_NOT_FINITE = re.compile(r"\b(?:nan|inf|infinity)\b", re.IGNORECASE)
_PUNCTUATION = re.compile(r"""[\[\](){},;'"]""")
_WORD = re.compile(r"[A-Za-z]{2}")
_LABEL = re.compile(r"\A[A-Za-z]{2}[^:=]{0,80}?(?:[:=]|\bis\b)")
_PART = re.compile(r".{1,65536}\S*+", re.DOTALL)
_LOGICALS = {"T": "true", "F": "false"}
_NEAR = 0.01
_SINGLE_PRECISION = 1e-6
# Output longer than this many times the answer, plus room for prompts, cannot be the answer in disguise.
_GROWTH, _SLACK = 40, 4096
_LONGEST = 1 << 19  # that is looked at word by word


def output_reason(
    stdout: str,
    expected: JsonValue,
    scoring: Scoring,
    tolerance: Leeway | float | Tolerance | None,
    compare: Compare = Compare.TYPED,
) -> str:
    """How `stdout`, which does not match `expected`, falls short."""
    wanted = render(expected, compare)
    if not stdout.strip():
        return "no_output"
    for name, pattern in (("garbage_output", _CONTROL), ("field_overflow", _STARS), ("not_finite", _NOT_FINITE)):
        if pattern.search(stdout) and not pattern.search(wanted):
            return name
    as_tokens = compare is Compare.TOKENS and isinstance(expected, str)
    text = _squeezed(stdout)
    if len(text) > _GROWTH * len(wanted) + _SLACK or max(len(text), len(wanted)) > _LONGEST:
        counts = [_squeezed(one).count(" ") for one in (stdout, wanted)]
        return "wrong_count" if (as_tokens or isinstance(expected, list)) and counts[0] != counts[1] else "wrong_value"
    if as_tokens:
        expected, scoring = list(tokens(str(expected))), Scoring.STRICT
        wanted = render(expected)

    def right(candidate: str) -> bool:
        # `upstream` cannot read every number that Fortran prints; that is no error in the value.
        exact = matches(candidate, expected, Scoring.STRICT, 0)
        return exact or matches(candidate, expected, scoring, tolerance)

    bare = text if isinstance(expected, str) else _PUNCTUATION.sub(" ", text)
    plain = _squeezed(wanted)
    if right(text) or right(bare) or _same_but_for_blanks(text, plain, expected):
        return "wrong_layout"
    if text.lower() == plain.lower():
        return "wrong_case"
    values = list(leaves(expected))
    if any(map(right, _without_labels(stdout, values))):
        return "extra_text"
    if isinstance(expected, str):
        return "wrong_value"
    words = stdout.split() if any(isinstance(value, str) for value in values) else bare.split()
    if len(words) != len(values):
        return "wrong_count" if isinstance(expected, list | dict) else "wrong_value"
    if isinstance(expected, list) and _reordered(words, wanted.split()):
        return "wrong_order"
    wrong = [
        (word, value) for word, value in zip(words, values, strict=True) if not matches(word, value, scoring, tolerance)
    ]
    if wrong and all(_wrapped(word, value) for word, value in wrong):
        return "integer_overflow"
    return "near_miss" if wrong and all(_near(word, value) for word, value in wrong) else "wrong_value"


def _squeezed(text: str) -> str:
    """With one blank between its words. It goes by parts, since a list of all its words could be very large."""
    parts = (part[0].split() for part in _PART.finditer(text.replace(BLANK, " ")))
    return " ".join(" ".join(words) for words in parts if words)


def _same_but_for_blanks(text: str, wanted: str, expected: JsonValue) -> bool:
    squeezed, target = text.replace(" ", ""), wanted.replace(" ", "")
    if isinstance(expected, str):
        return squeezed in (target, f'"{target}"', f"'{target}'")
    # `1 2` for 12, or `1 23` for `12 3`, is another answer, but `123` for `1 2 3` lacks only its separators.
    run_together = isinstance(expected, list) and text.count(" ") < wanted.count(" ")
    return text == wanted or (run_together and squeezed == target)


def _without_labels(stdout: str, values: list[JsonValue]) -> list[str]:
    """What is left once prompts and labels are taken off, in each of the ways that they are usually put."""
    lines = [line.strip() for line in re.findall(r"\S.*+", stdout)]
    unlabelled = [_LABEL.sub("", line) for line in lines]
    found = [" ".join(unlabelled)]
    if all(" " in line and _WORD.search(line) for line in lines[:-1]):
        found.append(unlabelled[-1])
    if all(isinstance(value, int | float) and not isinstance(value, bool) for value in values):
        found.append(" ".join(word for word in stdout.split() if not _WORD.search(word)))
    return [text for text in found if text.strip()]


def _reordered(words: list[str], wanted: list[str]) -> bool:
    """Whether the same values stand in other places. Those that differ only in late digits have not moved."""
    for form in (_canonical, _exact):
        ours, theirs = list(map(form, words)), list(map(form, wanted))
        if ours != theirs and sorted(ours) == sorted(theirs):
            return True
    return False


def _exact(word: str) -> str:
    value = number(word)
    return _LOGICALS.get(word, word) if value is None else repr(float(value))


def _canonical(word: str) -> str:
    """The same for the ways of printing one value, as far as a default real holds it."""
    value = number(word)
    if value is None:
        return _LOGICALS.get(word, word)
    return f"{float(value):.17g}" if float(value).is_integer() else f"{float(value):.6g}"


def _wrapped(word: str, value: JsonValue) -> bool:
    return isinstance(value, int) and any(word == str((value + half) % (2 * half) - half) for half in (2**31, 2**63))


def _near(word: str, value: JsonValue) -> bool:
    found = number(word)
    if found is None or not isinstance(value, int | float) or abs(value) > sys.float_info.max:
        return False
    if isinstance(value, int):  # a count that is off by one is wrong, however large, unless it went through a real
        return "." in word and math.isclose(float(found), value, rel_tol=_SINGLE_PRECISION)
    return math.isclose(float(found), value, rel_tol=_NEAR, abs_tol=_NEAR / 2)
