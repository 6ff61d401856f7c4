"""Where a wrong output first parts from the expected one. This only explains a verdict, and never makes one."""

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from pydantic import JsonValue

from gauntlet_workers.contract import Compare, Scoring, Tolerance
from gauntlet_workers.grading.compare import BLANK, Leeway, leaves, matches, render

Span = tuple[int, int]

_WORD = re.compile(r"(?P<word>\S+)")
_WORD_OF_TEXT = re.compile(rf"{re.escape(BLANK)}|(?P<word>(?:(?!{re.escape(BLANK)})\S)+)")
_LEFT_OUT = re.compile(r"(?<!\S)\S*+\n\[\.\.\. \d+ bytes left out \.\.\.\]\n")  # with the word that was cut in two
_QUOTED_CHARS = 60


class Difference(NamedTuple):
    words: str
    actual: Span | None = None  # in the output
    expected: Span | None = None  # in the expected value, as `render` gives it


def first_difference(
    stdout: str, expected: JsonValue, scoring: Scoring, tolerance: Leeway | float | Tolerance | None, compare: Compare
) -> Difference | None:
    """None where no one place is at fault, as in a mapping, whose order is free."""

    def is_right(output: str) -> bool:
        return matches(output, expected, scoring, tolerance, compare)

    # These rules also take a list as Python prints it, whose brackets and commas are then no fault.
    as_python = scoring is Scoring.UPSTREAM and isinstance(expected, list) and stdout.lstrip().startswith("[")
    if isinstance(expected, dict) or as_python or is_right(stdout):
        return None
    cut = _LEFT_OUT.search(stdout)
    printed, shown = stdout[: cut.start()] if cut else stdout, render(expected, compare)
    is_text = isinstance(expected, str) and compare is not Compare.TOKENS
    pattern = _WORD_OF_TEXT if is_text and compare is Compare.TYPED else _WORD
    found, wanted = ([one.span("word") for one in pattern.finditer(text) if one["word"]] for text in (printed, shown))
    values = [leaf for leaf in leaves(expected) if leaf != ""]

    def agrees(place: int, word: str, expected_word: str) -> bool:
        if not isinstance(expected, str):
            return place < len(values) and matches(word, [values[place]], scoring, tolerance)
        return word == expected_word if is_text else matches(word, expected_word, scoring, tolerance, compare)

    difference = _of_words(printed, shown, found, wanted, agrees, "word" if is_text else "value")
    if difference and (difference.actual or not cut):
        return difference
    if is_text and (difference := _of_spacing(printed, shown, found, wanted, is_right)):
        return difference
    return Difference("The output was too long to keep, and no whole value before the cut is wrong.") if cut else None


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


def _of_spacing(
    printed: str, shown: str, found: Sequence[Span], wanted: Sequence[Span], is_right: Callable[[str], bool]
) -> Difference | None:
    """The words are right. The rules forgive some gaps, so one is at fault only if it alone spoils a right output."""
    for place in range(len(found)):
        actual, expected = ((spans[place - 1][1] if place else 0, spans[place][0]) for spans in (found, wanted))
        has, needs = (text[slice(*at)].replace(BLANK, " ") for text, at in ((printed, actual), (shown, expected)))
        if has != needs and not is_right(shown[: expected[0]] + printed[slice(*actual)] + shown[expected[1] :]):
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
