"""A procedure without its body: what a caller must know of it, and the comments that document it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gauntlet_workers.fortran import macros
from gauntlet_workers.fortran.brackets import items
from gauntlet_workers.fortran.declarations import Item, entities_of, specification
from gauntlet_workers.fortran.outline import NAME, Clause, Role, Scope, ScopeKind, declaration
from orchestrator.authoring.from_project.comments import above, in_header, within
from orchestrator.authoring.from_project.conditionals import goes_on
from orchestrator.authoring.from_project.positions import Written, as_lines, margin_of
from orchestrator.authoring.from_project.procedures import Procedure, Source

Excerpt = dict[tuple[int, int], str]
"""Lines to show, each under its line in the file and its order there. Excerpts of one file can be merged."""

_ALWAYS = re.compile(r"use|import|implicit|include|entry|common")
_REFERENCE = re.compile(rf"(?<![%a-z\d$]){NAME}(?!=[^=>])|(?<=[\d.]_){NAME}")
_INCLUDE = re.compile(r"\s*+#:?\s*+(?:include|set\b.*[^&\s]\s*$)")


def interface(procedure: Procedure, source: Source, *, comments: bool) -> Excerpt:
    """Its first statement, and what declares its dummy arguments, its result and its common blocks. It has no `end`."""
    entries = [Item((clause,)) for clause in procedure.body if _is_entry(clause)]
    parts = specification(procedure.head)
    needed = _needed(parts + entries)
    shown: Excerpt = {}
    kept = []
    for item in parts:
        excerpt = _cut_down(item, needed, source, comments)
        shown |= excerpt
        kept.append(bool(excerpt))
    start = (procedure.body or procedure.ends)[0].statement.line
    shown |= {
        (at, 0): line for at in range(procedure.first_line, start) if _INCLUDE.match(line := source.lines[at - 1])
    }
    for entry in entries:
        shown |= whole(entry.clauses, source, comments=False)
    if comments:
        spans = [(item.first.statement.line, item.clauses[-1].statement.stop) for item in parts]
        bare = all(item.first.role is Role.HEADING or _ALWAYS.match(item.first.code) for item in parts)
        numbers = [*above(procedure.first_line, source), *in_header(spans, kept, start, source, bare=bare)]
        shown |= {(at, 0): source.lines[at - 1] for at in numbers}
    return with_conditionals(shown, source, procedure.first_line, procedure.last_line)


def separate_interface(procedure: Procedure, sources: Sequence[Source]) -> tuple[tuple[Clause, ...], Source] | None:
    """The interface body that an ancestor has for a procedure of a submodule."""
    modules = [(module, source) for source in sources for module in source.modules]
    hosts = {name for one, _ in modules if one.name == procedure.module for name in (one.name, *one.parents)}
    for module, source in modules:
        if module.name in hosts:
            clauses = tuple(one for one in module.head if any(s.name == procedure.name for s in _bodies(one)))
            if clauses:
                return clauses, source
    return None


def end_of(procedure: Procedure, source: Source) -> list[str]:
    heading = procedure.head[0]
    kind = "procedure" if is_separate(procedure) else "function" if procedure.scope.result else "subroutine"
    end = margin_of(heading.statement, source) + f"end {kind} {procedure.spelling}"
    if procedure.spelling != procedure.name:  # fypp folds long lines itself
        return [end]
    return as_lines(end.upper() if source.lines[heading.statement.line - 1].isupper() else end, source.form)


def is_separate(procedure: Procedure) -> bool:
    """Whether it begins with `module procedure`, and so has its interface elsewhere."""
    return procedure.head[0].code == f"moduleprocedure{procedure.name}"


def whole(clauses: Sequence[Clause], source: Source, *, comments: bool) -> Excerpt:
    """Statements that follow one another, without any that share their lines."""
    shown: Excerpt = {}
    for statement in (clause.statement for clause in clauses):
        lines = list(source.lines[statement.line - 1 : statement.stop])
        lines[-1] = lines[-1][: statement.semicolon]
        if ";" in lines[0][: statement.column]:
            lines[0] = margin_of(statement, source) + lines[0][statement.column :]
        shown |= {(statement.line + at, 0 if at else statement.column + 1): line for at, line in enumerate(lines)}
    for before, after in pairwise(clauses if comments else ()):
        shown |= {(at, 0): source.lines[at - 1] for at in within(before.statement.stop, after.statement.line, source)}
    return shown


def with_conditionals(shown: Excerpt, source: Source, first: int, last: int) -> Excerpt:
    """With the directives of each conditional from `first` to `last` that governs one of its lines."""
    shown, numbers = dict(shown), {number for number, _ in shown}
    for marks in source.conditionals:
        if first <= marks[0] and marks[-1] <= last and any(marks[0] < number < marks[-1] for number in numbers):
            for at in marks:
                shown[at, 0] = source.lines[at - 1]
                while goes_on(source.lines[at - 1]) and at < len(source.lines):
                    at += 1
                    shown[at, 0] = source.lines[at - 1]
    return shown


def lines_of(shown: Excerpt) -> list[str]:
    return [line for key in sorted(shown) for line in shown[key].split("\n")]


def names_in(code: str) -> set[str]:
    return set(_REFERENCE.findall(code))


def _bodies(clause: Clause) -> Iterator[Scope]:
    return (scope for scope in clause.scope.outwards() if scope.kind is ScopeKind.INTERFACE_BODY)


def _is_entry(clause: Clause) -> bool:
    return clause.role is Role.SPECIFICATION and clause.code.startswith("entry")


def _needed(parts: list[Item]) -> set[str]:
    """The dummy arguments, results and members of common blocks, and the constants, types and interfaces of those."""
    needed, offered = set[str](), set[str]()
    for item in parts:
        clause, code = item.first, item.first.code
        if clause.role is Role.HEADING:
            needed |= {*clause.scope.dummies, clause.scope.result}
        elif _is_entry(clause):
            needed |= set(re.findall(NAME, code.removeprefix("entry")))
        elif clause.role is Role.ATTRIBUTE and code.startswith("common"):
            needed |= names_in(re.sub(r"^common|/\w*+/", ",", code))
        elif (
            len(item.clauses) > 1 or code.startswith("parameter(") or "parameter" in items(declaration(code).attributes)
        ):
            offered |= item.names
    while True:
        named = set[str]()
        for item in parts:
            code = item.first.code
            if len(item.clauses) > 1 and item.names & needed:
                named |= {name for clause in item.clauses for name in re.findall(NAME, clause.statement.text)}
            elif item.first.role is Role.HEADING or code.startswith("implicit"):
                named |= names_in(code)
            elif spans := [span for name, span in entities_of(item.first) if name in needed]:
                lead = code[: entities_of(item.first)[0][1][0]]
                named |= names_in(",".join([re.sub(r"intent\(\w++\)", "", lead), *(code[a:b] for a, b in spans)]))
        if named & offered <= needed:
            return needed
        needed |= named & offered


def _cut_down(item: Item, needed: set[str], source: Source, comments: bool) -> Excerpt:
    """The item without the names that only the body needs."""
    clause = item.first
    always = clause.role is Role.HEADING or (clause.role is not Role.STATEMENT_FUNCTION and _ALWAYS.match(clause.code))
    if always or (item.names & needed and (len(item.clauses) > 1 or item.names <= needed)):
        return whole(item.clauses, source, comments=comments)
    entities = entities_of(clause)
    spans = [span for name, span in entities if name in needed]
    if not spans:
        return {}
    written = Written.of(clause.statement, source)
    own = list(source.lines[clause.statement.line - 1 : clause.statement.stop])
    if written is None and macros.plain(own, source.form) != own:  # its code is only a stand-in
        return whole(item.clauses, source, comments=comments)
    lead, *kept, tail = [
        written.text(*span) if written else clause.code[span[0] : span[1]]
        for span in [(0, entities[0][1][0]), *spans, (entities[-1][1][1], len(clause.code))]
    ]
    margin = margin_of(clause.statement, source)
    lines = as_lines(f"{margin}{lead}{'' if tail else ' '}{', '.join(kept)}{tail}", source.form)
    if written and written.comments and comments:
        lines[-1] += "  " + " ".join(written.comments)
    return {(clause.statement.line, clause.statement.column + 1): "\n".join(lines)}
