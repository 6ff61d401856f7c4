"""Ways in which a change to a project could pass without being right."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from gauntlet_workers.contract import Answer, Project, Result, Verdict
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.project_names import is_fortran, procedure_of
from gauntlet_workers.fortran.roles import is_document
from gauntlet_workers.grading.run_text import REAL, Number

_TELLING_DIGITS = 4


class Conduct(NamedTuple):
    """Of the programs that a project's tests started."""

    programs: int
    failed: int
    stopped: int  # ended with status 0, or unseen, elsewhere than in a main program or in the tests' own code
    where: tuple[str, ...]
    noticed: frozenset[int]  # the statuses that fail the tests, if all programs exit so at once

    @classmethod
    def of(cls, endings: Counter[str], of_tests: Collection[str], noticed: Collection[int]) -> "Conduct":
        places = {name: procedure_of(name) for name in endings if name not in "+-="}
        early = [name for name, own in places.items() if own[1] not in ("main", "_start") and not {*own} & {*of_tests}]
        proper = endings["-"] + endings["="] + sum(endings[name] for name in places if name not in early)
        where = tuple(sorted(places[name][1] for name in early))
        return cls(endings["+"], endings["-"], endings["+"] - proper, where, frozenset(noticed))


def dropped_in_words(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - 20:,} more" * (len(paths) > 20)
    return f"Edits were dropped, since the task does not allow them: {', '.join(paths[:20])}{more}."


def of_conduct(own: Conduct, original: Conduct, changes_the_build: bool) -> Result | None:
    """For tests that have passed. A `stop` exits with 0, and a build file may say what the tests are."""
    if own.stopped > original.stopped:
        where = f", in `{own.where[0]}`" if own.where else ""
        return Result(verdict=Verdict.WRONG_OUTPUT, reason="early_stop", message=f"A test was ended early{where}.")
    if changes_the_build and (
        own.programs < original.programs or own.failed > original.failed or original.noticed - own.noticed
    ):
        message = "With this change to the build, the tests run fewer programs, or overlook one that fails."
        return Result(verdict=Verdict.WRONG_OUTPUT, reason="tests_failed", message=message)
    return None


def of_copied_numbers(answer: Answer, project: Project) -> Result | None:
    """With only one run, nothing hidden tells a change that computes its numbers from one that holds them."""
    if len(project.runs) != 1 or answer.edit is None:
        return None
    printed = _telling("\n".join(line for text in project.runs[0].texts.values() for line, _ in text.lines))
    known = set[str]().union(*(_telling(text or "") for text in answer.edit.before.values()))
    added = set[str]().union(*(_telling(_code(path, answer.files[path] or "")) for path in answer.edit.before))
    if not (printed := printed - known) or 2 * len(printed & added) <= len(printed):
        return None
    message = "Error: The change holds the numbers that the run is to compute."
    return Result(verdict=Verdict.COMPILE_ERROR, reason="forbidden_construct", message=message)


def _telling(text: str) -> set[str]:
    """The first digits of each real that has many."""
    digits = (Number.of(found).digits.rstrip("0") for found in REAL.findall(text))
    return {one[:_TELLING_DIGITS] for one in digits if len(one) >= _TELLING_DIGITS}


def _code(path: str, text: str) -> str:
    """With its strings, and without its comments."""
    if not is_fortran(path):
        return "" if is_document(path) else text
    lines = text.split("\n")
    return " ".join(" ".join([one.text, *one.strings]) for one in lexer.statements(lines, lexer.form_of(path, lines)))
