"""Where a program can end itself. A plain `stop` exits with 0, as a program does that reaches its end."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran.brackets import first_group
from gauntlet_workers.fortran.outline import NAME, Clause, Role, Scope, ScopeKind, outline

_STOPS = re.compile(r"(?:error)?stop|call(?:exit|abort)(?:\(|$)")
_FAILS = re.compile(r"errorstop|callabort|(?:stop|callexit)\(?-?0*+[1-9]\d*+(?:_\w++)?(?:[),]|$)")
_CALL = re.compile(rf"call(?:.*%)?({NAME})(?:\(|$)")
_CALLS_A_FUNCTION = re.compile(r"(?<!\ball)(?<!\bany)(?<=\w)\(")
_C_EXITS = frozenset({"exit", "_exit", "_Exit", "quick_exit", "abort"})


class Step(NamedTuple):
    file: str
    clause: Clause
    after: Clause | None = None  # what runs next, if the step is a conditional stop


def can_stop(source: str, form: SourceForm) -> bool:
    """Whether it has a `stop` or `error stop`, calls `exit` or `abort`, or binds one of C's exits."""
    return any(
        _STOPS.match(clause.code) if clause.role is Role.ACTION else _binds_exit(clause)
        for clause in outline(source, form)
    )


def way_out(sources: Mapping[str, str]) -> list[Step]:
    """How a main program that never reaches its `end` stops when all is well: its last call, if any, and so on.

    The last step is the stop itself. It is empty if no one stop can be told from those that report a failure, which
    many test programs do with status 0 as well.
    """
    scopes: dict[Scope, list[Clause]] = defaultdict(list)
    files: dict[Scope, str] = {}
    for file, text in sources.items():
        for clause in outline(text, SourceForm.of(file)):
            if clause.role in (Role.ACTION, Role.ASSIGNMENT):
                scopes[clause.scope].append(clause)
                files[clause.scope] = file
    named = {scope.name: scope for scope in scopes if scope.kind is ScopeKind.PROCEDURE}
    steps, scope = list[Step](), next((scope for scope in scopes if scope.kind is ScopeKind.MAIN), None)
    while scope:
        clauses = scopes[scope]
        if (at := _good_stop(clauses)) is not None:
            return [*steps, Step(files[scope], clauses[at], clauses[at + 1] if clauses[at].conditional else None)]
        steps.append(Step(files[scope], clauses[-1]))
        call = None if clauses[-1].conditional else _CALL.match(clauses[-1].code)
        scope = named.pop(call[1], None) if call else None
    return []


def _good_stop(clauses: list[Clause]) -> int | None:
    """The last statement, if it may stop with status 0. Else the only such stop of a unit that always stops."""
    quiet = [at for at, clause in enumerate(clauses) if _STOPS.match(clause.code) and not _FAILS.match(clause.code)]
    if not quiet or not _always_stops(clauses, len(clauses) - 1):
        return None
    at = quiet[-1]
    # A function in the condition might be the answer's, and stop first.
    asks_answer = clauses[at].conditional and _CALLS_A_FUNCTION.search(first_group(clauses[at - 1].code)[0])
    return at if at == len(clauses) - 1 or (len(quiet) == 1 and not asks_answer) else None


def _always_stops(clauses: list[Clause], last: int) -> bool:
    """Whether that clause is a stop, or ends an IF construct with an ELSE in which each branch ends with one."""

    def stops(at: int) -> bool:
        return bool(_STOPS.match(clauses[at].code)) and not clauses[at].conditional

    if not clauses[last].code.startswith("endif"):
        return stops(last)
    ends, depth, has_else = [last - 1], 0, False
    for at in range(last - 1, -1, -1):
        code = clauses[at].code if clauses[at].role is Role.ACTION else ""
        depth += code.startswith("endif") - (code.startswith("if(") and code.endswith(")then"))
        if depth < 0:
            return has_else and all(map(stops, ends))
        if depth == 0 and code.startswith("else") and not code.startswith("elsewhere"):
            has_else |= not code.startswith("elseif(")
            ends.append(at - 1)
    return False


def _binds_exit(clause: Clause) -> bool:
    if clause.role is Role.ASSIGNMENT or "bind(c" not in clause.code:
        return False
    names = [name.strip() for name in clause.statement.strings]
    return not _C_EXITS.isdisjoint(names or [clause.scope.name])
