"""A source whose procedures do nothing."""

from gauntlet_workers.contract import SourceForm
from gauntlet_workers.fortran.macros import outline_of
from gauntlet_workers.fortran.outline import Role, Scope, ScopeKind

MARGIN = " " * 6  # valid in both source forms


def emptied(source: str, form: SourceForm) -> str | None:
    """The source with `return` as the first action of each procedure. None if no procedure has an action."""
    lines = source.split("\n")
    firsts: dict[Scope, tuple[int, int]] = {}
    for clause in outline_of(source, form):
        if clause.scope.kind is ScopeKind.PROCEDURE and clause.role in (Role.ACTION, Role.ASSIGNMENT):
            statement = clause.statement
            shares_line = lines[statement.line - 1][: statement.column].rstrip().endswith(";")
            # Otherwise above the comments, since one may open a parallel region.
            firsts.setdefault(clause.scope, (statement.start, statement.column if shares_line else 0))
    for at, column in sorted(firsts.values(), reverse=True):
        lines[at] = f"{lines[at][:column]}\n{MARGIN}return\n{MARGIN if column else ''}{lines[at][column:]}"
    return "\n".join(lines) if firsts else None
