"""An answer's procedures, put into a module so that a driver can call one through an explicit interface."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.outline import NAME, Clause, Role, ScopeKind, declaration, outline

MODULE = "gauntlet_answer"
_WIDTH = 132
_SPECIFYING = (Role.DECLARATION, Role.ATTRIBUTE, Role.SPECIFICATION)
_PROCEDURE = re.compile(r"(?:^|[ )])(?:function|subroutine) ([a-z]\w*+) ?(?:\(|bind\b|$)")
_MODULE = re.compile(r"(?:module |submodule ?\([^)]*+\) ?)(\w++)$")
_END = re.compile(r"(?:\d++ )?end(?: ?(function|subroutine|module|submodule|program)(?: \w++)?)?$")
_INTERFACE = re.compile(r"(end ?|abstract )?interface\b(?! ?[=(])")
_DECLARATION = re.compile(r"(?:external|integer|real|logical|character|complex|double ?precision)\b")


@dataclass
class _TopUnit:
    name: str
    is_module: bool
    start: int
    stop: int  # the end of the source, until the unit's own end is found
    inner: set[str] = field(default_factory=set)  # the procedures whose headings it holds
    declared: set[str] = field(default_factory=set)  # the words of its declarations


def in_module(answer: str, procedure: str) -> str:
    """A source whose module `MODULE` offers `procedure`, if the answer defines that anywhere.

    A main program is left out, but not the procedures that it contains or what they take from it.
    Lines keep their numbers where they can.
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
    if hosted := _from_main(lines, found, name):
        uses, others = (
            [line for one in hosted if one.packed.startswith("use") is own for line in lines[one.line - 1 : one.stop]]
            for own in (True, False)
        )
        before, heading = [*before, f"module {MODULE}", *uses, "implicit none", *others], "contains"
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


def needed_from_host(main: list[str], words: set[str], form: SourceForm = SourceForm.FREE) -> list[lexer.Statement]:
    """The `use` statements, types and declarations of a main program that these words need, in their order."""
    groups: list[list[Clause]] = []
    for clause in outline("\n".join(main), form):
        if clause.scope.kind is ScopeKind.MAIN and clause.role is Role.COMPONENT and groups:
            groups[-1].append(clause)
        elif clause.scope.kind is ScopeKind.MAIN and clause.role in _SPECIFYING:
            groups.append([clause])
    kept, words = list[lexer.Statement](), set(words)
    for group in reversed(groups):  # a name is declared before the declarations that use it
        if (names := _provided(group[0])) is None or names & words:
            kept[:0] = [clause.statement for clause in group]
            words.update(word for clause in group for word in re.findall(NAME, clause.statement.text))
    return kept


def _provided(clause: Clause) -> set[str] | None:
    """The names that a statement brings in. None where they may be any."""
    code = clause.code
    if clause.role is Role.DECLARATION:
        return set(declaration(code).entities)
    if code.startswith("use"):
        return set(re.findall(NAME, code.partition(",only:")[2])) if ",only:" in code else None
    if code.startswith("type"):
        return {code.rpartition("::")[2] if "::" in code else code.removeprefix("type")}
    return set(re.findall(NAME, clause.statement.text)[1:]) if clause.role is Role.ATTRIBUTE else set()


def _from_main(lines: list[str], units: list[_TopUnit], name: str) -> list[lexer.Statement]:
    """What the procedures take from the main program, if the one of that name is inside it."""
    inside = {at for unit in units for at in range(unit.start, unit.stop)}
    start = next(unit.start for unit in units if unit.name == name and not unit.is_module)
    main = ["" if at in inside else line for at, line in enumerate(lines[:start])]
    if [statement.text for statement in lexer.statements(main)][-1:] != ["contains"]:
        return []
    own = lexer.statements([lines[at] for unit in units if not unit.is_module for at in range(unit.start, unit.stop)])
    return needed_from_host(main, {word for statement in own for word in re.findall(NAME, statement.text)})


def _laid_out(lines: list[str], units: list[_TopUnit], first: int) -> list[str]:
    """The units' lines, as a part of a file that begins at the index `first`."""
    kept: list[str] = []
    for at in sorted({at for unit in units for at in range(unit.start, unit.stop)}):
        kept += [*[""] * (at - first - len(kept)), lines[at]]
    return kept


def _units(lines: list[str]) -> Iterator[_TopUnit]:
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
                unit, depth = _TopUnit(opening[1], heading is None, statement.start, len(lines)), 1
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
