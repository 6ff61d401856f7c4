"""The fault of initialising a local variable where it is declared, so that only the first call starts afresh."""

import re
from collections.abc import Iterator

from gauntlet_workers.fortran.declarations import defines_constants, entities_of
from gauntlet_workers.fortran.outline import NAME, Clause, Role, declaration
from orchestrator.authoring.from_project.positions import Written, as_lines, margin_of
from orchestrator.authoring.from_project.procedures import Procedure, Source, is_comment
from orchestrator.authoring.from_project.stubs import may_be_pure

_START = re.compile(rf'({NAME})=([+-]?[\d.]++(?:[ed][+-]?\d++)?(?:_\w++)?|\.true\.|\.false\.|""|{NAME})$')
_BRANCHES = re.compile(r"if\(.*\)then$|select")
_LOOP = re.compile(rf"do(\d*+),?(?:$|while\(|concurrent|{NAME}=)")


def implied_saves(procedure: Procedure, source: Source) -> Iterator[dict[int, list[str]]]:
    """Each as the lines that take the place of some lines, the declaration's first."""
    if may_be_pure(procedure) or any(
        procedure.first_line <= one[0] <= procedure.last_line for one in source.conditionals
    ):
        return
    for clause, name, value in _starts(procedure):
        statement = clause.statement
        written, declared = Written.of(statement, source), _declaration(procedure, name)
        removed = _removal(statement.line, source)
        if not (written and declared and removed) or statement.semicolon is not None or statement.line < statement.stop:
            continue
        if statement.text[0].isdigit() or ";" in source.lines[statement.line - 1][: statement.column]:
            continue
        text, place = written.text(len(name) + 1, len(clause.code)), Written.of(declared.statement, source)
        if place and "::" in declared.code and not value[0].isalpha():
            stop = dict(entities_of(declared))[name][1]
            equals = written.text(len(name) - 1, len(name) + 2)[1:-1]
            if changed := place.replaced(stop - 1, stop, place.text(stop - 1, stop) + equals + text):
                yield {changed[0]: [changed[1]], **removed}
        elif "::" not in declared.code and (not value[0].isalpha() or _is_constant(procedure, value)):
            last = procedure.head[-1].statement
            is_upper = len(re.findall(r"\b(?:END|IF|DO|CALL|INTEGER|REAL)\b", procedure.text)) > len(
                re.findall(r"(?m)^\s++(?:end|if|do|call|integer|real)\b", procedure.text)
            )
            data = f"{'DATA' if is_upper else 'data'} {written.text(0, len(name))} /{text}/"
            lines = as_lines(margin_of(last, source) + data, source.form)
            yield {last.stop: [source.lines[last.stop - 1], *lines], **removed}


def _starts(procedure: Procedure) -> Iterator[tuple[Clause, str, str]]:
    """Assignments of a plain value, outside any loop, that first mention a variable which changes later."""
    seen, loops, branches = set[str](), list[str](), 0
    for at, clause in enumerate(procedure.body):
        start = _START.match(clause.code) if clause.role is Role.ASSIGNMENT else None
        plain = start and not (clause.conditional or loops or start[1] in seen) and clause.scope is procedure.scope
        if start and plain:
            # What a branch sets is a start only if the variable goes on from it.
            change = re.compile(rf"{re.escape(start[1])}=" + (rf".*\b{re.escape(start[1])}\b" if branches else ""))
            if any(change.match(later.code) for later in procedure.body[at + 1 :]):
                yield clause, start[1], start[2]
        if clause.role is Role.ACTION:
            branches += bool(_BRANCHES.match(clause.code)) - clause.code.startswith(("endif", "endselect"))
        seen.update(re.findall(NAME, clause.statement.text))
        label = clause.statement.text.partition(" ")[0]
        if clause.role is Role.ACTION and (loop := _LOOP.match(clause.code)):
            loops.append(loop[1])
        elif label in loops:
            del loops[loops.index(label) :]
        elif clause.code.startswith("enddo"):
            del loops[-1:]


def _declaration(procedure: Procedure, name: str) -> Clause | None:
    """Of a local scalar of intrinsic type that has no attribute and no initial value."""
    scope = procedure.scope
    naming = [clause for clause in procedure.head if name in re.findall(NAME, clause.statement.text)]
    if len(naming) != 1 or naming[0].role is not Role.DECLARATION or name == scope.result:
        return None
    declared = declaration(naming[0].code)
    automatic = declared.type == "character" and re.search(r"[a-z:]", declared.selector.replace("len=", ""))
    plain = declared.entities.get(name) == "" and not (declared.attributes or automatic)
    in_entry = any(clause.code.startswith("entry") for clause in procedure.body)
    return naming[0] if plain and declared.type not in ("type", "class") and not in_entry else None


def _is_constant(procedure: Procedure, name: str) -> bool:
    return any(defines_constants(clause) and name in dict(entities_of(clause)) for clause in procedure.head)


def _removal(line: int, source: Source) -> dict[int, list[str]]:
    """The lines that go with a statement so that it leaves no gap. None do where it would leave its comment behind."""
    before, after = source.lines[line - 2], source.lines[line]
    if not is_comment(after, source.form) or not is_comment(before, source.form):
        return {line: []}
    return {line: [], line + 1: []} if before.strip() == after.strip() and len(before.strip()) <= 1 else {}
