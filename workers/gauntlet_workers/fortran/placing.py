"""A project's file with an answer in a procedure's place.

The answer may be the procedure's whole module. Then what is new in it, and needed, is added to the file's module, and
what the project already has stays as it is.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gauntlet_workers.contract import Span
from gauntlet_workers.fortran.declarations import Item, Use, specification, words_of
from gauntlet_workers.fortran.emptied import MARGIN
from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.outline import Clause, Role, ScopeKind
from gauntlet_workers.fortran.project_names import ProjectNames, head_of, modules_in

_OF_LIBRARIES = re.compile(r"iso_|ieee_|omp_|mpi|netcdf|hdf5")
_SEPARATE = re.compile(r"module (?:procedure|subroutine) \w")  # out of its module, it looks like one
_ACCESS = re.compile(r",(?:public|private)\b.*::")


class Line(NamedTuple):
    of_answer: bool
    number: int  # in the answer or in the file
    text: str


class _Additions(NamedTuple):
    uses: list[Line]
    declarations: list[Line]
    names: list[str]  # that could be seen from outside


def placed(source: str, span: Span, answer: str, project: ProjectNames) -> list[Line]:
    file = [Line(False, number, text) for number, text in enumerate(source.split("\n"), 1)]
    before, after = file[: span.first_line - 1], file[span.last_line :] or [Line(False, span.last_line + 1, "")]
    reply = _Parts([Line(True, number, text) for number, text in enumerate(answer.split("\n"), 1)], span, answer)
    if not reply.modules:
        return [*before, *reply.lines, *after]
    clauses = outline_of(source, span.form)
    host = next((one for one in modules_in(clauses).values() if span.first_line in _numbers(one)), None)
    theirs = {
        one.scope.name
        for one in clauses
        if one.role is Role.HEADING and one.scope.host in (None, host and host[0].scope)
    }
    procedures = [one for one in reply.procedures if one[0].scope.name not in theirs - {reply.wanted}]
    new = [one for name, one in reply.modules.items() if one is not reply.wrapper and name not in project.modules]
    top, body = [line for one in new for line in reply.of(one)], reply.body(procedures)
    available = {*project.modules, *reply.modules}
    if host is None:
        is_internal = any(one.scope.host for one in clauses if one.statement.line == span.first_line)
        return [*top, *before, *reply.self_contained(procedures, body, available, is_internal), *after]
    added = reply.additions([one for own in procedures for one in own], project.visible_in(host), available)
    private = [*added.names, *(one[0].scope.name for one in procedures if one[0].scope.name != reply.wanted)]
    if not host[0].code.startswith("submodule"):
        added.declarations.extend(Line(True, 1, f"{MARGIN}private :: {name}") for name in private)
    heading, contains = host[0].statement.stop, host[len(head_of(host))].statement.line - 1
    head = [*before[:heading], *added.uses, *before[heading:contains], *added.declarations, *before[contains:]]
    return [*top, *head, *body, *after]


@dataclass
class _Parts:
    lines: list[Line]
    span: Span
    text: str

    def __post_init__(self) -> None:
        clauses, self.wanted = outline_of(self.text, self.span.form), self.span.procedure.lower()
        self.modules = {
            name: own for name, own in modules_in(clauses).items() if not _SEPARATE.match(own[0].statement.text)
        }
        having = [one for one in self.modules.values() if any(self._is_wanted(clause) for clause in one)]
        self.wrapper = having[-1] if having else []
        units: dict[object, list[Clause]] = {}
        for clause in clauses:
            scopes = [one for one in clause.scope.outwards() if one.kind is ScopeKind.PROCEDURE]
            if scopes and scopes[-1].host in (None, self.wrapper[0].scope if having else None):
                units.setdefault(scopes[-1], []).append(clause)
        self.procedures = list(units.values())
        self._items = specification(head_of(self.wrapper)[1:]) if having else []

    def of(self, clauses: Sequence[Clause]) -> list[Line]:
        """Without other statements that share their lines."""
        first, last = clauses[0].statement, clauses[-1].statement
        lines = self.lines[first.line - 1 : last.stop]
        lines[-1] = lines[-1]._replace(text=lines[-1].text[: last.semicolon])
        if ";" in lines[0].text[: first.column]:
            lines[0] = lines[0]._replace(text=MARGIN + lines[0].text[first.column :])
        return lines

    def body(self, procedures: list[list[Clause]]) -> list[Line]:
        """With the comments and directives between them."""
        gone = {number for one in self.modules.values() if one is not self.wrapper for number in _numbers(one)}
        gone |= {number for one in self.procedures if one not in procedures for number in _numbers(one)}
        if self.wrapper:
            gone |= {*_numbers(self.wrapper[: len(head_of(self.wrapper)) + 1])}
            gone |= {*_numbers(self.wrapper[-1:])} if self.wrapper[-1].scope is self.wrapper[0].scope else set()
        return [line for line in self.lines if line.number not in gone]

    def self_contained(
        self, procedures: list[list[Clause]], body: list[Line], available: set[str], is_internal: bool
    ) -> list[Line]:
        """Where the file has no module, each procedure gets what it needs. Helpers go inside, to keep an interface."""
        wanted = [one for one in procedures if one[0].scope.name == self.wanted]
        helpers = [one for one in procedures if one not in wanted]
        if self.wrapper and helpers and not is_internal and not any(one[0].scope.contains for one in helpers):
            own, inner = wanted[-1], {number for one in helpers for number in _numbers(one)}
            contains = [] if own[0].scope.contains else [Line(True, own[-1].statement.line, f"{MARGIN}contains")]
            rest, moved = ([line for line in body if (line.number in inner) == side] for side in (False, True))
            body = _inserted(rest, own[-1].statement.line, [*contains, *moved], after=False)
            procedures = [[*own, *(clause for one in helpers for clause in one)]]
        for one in procedures:
            scope = one[0].scope
            added = self.additions(one, {*scope.types, *scope.dummies, scope.name}, available)
            leading = [
                own
                for own in one
                if own.scope is scope and re.match("use|implicit", own.code) and own.role is Role.SPECIFICATION
            ]
            body = _inserted(body, (leading or one[:1])[-1].statement.stop, added.declarations)
            body = _inserted(body, one[0].statement.stop, added.uses)
        return body

    def additions(self, clauses: list[Clause], known: set[str], available: set[str]) -> _Additions:
        """What its module has for these clauses, beyond the `known` names."""
        needed, chosen = words_of(clauses) - known, list[Item]()
        while more := [one for one in self._items if one not in chosen and _defined_by(one) & needed]:
            chosen += more
            needed |= words_of(clause for one in more for clause in one.clauses) - known
        added = _Additions([], [], [])
        for item in self._items:
            if use := Use.of(item.first):
                names = [name for name in use.names if name in needed]
                if names or (not use.only and (use.module in available or _OF_LIBRARIES.match(use.module))):
                    texts = [f"use {use.module}, only: {use.names[name]}" for name in names]
                    line = item.first.statement.line
                    added.uses.extend(
                        [Line(True, line, MARGIN + one) for one in texts] if use.only else self.of(item.clauses)
                    )
                    added.names.extend(names)
            elif item in chosen:
                added.declarations.extend(_renamed(self.of(item.clauses), item.names & known))
                has_access = any(_ACCESS.search(one.first.code) for one in chosen if one.names & item.names)
                added.names.extend(() if has_access else sorted(item.names & needed - set(added.names)))
        return added

    def _is_wanted(self, clause: Clause) -> bool:
        return clause.scope.kind is ScopeKind.PROCEDURE and clause.scope.name == self.wanted


def _defined_by(item: Item) -> set[str]:
    """`data` and `save` define nothing, but go with their variables."""
    return item.names or (words_of(item.clauses) if item.first.role is Role.ATTRIBUTE else set())


def _renamed(lines: list[Line], names: Iterable[str]) -> Iterator[Line]:
    """A statement may declare old names beside new ones. The old ones give way."""
    waiting = sorted(names)
    for line in lines:
        lead, colons, text = line.text.rpartition("::")
        for name in waiting[:]:
            unused = f"z{line.number}_{len(waiting)}"
            text, count = re.subn(rf"(?i)((?:^|,)[\s&]*+){name}\b", rf"\g<1>{unused}", text, count=1)
            waiting = [one for one in waiting if not count or one != name]
        yield line._replace(text=lead + colons + text)


def _inserted(lines: list[Line], number: int, new: list[Line], after: bool = True) -> list[Line]:
    at = next((at + after for at, line in enumerate(lines) if line.number == number), len(lines))
    return [*lines[:at], *new, *lines[at:]]


def _numbers(clauses: Sequence[Clause]) -> range:
    return range(clauses[0].statement.line, clauses[-1].statement.stop + 1)
