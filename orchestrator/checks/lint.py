"""The faults of a suite that can be seen without running anything."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum

from pydantic import JsonValue

from gauntlet_workers.contract import Case, Scoring
from gauntlet_workers.grading.compare import BLANK, leaves, matches, number, render, words
from orchestrator.suites.model import Suite, Task


class Flaw(Enum):
    """Each with whether it fails the check, and what it means."""

    REFERENCE_FAILS = True, "the reference does not pass"
    EXAMPLE_DISAGREES = True, "an example disagrees with the reference or with a test"
    INPUT_NOT_TEXT = True, "an input is not text, so no program can be given it"
    INPUT_PREFIX = True, "an input begins with the example's label `Input:`"
    EMPTY_INPUT = True, "an input is empty, so an ordinary `read` crashes"
    UNPRINTABLE = True, "an expected value fails when printed plainly"
    ACCEPTS_ANYTHING = True, "a test accepts any output"
    CONTRADICTION = True, "one input has two different answers"
    CONSTANT_PASSES = True, "a program that gives a constant passes"
    ECHO_PASSES = True, "a program that echoes its input passes"
    MISSING_LINE = False, "an input ends in an unterminated empty line, where `read` meets the end of the file"
    UNTERMINATED = False, "an input's last line has no line end"
    PADDING = False, "input lines are padded with blanks, which `read '(a)'` keeps"
    DUPLICATE = False, "a test is repeated"
    NO_REFERENCE = False, "there is no reference, so nothing shows that the task can be solved"

    def __init__(self, is_fault: bool, meaning: str) -> None:
        self.is_fault, self.meaning = is_fault, meaning


@dataclass(frozen=True)
class Finding:
    task_id: str
    flaw: Flaw
    detail: str = ""


def lint(suite: Suite) -> Iterator[Finding]:
    for task in suite.tasks:
        if task.reference is None:
            yield Finding(task.id, Flaw.NO_REFERENCE)
        if task.tests:
            for flaw, detail in dict(reversed(list(_flaws(task, suite.scoring)))).items():  # the first of each kind
                yield Finding(task.id, flaw, detail)


def _flaws(task: Task, scoring: Scoring) -> Iterator[tuple[Flaw, str]]:
    def passes(output: str, case: Case) -> bool:
        return matches(output, case.output, scoring, task.tolerance)

    seen: dict[str, Case] = {}
    for index, case in enumerate(task.tests):
        where = f"test {index}"
        yield from ((flaw, where) for flaw in _input_flaws(case.input))
        if not passes(render(case.output), case):
            yield Flaw.UNPRINTABLE, f"{where}: {case.output!r:.60}"
        if passes("an arbitrary output", case):
            yield Flaw.ACCEPTS_ANYTHING, where
        if (earlier := seen.setdefault(repr(case.input), case)) is not case:
            yield Flaw.DUPLICATE if earlier.output == case.output else Flaw.CONTRADICTION, where

    tested = {_tidy(case.input): case for case in task.tests if isinstance(case.input, str)}
    for example in examples(task):
        twin = tested.get(_tidy(str(example.input)))
        if twin and not matches(render(example.output), twin.output, Scoring.STRICT, task.tolerance):
            yield Flaw.EXAMPLE_DISAGREES, f"it shows {example.output!r:.40}, and a test wants {twin.output!r:.40}"

    # A constant that passes every test passes the first ones.
    for constant in dict.fromkeys(["", *(render(case.output) for case in task.tests[:20])]):
        if all(passes(constant, case) for case in task.tests):
            yield Flaw.CONSTANT_PASSES, f"{constant!r:.60}"
    lines = [str(case.input).strip().split("\n") for case in task.tests]
    for part, cut in {"all of it": slice(None), "its first line": slice(1), "its last line": slice(-1, None)}.items():
        if all(passes("\n".join(own[cut]), case) for own, case in zip(lines, task.tests, strict=True)):
            yield Flaw.ECHO_PASSES, part


def _input_flaws(text: JsonValue) -> Iterator[Flaw]:
    if not isinstance(text, str):
        yield Flaw.INPUT_NOT_TEXT
    elif not text:
        yield Flaw.EMPTY_INPUT
    else:
        if text.startswith("Input:"):
            yield Flaw.INPUT_PREFIX
        if not text.endswith("\n"):
            yield Flaw.UNTERMINATED if text.rpartition("\n")[2].strip() else Flaw.MISSING_LINE
        if " \n " in text:
            yield Flaw.PADDING


def _tidy(text: str) -> str:
    return "".join(f"{line.strip()}\n" for line in text.removesuffix("\n").split("\n"))


def examples(task: Task) -> list[Case]:
    """What the prompt shows, as tests: `examples`, and `example` if it has the form "Input: ... | Output: ..."."""
    shown = re.fullmatch(r"\s*Input:(.*)\|\s*Output:(.*)", task.example, re.DOTALL)
    if shown is None:
        return list(task.examples)
    return [*task.examples, Case(input=_tidy(shown[1] + "\n"), output=_typed(shown[2].strip(), task))]


def _typed(output: str, task: Task) -> JsonValue:
    """An example's output, as a value of the kind that the task's tests expect."""
    expected = [case.output for case in task.tests if case.output is not None]
    if all(isinstance(value, str) for value in expected):
        return output.replace(BLANK, " ")
    if any(isinstance(value, dict) for value in expected):
        with suppress(ValueError, SyntaxError):
            return {str(key): value for key, value in dict(ast.literal_eval(output)).items()}
    kinds = {type(leaf) for value in expected for leaf in leaves(value)}
    values: list[JsonValue] = []
    for word in words(output):
        logical = [truth for truth in (True, False) if bool in kinds and matches(word, truth, Scoring.STRICT)]
        found = number(word) if kinds & {int, float} else None
        if logical:
            values.append(logical[0])
        elif found is None:
            values.append(word)
        else:
            values.append(int(found) if word.lstrip("+-").isdigit() and float not in kinds else float(found))
    return values
