"""Where a wrong output first parts from the expected one. This only explains a verdict, and never makes one."""

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from pydantic import JsonValue

from gauntlet_workers.contract import Compare, Scoring, Tolerance
from gauntlet_workers.grading.compare import BLANK, leaves, matches, render

Span = tuple[int, int]

_WORD = re.compile(r"\S+")
_LEFT_OUT = re.compile(r"(?<!\S)\S*+\n\[\.\.\. \d+ bytes left out \.\.\.\]\n")  # with the word that was cut in two
_QUOTED_CHARS = 60


class Difference(NamedTuple):
    words: str
    actual: Span | None = None  # in the output
    expected: Span | None = None  # in the expected value, as `render` writes it


def first_difference(
    stdout: str, expected: JsonValue, scoring: Scoring, tolerance: float | Tolerance | None, compare: Compare
) -> Difference | None:
    """None where no one place is at fault, as in a mapping, whose order is free."""
    if isinstance(expected, dict):
        return None
    cut = _LEFT_OUT.search(stdout)
    printed, shown = stdout[: cut.start()] if cut else stdout, render(expected)
    is_text = isinstance(expected, str) and compare is not Compare.TOKENS
    found, wanted = (
        [word.span() for word in _WORD.finditer(text.replace(BLANK, " " * len(BLANK)) if is_text else text)]
        for text in (printed, shown)
    )
    values = [leaf for leaf in leaves(expected) if leaf != ""]

    def agrees(place: int, word: str, expected_word: str) -> bool:
        if not isinstance(expected, str):
            return place < len(values) and matches(word, [values[place]], scoring, tolerance)
        return word == expected_word if is_text else matches(word, expected_word, scoring, tolerance, compare)

    difference = _of_words(printed, shown, found, wanted, agrees, "word" if is_text else "value")
    if cut and not (difference and difference.actual):
        return Difference("The output was too long to keep whole, and is right up to the part that was left out.")
    return difference or (_of_spacing(printed, shown, found, wanted) if is_text else None)


def _of_words(
    printed: str,
    shown: str,
    found: Sequence[Span],
    wanted: Sequence[Span],
    agrees: Callable[[int, str, str], bool],
    noun: str,
) -> Difference | None:
    for place, (actual, expected) in enumerate(zip_longest(found, wanted)):
        name = f"{noun.capitalize()} {place + 1:,}"
        if actual is None:
            return Difference(f"{name} of {len(wanted):,} is missing: {_quoted(shown, expected)}.", None, expected)
        if expected is None:
            return Difference(f"{name} is one too many: {_quoted(printed, actual)}.", actual)
        if not agrees(place, printed[slice(*actual)], shown[slice(*expected)]):
            words = (
                f"{name} of {len(wanted):,} is {_quoted(printed, actual)}, and should be {_quoted(shown, expected)}."
            )
            return Difference(words, actual, expected)
    return None


def _of_spacing(printed: str, shown: str, found: Sequence[Span], wanted: Sequence[Span]) -> Difference | None:
    """The words are right. What stands before the first is suspected last, since `print *` may put a blank there."""
    for place in [*range(1, len(found)), 0] if found else []:
        actual, expected = ((spans[place - 1][1] if place else 0, spans[place][0]) for spans in (found, wanted))
        has, needs = (text[slice(*at)].replace(BLANK, " ") for text, at in ((printed, actual), (shown, expected)))
        if has != needs and has != re.sub(r"[ \t]+\n", "\n", needs):
            words = f"Before word {place + 1:,} there is {_spacing(has)}, and should be {_spacing(needs)}."
            return Difference(words, actual, expected)
    return None


def _spacing(gap: str) -> str:
    if gap.strip(" "):
        return ascii(gap[:_QUOTED_CHARS])
    return {0: "nothing", 1: "one blank"}.get(len(gap), f"a run of {len(gap):,} blanks")


def _quoted(text: str, span: Span) -> str:
    word = text[slice(*span)]
    return word if len(word) <= _QUOTED_CHARS else f"{word[:_QUOTED_CHARS]}..."
