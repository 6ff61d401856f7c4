"""The text that a run gives, as lines of words and numbers, and how it differs from the right one.

It uses the standard library only, since an exported task holds a copy.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

DIFFERS = "run_differs"
Difference = tuple[str, str]  # a reason, and words
_Right = tuple[str, Sequence[float | None]]  # a line, and the tolerance of each of its numbers
MASK = "\N{HORIZONTAL ELLIPSIS}"
# Fortran drops the E before an exponent of three digits, and runs fields together. Digits in a name are no number.
NUMBER = (
    r"(?:[-+]|(?<![\w.])|(?=\d++\.\d))(?:(?:\d++\.\d*+|\.\d++)(?:[eEdDqQ][-+]?\d{1,4}+|[-+]\d{3}(?![\d.]))?"
    r"|\d++(?:[eE][-+]\d{1,4}+)?|(?i:nan|inf(?:inity)?)(?![a-zA-Z]))|\*{3,}+"
)
REAL = re.compile(r"(?<![\w.])\d*+\.\d++(?:[eEdD][-+]?\d{1,3}+)?")
_NUMBERS = re.compile(f"({NUMBER})")
_PARTS = re.compile(r"[-+]?(\d*+)\.?(\d*+)[a-zA-Z]?([-+]?\d++)?")


class Number(NamedTuple):
    text: str
    value: float  # NaN also for the stars of a field that overflowed
    unit: float  # of its last digit. 0 for an integer, and for what is not finite

    @classmethod
    def of(cls, text: str) -> "Number":
        if not (parts := _PARTS.fullmatch(text)):
            return cls(text, math.nan if text[0] == "*" else float(text), 0)
        whole, fraction, exponent = parts.groups("")
        power = int(exponent or 0)
        value = float(f"{'-' * (text[0] == '-')}{whole}.{fraction}e{power}")
        return cls(text, value, float(f"1e{power - len(fraction)}") if exponent or "." in text else 0)

    @property
    def is_integer(self) -> bool:
        return self.text.lstrip("+-").isdigit()

    @property
    def digits(self) -> str:
        """The significant ones, as printed."""
        parts = _PARTS.fullmatch(self.text)
        return (parts[1] + parts[2]).lstrip("0") if parts else ""

    def distance(self, other: "Number") -> float:
        """What is not finite is infinitely far from all but its like."""
        if self.is_integer and other.is_integer and max(len(self.text), len(other.text)) < 300:
            return abs(int(self.text) - int(other.text))
        if math.isnan(self.value) and math.isnan(other.value):
            return 0 if (self.text[0] == "*") == (other.text[0] == "*") else math.inf
        gap = 0 if self.value == other.value else abs(self.value - other.value)
        return math.inf if math.isnan(gap) else gap


class TextLine(NamedTuple):
    number: int  # from 1
    text: str
    shape: str  # its words, with {} for each number
    numbers: tuple[str, ...]


def read_lines(lines: Iterable[str], masks: Sequence[str] = (), ignore: Sequence[str] = ()) -> list[TextLine]:
    """Without the blank and the ignored ones. The amount of white space does not count."""
    masking, ignoring, found = [*map(re.compile, masks)], [*map(re.compile, ignore)], []
    for number, text in enumerate(lines, 1):
        if text.strip() and not any(one.search(text) for one in ignoring):
            parse = _parsed if len(text) < 200 else _parsed.__wrapped__
            found.append(TextLine(number, text, *parse(_masked(text, masking))))
    return found


@lru_cache(maxsize=1 << 14)  # most lines are the same for every answer
def _parsed(text: str) -> tuple[str, tuple[str, ...]]:
    parts = _NUMBERS.split(text)
    return "{}".join(" ".join(part.split()).replace("{", "{{") for part in parts[::2]), tuple(parts[1::2])


Place = tuple[int, str, int]


def places(lines: Sequence[TextLine], loose: Collection[str]) -> dict[Place, TextLine]:
    """Lines of two texts belong together if their places are equal. Those of a `loose` shape vary in number."""
    found, firm, seen = {}, 0, Counter[str]()
    for line in lines:
        if line.shape in loose:
            seen[line.shape] += 1
            found[firm, line.shape, seen[line.shape]] = line
        else:
            firm, seen = firm + 1, Counter()
            found[firm, "", 0] = line
    return found


def loose_counts(placed: Iterable[Place]) -> Counter[tuple[int, str]]:
    return Counter((firm, shape) for firm, shape, _ in placed if shape)


def _masked(text: str, masks: Sequence[re.Pattern[str]]) -> str:
    for mask in masks:
        if found := mask.fullmatch(text.strip()):
            text = text.strip()
            for start, stop in reversed(found.regs[1:]):
                text = text[:start] + MASK + text[stop:] if start >= 0 else text
            break
    return text


def differences(
    text: str, ignore: Sequence[str], lines: Sequence[_Right], masks: Sequence[str], slack: Mapping[str, int]
) -> Iterator[Difference]:
    """The last three are the keys of an `Expected`."""
    wanted = read_lines((line for line, _ in lines), masks, ignore)
    got = read_lines(text.split("\n"), masks, ignore)
    ours, theirs = places(wanted, slack), places(got, slack)
    for place, line in theirs.items():
        right = ours.get(place)
        if not place[1] and (right is None or right.shape != line.shape):
            yield DIFFERS, f"line {line.number}: expected {_quoted(right)}, got {_quoted(line)}"
            return
        if right and right.numbers != line.numbers:
            yield from _in_line(right, line, lines[right.number - 1][1])
    if missing := next((line for place, line in ours.items() if not place[1] and place not in theirs), None):
        yield DIFFERS, f"line {got[-1].number + 1 if got else 1}: expected {_quoted(missing)}, got its end"
        return
    counts = loose_counts(ours), loose_counts(theirs)
    for key in sorted({*counts[0], *counts[1]}):
        if abs(counts[0][key] - counts[1][key]) > slack[key[1]]:
            line = (theirs if counts[1][key] else ours)[(*key, 1)]
            told = f"expected {counts[0][key]} lines like {_quoted(line)}, got {counts[1][key]}"
            yield DIFFERS, f"line {line.number}: {told}, and the tolerance is {slack[key[1]]}"


def _in_line(right: TextLine, line: TextLine, tolerances: Sequence[float | None]) -> Iterator[Difference]:
    """A number for which the suite has no tolerance must be equal."""
    for at, (ours, theirs) in enumerate(zip(right.numbers, line.numbers, strict=True)):
        tolerance = tolerances[at] if at < len(tolerances) else 0
        if tolerance is not None and ours != theirs:
            wanted, got = Number.of(ours), Number.of(theirs)
            room = 0 if wanted.is_integer or not math.isfinite(wanted.value) else 2 * math.ulp(wanted.value)
            if (distance := wanted.distance(got)) > tolerance + room or distance == math.inf:
                reason = DIFFERS if math.isfinite(got.value) else "not_finite"
                told = f"expected {ours}, got {theirs}, and the tolerance is {tolerance:.2g}"
                yield reason, f"line {line.number}: {told}. The line is {_quoted(line)}"
                return


def _quoted(line: TextLine | None) -> str:
    return "its end" if line is None else f"`{' '.join(line.text.split())[:200]}`"
