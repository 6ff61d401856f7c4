"""`auto` for Fortran: one main program and the units that go with it, unless the task has a driver or a project."""

import re
from dataclasses import replace
from itertools import pairwise

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer
from orchestrator.extraction.blocks import Block, in_columns, joined
from orchestrator.extraction.fortran_diffs import with_diffs_applied
from orchestrator.extraction.fortran_given import Given
from orchestrator.extraction.fortran_library import library
from orchestrator.extraction.fortran_procedure import procedure
from orchestrator.extraction.fortran_units import (
    Unit,
    UnitKind,
    as_text,
    named,
    text_of,
    units,
    with_first_line_in_column,
)
from orchestrator.extraction.needs import with_needed
from orchestrator.suites.wanted import Wanted

_LEAD_IN = re.compile(r"\A\s*+[A-Z][a-z][^!:]*+: ++(?=(?i:program|module) \w++\s*+$)")  # Here it is: program main
_MARKDOWN_INDENT = "    "  # of code that has no fence


def source(blocks: list[Block], prefix: str, entry_point: str | None, wanted: Wanted) -> str:
    """The source file that the blocks hand in, or nothing."""
    blocks = [b if b.fenced else replace(b, lines=[_LEAD_IN.sub("", line) for line in b.lines]) for b in blocks]
    if wanted.form is SourceForm.FIXED and blocks and not blocks[0].fenced:
        blocks[0] = with_first_line_in_column(blocks[0])
    given = Given.of(wanted.given)
    if wanted.around is not None:
        blocks = with_diffs_applied(blocks, wanted)
        text = procedure(blocks, entry_point or "", wanted) or as_text(_unrecognised(blocks))
    else:
        text = library(blocks, prefix, entry_point, given) if wanted.units else ""
        text = text or _program(blocks, prefix, given)
    if wanted.form is SourceForm.FIXED:
        lines = text.split("\n")
        shifted = not in_columns(lines) or (wanted.around is not None and _has_margin_in_code(lines))
        if shifted and all(line.startswith(_MARKDOWN_INDENT) for line in lines if line.strip()):
            moved = [line.removeprefix(_MARKDOWN_INDENT) for line in lines]
            return as_text(moved) if in_columns(moved) else text
    return text


def _has_margin_in_code(lines: list[str]) -> bool:
    """Whether a label or a continuation mark stands where fixed form has its statements."""
    fields = (lexer.fixed_line(line) for line in lines if not lexer.is_fixed_comment(line))
    return any(one and not one.continues and not one.code.lstrip()[:1].isalpha() for one in fields)


def _program(blocks: list[Block], prefix: str, given: Given) -> str:
    written = [unit for block in blocks for unit in units(block)]
    found = given.others(written)
    if prefix and found and not any(unit.kind is UnitKind.PROGRAM for unit in found):
        rest = joined(blocks).lines or found[0].block.lines
        found = given.others(units(Block([*prefix.splitlines(), *rest], fenced=True, form=found[0].block.form)))
    main = _main(found)
    if main is None or not main.closed or main.kind is UnitKind.LOOSE:
        told = given.others(units(joined(blocks)))
        whole = _main(told)
        if whole and whole.closed and whole.kind is UnitKind.PROGRAM:
            found, main = told, whole
    if main is not None:
        return text_of(_in_order(main, [unit for unit in found if unit.block is main.block or not given.holds(unit)]))
    if written and not found:  # it only repeats what is given
        return ""
    return text_of([unit for unit in found if unit.kind is not UnitKind.LOOSE]) or as_text(_unrecognised(blocks))


def _unrecognised(blocks: list[Block]) -> list[str]:
    """What the model called Fortran is its program, even if no line of it looks like Fortran."""
    return next((block.lines for block in blocks if block.native), [])


def _main(found: list[Unit]) -> Unit | None:
    """The last of the best. One that reads no input, where another does, is a demonstration."""
    readers = {unit.name for unit in found if unit.name and "read" in unit.words}
    headed = any(unit.kind is not UnitKind.LOOSE for unit in found)

    def merit(unit: Unit) -> tuple[bool, ...]:
        closed, whole, ours, meant = unit.standing
        reads = "read" in unit.words or not readers.isdisjoint(unit.words)
        return closed, ours, reads, unit.kind is UnitKind.PROGRAM, whole, meant

    def is_main(unit: Unit) -> bool:
        if unit.kind is not UnitKind.LOOSE:
            return unit.kind is UnitKind.PROGRAM
        more_than_a_remark = unit.block.fenced or unit.stop - unit.start > 1
        return unit.closed or (not headed and not unit.block.foreign and more_than_a_remark)

    # Code that runs on after an `end program` is that program's fault, and not a better program.
    overruns = {unit for before, unit in pairwise(found) if before.kind is UnitKind.PROGRAM and _runs_on(before, unit)}
    return max((unit for unit in reversed(found) if is_main(unit) and unit not in overruns), key=merit, default=None)


def _runs_on(before: Unit, unit: Unit) -> bool:
    return unit.kind is UnitKind.LOOSE and unit.attached and unit.block is before.block


def _in_order(main: Unit, found: list[Unit]) -> list[Unit]:
    """The main program's block as it was written, after the modules and before the procedures of other blocks."""
    beside = _beside(main, found)
    latest = _latest(found, set(beside), main)
    own = list(dict.fromkeys(latest.get(unit.name, unit) for unit in beside))
    others = _needed(own, latest)
    modules = [unit for unit in others if unit.kind is UnitKind.MODULE]
    return [*modules, *own, *(unit for unit in others if unit.kind is not UnitKind.MODULE)]


def _latest(found: list[Unit], beside: set[Unit], main: Unit) -> dict[str, Unit]:
    """The version of each module and procedure that stands.

    A later one corrects an earlier one, unless it is worse, quotes only a part, or goes with another main program.
    """
    rivals = {id(unit.block) for unit in found if unit.kind is UnitKind.PROGRAM and unit is not main}
    latest: dict[str, Unit] = {}
    for unit in found:
        known = latest.get(unit.name, unit)
        as_good = unit.standing >= known.standing
        corrects = known not in beside or (id(unit.block) not in rivals and unit.inner >= known.inner)
        if unit.name and (unit in beside or (as_good and corrects)):
            latest[unit.name] = unit
    return latest


def _beside(main: Unit, found: list[Unit]) -> list[Unit]:
    """The units written in one piece with the main program. Stray statements stay: to drop them would be a repair."""
    at = found.index(main)
    first = last = at

    def belongs(unit: Unit) -> bool:
        return unit.block is main.block and unit.kind is not UnitKind.PROGRAM

    while first and found[first].attached and belongs(found[first - 1]):
        first -= 1
    while last + 1 < len(found) and found[last + 1].attached and belongs(found[last + 1]):
        last += 1
    return found[first : last + 1]


def _needed(own: list[Unit], latest: dict[str, Unit]) -> list[Unit]:
    """The units that `own` names but lacks, and those that they name in turn, each after those that it names."""
    order, size = with_needed(own, lambda unit: named(latest, unit.words)), 0
    while size < len(order):  # a submodule is needed once its parent is
        children = [unit for unit in latest.values() if unit.parent and latest.get(unit.parent) in order]
        size, order = len(order), with_needed([*order, *children], lambda unit: named(latest, unit.words))
    contained = {name for unit in order for name in unit.inner}
    order = {unit: None for unit in order if unit not in own}
    # An explanation often quotes a contained procedure on its own.
    return [unit for unit in order if unit.kind is UnitKind.MODULE or unit.name not in contained]
