"""`auto` for a Fortran task with a driver: modules and procedures, and no main program."""

from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.wrapping import needed_from_host
from orchestrator.extraction.blocks import Block, joined
from orchestrator.extraction.fortran_given import Given
from orchestrator.extraction.fortran_units import Unit, UnitKind, as_text, named, text_of, units
from orchestrator.extraction.needs import with_needed

_DEFINITIONS = (UnitKind.MODULE, UnitKind.PROCEDURE)


def library(blocks: list[Block], prefix: str, entry_point: str | None, given: Given) -> str:
    """The modules and procedures that the blocks hand in, or nothing."""
    entry = (entry_point or "").lower()
    written = [unit for block in blocks for unit in units(block)]
    found = _definitions(written, entry, given)
    lacking = entry and not any(entry == unit.name or entry in unit.inner for unit in found)
    if prefix and written and (not found or (lacking and written[0].kind is UnitKind.LOOSE)):  # a body
        rest = joined(blocks).lines or written[0].block.lines
        body = Block([*prefix.splitlines(), *rest], fenced=True, form=written[0].block.form)
        found = _definitions(units(body), entry, given)
    if _is_in_instalments(found):
        told = _definitions(units(joined(blocks)), entry, given)
        if told and all(unit.closed for unit in told):
            found = told
    latest = _without_quotes(_latest(found), given)
    chosen = with_needed(_meant(latest), lambda unit: named(latest, unit.words))
    ordered = [unit for unit in latest.values() if unit in chosen]
    return _with_hosts(list(with_needed(ordered, lambda unit: named(latest, unit.uses))), entry)


def _with_hosts(chosen: list[Unit], entry: str) -> str:
    """Procedures from inside a main program, with what they take from it."""
    host = next((unit.host for unit in chosen if unit.host and (unit.name == entry or not entry)), None)
    if host is None or host.inner_start is None:
        return text_of(chosen)
    inside, others = ([unit for unit in chosen if (unit.host is host) is own] for own in (True, False))
    main, form = host.block.lines[host.start : host.inner_start], host.block.form
    needed = needed_from_host(main, {word for unit in inside for word in unit.words}, form)
    if needed and entry:  # `in_module` makes a module of it
        return as_text([text_of(others), *main, text_of(inside), *host.lines[-1:] * host.closed])
    uses = [line for one in needed if one.packed.startswith("use") for line in main[one.line - 1 : one.stop]]
    if not uses:
        return text_of(chosen)
    lines = [text_of(others)]
    for unit in inside:
        heading = lexer.statements(unit.lines, form)[0].stop
        lines += [*unit.lines[:heading], *uses, *unit.lines[heading:]]
    return as_text(lines)


def _definitions(written: list[Unit], entry: str, given: Given) -> list[Unit]:
    """The outermost modules and procedures, and those inside a demonstration where they are the answer."""
    outer = [unit for unit in given.others(written) if unit.kind in _DEFINITIONS]
    procedures = {unit.name for unit in outer if unit.kind is UnitKind.PROCEDURE}
    whole = [unit for unit in outer if unit.closed]
    lacking = not whole or (entry and not any(entry == unit.name or entry in unit.inner for unit in whole))
    found: list[Unit] = []
    for unit in written:
        if unit.kind in _DEFINITIONS:
            found.append(unit)
        elif entry in unit.inner and (lacking or (unit.block.correction and entry in procedures)):
            found += _with_helpers(unit, {entry})
        elif not whole:
            found += unit.contained()
        elif unit.block.correction:
            found += _with_helpers(unit, unit.inner & procedures)
    return given.others(found)


def _with_helpers(program: Unit, names: set[str]) -> list[Unit]:
    inside = {unit.name: unit for unit in program.contained()}
    needed = with_needed(named(inside, names), lambda unit: named(inside, unit.words))
    return [unit for unit in inside.values() if unit in needed]


def _is_in_instalments(found: list[Unit]) -> bool:
    closed = {unit.name for unit in found if unit.closed}
    return any(unit.name not in closed for unit in found)


def _latest(found: list[Unit]) -> dict[str, Unit]:
    """The version of each unit that stands. A later one corrects an earlier, unless it is worse or an outline."""
    latest: dict[str, Unit] = {}
    for unit in found:
        known = latest.get(unit.name, unit)
        outline = known.inner and not unit.inner and known.kind is UnitKind.MODULE and known.closed
        if unit.standing >= known.standing and not outline:
            latest[unit.name] = unit
    return latest


def _without_quotes(latest: dict[str, Unit], given: Given) -> dict[str, Unit]:
    """An explanation often quotes a contained procedure on its own. In its host's block it is a wrapper."""
    hosts = {name: unit for unit in latest.values() if unit.closed and not unit.block.aside for name in unit.inner}

    def quoted(unit: Unit) -> bool:
        if unit.kind is not UnitKind.PROCEDURE:
            return False
        return given.holds(unit) or hosts.get(unit.name, unit).block is not unit.block

    return {name: unit for name, unit in latest.items() if not quoted(unit)} or latest


def _meant(latest: dict[str, Unit]) -> list[Unit]:
    """The best units, and those beside them: to drop a broken one would be a repair."""

    def merit(unit: Unit) -> tuple[bool, ...]:
        return unit.closed, not unit.foreign, not unit.block.aside

    best = max(map(merit, latest.values()), default=())
    good = [unit for unit in latest.values() if merit(unit) == best]
    # A procedure with a gap in it, in a block of its own, shows how to call the answer.
    solid = [unit for unit in good if unit.kind is UnitKind.MODULE or not unit.abridged] or good
    blocks = {id(unit.block) for unit in solid}
    return [unit for unit in latest.values() if id(unit.block) in blocks]
