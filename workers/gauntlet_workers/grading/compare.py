"""Does a program's output say the expected value? Pure functions, one for each set of scoring rules."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import islice, zip_longest
from typing import NamedTuple, assert_never

from pydantic import JsonValue

from gauntlet_workers.contract import Case, Compare, Scoring, Tests, Tolerance

DEFAULT_TOLERANCE = 1e-4
UPSTREAM_TOLERANCE = 0.01
BLANK = "[s]"
_LONGEST_REAL = 5000  # digits before the point

_LOGICALS = {
    **dict.fromkeys(("true", "t", ".true.", "1"), True),
    **dict.fromkeys(("false", "f", ".false.", "0"), False),
}
# Fortran drops the exponent's letter when the exponent has three digits or more: 0.15+121.
_NUMBER = re.compile(r"([+-]?(?:\d++\.?\d*+|\.\d++))(?:[edq]([+-]?\d++)|([+-]\d{3,}+))?", re.ASCII | re.IGNORECASE)
_INTEGER = re.compile(r"-?(?:0|[1-9]\d{0,3999})", re.ASCII)  # Python converts no more digits; longer ones are words
_REAL = re.compile(r"-?(?:0|[1-9]\d*+)?\.\d++(?:[eE][+-]?\d++)?|-?[1-9]\d*+[eE][+-]\d++", re.ASCII)
_WORD = re.compile(r"\S++")
_LINE = re.compile(r"^.*+", re.MULTILINE)
_PADDED = re.compile(r"[+-]?0\d")
_NOT_FINITE = re.compile(r"[+-]?(?:inf|infinity|nan)", re.ASCII | re.IGNORECASE)
_MAPPING_WORD = re.compile(r"""'([^']*+)'|"([^"]*+)"|([^\s{}:,]++)""")


class Leeway(NamedTuple):
    """How far an output may be from the expected one."""

    relative: float = DEFAULT_TOLERANCE
    absolute: float = DEFAULT_TOLERANCE
    stated: bool = False  # by the task
    floors: Mapping[float, float] = {}  # for some reals, in place of `absolute`
    ignore_case: bool = False  # under `tokens` and `exact`

    @classmethod
    def of(cls, tolerance: "Leeway | float | Tolerance | None") -> "Leeway":
        if isinstance(tolerance, Leeway):
            return tolerance
        if isinstance(tolerance, Tolerance):
            return cls(tolerance.relative, tolerance.absolute, stated=True)
        return cls() if tolerance is None else cls(tolerance, tolerance, stated=True)

    @classmethod
    def for_test(cls, case: Case, tests: Tests) -> "Leeway":
        own = cls.of(tests.tolerance if case.tolerance is None else case.tolerance)
        return own._replace(floors={} if own.stated else tests.floor_of, ignore_case=tests.ignore_case)

    def around(self, value: float) -> float:
        """How far from `value` a real may be."""
        return max(self.relative * abs(value), self.floors.get(value, self.absolute))


def matches(
    stdout: str,
    expected: JsonValue,
    scoring: Scoring,
    tolerance: Leeway | float | Tolerance | None = None,
    compare: Compare = Compare.TYPED,
) -> bool:
    """Whether `stdout` is a right answer. `tolerance` is the task's own, which `upstream` does not honour."""
    bounds = Leeway.of(tolerance)
    if compare is Compare.TOKENS and isinstance(expected, str):
        return _in_pairs(_each(_WORD, stdout), _each(_WORD, expected), lambda a, b: _token_matches(a, b, bounds))
    if compare is Compare.EXACT and isinstance(expected, str):
        printed, wanted = stdout.rstrip(), expected.rstrip()
        return printed == wanted or (bounds.ignore_case and printed.lower() == wanted.lower())
    match scoring:
        case Scoring.UPSTREAM:
            return _upstream(stdout.strip(), expected)
        case Scoring.STRICT:
            return _strict(stdout, expected, bounds)
        case _:
            assert_never(scoring)


def _each(piece: re.Pattern[str], text: str) -> Iterator[str]:
    """One at a time: a list of short words takes twenty times the memory of their text."""
    return (found[0] for found in piece.finditer(text))


def _in_pairs(printed: Iterable[str], wanted: Iterable[str], same: Callable[[str, str], bool]) -> bool:
    return all(a is not None and b is not None and (a == b or same(a, b)) for a, b in zip_longest(printed, wanted))


def words(text: str, most: int | None = None) -> list[str]:
    """The elements of a printed list."""
    return [word.replace(BLANK, " ") for word in islice(_each(_WORD, text), most)]


def _too_many(value: JsonValue) -> int:
    """One more word than says it."""
    return sum(1 for _ in leaves(value)) + 1


def tokens(text: str) -> Iterator[JsonValue]:
    """Expected text as integers, reals and words. Digits with a zero in front, such as 0011, are a word."""
    return map(_token, _each(_WORD, text))


def _token(word: str) -> JsonValue:
    if _INTEGER.fullmatch(word):
        return int(word)
    return float(word) if _REAL.fullmatch(word) and math.isfinite(float(word)) else word


def _token_matches(word: str, token: str, tolerance: Leeway) -> bool:
    value = _token(token)
    if isinstance(value, str):
        return tolerance.ignore_case and word.lower() == value.lower()
    if _PADDED.match(word):
        return False
    if isinstance(value, int) and not word.lstrip("+-").isdigit() and (found := number(word)) is not None:
        # A judge's file may spell a real as a whole number. It may as well be a count, so nothing further off will do.
        if not found.is_finite() or found.adjusted() > _LONGEST_REAL or (gap := float(abs(found - value))) >= 0.5:
            return False
        return (
            gap <= max(tolerance.absolute, tolerance.relative * abs(float(found)) if tolerance.stated else 0) or not gap
        )
    return _strict_word(word, value, tolerance)


def number(word: str) -> Decimal | None:
    """The exact value of a number in any form that Fortran prints, or None if `word` is not one."""
    if _NOT_FINITE.fullmatch(word):
        return Decimal(word)
    found = _NUMBER.fullmatch(word)
    if found is None:
        return None
    try:
        return Decimal(f"{found[1]}e{found[2] or found[3] or 0}")
    except InvalidOperation:  # an exponent of more digits than any real has
        return None


def leaves(value: JsonValue) -> Iterator[JsonValue]:
    """The scalars of a value, in the order in which they are printed."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield key
            yield from leaves(item)
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def render(value: JsonValue, compare: Compare | None = None) -> str:
    """The plainest output that says `value`. In a text, `[s]` is a blank only where outputs are compared by type."""
    if isinstance(value, str) and compare in (Compare.TOKENS, Compare.EXACT):
        return value
    if isinstance(value, str):
        return re.sub(r"\A +|(?<! ) +\Z", lambda blanks: BLANK * len(blanks[0]), value)
    return " ".join(
        str(leaf).lower() if isinstance(leaf, bool) else str(leaf).replace(" ", BLANK) for leaf in leaves(value)
    )


def _upstream(output: str, expected: JsonValue) -> bool:
    if expected is None or output == str(expected).strip():
        return True
    values = expected if isinstance(expected, list) else [expected]
    printed = words(output, len(values) + 1)
    return len(printed) == len(values) and all(map(_upstream_word, printed, values))


def _upstream_word(word: str, value: JsonValue) -> bool:
    if isinstance(value, bool) and (logical := _LOGICALS.get(word.strip().lower())) is not None:
        return logical == value
    if isinstance(value, str | int | float):
        with suppress(ValueError, OverflowError):
            if abs(float(word) - float(value)) < UPSTREAM_TOLERANCE:
                return True
    return word == str(value)


def _strict(output: str, expected: JsonValue, tolerance: Leeway) -> bool:
    if isinstance(expected, str):
        return _strict_text(output, expected)
    if isinstance(expected, dict):
        return _strict_mapping(output, expected, tolerance)
    return _strict_words(words(output, _too_many(expected)), expected, tolerance)


def _strict_text(output: str, expected: str) -> bool:
    printed, wanted = _trimmed(output), _trimmed(expected)
    # `print *` begins with a blank, so the first line's indentation counts only if the expected text has some.
    if not wanted[:1].isspace():
        printed = printed.lstrip()
    if bool(printed) == bool(wanted) and _in_pairs(_each(_LINE, printed), _each(_LINE, wanted), _strict_line):
        return True
    return _unix(output).strip().replace(BLANK, " ") == _unix(expected).strip("\n")  # its ends are spelt as [s]


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _trimmed(text: str) -> str:
    """From the first line that is not blank to the last character that is not."""
    text = _unix(text).rstrip()
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    return text[start:]


def _strict_line(line: str, wanted: str) -> bool:
    if line.replace(BLANK, " ") == wanted:
        return True
    if wanted[-1:].isspace():  # nobody can see these blanks in a task's example, so no program needs to print them
        line, wanted = line.rstrip(), wanted.rstrip()
    return wanted in (line, line.replace(BLANK, " "))


def _strict_words(printed: list[str], expected: JsonValue, tolerance: Leeway) -> bool:
    values = list(leaves(expected))
    return len(printed) == len(values) and all(
        _strict_word(word, value, tolerance) for word, value in zip(printed, values, strict=True)
    )


def _strict_mapping(output: str, expected: dict[str, JsonValue], tolerance: Leeway) -> bool:
    """Each key and then its value, in any order, bare or with the punctuation of Python or JSON."""
    found = islice(_MAPPING_WORD.finditer(output), _too_many(expected))
    unquoted = ["".join(word.groups("")).replace(BLANK, " ") for word in found]
    return _strict_pairs(words(output, _too_many(expected)), expected, tolerance) or _strict_pairs(
        unquoted, expected, tolerance
    )


def _strict_pairs(printed: list[str], expected: dict[str, JsonValue], tolerance: Leeway) -> bool:
    missing, at = dict(expected), 0
    while at < len(printed):
        if printed[at] not in missing:
            return False
        value = missing.pop(printed[at])
        start, at = at + 1, at + 1 + len(list(leaves(value)))
        if not _strict_words(printed[start:at], value, tolerance):
            return False
    return not missing


def _strict_word(word: str, value: JsonValue, tolerance: Leeway) -> bool:
    if isinstance(value, bool):
        return _LOGICALS.get(word.lower()) == value
    if not isinstance(value, int | float):
        return word == str(value)
    found = number(word)
    if found is None:
        return False
    if isinstance(value, int):
        return found == value
    if not math.isfinite(value):
        return str(float(found)) == str(value)
    return abs(float(found) - value) <= tolerance.around(value)
