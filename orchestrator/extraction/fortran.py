"""`auto` for Fortran: one main program, and the units that go with it."""

from collections import defaultdict

from orchestrator.extraction.blocks import Block, joined
from orchestrator.extraction.fortran_units import Kind, Unit, units


def program(blocks: list[Block], prefix: str) -> str:
    """The source file that the blocks hand in, or nothing."""
    found = [unit for block in blocks for unit in units(block)]
    if prefix and found and not any(unit.kind is Kind.PROGRAM for unit in found):
        rest = joined(blocks).lines or found[0].block.lines
        found = units(Block([*prefix.splitlines(), *rest], fenced=True))
    main = _main(found)
    if main is None or not main.closed or main.kind is Kind.LOOSE:
        told = units(joined(blocks))
        whole = _main(told)
        if whole and whole.closed and whole.kind is Kind.PROGRAM:
            found, main = told, whole
    if main is None:
        return _text([line for unit in found for line in unit.lines] or _unrecognised(blocks))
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
    headed = any(unit.kind is not Kind.LOOSE for unit in found)

    def merit(unit: Unit) -> tuple[bool, ...]:
        closed, whole, ours, meant = _standing(unit)
        reads = "read" in unit.words or not readers.isdisjoint(unit.words)
        return closed, ours, reads, unit.kind is Kind.PROGRAM, whole, meant

    mains = [u for u in found if u.kind is Kind.PROGRAM or (u.kind is Kind.LOOSE and (u.closed or not headed))]
    best = max(reversed(mains), key=merit, default=None)
    if best and best.kind is Kind.LOOSE:
        # Code that runs on after an `end program` is that program's fault, and not a better program.
        at = found.index(best)
        if at and best.attached and found[at - 1].kind is Kind.PROGRAM:
            return found[at - 1]
    return best


def _in_order(main: Unit, found: list[Unit]) -> list[Unit]:
    """The main program's block as it was written, after the modules and before the procedures of other blocks."""
    beside = _beside(main, found)
    latest: dict[str, Unit] = {}
    passed_main = False
    for unit in found:
        passed_main |= unit is main
        if unit.kind in (Kind.MODULE, Kind.PROCEDURE):
            known = latest.get(unit.name)
            if (
                known is None
                or unit in beside
                or (_standing(unit) >= _standing(known) and _may_replace(unit, known, passed_main, beside))
            ):
                latest[unit.name] = unit
    own = [latest.get(unit.name, unit) if unit.name else unit for unit in beside]
    own = list(dict.fromkeys(own))
    others = _needed(own, latest)
    before = [unit for unit in others if unit.kind is Kind.MODULE]
    after = [unit for unit in others if unit.kind is not Kind.MODULE]
    return [*before, *own, *after]


def _may_replace(unit: Unit, known: Unit, passed_main: bool, beside: dict[Unit, None]) -> bool:
    """A later version corrects an earlier one, unless it belongs to another main program or only quotes a part."""
    return known not in beside or (passed_main and unit.block is not known.block and unit.inner >= known.inner)


def _beside(main: Unit, found: list[Unit]) -> dict[Unit, None]:
    """The units written in one piece with the main program. Stray statements stay: to drop them would be a repair."""
    at = found.index(main)
    first = last = at

    def belongs(unit: Unit) -> bool:
        return unit.block is main.block and unit.kind is not Kind.PROGRAM

    while first and found[first].attached and belongs(found[first - 1]):
        first -= 1
    while last + 1 < len(found) and found[last + 1].attached and belongs(found[last + 1]):
        last += 1
    return dict.fromkeys(found[first : last + 1])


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
    return [unit for unit in order if unit.kind is Kind.MODULE or unit.name not in contained]


def _lines(chosen: list[Unit]) -> list[str]:
    lines: list[str] = []
    previous = None
    for unit in chosen:
        # With semicolons, one line can end a unit and begin the next.
        shares = previous is not None and previous.block is unit.block and previous.start <= unit.start < previous.stop
        lines += unit.block.lines[previous.stop if previous and shares else unit.start : unit.stop]
        previous = unit
    return lines
