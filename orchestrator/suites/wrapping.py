"""An answer's procedures, put into a module so that a driver can call one through an explicit interface."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gauntlet_workers.grading import lexer

MODULE = "gauntlet_answer"
_WIDTH = 132
_PROCEDURE = re.compile(r"(?:^|[ )])(?:function|subroutine) ([a-z]\w*+) ?(?:\(|bind\b|$)")
_MODULE = re.compile(r"(?:module |submodule ?\([^)]*+\) ?)(\w++)$")
_END = re.compile(r"(?:\d++ )?end(?: ?(function|subroutine|module|submodule|program)(?: \w++)?)?$")
_INTERFACE = re.compile(r"(end ?|abstract )?interface\b(?! ?[=(])")
_DECLARATION = re.compile(r"(?:external|integer|real|logical|character|complex|double ?precision)\b")


@dataclass
class _Unit:
    name: str
    is_module: bool
    start: int
    stop: int  # the end of the source, until the unit's own end is found
    inner: set[str] = field(default_factory=set)  # the procedures whose headings it holds
    declared: set[str] = field(default_factory=set)  # the words of its declarations


def in_module(answer: str, procedure: str) -> str:
    """A source whose module `MODULE` offers `procedure`, if the answer defines that anywhere.

    A main program is left out, but not the procedures that it contains. Lines keep their numbers where they can.
    `implicit none` holds as in McEval: only under it does gfortran take a bound that is declared after its array.
    """
    lines, name = answer.split("\n"), procedure.lower()
    found = list(_units(lines))
    procedures = [unit for unit in found if not unit.is_module]
    modules = [unit for unit in found if unit.is_module]
    if not any(unit.name == name for unit in procedures):
        home = next((unit for unit in modules if name in unit.inner), None)
        if home is None:
            return f"{answer}\nmodule {MODULE}\nend module\n"
        offer = [f"module {MODULE}", f"use {home.name}, only: &", name, "end module", ""]
        return "\n".join([*_laid_out(lines, found, 0), *offer])
    heading = f"module {MODULE}; implicit none; contains"
    before = _laid_out(lines, modules, 0)
    inside = _laid_out(lines, procedures, len(before))
    if inside and len(joined := f"{heading}; {inside[0]}") <= _WIDTH:
        inside[0] = joined
    else:
        inside.insert(0, heading)
    # A helper that its caller declares is looked for outside any module.
    external = [
        unit
        for unit in procedures
        if unit.name != name and any(unit.name in other.declared for other in found if other is not unit)
    ]
    return "\n".join([*before, *inside, f"end module {MODULE}", *_laid_out(lines, external, len(lines)), ""])


def _laid_out(lines: list[str], units: list[_Unit], first: int) -> list[str]:
    """The units' lines, as a part of a file that begins at the index `first`."""
    kept: list[str] = []
    for at in sorted({at for unit in units for at in range(unit.start, unit.stop)}):
        kept += [*[""] * (at - first - len(kept)), lines[at]]
    return kept


def _units(lines: list[str]) -> Iterator[_Unit]:
    """The modules, and the procedures that are in no module and in no other procedure."""
    unit, depth, interfaces = None, 0, 0
    for statement in lexer.statements(lines):
        text = statement.text
        end = _END.match(text)
        heading = None if end else _PROCEDURE.search(text)
        if interface := _INTERFACE.match(text):
            interfaces = max(0, interfaces + (-1 if text.startswith("end") and interface[1] else 1))
        elif unit is None:
            if not interfaces and (opening := heading or _MODULE.match(text)):
                unit, depth = _Unit(opening[1], heading is None, statement.start, len(lines)), 1
                yield unit
        elif heading:
            (unit.declared if interfaces and not unit.is_module else unit.inner).add(heading[1])
            depth += 1
        elif end:
            depth -= 1
            if not depth:
                unit.stop, unit = statement.stop, None
        elif _DECLARATION.match(text):
            unit.declared.update(re.findall(r"\w+", re.sub(r"\([^()]*+\)|=[^,]*+", "", text)))
