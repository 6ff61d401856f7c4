"""The statements of a procedure that bear on no result: they halt, report, take the time or pass an error on."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from gauntlet_workers.fortran.declarations import words_of
from gauntlet_workers.fortran.outline import Clause, Role
from orchestrator.authoring.from_project.procedures import Procedure, Source

_HALT = re.compile(r"(?:error)?stop|call(?:exit|xerbla|\w*?(?:abort|stop|fatal|_die|panic)\w*+)(?:\(|$)")
_OUTPUT = re.compile(r"write\((\w*+)|print")
_CLOCK = re.compile(r"call(?:cpu_time|system_clock|\w*?(?:timer|scnd|second)\w*+)\(|.*=(?:etime|\w*_wtime|timer)\(")
_OF_A_STATUS = re.compile(r"if\((?:allocated\()?\w*(?:err|info|stat)\w*+(?:\)|(?:/=|<|>|\.(?:ne|lt|gt)\.)0)\)")


def is_output(clause: Clause) -> bool:
    """To a unit, and not to a string."""
    if clause.role is not Role.ACTION or not (found := _OUTPUT.match(clause.code)):
        return False
    owner = clause.scope.owner(found[1] or "")
    return not owner or owner.types.get(found[1]) != "character"


def halts(clause: Clause) -> bool:
    return clause.role is Role.ACTION and _HALT.match(clause.code) is not None


class Asides:
    """It knows a project's own handlers of errors and printers."""

    def __init__(self, sources: Iterable[Source] = ()) -> None:
        self._procedures = [one for source in sources for one in source.procedures]

    def halts(self, clause: Clause) -> bool:
        return halts(clause) or _called(clause) in self._halting

    def among(self, statements: Sequence[Clause]) -> set[int]:
        """Their positions."""
        clocks = [one for one in statements if _CLOCK.match(one.code)]
        times = {word for one in clocks for word in words_of([one]) if re.search(rf"^{word}=|\({word}\)$", one.code)}
        return {
            at
            for at, one in enumerate(statements)
            if is_output(one)
            or _called(one) in self._printing
            or one in clocks
            or (one.role is Role.ASSIGNMENT and not times.isdisjoint(words_of([one])))
            or (re.match("goto|return$", one.code) and at and _OF_A_STATUS.match(statements[at - 1].code))
        }

    @cached_property
    def _halting(self) -> set[str]:
        names = set[str]()
        for _ in range(2):  # one may call another
            for one in self._procedures:
                own = [clause for clause in one.body if clause.role is Role.ACTION and clause.code != "return"]
                if own and not own[-1].conditional and (halts(own[-1]) or _called(own[-1]) in names):
                    names.add(one.name)
        return names

    @cached_property
    def _printing(self) -> set[str]:
        return {one.name for one in self._procedures if _only_prints(one)}


def _only_prints(procedure: Procedure) -> bool:
    scope, body = procedure.scope, procedure.body
    targets = {re.split("[(%=]", one.code)[0] for one in body if one.role is Role.ASSIGNMENT}
    is_closed = targets <= scope.types.keys() - set(scope.dummies) and not any(map(_called, body))
    return is_closed and any(map(is_output, body))


def _called(clause: Clause) -> str:
    return clause.code[4:].partition("(")[0] if clause.role is Role.ACTION and clause.code.startswith("call") else ""
