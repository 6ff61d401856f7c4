"""Answers that do nothing, to try on a task's driver."""

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran.outline import Role, Scope, ScopeKind, outline
from orchestrator.suites.model import Task
from orchestrator.suites.units import wanted_modules

_MARGIN = " " * 6  # valid in both source forms


def empty_modules(task: Task) -> str:
    names = wanted_modules(task) or ["gauntlet_empty"]
    return "".join(f"{_MARGIN}module {name}\n{_MARGIN}end module\n" for name in names)


def emptied(source: str, form: SourceForm) -> str | None:
    """The source with `return` as the first action of each procedure. None if no procedure has an action."""
    lines = source.split("\n")
    firsts: dict[Scope, tuple[int, int]] = {}
    for clause in outline(source, form):
        if clause.scope.kind is ScopeKind.PROCEDURE and clause.role in (Role.ACTION, Role.ASSIGNMENT):
            statement = clause.statement
            shares_line = lines[statement.line - 1][: statement.column].rstrip().endswith(";")
            # Otherwise above the comments, since one may open a parallel region.
            firsts.setdefault(clause.scope, (statement.start, statement.column if shares_line else 0))
    for at, column in sorted(firsts.values(), reverse=True):
        lines[at] = f"{lines[at][:column]}\n{_MARGIN}return\n{_MARGIN if column else ''}{lines[at][column:]}"
    return "\n".join(lines) if firsts else None
