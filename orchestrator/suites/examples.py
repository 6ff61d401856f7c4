"""A task's examples as tests."""

import ast
import re
from contextlib import suppress

from pydantic import JsonValue

from gauntlet_workers.contract import Case, Compare, Scoring
from gauntlet_workers.grading.compare import BLANK, leaves, matches, number, words
from orchestrator.suites.kinds import Task


def tidy(text: str) -> str:
    return "".join(f"{line.strip()}\n" for line in text.removesuffix("\n").split("\n"))


def examples(task: Task) -> list[Case]:
    """What the prompt shows, as tests: `examples`, and `example` if it has the form "Input: ... | Output: ..."."""
    shown = re.fullmatch(r"\s*Input:(.*)\|\s*Output:(.*)", task.example, re.DOTALL)
    if shown is None:
        return list(task.examples)
    return [*task.examples, Case(input=tidy(shown[1] + "\n"), output=_typed(shown[2].strip(), task))]


def _typed(output: str, task: Task) -> JsonValue:
    """An example's output, as a value of the kind that the task's tests expect."""
    if task.compare is Compare.TOKENS and all(isinstance(case.output, str) for case in task.tests):
        return output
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
