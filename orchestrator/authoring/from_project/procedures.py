"""The procedures of a source file that an answer can replace.

The outline proposes where each one begins and ends, and the grammar confirms each on its own. An error in one
procedure therefore costs no other.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from gauntlet_workers.compilers.sources import is_compiled
from gauntlet_workers.contract import SourceForm
from gauntlet_workers.errors import InputError
from gauntlet_workers.fortran import lexer
from gauntlet_workers.fortran.outline import Clause, Role, Scope, ScopeKind, outline
from gauntlet_workers.fortran.syntax import error_line, file_error_line
from orchestrator.authoring.from_project.conditionals import Conditionals, balanced

UNPARSED = "cannot be parsed"
SHARES_A_LINE = "shares a line with other statements"
CUT_BY_CONDITIONAL = "an #if crosses its first or last line"
IN_PROGRAM = "internal to a main program"

_LIKE_A_HEADING = re.compile(r"(?!end ?(?:function|subroutine))(?:[^=]*[ )])?(function|subroutine) ([\w$]++) ?(?:\(|$)")
_ENDS_PROCEDURE = re.compile(r"end(?:function|subroutine|procedure)")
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

    @property
    def scope(self) -> Scope:
        return self.head[0].scope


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


@dataclass(frozen=True)
class Source:
    path: str
    form: SourceForm
    lines: tuple[str, ...] = field(repr=False)  # without their ends
    procedures: tuple[Procedure, ...]
    skipped: tuple[LeftOut, ...]
    modules: tuple[Module, ...]
    conditionals: tuple[tuple[int, ...], ...]  # the lines of each one's directives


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
    def head_size(self) -> int:
        for at, clause in enumerate(self.clauses):
            if clause.scope is self.scope and clause.role in (*_EXECUTED, Role.END):
                return at
            if clause.scope is self.scope and (clause.role, clause.code) == (Role.SPECIFICATION, "contains"):
                return at
        return len(self.clauses)


def read_source(path: str, content: bytes) -> Source:
    lines = _lines(path, content)
    conditionals = Conditionals(lines)
    variants = list(conditionals.variants())
    form = lexer.form_of(path, lines)
    units = sorted((unit for variant in variants for unit in _units(variant, form)), key=lambda unit: unit.first)
    marks = conditionals.marks()
    procedures, skipped = [], []
    for versions in _overlapping(unit for unit in units if unit.scope.kind is ScopeKind.PROCEDURE):
        first, last = balanced(versions[0].first, max(unit.last for unit in versions), marks)
        others = (clause.statement for unit in units if unit not in versions for clause in unit.clauses)
        faulty = next((unit for unit in versions if unit.why), None)
        name = versions[0].scope.name
        if faulty:
            skipped.append(LeftOut(name, path, faulty.line, str(faulty.why)))
        elif len({unit.scope.name for unit in versions}) > 1 or (
            (first, last) != (versions[0].first, versions[0].last) and any(first <= one.line <= last for one in others)
        ):
            skipped.append(LeftOut(name, path, versions[0].first, CUT_BY_CONDITIONAL))
        else:
            procedures.append(_procedure(path, lines, first, last, versions, form))
    modules = _modules(units)
    line = skipped[0].line if skipped and not modules and all(one.why == UNPARSED for one in skipped) else None
    if is_compiled(path) and not (procedures or skipped):  # it has no procedure, or none could be made out
        line = file_error_line(outline("\n".join(lines), form), form)
    if line and not procedures:
        raise UnparsableError(path, line, f"`{lines[line - 1].strip()[:80]}` cannot be parsed as {form}-form Fortran")
    return Source(path, form, tuple(lines), tuple(procedures), tuple(skipped), modules, tuple(marks))


def task_ids(procedures: Sequence[Procedure]) -> list[str]:
    """Each procedure's shortest name that no other has. The order of `procedures` does not matter."""

    def stem(one: Procedure) -> str:
        return PurePosixPath(one.file).stem

    def path(one: Procedure) -> str:
        return ".".join(filter(None, [one.file.replace("/", "."), one.module]))

    def plain(prefix: str) -> str:
        return re.sub(r"[^\w.-]", "_", prefix.lower())

    ids = [one.name for one in procedures]
    prefixes: list[Callable[[Procedure], str]] = [lambda one: one.module or stem(one), path]
    for prefix in prefixes:
        longer = [f"{plain(prefix(one))}.{one.name}" for one in procedures]
        rivals = defaultdict(set)
        for short, long in zip(ids, longer, strict=True):
            rivals[short].add(long)
        ids = [long if len(rivals[short]) > 1 else short for short, long in zip(ids, longer, strict=True)]
    counts, seen = Counter(ids), Counter[str]()
    for at in sorted(range(len(ids)), key=lambda at: (procedures[at].file, procedures[at].first_line)):
        if counts[ids[at]] > 1:
            seen[ids[at]] += 1
            ids[at] = f"{ids[at]}-{seen[ids[at]]}"
    return ids


def _lines(path: str, content: bytes) -> list[str]:
    if b"\0" in content:
        raise UnparsableError(path, content.count(b"\n", 0, content.index(b"\0")) + 1, "it is not UTF-8 or ASCII text")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("latin-1")
    return [line.rstrip("\r") for line in text.split("\n")]


def _units(lines: list[str], form: SourceForm) -> list[_Outlined]:
    clauses, unread = _outline(lines, form)
    units: dict[Scope, _Outlined] = {}
    lost = False  # a module was ended by what ends a procedure, so what follows has no known host
    for at, clause in enumerate(clauses):
        hosts = [scope for scope in clause.scope.outwards() if scope.kind is ScopeKind.PROCEDURE]
        scope = hosts[-1] if hosts else [*clause.scope.outwards()][-1]
        unit = units.setdefault(scope, _Outlined(scope, line=clause.statement.line))
        unit.clauses.append(clause)
        if clause.statement.line in unread or (lost and clause.role is Role.HEADING):
            unit.why = UNPARSED
        if clause.role is Role.END and clause.scope.kind is ScopeKind.MODULE:
            lost = _ENDS_PROCEDURE.match(clause.code) is not None
        elif clause.role is Role.END and clause.code.startswith(("endmodule", "endsubmodule")):
            lost = False
        if clause.scope is scope and clause.role in (Role.HEADING, Role.END):
            before, after = clauses[at - 1] if at else None, clauses[at + 1] if at + 1 < len(clauses) else None
            left, right = (before, clause) if clause.role is Role.HEADING else (clause, after)
            if left and right and left.statement.stop == right.statement.line:
                unit.why = unit.why or SHARES_A_LINE
    for unit in units.values():
        if unit.scope.kind is not ScopeKind.PROCEDURE:
            continue
        if unit.scope.host and unit.scope.host.kind is ScopeKind.MAIN:
            unit.why = IN_PROGRAM
        elif not unit.why and (line := error_line(unit.clauses, form)):
            unit.why, unit.line = UNPARSED, line
    return list(units.values())


def _outline(lines: list[str], form: SourceForm) -> tuple[list[Clause], set[int]]:
    """With the lines of headings that it cannot read, as where a macro is the type. Plain ones stand in for them."""
    clauses = outline("\n".join(lines), form)
    lines, unread = list(lines), set()
    for clause in clauses:
        statement = clause.statement
        if clause.role not in (Role.HEADING, Role.END) and (heading := _LIKE_A_HEADING.match(statement.text)):
            blanks = [""] * (statement.stop - statement.line)
            lines[statement.line - 1 : statement.stop] = [f"      {heading[1]} {heading[2]}()", *blanks]
            unread.add(statement.line)
    return outline("\n".join(lines), form) if unread else clauses, unread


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
        module=scope.host.name if scope.host else None,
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
