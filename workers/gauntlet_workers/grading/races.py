"""The verdict of the search for data races, from the report that `compilers/runtime/races.c` leaves."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gauntlet_workers.contract import Job, Result, Verdict
from gauntlet_workers.fortran.outline import outline

REPORT = "gauntlet-race"
_RACE = re.compile(r"^race (reads|writes)\n((?:.*:[\d?].*\n){0,3})", re.MULTILINE)
_PLACE = re.compile(r"(.*):([\d?]++)")
_UNCHECKED = re.compile(r"^unchecked (.{1,80})", re.MULTILINE)
_DIRECTIVE = re.compile(r"\s*+[!c*]\$omp\b(.*)")
_LOOP = re.compile(r"do(?:\d++,?)?[a-z]\w*+=")


class _Conflict(NamedTuple):
    other: str  # what the second access does
    lines: list[int | None]  # in the answer, of the write, that access and the region. 0 is unknown


def of_report(report: str, job: Job, answer_path: str) -> Result | None:
    """A race counts if the answer has one of the accesses, or opened the parallel region."""
    for other, lines in _races(report, answer_path):
        write, access, _ = lines
        if lines == [None] * 3 or _is_the_compilers(other, write, access, job):
            continue
        first = next((line for line in lines if line), None)
        lead = f"At line {first} of file {job.answer.name}\n" if first else ""
        message = (
            f"{lead}Data race: one thread writes a variable{_at(write)} that another {other}{_at(access)}, with no "
            "barrier, critical section or atomic operation between them."
        )
        return Result(verdict=Verdict.WRONG_OUTPUT, reason="data_race", message=message)
    return None


def why_unchecked(report: str) -> str | None:
    found = _UNCHECKED.search(report)
    return found and f"it uses {found[1]}"


def _races(report: str, answer_path: str) -> Iterator[_Conflict]:
    for other, places in _RACE.findall(report):
        lines = [
            int(line) if file.endswith(answer_path) and line.isdigit() else 0 if file == "??" else None
            for file, line in _PLACE.findall(places)
        ]
        yield _Conflict(other, [*lines, 0, 0, 0][:3])


def _is_the_compilers(other: str, write: int | None, access: int | None, job: Job) -> bool:
    """Every thread stores the last value of a `simd` loop's variable, and a task copies what it may never use."""
    if not access:
        return other == "writes" and write is access is None
    directive = _DIRECTIVE.match("".join(job.answer.text.lower().split("\n")[access - 1 : access]))
    if other == "reads":
        return bool(directive and directive[1].lstrip().startswith("task"))
    own = (
        one for one in outline(job.answer.text, job.answer.form) if one.statement.line <= access <= one.statement.stop
    )
    return write == access and ("simd" in directive[1] if directive else any(_LOOP.match(one.code) for one in own))


def _at(line: int | None) -> str:
    return f" at line {line}" if line else ""
