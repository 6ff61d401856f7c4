"""Which of a procedure's statements the tests and runs reach. gcov counts lines, so each statement needs its own."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran.outline import Clause, Role
from orchestrator.authoring.from_project.asides import Asides
from orchestrator.authoring.from_project.positions import Written
from orchestrator.authoring.from_project.procedures import Procedure, Source

_NO_WORK = re.compile(r"end|else(?!if\()|continue$|case|(?:type|class)(?:is|default)|block$|rank|format\(")
_OPENMP = re.compile(r"(?i)(?:\s*+!|[c*])\$omp")


def working(procedure: Procedure) -> list[Clause]:
    """The statements that do something."""
    return [
        one
        for one in procedure.body
        if one.role is Role.ASSIGNMENT or (one.role is Role.ACTION and not _NO_WORK.match(one.code))
    ]


class Reach(NamedTuple):
    """A statement that the compiler did not count is in no list."""

    reached: list[Clause]
    missed: list[Clause]  # but for branches that hold only asides
    telling: list[Clause]  # of the reached, those in which a fault should change a result


class Probe:
    """A procedure with a block IF for each logical IF, and without parallel regions, which gcov passes over."""

    def __init__(self, procedure: Procedure, source: Source) -> None:
        self._procedure = procedure
        splits = dict(_splits(procedure, source))
        lines: list[tuple[str, int, bool]] = []  # with the line that it comes from, and whether an IF guards it
        is_parallel = any(_OPENMP.match(one) and "parallel" in one.lower() for one in procedure.text.split("\n"))
        last, fixed = 0, source.form is SourceForm.FIXED
        for number in range(procedure.first_line, procedure.last_line + 1):
            text = "" if is_parallel and _OPENMP.match(source.lines[number - 1]) else source.lines[number - 1]
            if number in splits:
                column, last = splits[number]
                lines += [
                    (one, number, False)
                    for one in ([text[:column], "     &then"] if fixed else [f"{text[:column]}then"])
                ]
                text = " " * max(column, 6 * fixed) + text[column:]
            lines.append((text, number, number <= last))
            lines += [("      end if", 0, False)] * (number == last)
        self.text, self._origins = "\n".join(text for text, *_ in lines), [(at, guarded) for _, at, guarded in lines]

    def reach(self, counts: Mapping[int, int], asides: Asides) -> Reach:
        """`counts` are by the lines of `text`."""
        known: dict[tuple[int, bool], int] = {}
        for number, origin in enumerate(self._origins, 1):
            if number in counts:
                known[origin] = max(known.get(origin, 0), counts[number])

        def count(clause: Clause) -> int | None:
            lines = range(clause.statement.line, clause.statement.stop + 1)
            guarded = clause.conditional and any((at, True) in self._origins for at in lines)
            return max((known[at, guarded] for at in lines if (at, guarded) in known), default=None)

        statements = working(self._procedure)
        counted, aside = [count(one) for one in statements], asides.among(statements)
        # An optimiser may leave a `stop` without a line of its own.
        known_places = [at for at, one in enumerate(statements) if counted[at] is not None or asides.halts(one)]
        missed: list[int] = []
        for is_reached, group in groupby(known_places, lambda at: bool(counted[at])):
            stretch = [] if is_reached else list(group)
            halt = max((at for at in stretch if asides.halts(statements[at])), default=-1)
            rest = [at for at in stretch if at > halt and at not in aside]
            idle = re.compile(r"(?:else)?if\(|do" + "|return$" * (halt >= 0))
            if stretch and all(idle.match(statements[at].code) and statements[at].role is Role.ACTION for at in rest):
                aside |= {at for at in [stretch[0] - 1] if statements[at].code.startswith("if(")}  # which leads there
            else:
                missed += rest
        reached = [at for at, times in enumerate(counted) if times]
        lists = reached, missed, [at for at in reached if at not in aside]
        return Reach(*([statements[at] for at in places] for places in lists))


def _splits(procedure: Procedure, source: Source) -> Iterator[tuple[int, tuple[int, int]]]:
    """The line and column at which each action begins, and its last line."""
    ends_of_loops = {found[1] for one in procedure.body if (found := re.match(r"do(\d++)", one.code))}
    for clause in (one for one in procedure.body if one.conditional):
        statement, written = clause.statement, Written.of(clause.statement, source)
        is_alone = statement.semicolon is None and statement.text.partition(" ")[0] not in ends_of_loops
        if written and is_alone and written.code.endswith(clause.code):
            number, column = written.places[-len(clause.code)]
            yield number, (column, statement.stop)
