"""The faults of a suite that can be seen without running anything."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import TypeGuard

from pydantic import JsonValue

from gauntlet_workers.contract import Case, Compare, Kind, Scoring, Tolerance
from gauntlet_workers.grading.compare import Leeway, leaves, matches, render, tokens
from gauntlet_workers.grading.scales import FEW_VALUES
from orchestrator.suites.examples import examples, tidy
from orchestrator.suites.kinds import Task
from orchestrator.suites.model import Suite

_CONTEST_PRECISION = 1e-9
_ALIGNED = re.compile(r"^ ++\S|\S  ++\S", re.MULTILINE)


class Flaw(Enum):
    """Each with whether it fails the check, and what it means."""

    REFERENCE_FAILS = True, "the reference does not pass"
    BASELINE_FAILS = True, "the baseline does not pass"
    BAD_DRIVER = True, "the driver does not build"
    BAD_CHECKER = True, "the checker gives no verdict"
    WORKLOAD_KNOWN = True, "a workload is not hidden, so an answer can know its result"
    EXAMPLE_DISAGREES = True, "an example disagrees with the reference or with a test"
    INPUT_NOT_TEXT = True, "an input is not text, so no program can be given it"
    INPUT_PREFIX = True, "an input begins with the example's label `Input:`"
    EMPTY_INPUT = True, "an input is empty, so an ordinary `read` crashes"
    UNPRINTABLE = True, "an expected value fails when printed plainly"
    ACCEPTS_ANYTHING = True, "a test accepts any output"
    CONTRADICTION = True, "one input has two different answers"
    CONSTANT_PASSES = True, "a program that gives a constant passes"
    ECHO_PASSES = True, "a program that echoes its input passes"
    ZERO_PASSES = True, "an expected value is so far below its tolerance that 0 passes. Use `tolerance: {relative: R}`"
    WANTS_TOKENS = True, "numbers are expected as text, so `print *` fails. Set `compare: tokens`, or `typed` to insist"
    CHECKER_ACCEPTS_EMPTY = True, "the checker accepts empty output"
    EMPTY_ANSWER_PASSES = True, "an answer that does nothing passes"
    NAN_PASSES = True, "an answer that gives NaN passes"
    WEAK_JUDGE = False, "some wrong answers pass the project's tests and runs"
    MISSING_LINE = False, "an input ends in an unterminated empty line, where `read` meets the end of the file"
    UNTERMINATED = False, "an input's last line has no line end"
    PADDING = False, "input lines are padded with blanks, which `read '(a)'` keeps"
    DUPLICATE = False, "a test is repeated"
    WORKLOAD_SHORT = False, "a workload is too short to time. Make it larger"
    NOT_AVAILABLE = False, "a compiler or profile is not available for the task, so nothing was run under it"
    LEFT_OUT = False, "the task cannot be judged, and counts in no score"
    NO_REFERENCE = False, "there is no reference, so nothing shows that the task can be solved"

    def __init__(self, is_fault: bool, meaning: str) -> None:
        self.is_fault, self.meaning = is_fault, meaning


@dataclass(frozen=True)
class Finding:
    task_id: str
    flaw: Flaw
    detail: str = ""

    @property
    def kind(self) -> str:
        return self.flaw.name.lower()

    @property
    def fault(self) -> bool:
        return self.flaw.is_fault


def lint(suite: Suite) -> Iterator[Finding]:
    for task in suite.tasks:
        if task.left_out:
            yield Finding(task.id, Flaw.LEFT_OUT, task.left_out)
            continue
        if task.reference is None:
            yield Finding(task.id, Flaw.NO_REFERENCE)
        if task.tests:
            for flaw, detail in dict(reversed(list(_flaws(task, suite.scoring)))).items():  # the first of each kind
                yield Finding(task.id, flaw, detail)


def _flaws(task: Task, scoring: Scoring) -> Iterator[tuple[Flaw, str]]:
    def passes(output: str, expected: JsonValue, case: Case) -> bool:
        return _says(output, expected, case, task, scoring)

    seen: dict[str, Case] = {}
    for index, case in enumerate(task.tests):
        where = f"test {index}"
        if case.input != "" or not (case.args or case.files or task.kind is Kind.DRIVER):
            yield from ((flaw, where) for flaw in _input_flaws(case.input))
        for expected in _compared(case, task).values():
            if not passes(render(expected, task.compare), expected, case):
                yield Flaw.UNPRINTABLE, f"{where}: {expected!r:.60}"
            if passes("an arbitrary output", expected, case):
                yield Flaw.ACCEPTS_ANYTHING, where
        if (earlier := seen.setdefault(_given(case, case.input), case)) is not case:
            differs = _compared(earlier, task) != _compared(case, task) and not _agree(earlier, case, task)
            if differs or earlier.output_files.keys() == case.output_files.keys():
                yield Flaw.CONTRADICTION if differs else Flaw.DUPLICATE, where

    tested = {_given(case, tidy(case.input)): case for case in task.tests if isinstance(case.input, str)}
    for example in examples(task):
        twin = tested.get(_given(example, tidy(str(example.input))))
        if twin and not _agree(example, twin, task):
            shown, wanted = (one.output_files if one.any_output else one.output for one in (example, twin))
            yield Flaw.EXAMPLE_DISAGREES, f"it shows {shown!r:.40}, and a test wants {wanted!r:.40}"

    yield from ((Flaw.ZERO_PASSES, detail) for detail in _lost_values(task, scoring))
    yield from ((Flaw.WANTS_TOKENS, detail) for detail in _numbers_as_text(task, scoring))
    # Under a driver the answer does not print, and what a checker accepts is learnt only by running it.
    if task.kind is not Kind.DRIVER and task.checker is None:
        yield from _lazy_programs(task, scoring)


def _compared(case: Case, task: Task) -> dict[str, JsonValue]:
    """The expected values that are compared with what a program writes, by file. Standard output has no name."""
    return case.output_files if case.any_output or task.checker is not None else {"": case.output, **case.output_files}


def _given(case: Case, stdin: JsonValue) -> str:
    return repr((stdin, case.args, sorted(case.files.items())))


def _tolerance(case: Case, task: Task) -> float | Tolerance | None:
    return task.tolerance if case.tolerance is None else case.tolerance


def _says(output: str, expected: JsonValue, case: Case, task: Task, scoring: Scoring) -> bool:
    return matches(output, expected, scoring, Leeway.for_test(case, task.test_set), task.test_set.compare)


def _is_tokens(expected: JsonValue, task: Task) -> TypeGuard[str]:
    return task.compare is Compare.TOKENS and isinstance(expected, str)


def _agree(one: Case, other: Case, task: Task) -> bool:
    """Whether what `one` expects passes `other`, wherever both expect something."""
    own, wanted = _compared(one, task), _compared(other, task)
    return all(
        _says(render(own[name], task.compare), wanted[name], other, task, Scoring.STRICT)
        for name in own.keys() & wanted
    )


def _lazy_programs(task: Task, scoring: Scoring) -> Iterator[tuple[Flaw, str]]:
    streams: dict[str, list[tuple[JsonValue, Case]]] = defaultdict(list)
    for case in task.tests:
        for name, expected in _compared(case, task).items():
            streams[name].append((expected, case))

    def constant(wanted: list[tuple[JsonValue, Case]]) -> str | None:
        # A constant that passes every test passes the first ones.
        texts = dict.fromkeys(["", *(render(expected, task.compare) for expected, _ in wanted[:20])])
        return next((text for text in texts if all(_says(text, *pair, task, scoring) for pair in wanted)), None)

    constants = [constant(wanted) for wanted in streams.values()]
    if constants and None not in constants:
        yield Flaw.CONSTANT_PASSES, f"{constants[0]!r:.60}"
    if streams.keys() != {""} or not any(case.input for case in task.tests):
        return
    for part, cut in {"all of it": slice(None), "its first line": slice(1), "its last line": slice(-1, None)}.items():
        echoes = ("\n".join(str(case.input).strip().split("\n")[cut]) for _, case in streams[""])
        if all(_says(echo, *pair, task, scoring) for echo, pair in zip(echoes, streams[""], strict=True)):
            yield Flaw.ECHO_PASSES, part


def _lost_values(task: Task, scoring: Scoring) -> Iterator[str]:
    """Reals that are not 0, and for which 0 passes.

    The far tail of a long profile is no fault, nor a value that is small in a few tests only, under an absolute
    tolerance that was chosen for it.
    """
    lost: dict[tuple[str, int], str] = {}
    passed: Counter[tuple[str, int]] = Counter()  # the tests in which 0 passes at that place
    for index, case in enumerate(task.tests):
        tolerance, leeway = _tolerance(case, task), Leeway.for_test(case, task.test_set)
        for name, expected in _compared(case, task).items():
            as_tokens = _is_tokens(expected, task)
            values = list(tokens(str(expected)) if as_tokens else leaves(expected))
            reals = {at: value for at, value in enumerate(values) if isinstance(value, float) and value}
            rules = Scoring.STRICT if as_tokens else scoring
            small = {at: value for at, value in reals.items() if matches("0", value, rules, leeway)}
            passed.update((name, at) for at, value in enumerate(values) if at in small or value == 0)
            stands_out = len(values) <= FEW_VALUES or len(small) == len(reals)
            for at, value in small.items():
                detail = f"test {index}: {value!r}"
                lost.setdefault((name, at), detail)
                # A contest's own rule is an absolute error, so a small answer now and then is as its judges meant.
                chosen = isinstance(tolerance, Tolerance) or (as_tokens and abs(value) >= _CONTEST_PRECISION)
                if stands_out and not chosen and rules is Scoring.STRICT:
                    yield detail
    yield from (detail for place, detail in lost.items() if passed[place] == len(task.tests))


def _numbers_as_text(task: Task, scoring: Scoring) -> Iterator[str]:
    """Expected text that is mostly numbers, which `print *` lays out otherwise.

    A signature, a stated `compare` or aligned columns show that the very text is meant.
    """
    if task.compare or task.signature or scoring is Scoring.UPSTREAM:
        return
    texts = [
        (index, expected)
        for index, case in enumerate(task.tests)
        for expected in _compared(case, task).values()
        if isinstance(expected, str)
    ]
    if any(_ALIGNED.search(text) for _, text in texts):
        return
    split = [(index, text, list(tokens(text))) for index, text in texts]
    numbers = [sum(not isinstance(token, str) for token in own) for _, _, own in split]
    if 3 * sum(numbers) >= sum(len(own) for _, _, own in split):
        for (index, text, own), count in zip(split, numbers, strict=True):
            if count and (len(own) > 1 or isinstance(own[0], float)):
                yield f"test {index}: {text!r:.60}"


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
