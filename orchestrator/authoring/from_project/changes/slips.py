"""Slips that a programmer could make in a source. Each reads like the code around it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.outline import NAME, Clause, Role
from orchestrator.authoring.from_project.asides import Asides
from orchestrator.authoring.from_project.changes import expressions
from orchestrator.authoring.from_project.implied_save import implied_saves
from orchestrator.authoring.from_project.positions import Written
from orchestrator.authoring.from_project.procedures import Procedure, Source, is_comment
from orchestrator.authoring.from_project.seeded_faults import FaultKind, small_faults

_Found = tuple[str, Mapping[int, Sequence[str]]]  # a kind of fault, and the lines that take the place of some lines
_CALL = re.compile(rf"call({NAME})(?:\(|$)|(_\w++)\(")
_EXCHANGE = re.compile(r"halo|exch|ghost|bcast|broadcast|sendrecv|scatter|gather|periodic|boundar")
_REDUCTION = re.compile(r"reduc|global_?(?:sum|max|min)|_(?:sum|min|max)(?:_|$)")
_PLUMBING = re.compile(r"debug|flush|barrier|print|writ|read|open|close|init|final|alloc|check|diagnos|log|get_|random")
_NUMBER = re.compile(r"(?i)(?<![\w.])(?:\d++\.?\d*+|\.\d++)(?:[ed][-+]?\d++)?")
_PLAIN_NUMBERS = {0, 0.25, 0.5, 1, 2, 3, 4}


class Slip(NamedTuple):
    kind: str
    path: str
    unit: str  # in words
    changes: tuple[tuple[int, tuple[str, ...]], ...]

    @property
    def line(self) -> int:
        return self.changes[0][0]

    @property
    def places(self) -> list[tuple[str, int]]:
        return [(self.path, at) for at, _ in self.changes]


def slips(source: Source, procedures: Sequence[Procedure], with_main: bool, asides: Asides) -> Iterator[Slip]:
    units = [(f"`{one.name}`", [c for c in (*one.head, *one.body) if _is_own(c, one)], one) for one in procedures]
    for unit, clauses, procedure in (*units, *[("the main program", list(source.main), None)] * with_main):
        idle = asides.among(clauses)
        own = [clause for at, clause in enumerate(clauses) if at not in idle and not asides.halts(clause)]
        saves = implied_saves(procedure, source) if procedure else ()
        found: Iterable[_Found] = (
            *small_faults(own, source),
            *((FaultKind.IMPLIED_SAVE, one) for one in saves),
            *_in_expressions(own, source),
            *_in_order(clauses, own, source),
        )
        for kind, changes in found:
            lines = {at: tuple(new) for at, new in sorted(changes.items())}
            if len(lines) == 1:
                lines = {at: tuple(_aligned(one, at, source) for one in new) for at, new in lines.items()}
            if all(at > 1 for at in lines) and not (
                _is_absurd(lines, clauses, source) or _loses_a_number(lines, source)
            ):
                yield Slip(str(kind), source.path, unit, tuple(lines.items()))


def _is_own(clause: Clause, procedure: Procedure) -> bool:
    """And not an internal procedure's."""
    return clause.scope.name in (procedure.name, "")


def _in_expressions(clauses: Sequence[Clause], source: Source) -> Iterator[_Found]:
    siblings = expressions.siblings(clauses)
    for clause in (one for one in clauses if one.role in (Role.ASSIGNMENT, Role.ACTION)):
        if written := Written.of_clause(clause, source):
            for kind, edit in expressions.edits(clause, written, siblings):
                if changed := written.replaced(*edit):
                    yield kind, {changed[0]: [changed[1]]}


def _in_order(clauses: Sequence[Clause], own: Sequence[Clause], source: Source) -> Iterator[_Found]:
    """A statement is left out, or two change places. No block is left empty, and no comment without its code."""
    movable = {id(clause) for clause in own if _can_move(clause, source)}
    for before, clause, after in zip([None, *clauses], clauses, [*clauses[1:], None], strict=False):
        has_company = any(one and _is_simple(one) for one in (before, after))
        if id(clause) in movable and has_company and (kind := _lacking(clause)):
            lines = list(_span(clause))
            is_spaced = not (
                source.lines[lines[0] - 2].strip() or "".join(source.lines[lines[-1] : lines[-1] + 1]).strip()
            )
            yield kind, dict.fromkeys([*lines, *[lines[0] - 1] * is_spaced], ())
    for first, second in pairwise(clauses):
        between = source.lines[first.statement.stop : second.statement.line - 1]
        if {id(first), id(second)} <= movable and not "".join(between).strip() and (kind := _swapped(first, second)):
            changes: dict[int, Sequence[str]] = dict.fromkeys([*_span(first), *_span(second)], ())
            changes[first.statement.line] = [source.lines[at - 1] for at in _span(second)]
            changes[second.statement.line] = [source.lines[at - 1] for at in _span(first)]
            yield kind, changes


def _span(clause: Clause) -> range:
    return range(clause.statement.line, clause.statement.stop + 1)


def _is_simple(clause: Clause) -> bool:
    return not clause.conditional and (clause.role is Role.ASSIGNMENT or _CALL.match(clause.code) is not None)


def _can_move(clause: Clause, source: Source) -> bool:
    statement, lines = clause.statement, [source.lines[at - 1] for at in _span(clause)]
    above = source.lines[statement.line - 2].strip()
    is_alone = not statement.text[0].isdigit() and not any(mark in line for line in lines for mark in ";!#")
    is_explained = above.startswith("#") or (
        len(above) > 1 and is_comment(source.lines[statement.line - 2], source.form)
    )
    has_number = source.form is SourceForm.FIXED and not source.wide and any(line[72:].strip() for line in lines)
    return _is_simple(clause) and is_alone and not is_explained and not has_number


def _lacking(clause: Clause) -> str | None:
    if called := _CALL.match(clause.code):
        name = called[1] or called[2]
        if _EXCHANGE.search(name) or _REDUCTION.search(name):
            return "missing_exchange" if _EXCHANGE.search(name) else "missing_reduction"
        return None if _PLUMBING.search(name) else "dropped_call"
    target, _, value = expressions.sides(clause.code)
    name = re.split(r"[(%]", target)[0]
    is_update = name in re.findall(NAME, value) or ("(" in target and re.search(NAME, re.sub(r"[\d.]\w*+", "", value)))
    return "dropped_update" if is_update else None  # a variable that is never set would fail only by luck


def _swapped(first: Clause, second: Clause) -> str | None:
    calls = [_CALL.match(one.code) for one in (first, second)]
    if all(calls):
        return (
            None if first.code == second.code or any(_PLUMBING.search(one[0]) for one in calls if one) else "call_order"
        )
    if any(calls):
        return None
    (target, _, value), (_, _, later) = expressions.sides(first.code), expressions.sides(second.code)
    name = re.split(r"[(%]", target)[0]
    is_lasting = name in re.findall(NAME, value) or target != name or name in first.scope.dummies
    return "stale_value" if is_lasting and re.search(rf"(?<![\w%]){re.escape(target)}(?!\w)", later) else None


def _aligned(new: str, at: int, source: Source) -> str:
    """An ampersand that was in line with its neighbour's stays so."""
    old, near = source.lines[at - 1].rstrip(), [line.rstrip() for line in source.lines[at - 2 : at + 1 : 2]]
    is_in_line = old.endswith("&") and any(line.endswith("&") and len(line) == len(old) for line in near)
    return new[:-1].rstrip().ljust(len(old) - 1) + "&" if is_in_line and new.endswith("&") else new


def _loses_a_number(changes: Mapping[int, Sequence[str]], source: Source) -> bool:
    """Nobody could know what an empirical constant was."""
    old, new = (
        {float(text.lower().replace("d", "e")) for line in lines for text in _NUMBER.findall(line.partition("!")[0])}
        for lines in ([source.lines[at - 1] for at in changes], [line for own in changes.values() for line in own])
    )
    return bool(old - new - _PLAIN_NUMBERS)


def _is_absurd(changes: Mapping[int, Sequence[str]], clauses: Sequence[Clause], source: Source) -> bool:
    """Or the same as before, or as the statement beside it."""
    first = max(bisect_right(clauses, min(changes), key=lambda one: one.statement.line) - 1, 0)
    last = max(bisect_right(clauses, max(changes), key=lambda one: one.statement.line) - 1, 0)
    numbers = range(clauses[first].statement.line, clauses[last].statement.stop + 1)
    old, new = (
        [one.packed for one in lexer.statements(lines, source.form, source.wide)]
        for lines in (
            [source.lines[at - 1] for at in numbers],
            [line for at in numbers for line in changes.get(at, [source.lines[at - 1]])],
        )
    )
    beside = {one.statement.packed for one in clauses[max(first - 2, 0) : last + 3]} - {*old}
    before, after = (sum(map(expressions.absurdities, own)) for own in (old, new))
    return old == new or not beside.isdisjoint(new) or after > before
