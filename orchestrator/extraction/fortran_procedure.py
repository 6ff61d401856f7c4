"""`auto` for a procedure in a project: the text that goes in its place, whatever the reply puts around it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran import lexer, macros
from gauntlet_workers.fortran.declarations import Use, defines_constants, specification
from gauntlet_workers.fortran.outline import NAME, Role, Scope, ScopeKind
from orchestrator.extraction.blocks import Block, joined
from orchestrator.extraction.fortran_units import Unit, UnitKind, as_text, named, units
from orchestrator.extraction.needs import with_needed
from orchestrator.suites.wanted import Wanted

_DIRECTIVE = re.compile(r"(?! {5}#)[ \t]*+#[ \t]*+(if|el|endif|include|define|undef)")
_OF_FYPP = re.compile(r"[ \t]*+#:[ \t]*+(?:(if|for|block|call)|(el)|(end(?:if|for|block|call)))")
_SEPARATE = re.compile(rf"module procedure ({NAME})$")
_HEADING = re.compile(rf"(?!end)(?:.*[ )])?(?:function|subroutine) ({NAME})")
_INTERFACE = re.compile(r"(end ?)?(?:abstract )?interface\b(?! ?[=(])")
_FROM_ELSEWHERE = re.compile(rf"call({NAME})(?![\w%])|(?:use.*?,only:|external(?:::)?|.*,external.*::)(.*)")


@dataclass(frozen=True, eq=False)
class _Version:
    """A procedure as a reply has it."""

    unit: Unit
    host: str  # the module that it is in
    lines: list[str]
    module: list[str]  # the lines of that module before its first procedure

    @cached_property
    def works(self) -> bool:
        """Whether it is more than an interface."""
        clauses = macros.outline_of("\n".join(self.unit.lines), self.unit.block.form)
        return any(clause.role in (Role.ASSIGNMENT, Role.ACTION) for clause in clauses)


@dataclass(frozen=True)
class _File:
    procedures: frozenset[str]  # that it defines, or has from elsewhere in the project
    other_modules: frozenset[str]  # than the one in which the answer goes
    statements: frozenset[str]  # of its modules' specification parts


def procedure(blocks: list[Block], entry_point: str, wanted: Wanted) -> str:
    """The procedure and what is new for it. Where the reply lacks it, whatever else is new.

    Its module is kept around it only if that has something new. The judge then merges the two modules.
    """
    file, name = _file(wanted.around or "", wanted.form, wanted.line), entry_point.lower()
    latest = _latest([version for block in blocks for version in _versions(block, name)], file)
    if name not in latest or not latest[name].unit.closed:  # it may be told in instalments
        told = _latest(list(_versions(joined(blocks), name)), file)
        latest = told if name in told and told[name].unit.closed else latest
    new = {other: version for other, version in latest.items() if other == name or other not in file.procedures}
    roots = [name] if name in new else new
    needed = with_needed(roots, lambda one: list((new[one].unit.words - new[one].unit.inner) & new.keys()))
    words = {word for one in needed for word in new[one].unit.words}
    head = (
        _new_head(new[name].module or _loose_head(blocks, new[name]), words, file, wanted.form) if name in new else []
    )
    bound = set(re.findall(NAME, "\n".join(line for line in head if "procedure" in line.lower()).lower())) & new.keys()
    needed = with_needed(
        [*roots, *sorted(bound)], lambda one: list((new[one].unit.words - new[one].unit.inner) & new.keys())
    )
    used = _used_modules(blocks, {*words, *re.findall(NAME, "\n".join(head).lower())}, name, file)
    whole = {one.name for one in used}
    own = [line for other, one in new.items() if other in needed and one.host not in whole for line in (*one.lines, "")]
    return as_text([*(line for one in used for line in one.lines), *head, *own, *["      end"] * bool(head)])


def _new_head(lines: list[str], words: set[str], file: _File, form: SourceForm) -> list[str]:
    """A module's lines up to `contains`, if they import or define anything that the file does not."""
    clauses = macros.outline_of("\n".join(lines), form)
    if not clauses or clauses[-1].code != "contains":
        return []
    new = [item for item in specification(clauses[1:-1]) if item.first.code not in file.statements]
    is_needed = any(Use.of(item.first) or item.names & words for item in new)
    return lines[: clauses[-1].statement.stop] if is_needed else []


def _loose_head(blocks: list[Block], version: _Version) -> list[str]:
    """`use` lines and constants that stand under no heading, as a module's. Those that it quotes of itself do not."""
    form = version.unit.block.form
    own = macros.outline_of("\n".join(version.unit.lines), form)
    codes, declared = {one.code for one in own}, {name for one in own for name in one.scope.types}
    lines = []
    for unit in (one for block in blocks if block.fenced and not block.aside for one in units(block)):
        for item in (
            specification(macros.outline_of("\n".join(unit.lines), form)) if unit.kind is UnitKind.LOOSE else ()
        ):
            clause = item.first
            is_new = clause.scope.host is None and clause.code not in codes and not item.names & declared
            if is_new and (Use.of(clause) or (clause.role is Role.DECLARATION and defines_constants(clause))):
                lines += unit.lines[clause.statement.line - 1 : clause.statement.stop]
    return ["      module answer", *lines, "      contains"] if lines else []


def _used_modules(blocks: list[Block], words: set[str], wanted: str, file: _File) -> list[Unit]:
    """The reply's other modules that these words name, each after those that it uses."""
    found = (unit for block in blocks for unit in units(block) if unit.kind is UnitKind.MODULE and unit.closed)
    modules = {one.name: one for one in found if wanted not in one.inner and one.name not in file.other_modules}
    return [*with_needed(named(modules, words), lambda one: named(modules, one.uses))]


def _latest(versions: list[_Version], file: _File) -> dict[str, _Version]:
    """The last of each name's best versions."""

    def merit(version: _Version) -> tuple[bool, ...]:
        closed, whole, ours, meant = version.unit.standing
        return version.host not in file.other_modules, version.works, closed, whole, ours, meant

    latest: dict[str, _Version] = {}
    for version in versions:
        known = latest.get(version.unit.name)
        if known is None or merit(version) >= merit(known):
            latest[version.unit.name] = version
    return latest


def _versions(block: Block, wanted: str) -> Iterator[_Version]:
    """The outermost procedures, those of modules and main programs, and those of the wanted one's host."""
    plain = replace(block, lines=_plain(block))
    for outer in units(plain):
        for unit, offset in _procedures(outer, 0, wanted):
            lines = _with_conditionals(block, unit.start + offset, unit.stop + offset)
            in_module = outer.kind is UnitKind.MODULE
            head = block.lines[outer.start : outer.inner_start] if in_module else []
            yield _Version(unit, outer.name if in_module else "", lines, head)


def _procedures(unit: Unit, offset: int, wanted: str) -> Iterator[tuple[Unit, int]]:
    """Each with the line of the block from which its own lines count."""
    if unit.kind is UnitKind.PROCEDURE and (unit.name == wanted or wanted not in unit.inner):
        yield unit, offset
    else:
        for inner in unit.contained():
            yield from _procedures(inner, offset + (unit.inner_start or 0), wanted)


def _plain(block: Block) -> list[str]:
    """Line for line, without the preprocessor and with each `module procedure` as a subroutine."""
    lines = ["" if _DIRECTIVE.match(line) else line for line in macros.plain(block.lines, block.form)]
    interfaces, heading, heading_line = 0, "", 0
    for statement in lexer.statements(list(lines), block.form):
        text, instead = statement.text[:400], None
        if interface := _INTERFACE.match(text):
            interfaces = max(0, interfaces - 1) if interface[1] else interfaces + 1
        elif not interfaces and (separate := _SEPARATE.match(text)):
            instead = f"      subroutine {separate[1]}"
        elif re.fullmatch(rf"end ?procedure(?: {NAME})?", text):
            instead = "      end subroutine"
        elif not interfaces and (found := _HEADING.match(text)):
            between = block.lines[heading_line : statement.line] if found[1] == heading else []
            instead = "" if any(_directive(line) == "el" for line in between) else None  # another branch's heading
            heading, heading_line = found[1], statement.line
        elif re.match(r"end(?:$| ?function| ?subroutine)", text) and not interfaces:
            heading = ""
        if instead is not None:
            lines[statement.line - 1 : statement.stop] = [instead, *[""] * (statement.stop - statement.line)]
    return lines


def _directive(line: str) -> str:
    if of_fypp := _OF_FYPP.match(line):
        return ("if", "el", "endif")[(of_fypp.lastindex or 1) - 1]
    found = _DIRECTIVE.match(line)
    return found[1] if found else ""


def _with_conditionals(block: Block, start: int, stop: int) -> list[str]:
    """A unit's lines, with the `#if` and `#endif` of the conditionals that are inside it, and of no other."""
    lines = block.lines
    leading = lexer.statements(["" if _directive(line) else line for line in lines[start:stop]], block.form)
    first = start + leading[0].line - 1 if leading else start
    depth = unopened = 0
    for word in map(_directive, lines[first:stop]):
        unopened = max(unopened, 1 - depth) if word in ("el", "endif") else unopened
        depth += (word == "if") - (word == "endif")
    depth += unopened
    for at in range(first - 1, start - 1, -1):
        word = _directive(lines[at])
        if word in ("if", "el", "endif") and not unopened:
            start = at + 1
            break
        unopened -= word == "if"
    while depth > 0 and stop < len(lines) and (_directive(lines[stop]) or not lines[stop].strip()):
        depth -= _directive(lines[stop]) == "endif"
        stop += 1
    return as_text(lines[start:stop]).split("\n")[:-1]


@lru_cache(maxsize=64)
def _file(text: str, form: SourceForm, line: int) -> _File:
    defined, imported, internal, modules = set[str](), set[str](), set[str](), set[str]()
    host, around, beside = None, None, defaultdict[Scope | None, set[str]](set)
    clauses = macros.outline_of(text, form)
    for clause in clauses:
        scope = clause.scope
        if clause.role is Role.HEADING:
            inside = scope.kind is ScopeKind.PROCEDURE and scope.host and scope.host.kind is not ScopeKind.MODULE
            (modules if scope.kind is ScopeKind.MODULE else internal if inside else defined).add(scope.name)
            beside[scope.host].add(scope.name)
            if host is None and line and clause.statement.line >= line:
                host = next((one.name for one in scope.outwards() if one.kind is ScopeKind.MODULE), "")
                around = scope.host if inside else None
        elif clause.role is not Role.ASSIGNMENT and (found := _FROM_ELSEWHERE.match(clause.code)):
            imported.update(set(re.findall(NAME, found[1] or found[2])) - set(scope.dummies))
    defined |= beside[around] if around else set()
    specified = frozenset(clause.code for clause in clauses if clause.scope.kind is ScopeKind.MODULE)
    return _File(frozenset(defined | (imported - internal)), frozenset(modules - {host} if line else ()), specified)
