"""The procedures of a source file that an answer can replace.

The outline says where each one begins and ends. Whether it is right Fortran is left to the project's own build, since
no grammar knows its macros.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from gauntlet_workers.compilers.sources import is_compiled
from gauntlet_workers.contract import SourceForm
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran import lexer, macros
from gauntlet_workers.fortran.outline import Clause, Role, Scope, ScopeKind, outline
from gauntlet_workers.fortran.syntax import error_line
from orchestrator.authoring.from_project.conditionals import Conditionals, balanced

UNPARSED = "cannot be parsed"
SHARES_A_LINE = "shares a line with other statements"
CUT_BY_CONDITIONAL = "an #if crosses its first or last line"

_LIKE_A_HEADING = re.compile(r"(?!end ?(?:function|subroutine))(?:[^=]*[ )])?(function|subroutine) ([\w$]++) ?(?:\(|$)")
_ENDS_PROCEDURE = re.compile(r"end(?:function|subroutine|procedure)")
_TEMPLATED_NAME = re.compile(rf"(?:function|subroutine|procedure)\s++((?:\w|{macros.INLINE.pattern})++)", re.IGNORECASE)
_PARENTS = re.compile(r"submodule\(([\w:]++)\)")
_EXECUTED = (Role.ASSIGNMENT, Role.ACTION)


class UnparsableError(InputError):
    def __init__(self, path: str, line: int, cause: str) -> None:
        super().__init__(f"{path}, line {line}: {cause}")
        self.path, self.line, self.cause = path, line, cause


@dataclass(frozen=True)
class Procedure:
    """Its clauses are those of every branch of its conditionals."""

    name: str
    module: str | None  # or submodule
    file: str
    first_line: int
    last_line: int
    text: str = field(repr=False)  # its lines, with no line feed after the last
    size: int  # lines of code from its first executable statement on, without its `end`
    head: tuple[Clause, ...] = field(repr=False, compare=False)  # its first statement and its specification part
    body: tuple[Clause, ...] = field(repr=False, compare=False)  # its executable part and internal procedures
    ends: tuple[Clause, ...] = field(repr=False, compare=False)
    host: tuple[Clause, ...] = field(default=(), repr=False, compare=False)  # of an internal one: its host's head

    @property
    def scope(self) -> Scope:
        return self.head[0].scope

    @property
    def host_name(self) -> str:
        """Of the program or procedure that it is internal to."""
        return (self.host[0].scope.name or "main") if self.host else ""

    @property
    def spelling(self) -> str:
        """Its name, with a template's expressions."""
        heading = self.head[0].statement
        lines = self.text.split("\n")[heading.line - self.first_line : heading.stop - self.first_line + 1]
        found = _TEMPLATED_NAME.search(" ".join(lines)) if "{" in self.text else None
        return found[1] if found and "{" in found[1] else self.name


@dataclass(frozen=True)
class Module:
    name: str
    parents: tuple[str, ...]  # of a submodule, the nearest first
    head: tuple[Clause, ...] = field(repr=False, compare=False)  # its first statement and its specification part


@dataclass(frozen=True)
class LeftOut:
    name: str
    file: str
    line: int
    why: str
    advice: str = ""  # what would make it a task


@dataclass(frozen=True)
class Source:
    path: str
    form: SourceForm
    lines: tuple[str, ...] = field(repr=False)  # without their ends
    procedures: tuple[Procedure, ...]
    skipped: tuple[LeftOut, ...]
    modules: tuple[Module, ...]
    conditionals: tuple[tuple[int, ...], ...]  # the lines of each one's directives
    wide: bool = False  # its fixed form goes past column 72
    main: tuple[Clause, ...] = field(default=(), repr=False, compare=False)  # a main program's own statements


@dataclass(eq=False)
class _Outlined:
    """A module, or a procedure with all that is inside it, as one variant of the file has it."""

    scope: Scope
    clauses: list[Clause] = field(default_factory=list)
    why: str | None = None  # it cannot be a task
    line: int = 0  # that `why` is about

    @property
    def first(self) -> int:
        return self.clauses[0].statement.line

    @property
    def last(self) -> int:
        return self.clauses[-1].statement.stop

    @property
    def depth(self) -> int:
        """1 for a procedure, and 2 for one inside another."""
        is_procedure = [scope.kind is ScopeKind.PROCEDURE for scope in self.scope.outwards()]
        return sum(is_procedure) if is_procedure[0] else 0

    @property
    def is_closed(self) -> bool:
        """By its own `end`, and not by that of a unit around it."""
        end = self.clauses[-1]
        named = _ENDS_PROCEDURE.sub("", end.code, 1) if end.code != "end" else ""
        return end.role is Role.END and end.scope is self.scope and named in ("", self.scope.name)

    @property
    def head_size(self) -> int:
        for at, clause in enumerate(self.clauses):
            if clause.scope is self.scope and clause.role in (*_EXECUTED, Role.END):
                return at
            if clause.scope is self.scope and (clause.role, clause.code) == (Role.SPECIFICATION, "contains"):
                return at
        return len(self.clauses)


def read_source(path: str, content: bytes, form: SourceForm | None = None, module: str | None = None) -> Source:
    """An included file has the `form` of the one that includes it, and may stand in a `module` of that."""
    lines = _lines(path, content)
    conditionals = Conditionals(lines)
    form = form or lexer.form_of(path, lines)
    wide, plain = form is SourceForm.FIXED and lexer.is_wide(lines), macros.plain(lines, form)
    variants = ([kept and line for kept, line in zip(one, plain, strict=True)] for one in conditionals.variants())
    units = sorted((unit for one in variants for unit in _units(one, form, wide)), key=lambda unit: unit.first)
    marks, by_scope = conditionals.marks(), {unit.scope: unit for unit in units}
    outer, inner = ([unit for unit in units if unit.depth == depth] for depth in (1, 2))
    procedures, skipped = [], []
    for versions in sorted([*_overlapping(outer), *_overlapping(inner)], key=lambda versions: versions[0].first):
        first, last = balanced(versions[0].first, max(unit.last for unit in versions), marks)
        name = versions[0].scope.name
        if faulty := next((unit for unit in versions if unit.why), None):
            skipped.append(LeftOut(name, path, faulty.line, str(faulty.why)))
        elif len({unit.scope.name for unit in versions}) > 1 or _takes_in_others(first, last, versions, units):
            skipped.append(LeftOut(name, path, versions[0].first, CUT_BY_CONDITIONAL))
        else:
            hosts = [by_scope[host] for unit in versions if (host := unit.scope.host) in by_scope and host]
            found = _procedure(path, lines, first, last, versions, form)
            head = _merged(one.clauses[: one.head_size] for one in hosts if one.scope.kind is not ScopeKind.MODULE)
            procedures.append(replace(found, module=found.module or module, host=head))
    modules = _modules(units)
    line = skipped[0].line if skipped and not modules and all(one.why == UNPARSED for one in skipped) else None
    if is_compiled(path) and plain == lines and not (procedures or skipped or marks or wide):
        line = error_line(outline("\n".join(lines), form), form)  # it has no procedure, or none could be made out
    if line and not procedures:
        raise UnparsableError(path, line, f"`{lines[line - 1].strip()[:80]}` cannot be parsed as {form}-form Fortran")
    programs = [unit for unit in units if unit.scope.kind is ScopeKind.MAIN]
    main = _merged(unit.clauses[unit.head_size :] for unit in programs)
    return Source(path, form, tuple(lines), tuple(procedures), tuple(skipped), modules, tuple(marks), wide, main)


def _lines(path: str, content: bytes) -> list[str]:
    if b"\0" in content:
        raise UnparsableError(path, content.count(b"\n", 0, content.index(b"\0")) + 1, "it is not UTF-8 or ASCII text")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("latin-1")
    return [line.rstrip("\r") for line in text.split("\n")]


def _units(lines: list[str], form: SourceForm, wide: bool) -> list[_Outlined]:
    """An internal procedure's clauses are its host's too."""
    clauses, unread = _outline(lines, form, wide)
    units: dict[Scope, _Outlined] = {}
    lost = False  # a module was ended by what ends a procedure, so what follows has no known host
    for at, clause in enumerate(clauses):
        scopes = [*clause.scope.outwards()]
        for scope in [one for one in scopes if one.kind is ScopeKind.PROCEDURE] or scopes[-1:]:
            unit = units.get(scope) or units.setdefault(scope, _Outlined(scope, line=clause.statement.line))
            unit.clauses.append(clause)
            if clause.statement.line in unread or (lost and clause.role is Role.HEADING):
                unit.why = UNPARSED
            if clause.scope is scope and clause.role in (Role.HEADING, Role.END):
                pair = clauses[max(at - 1, 0) : at + 1] if clause.role is Role.HEADING else clauses[at : at + 2]
                if len(pair) == 2 and pair[0].statement.stop == pair[1].statement.line:
                    unit.why = unit.why or SHARES_A_LINE
        if clause.role is Role.END and clause.scope.kind is ScopeKind.MODULE:
            lost = _ENDS_PROCEDURE.match(clause.code) is not None
        elif clause.role is Role.END and clause.code.startswith(("endmodule", "endsubmodule")):
            lost = False
    for unit in (one for one in units.values() if one.depth and not one.is_closed):
        unit.why = UNPARSED
    return list(units.values())


def _outline(lines: list[str], form: SourceForm, wide: bool) -> tuple[list[Clause], set[int]]:
    """With the lines of headings that it cannot read. Plain ones stand in for them."""
    clauses = outline("\n".join(lines), form, wide)
    lines, unread = list(lines), set()
    for clause in clauses:
        statement = clause.statement
        if clause.role not in (Role.HEADING, Role.END) and (heading := _LIKE_A_HEADING.match(statement.text)):
            blanks = [""] * (statement.stop - statement.line)
            lines[statement.line - 1 : statement.stop] = [f"      {heading[1]} {heading[2]}()", *blanks]
            unread.add(statement.line)
    return outline("\n".join(lines), form, wide) if unread else clauses, unread


def _takes_in_others(first: int, last: int, versions: list[_Outlined], units: list[_Outlined]) -> bool:
    """Whether the lines that a procedure's conditionals add to it hold statements that are not its own."""
    if (first, last) == (versions[0].first, versions[0].last):
        return False
    own = {clause.statement.line for unit in versions for clause in unit.clauses}
    lines = (clause.statement.line for unit in units for clause in unit.clauses)
    return any(first <= line <= last and line not in own for line in lines)


def _overlapping(units: Iterable[_Outlined]) -> list[list[_Outlined]]:
    """The versions of each procedure. Two that merely meet on a line are two procedures."""
    found: list[list[_Outlined]] = []
    for unit in units:
        known = found[-1] if found else []
        if any(
            unit.first < other.last or (unit.first, unit.scope.name) == (other.first, other.scope.name)
            for other in known
        ):
            known.append(unit)
        else:
            found.append([unit])
    return found


def _merged(parts: Iterable[Sequence[Clause]]) -> tuple[Clause, ...]:
    """The clauses of several variants, each once."""
    found: dict[tuple[int, int, bool, str], Clause] = {}
    for part in parts:
        for clause in part:
            found.setdefault((clause.statement.line, clause.statement.column, clause.conditional, clause.code), clause)
    return tuple(found[key] for key in sorted(found))


def _procedure(
    path: str, lines: list[str], first: int, last: int, versions: list[_Outlined], form: SourceForm
) -> Procedure:
    body = _merged(unit.clauses[unit.head_size : -1] for unit in versions)
    spanned = {at for clause in body for at in range(clause.statement.line - 1, clause.statement.stop)}
    scope = versions[0].scope
    return Procedure(
        name=scope.name,
        module=next((one.name for one in scope.outwards() if one.kind is ScopeKind.MODULE), None),
        file=path,
        first_line=first,
        last_line=last,
        text="\n".join(lines[first - 1 : last]),
        size=sum(not is_comment(lines[at], form) for at in spanned),
        head=_merged(unit.clauses[: unit.head_size] for unit in versions),
        body=body,
        ends=_merged(unit.clauses[-1:] for unit in versions),
    )


def _modules(units: list[_Outlined]) -> tuple[Module, ...]:
    versions = defaultdict(list)
    for unit in units:
        if unit.scope.kind is ScopeKind.MODULE:
            versions[unit.scope.name].append(unit)
    modules = []
    for name, found in versions.items():
        parents = _PARENTS.match(found[0].clauses[0].code)
        head = _merged(unit.clauses[: unit.head_size] for unit in found)
        modules.append(Module(name, tuple(reversed(parents[1].split(":"))) if parents else (), head))
    return tuple(modules)


def is_comment(line: str, form: SourceForm) -> bool:
    """Or blank."""
    return lexer.is_fixed_comment(line) if form is SourceForm.FIXED else line.lstrip()[:1] in ("", "!")
