"""`auto` for Fortran: one main program, and the units that go with it."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from orchestrator.extraction.blocks import Block, joined
from orchestrator.extraction.fortran_units import Unit, UnitKind, units

_LEAD_IN = re.compile(r"\A\s*+[A-Z][a-z][^!:]*+: ++(?=(?i:program|module) \w++\s*+$)")  # Here it is: program main


def program(blocks: list[Block], prefix: str) -> str:
    """The source file that the blocks hand in, or nothing."""
    blocks = [b if b.fenced else replace(b, lines=[_LEAD_IN.sub("", line) for line in b.lines]) for b in blocks]
    found = [unit for block in blocks for unit in units(block)]
    if prefix and found and not any(unit.kind is UnitKind.PROGRAM for unit in found):
        rest = joined(blocks).lines or found[0].block.lines
        found = units(Block([*prefix.splitlines(), *rest], fenced=True))
    main = _main(found)
    if main is None or not main.closed or main.kind is UnitKind.LOOSE:
        told = units(joined(blocks))
        whole = _main(told)
        if whole and whole.closed and whole.kind is UnitKind.PROGRAM:
            found, main = told, whole
    if main is None:
        return _text(_lines([unit for unit in found if unit.kind is not UnitKind.LOOSE]) or _unrecognised(blocks))
    return _text(_lines(_in_order(main, found)))


def _unrecognised(blocks: list[Block]) -> list[str]:
    """What the model called Fortran is its program, even if no line of it looks like Fortran."""
    return next((block.lines for block in blocks if block.native), [])


def _text(lines: list[str]) -> str:
    text = "\n".join(lines).strip("\n")
    return f"{text}\n" if text.strip() else ""


def _standing(unit: Unit) -> tuple[bool, ...]:
    return unit.closed, not unit.abridged, not unit.block.foreign, not unit.block.aside


def _main(found: list[Unit]) -> Unit | None:
    """The last of the best. One that reads no input, where another does, is a demonstration."""
    readers = {unit.name for unit in found if unit.name and "read" in unit.words}
    headed = any(unit.kind is not UnitKind.LOOSE for unit in found)

    def merit(unit: Unit) -> tuple[bool, ...]:
        closed, whole, ours, meant = _standing(unit)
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
        as_good = _standing(unit) >= _standing(known)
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
    children = defaultdict(list)
    for unit in latest.values():
        if unit.parent:
            children[unit.parent].append(unit)
    contained = {name for unit in own for name in unit.inner}
    seen, order = set(own), []
    stack = [(unit, False) for unit in reversed(own)]
    expanded: set[Unit] = set()
    while stack:
        unit, done = stack.pop()
        if done:
            if unit not in seen:
                order.append(unit)
            stack += [(child, False) for child in children.pop(unit.name, [])]
        elif unit not in expanded:
            expanded.add(unit)
            contained |= unit.inner
            stack.append((unit, True))
            stack += [(latest[word], False) for word in sorted(unit.words, reverse=True) if word in latest]
    # An explanation often quotes a contained procedure on its own.
    return [unit for unit in order if unit.kind is UnitKind.MODULE or unit.name not in contained]


def _lines(chosen: list[Unit]) -> list[str]:
    # With semicolons, one line can be part of several units.
    lines = {(id(unit.block), at): unit.block.lines[at] for unit in chosen for at in range(unit.start, unit.stop)}
    return list(lines.values())
